"""Prints the results of compare.py as Markdown tables."""

from __future__ import annotations

from typing import Any

from targets import CPU_TARGETS, GENERAL_LIMIT, GPU_TARGETS, WORST_CASES, Target

Runs = dict[str, dict[str, Any]]  # Google Benchmark's median of each row
PeerTimes = dict[str, dict[str, float]]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def print_heading(*names: str) -> None:
    print()
    print_row(*names)
    print("|---|" + "---:|" * (len(names) - 1))


def print_times(rows: list[str], ours: Runs, peers: PeerTimes, targets: dict[str, Target]) -> None:
    if not rows:
        return
    copy_time = ours["device_copy"]["real_time"] if "device_copy" in ours else 0
    print_heading("Row", "clespan", *peers, "Ratio", "Target", "Copy rate")
    for row in rows:
        own = ours[row]["real_time"]
        others = [times[row] for times in peers.values() if row in times]
        ratio = min(others) / own if others else None
        goal = share = ""
        if target := targets.get(row):
            missed = ratio is not None and ratio < target.ratio
            goal = f"{target.ratio:g}" + (", missed" if missed else "")
            if target.bytes_per_voxel and copy_time:
                share = f"{target.bytes_per_voxel / 8 * copy_time / own:.0%}"
        cells = [f"{times[row]:.4g}" if row in times else "" for times in peers.values()]
        print_row(row, f"{own:.3g}", *cells, f"{ratio:.2f}" if ratio else "", goal, share)


def print_worst_cases(ours: Runs) -> None:
    for worst, (usual, most) in WORST_CASES.items():
        if worst in ours and usual in ours:
            multiple = ours[worst]["real_time"] / ours[usual]["real_time"]
            print(f"{worst} takes {multiple:.2f} times {usual} (limit {most})")


def relative_cost(run: dict[str, Any], listed: dict[str, Any]) -> float:
    """The time for each byte or for each tap, whichever is nearer the listed case's."""
    slower: float = run["real_time"] / listed["real_time"]
    return min(slower * listed[unit] / run[unit] for unit in ("bytes", "taps") if run[unit])


def print_general(ours: Runs) -> None:
    works = [row.split("@")[0] for row in ours if row.endswith("@listed")]
    if works:
        print_heading("Row", "Cost for each byte or tap, against the listed case")
    for work in works:
        listed = ours[f"{work}@listed"]
        costs = {
            row.split("@")[1]: relative_cost(run, listed)
            for row, run in ours.items()
            if row.startswith(f"{work}@") and run is not listed
        }
        cells = [
            f"{case} **{cost:.2f}**" if cost > GENERAL_LIMIT else f"{case} {cost:.2f}"
            for case, cost in costs.items()
        ]
        print_row(work, ", ".join(cells))


def print_report(ours: Runs, peers: PeerTimes, on_gpu: bool) -> None:
    targets = GPU_TARGETS if on_gpu else CPU_TARGETS
    print_times([row for row in targets if row in ours], ours, peers, targets)
    print_times([row for row in ours if row not in targets and "@" not in row], ours, peers, {})
    print_general(ours)
    print()
    print_worst_cases(ours)
