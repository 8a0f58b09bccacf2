"""Draws docs/speed.svg from the first table and the sweeps of docs/performance.md."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[1] / "docs"


def read_ratios(subject: str) -> dict[str, float]:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = next(block for block in page.split("\n\n") if block.startswith(f"| {subject} |"))
    heading, _, *rows = [
        [cell.strip(" *") for cell in line.split("|")] for line in table.split("\n")
    ]
    return {row[heading.index(subject)]: float(row[heading.index("Ratio")]) for row in rows}


def main() -> None:
    worst = {f"{name}: worst point of the sweep": x for name, x in read_ratios("Sweep").items()}
    ratios = {
        name: part[name]
        for part in (worst, read_ratios("Work"))
        for name in sorted(part, key=part.__getitem__)
    }
    mpl.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clespan", "font.size": 9})
    figure = Figure(figsize=(8.5, 6.5), layout="constrained")
    axes = figure.subplots()
    colours = [
        "#d9730d" if row.startswith("Blur") else "#888" if row in worst else "#3b76af"
        for row in ratios
    ]
    bars = axes.barh(list(ratios), list(ratios.values()), color=colours)
    axes.bar_label(bars, fmt="%.3g", padding=3)
    axes.axvline(1, color="black", linewidth=0.7)
    axes.set_xlabel("Times as fast as the fastest peer, on an NVIDIA H200 (the line is 1)")
    axes.margins(y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
