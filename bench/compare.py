"""Runs clespan_bench and then its peers on the same inputs, checks that the outputs agree, and
prints a table of median times in milliseconds."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from peers import PEERS, Inputs, Peer, Work


def run_clespan(program: Path, folder: Path) -> tuple[dict[str, str], dict[str, float]]:
    """The run's context, and each row's time."""
    output = subprocess.run(
        [program, "--benchmark_format=json"],
        env={**os.environ, "CLESPAN_BENCH_SAVE": str(folder)},
        stdout=subprocess.PIPE,
        check=True,
    )
    report = json.loads(output.stdout)
    medians = [run for run in report["benchmarks"] if run["aggregate_name"] == "median"]
    return report["context"], {run["name"].split("/")[0]: run["real_time"] for run in medians}


def load_inputs(folder: Path, context: dict[str, str]) -> Inputs:
    edge = int(context["edge"])
    return Inputs(
        volume=np.fromfile(folder / "volume", "uint16").reshape(edge, edge, edge),
        plane=np.fromfile(folder / "plane", "float32").reshape(16 * edge, -1),
        snake=np.fromfile(folder / "snake", "uint8").reshape(2 * edge, -1),
        labels=np.fromfile(folder / "label", "uint32").reshape(edge, edge, edge),
        device_name=context["device"],
    )


def median_time(work: Work, finish: Work) -> float:
    """Up to 11 calls, but no more once they have taken two seconds."""
    times: list[float] = []
    while len(times) < 11 and sum(times) < 2:
        finish()
        start = time.perf_counter()
        work()
        finish()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def same_partition(ours: Any, theirs: Any) -> bool:
    """Whether two label images are equal up to numbering."""
    renamed = np.zeros(int(ours.max()) + 1, "int64")
    renamed[ours] = theirs
    one_to_one = renamed[0] == 0 and len(np.unique(renamed)) == len(renamed)
    return bool(one_to_one and np.array_equal(renamed[ours], theirs))


def nearly_same_objects(ours: Any, theirs: Any) -> bool:
    """Whether, up to numbering, 99.5% of the objects' pixels and of their count agree."""
    either = (ours != 0) | (theirs != 0)
    ours, theirs = ours[either].astype("int64"), theirs[either].astype("int64")
    span = int(theirs.max()) + 1
    pairs, overlaps = np.unique(ours * span + theirs, return_counts=True)
    in_both = (pairs >= span) & (pairs % span != 0)
    largest = np.zeros(int(ours.max()) + 1, "int64")
    np.maximum.at(largest, pairs[in_both] // span, overlaps[in_both])
    return bool(largest.sum() >= 0.995 * len(ours) and abs(len(largest) - span) <= 0.005 * span)


def agrees(row: str, saved: Path, result: Any, peer: Peer) -> bool:
    if row in ("pipeline", "stats"):
        ours = np.fromfile(saved, "float64").reshape(-1, 2)
        area, mean = (np.asarray(peer.to_host(column)).ravel() for column in result)
        if row == "pipeline":  # libraries bin differently for Otsu's threshold
            return bool(abs(len(area) - len(ours)) <= 0.02 * len(ours))
        return np.array_equal(ours[:, 0], area) and np.allclose(ours[:, 1], mean, rtol=1e-4)
    if row == "sum":
        return bool(np.allclose(np.fromfile(saved, "float64"), result, rtol=1e-4))
    theirs = np.asarray(peer.to_host(result)).ravel()
    if row == "voronoi_otsu":  # near-ties in the blur move a few seeds
        return nearly_same_objects(np.fromfile(saved, "uint32"), theirs)
    if row in ("dilate_labels", "voronoi_few_seeds"):
        return np.array_equal(np.fromfile(saved, "uint32"), theirs)
    if row.startswith("label"):
        return same_partition(np.fromfile(saved, "uint32"), theirs)
    if row == "expand":  # libraries differ where two labels are equally near
        ours = np.fromfile(saved, "uint32")
        return bool(np.array_equal(ours != 0, theirs != 0) and np.mean(ours != theirs) < 0.02)
    if row == "rotate":
        # scipy's fastest mode cuts the outer half pixel off, and a sampler's weights have 8 bits.
        error = np.abs(np.fromfile(saved, "float32") - theirs)
        wrong = error > (4e-3 if peer.uses_sampler else 1e-4) * np.ptp(theirs)
        rim = wrong & (theirs == 0)
        return bool(np.array_equal(wrong, rim) and rim.mean() < 8 / np.cbrt(rim.size))
    if row == "chain":
        return np.array_equal(np.fromfile(saved, "uint8"), theirs)
    if row == "otsu":
        mask = np.fromfile(saved, "uint8")
        return bool(np.count_nonzero(mask != theirs) <= 0.02 * np.count_nonzero(mask))
    return bool(np.abs(np.fromfile(saved, "float32") - theirs).max() <= 1e-4 * np.ptp(theirs))


def time_peer(name: str, peer: Peer, folder: Path, differing: list[str]) -> dict[str, float]:
    times = {}
    for row, work in peer.rows.items():
        result = work()  # also the warm-up
        if (folder / row).exists() and not agrees(row, folder / row, result, peer):
            differing.append(f"{row} in {name}")
        del result
        times[row] = median_time(work, peer.finish)
    return times


def print_table(ours: dict[str, float], peers: dict[str, dict[str, float]]) -> None:
    print("| Row | clespan |", " | ".join(peers), "| Ratio to the fastest peer |")
    print("|---|" + "---:|" * (len(peers) + 2))
    for row, own in ours.items():
        others = [times[row] for times in peers.values() if row in times]
        cells = [f"{times[row]:.4g}" if row in times else "" for times in peers.values()]
        ratio = f"{min(others) / own:.1f}x" if others else ""
        print(f"| {row} | {own:.3g} |", " | ".join(cells), f"| {ratio} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built clespan_bench")
    parser.add_argument(
        "--peers", nargs="+", choices=PEERS, default=["cuCIM", "CuPy", "NPP", "pyclesperanto"]
    )
    arguments = parser.parse_args()
    peers = {}
    differing: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        context, ours = run_clespan(arguments.program.resolve(), folder)
        for key in ("device", "driver", "edge", "pipeline_bytes_per_voxel"):
            print(f"{key}: {context[key]}")
        inputs = load_inputs(folder, context)
        for name in arguments.peers:
            try:
                peer = PEERS[name](inputs)
            except (ImportError, OSError) as missing:
                print(f"{name}: absent ({missing})")
                continue
            print(f"{name}: {peer.version}", flush=True)
            peers[name] = time_peer(name, peer, folder, differing)
    print_table(ours, peers)
    print("outputs differ: " + ", ".join(differing) if differing else "no compared output differs")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
