"""Runs clespan_bench and then its peers on the same inputs, checks that the outputs agree, and
prints tables of median times in milliseconds."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

import numpy as np
from agreement import agrees
from peers import PEERS, Inputs, Work
from report import Runs, print_report


def run_clespan(program: Path, folder: Path, rows: str) -> tuple[dict[str, str], Runs]:
    """The run's context, and each row's median."""
    output = subprocess.run(
        [program, "--benchmark_format=json", f"--benchmark_filter=^({rows})/"],
        env={**os.environ, "CLESPAN_BENCH_SAVE": str(folder)},
        stdout=subprocess.PIPE,
        check=True,
    )
    report = json.loads(output.stdout)
    medians = [run for run in report["benchmarks"] if run["aggregate_name"] == "median"]
    return report["context"], {run["name"].split("/")[0]: run for run in medians}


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
    """Up to 11 calls, but no more once they have taken a second."""
    times: list[float] = []
    while len(times) < 11 and sum(times) < 1:
        finish()
        start = time.perf_counter()
        work()
        finish()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def time_peer(
    name: str, folder: Path, context: dict[str, str], rows: str
) -> tuple[dict[str, float], list[str]]:
    """Each row's time, and the rows whose outputs differ."""
    peer = PEERS[name](load_inputs(folder, context))
    print(f"{name}: {peer.version}", flush=True)
    times, differing = {}, []
    for row, work in peer.rows.items():
        if not re.fullmatch(rows, row):
            continue
        result = work()  # also the warm-up
        if (folder / row).exists() and not agrees(row, folder / row, result, peer):
            differing.append(f"{row} in {name}")
        del result
        times[row] = median_time(work, peer.finish)
    return times, differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built clespan_bench")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--rows", default=".*", help="a regular expression for the rows' names")
    arguments = parser.parse_args()
    peers = {}
    differing: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        context, ours = run_clespan(arguments.program.resolve(), folder, arguments.rows)
        peaks = ("pipeline_bytes_per_voxel", "tissue_tenth_peak_bytes", "tissue_peak_bytes")
        for key in ("device", "driver", "edge", *peaks):
            print(f"{key}: {context[key]}", flush=True)
        for name in arguments.peers:
            # In a process of its own, a peer can neither keep memory nor crash the others.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                job = process.submit(time_peer, name, folder, context, arguments.rows)
                try:
                    peers[name], wrong = job.result()
                    differing += wrong
                except (ImportError, OSError) as missing:
                    print(f"{name}: absent ({missing})")
                except (BrokenExecutor, RuntimeError) as failure:
                    print(f"{name}: did not run ({failure})")
    print_report(ours, peers)
    print("outputs differ: " + ", ".join(differing) if differing else "no compared output differs")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
