"""Times each row of tests/cases beside the same call in pyclesperanto, and prints a table.

Each library runs in a worker process. A worker first names itself and its operations, a line
each. It answers `time NAME` with the milliseconds of one call, and clespan's answers
`profile NAME` with the kernels of one call. An empty line ends each reply.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLOSE = 1.2  # the ratio below which --profile shows an operation's kernels

Times = dict[str, float | None]


class Worker:
    """A process that is started anew after it has crashed or run out of time."""

    def __init__(self, command: list[str], limit: float) -> None:
        self.command, self.limit = command, limit
        self.start()

    def start(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, text=True)
        greeting = self.reply(60)
        if not greeting:
            sys.exit(f"did not start: {' '.join(self.command)}")
        self.title, *self.names = greeting

    def stop(self) -> None:
        self.process.kill()
        with contextlib.suppress(BrokenPipeError):
            self.process.communicate()

    def reply(self, limit: float) -> list[str] | None:
        assert self.process.stdout
        alarm = threading.Timer(limit, self.process.kill)
        alarm.start()
        try:
            lines: list[str] = []
            for line in self.process.stdout:
                if line == "\n":
                    return lines
                lines.append(line.rstrip())
            return None
        finally:
            alarm.cancel()

    def ask(self, request: str, name: str) -> list[str] | None:
        with contextlib.suppress(BrokenPipeError):
            print(request, name, file=self.process.stdin, flush=True)
        lines = self.reply(self.limit)
        if lines is None:
            print(f"{name} failed in {self.title}", file=sys.stderr)
            self.stop()
            self.start()
        return lines

    def median_time(self, name: str) -> float | None:
        """After a first call, up to 9 more, but none once they have taken 30 ms."""
        times: list[float] = []
        while len(times) < 10 and sum(times[1:]) < 30:
            lines = self.ask("time", name)
            if lines is None:
                return None
            times.append(float(lines[0]))
        return statistics.median(times[1:])


def warm_up(workers: list[Worker], names: list[str], jobs: int) -> None:
    """Calls each operation once, at its full size: pyclesperanto compiles for each shape."""
    # The last names have the most kernels, so they go first.
    queues = [deque(name for name in names if name in worker.names) for worker in workers]

    def work(job: int) -> None:
        model, queue = workers[job % len(workers)], queues[job % len(workers)]
        worker = model if job < len(workers) else Worker(model.command, model.limit)
        with contextlib.suppress(IndexError):
            while True:
                worker.ask("time", queue.pop())
        worker.stop()

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(work, range(max(jobs, len(workers)))))


def cell_of(times: Times, name: str) -> str:
    if name not in times:
        return ""
    return f"{time:.3f}" if (time := times[name]) else "failed"


def print_report(ours: Times, theirs: Times) -> dict[str, float]:
    """Returns the ratios, the least first."""
    pairs = [(b / a, name) for name, a in ours.items() if a and (b := theirs.get(name))]
    ratios = {name: ratio for ratio, name in sorted(pairs)}
    print("| Operation | clespan, ms | pyclesperanto, ms | Ratio |\n|---|--:|--:|--:|")
    for name in [*ratios, *(name for name in ours if name not in ratios)]:
        cells = [cell_of(times, name) for times in (ours, theirs)]
        ratio = f"{ratios[name]:.2f}" if name in ratios else ""
        print(f"| {name} | {' | '.join(cells)} | {ratio} |")
    print(f"\noperations: {len(ours)}")
    if ratios:
        print(f"median ratio: {statistics.median(ratios.values()):.2f}")
    for title, names in {
        "slower": [name for name, ratio in ratios.items() if ratio < 1],
        "failed in pyclesperanto": [name for name, time in theirs.items() if time is None],
        "failed in clespan": [name for name, time in ours.items() if time is None],
    }.items():
        print(f"{title}: {', '.join(names) or 'none'}", flush=True)
    return ratios


def compare(ours: Worker, theirs: Worker, names: list[str], profile: bool) -> int:
    our_times: Times = {}
    their_times: Times = {}
    for name in names:
        our_times[name] = ours.median_time(name)
        if name in theirs.names:
            their_times[name] = theirs.median_time(name)
        print(name, our_times[name], their_times.get(name), file=sys.stderr)
    print(f"{ours.title}, beside {theirs.title}\n")
    for name, ratio in print_report(our_times, their_times).items():
        if profile and ratio < CLOSE:
            print(f"\n{name}", *ours.ask("profile", name) or [], sep="\n", flush=True)
    return 1 if None in our_times.values() else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    option = parser.add_argument
    option("program", type=Path, help="the built clespan_bench_catalogue")
    option("--edge", type=int, default=256, help="of the volumes; planes have 16 times as much")
    option("--names", default=".*", help="a regular expression for the operations' names")
    option("--limit", type=float, default=20, help="the seconds that a call may take")
    option("--profile", action="store_true", help=f"show the kernels where the ratio is < {CLOSE}")
    option("--warm-up", action="store_true", help="only fill both kernel caches, in parallel")
    option("--jobs", type=int, default=os.cpu_count() or 1, help="the processes of --warm-up")
    arguments = parser.parse_args()
    if arguments.edge < 24 or arguments.jobs < 1:
        parser.error("--edge must be at least 24, and --jobs at least 1")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        program = str(arguments.program.resolve())
        subprocess.run(
            [program, "prepare", folder, str(arguments.edge), arguments.names], check=True
        )
        ours = Worker([program, "serve", folder], arguments.limit)
        cleanup.callback(ours.stop)
        peer = str(Path(__file__).with_name("worker.py"))
        theirs = Worker([sys.executable, peer, folder, ours.title], arguments.limit)
        cleanup.callback(theirs.stop)
        names = ours.names
        if arguments.warm_up:
            warm_up([ours, theirs], names, arguments.jobs)
            return 0
        return compare(ours, theirs, names, arguments.profile)


if __name__ == "__main__":
    sys.exit(main())
