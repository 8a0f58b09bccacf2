"""Times the way from a file to a table, and back to a file, beside tifffile and zarr-python with
cuCIM. Without cuCIM, only the reading and writing of the peers are timed."""

from __future__ import annotations

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from compare import median_time
from peers import main_job

tifffile, zarr = import_module("tifffile"), import_module("zarr")
WORKERS = os.cpu_count()
IMAGES = ("plain.tif", "deflate.tif", "blosc.zarr")
LABELS = ("labels.tif", "deflated_labels.tif")


def make_files(program: Path, folder: Path, edge: int) -> None:
    subprocess.run([program, "make", folder / "raw", str(edge)], check=True)
    volume = np.fromfile(folder / "raw", "uint16").reshape(edge, edge, edge)
    tifffile.imwrite(folder / "plain.tif", volume)
    tifffile.imwrite(folder / "deflate.tif", volume, compression="zlib", maxworkers=WORKERS)
    axes = [{"name": name, "type": "space"} for name in "zyx"]
    level = {"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [1, 1, 1]}]}
    ome = {"version": "0.5", "multiscales": [{"axes": axes, "datasets": [level]}]}
    group = zarr.create_group(folder / "blosc.zarr", attributes={"ome": ome})
    blosc = zarr.codecs.BloscCodec(cname="zstd")
    group.create_array("0", data=volume, chunks=(64, 256, 256), compressors=blosc)


def time_clespan(program: Path, folder: Path) -> dict[str, tuple[float, int]]:
    rows = [(command, name) for command in ("read", "load", "table") for name in IMAGES]
    rows += [("write", name) for name in LABELS]
    words = [word for command, name in rows for word in (command, str(folder / name))]
    output = subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, text=True).stdout
    fields = [line.split("\t") for line in output.splitlines()]
    return {row: (float(time), int(result)) for row, time, result in fields}


def read(path: Path) -> Any:
    if path.suffix == ".zarr":
        return zarr.open_group(path, mode="r")["0"][...]
    return tifffile.imread(path, maxworkers=WORKERS)


def write(path: Path, pull: Callable[[], Any], compression: str | None) -> int:
    path.unlink(missing_ok=True)
    tifffile.imwrite(path, pull(), compression=compression, maxworkers=WORKERS)
    return path.stat().st_size


def peer_rows(folder: Path) -> dict[str, Callable[[], int]]:
    """Labels start on the device where the peer has one."""
    rows: dict[str, Callable[[], int]] = {
        f"read {name}": partial(lambda path: read(path).size, folder / name) for name in IMAGES
    }
    labels = read(folder / LABELS[0])
    if not np.array_equal(labels, read(folder / LABELS[1])):
        raise ValueError("the two files of labels differ")
    pull = partial(np.asarray, labels)
    if find_spec("cucim"):
        cp = import_module("cupy")
        job = main_job("cucim.skimage", import_module("cupyx.scipy.ndimage"))
        for name in IMAGES:
            table = partial(lambda path: len(job(cp.asarray(read(path)))[0].get()), folder / name)
            rows[f"table {name}"] = table
        pull = cp.asarray(labels).get
    for name, compression in zip(LABELS, (None, "zlib"), strict=True):
        rows[f"write {name}"] = partial(write, folder / name, pull, compression)
    return rows


def time_program(program: Path, folder: Path, *arguments: str) -> str:
    """The median of each stage that count_objects prints, and of their sum, in fresh processes."""
    runs = []
    for _ in range(4):
        (folder / "out.tif").unlink(missing_ok=True)
        command = [str(program), *arguments, "--csv", "out.csv"]
        output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        stages = dict(re.findall(r"(?m)^  (\w+) +([\d.]+) ms", output.stdout))
        runs.append({stage: float(time) for stage, time in stages.items()})
    total = statistics.median(sum(run.values()) for run in runs[1:])
    parts = [
        f"{stage} {statistics.median(run[stage] for run in runs[1:]):.1f}" for stage in runs[0]
    ]
    return f"{total:.1f} ms ({', '.join(parts)})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built clespan_bench_files")
    parser.add_argument("count_objects", type=Path, help="the built count_objects")
    parser.add_argument("--edge", type=int, default=512)
    options = parser.parse_args()
    differing = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_files(options.program, folder, options.edge)
        ours = time_clespan(options.program, folder)
        budget = str(2 * options.edge**3)
        for arguments in (
            ["plain.tif"],
            ["plain.tif", "--labels", "out.tif"],
            ["deflate.tif"],
            ["deflate.tif", "--memory", budget],
        ):
            found = time_program(options.count_objects.resolve(), folder, *arguments)
            print("count_objects", *arguments, found, flush=True)
        peers = peer_rows(folder)
        print("| Row | clespan | Peer | Ratio | Results |\n|---|---|---|---|---|")
        for row, (time, result) in ours.items():
            if row not in peers:
                print(f"| {row} | {time:.1f} | | | {result} |")
                continue
            theirs = peers[row]()
            peer = median_time(peers[row], lambda: None, 2)
            print(f"| {row} | {time:.1f} | {peer:.1f} | {peer / time:.2f} | {result}, {theirs} |")
            # The peer's threshold comes from coarser bins, which may join or lose a few objects.
            if not row.startswith("write") and abs(result - theirs) > 0.01 * theirs:
                differing.append(row)
    print("results differ: " + ", ".join(differing) if differing else "no compared result differs")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
