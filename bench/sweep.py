"""Times the filters at every small radius and sigma beside the GPU peers, and checks their outputs.
Prints each family's worst point, and every point that costs far more than its neighbours."""

from __future__ import annotations

import argparse
import math
import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from compare import median_time
from parameter_rows import ball

SHAPES = {"plane": (1, 2895, 2897), "odd": (127, 255, 257), "thin": (8, 1024, 1024)}
TYPES = ("uint16", "float32", "uint8")
FAMILIES = ("gaussian", "mean", "maximum", "median", "dilation")
PEERS = ("cupyx.scipy.ndimage", "cucim.skimage._vendored.ndimage")
SAMPLE_STEP = 100_003
PATIENCE_MS = 40  # a slower peer is not run at greater sizes, where its last time stands for it
CLIFF = 1.5


def pixels_of(shape: str, dtype: str) -> Any:
    return (np.random.default_rng(1).random(SHAPES[shape]).squeeze() * 251.01).astype(dtype)


@dataclass(frozen=True)
class Curve:
    program: Path
    folder: Path
    family: str
    footprint: str
    shape: str
    dtype: str

    def __str__(self) -> str:
        return f"{self.family} {self.footprint} {self.shape} {self.dtype}"

    def sizes(self) -> list[float]:
        return [n / 10 for n in range(5, 81)] if self.family == "gaussian" else [*range(1, 17)]

    def ours(self) -> list[list[float]]:
        """For each size, the time and then the samples."""
        path = self.folder / f"{self.shape}.{self.dtype}"
        output = subprocess.run(
            [self.program, path, self.dtype, *map(str, SHAPES[self.shape])],
            input="".join(f"{self.family} {self.footprint} {size}\n" for size in self.sizes()),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return [[*map(float, line.split())] for line in output.stdout.splitlines()]

    def work(self, ndimage: Any, image: Any, size: float) -> Callable[[], Any]:
        side, is_box = 2 * int(size) + 1, self.footprint == "box"
        if self.family == "gaussian":
            cut = max(int(4 * size), 1) / size
            return partial(
                ndimage.gaussian_filter, image, size, output="f", mode="nearest", truncate=cut
            )
        if self.family == "mean" and is_box:
            return partial(ndimage.uniform_filter, image, side, output="f", mode="nearest")
        area = np.ones_like(ball(int(size), image)) if is_box else ball(int(size), image)
        if self.family == "mean":
            weights = (area / area.sum()).astype("f")
            return partial(ndimage.correlate, image, weights, output="f", mode="nearest")
        if self.family == "dilation":
            return partial(ndimage.binary_dilation, image > 250, area)
        window = {"size": side} if is_box else {"footprint": area}
        return partial(getattr(ndimage, f"{self.family}_filter"), image, mode="nearest", **window)

    def theirs(self, peer: str) -> list[list[float]]:
        cp, ndimage = import_module("cupy"), import_module(peer)
        image = cp.asarray(pixels_of(self.shape, self.dtype))
        points: list[list[float]] = []
        for size in self.sizes():
            if points and points[-1][0] > PATIENCE_MS:
                points.append(points[-1][:1])
                continue
            work = self.work(ndimage, image, size)
            samples = work().ravel()[::SAMPLE_STEP].tolist()
            points.append([median_time(work, cp.cuda.Device().synchronize, 0.01), *samples])
        return points


def warm(curve: Curve, library: str) -> None:
    """Fills the caches of compiled kernels."""
    if library == "clespan":
        curve.ours()
    else:
        curve.theirs(library)


def judge(curve: Curve, peers: list[str]) -> tuple[float, float, list[str]]:
    """The least ratio, its size, and the faults."""
    ours = curve.ours()
    theirs, sizes = [curve.theirs(peer)[: len(ours)] for peer in peers], curve.sizes()[: len(ours)]
    times = [point[0] for point in ours]
    faults = [
        f"differs: {curve} {size}"
        for points in theirs
        for size, own, other in zip(sizes, ours, points, strict=True)
        if other[1:] and not np.allclose(own[1:], other[1:], rtol=1e-4, atol=1e-3)
    ]
    for i in range(1, len(sizes) - 1):
        if (excess := times[i] / math.sqrt(times[i - 1] * times[i + 1])) > CLIFF:
            faults.append(f"cliff: {curve} {sizes[i]} costs {excess:.2f} times its neighbours")
    ratios = [min(points[i][0] for points in theirs) / own for i, own in enumerate(times)]
    timed = [i for i in range(len(sizes)) if any(points[i][1:] for points in theirs)]
    worst = min(timed, key=ratios.__getitem__)
    print(curve, *(f"{own:.3g}" for own in times), file=sys.stderr)
    print("  ratios", *(f"{ratios[i]:.3g}" for i in timed), file=sys.stderr, flush=True)
    return ratios[worst], sizes[worst], faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built clespan_bench_sweep")
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=FAMILIES)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--full", action="store_true", help="every type on every shape")
    parser.add_argument("--jobs", type=int, default=1, help="processes that compile kernels")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for shape in SHAPES:
            for dtype in TYPES:
                pixels_of(shape, dtype).tofile(Path(scratch) / f"{shape}.{dtype}")
        curves = [
            Curve(arguments.program.resolve(), Path(scratch), family, footprint, shape, dtype)
            for family in arguments.families
            for k, footprint in enumerate(["box"] if family == "gaussian" else ["box", "sphere"])
            for i, shape in enumerate(SHAPES)
            for dtype in (TYPES if arguments.full else [TYPES[(i + k) % 3]])
        ]
        with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
            libraries = ["clespan", *arguments.peers]
            for task in [pool.submit(warm, curve, name) for curve in curves for name in libraries]:
                task.result()
        results = {curve: judge(curve, arguments.peers) for curve in curves}
    for family in arguments.families:
        worst = min((c for c in curves if c.family == family), key=lambda c: results[c][0])
        print(f"worst: {worst} {results[worst][1]}, ratio {results[worst][0]:.3g}")
    faults = [fault for _, _, found in results.values() for fault in found]
    print(*faults, sep="\n")
    return 1 if any(fault.startswith("differs") for fault in faults) else 0


if __name__ == "__main__":
    sys.exit(main())
