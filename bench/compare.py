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
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from agreement import agrees
from peers import PEERS, Inputs, Peer, Work
from report import Runs, print_report

Result = TypeVar("Result")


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
        slab=np.fromfile(folder / "slab", "uint16").reshape(-1, edge, edge),
        stack=np.fromfile(folder / "stack", "uint16").reshape(-1, 2 * edge - 2, 2 * edge + 6),
        small_plane=np.fromfile(folder / "small_plane", "uint16").reshape(8 * edge, -1),
        device_name=context["device"],
    )


def median_time(work: Work, finish: Work, seconds: float = 0.5) -> float:
    """Up to 11 calls, but no more once they have taken so many seconds."""
    times: list[float] = []
    while len(times) < 11 and sum(times) < seconds:
        finish()
        start = time.perf_counter()
        work()
        finish()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def attempt(work: Work, title: str) -> list[object]:
    """The result, or nothing where a version of a peer lacks the function."""
    try:
        return [work()]
    except (AttributeError, KeyError, NotImplementedError, TypeError) as failure:
        print(f"{title}: did not run ({failure!r})", flush=True)
        return []


@dataclass
class Contest:
    """What clespan_bench left for the peers, and the rows that they are to run."""

    folder: Path
    context: dict[str, str]
    rows: str

    def enter(self, name: str) -> Peer:
        peer = PEERS[name](load_inputs(self.folder, self.context))
        peer.rows = {row: work for row, work in peer.rows.items() if re.fullmatch(self.rows, row)}
        return peer

    def differing_rows(self, name: str) -> list[str]:
        peer = self.enter(name)
        print(f"{name}: {peer.version}", flush=True)
        differing = []
        for row, work in peer.rows.items():
            saved = self.folder / row
            for result in attempt(work, f"{row} in {name}"):
                if saved.exists() and not agrees(row, saved, result, peer):
                    differing.append(f"{row} in {name}")
        return differing

    def times(self, name: str) -> dict[str, float]:
        peer = self.enter(name)
        times = {}
        for row, work in peer.rows.items():
            if not attempt(work, f"{row} in {name}"):
                continue
            times[row] = median_time(work, peer.finish)
            print(f"{name} {row} {times[row]:.4g}", file=sys.stderr, flush=True)
        return times


def in_own_process(task: Callable[[str], Result], name: str) -> Result | None:
    """There a peer can neither keep memory nor crash the others. None if it did not run."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(task, name).result()
        except (ImportError, OSError) as missing:
            print(f"{name}: absent ({missing})", flush=True)
        except (RuntimeError, ValueError) as failure:
            print(f"{name}: did not run ({failure})", flush=True)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built clespan_bench")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--rows", default=".*", help="a regular expression for the rows' names")
    parser.add_argument(
        "--jobs", type=int, default=1, help="peers whose outputs are checked at once"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        context, ours = run_clespan(arguments.program.resolve(), Path(scratch), arguments.rows)
        for key in ("device", "driver", "edge", *(key for key in context if "_bytes" in key)):
            print(f"{key}: {context[key]}", flush=True)
        for row, run in ours.items():
            print(f"clespan {row} {run['real_time']:.4g}", file=sys.stderr, flush=True)
        contest = Contest(Path(scratch), context, arguments.rows)
        with ThreadPoolExecutor(arguments.jobs) as waiting:
            checks = waiting.map(partial(in_own_process, contest.differing_rows), arguments.peers)
        checked = {
            name: rows
            for name, rows in zip(arguments.peers, checks, strict=True)
            if rows is not None
        }
        timed = {name: in_own_process(contest.times, name) for name in checked}
    peers = {name: times for name, times in timed.items() if times}
    differing = [row for rows in checked.values() for row in rows]
    print_report(ours, peers, on_gpu=context["kind"] == "gpu")
    print("outputs differ: " + ", ".join(differing) if differing else "no compared output differs")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
