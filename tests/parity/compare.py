"""Runs the rows of tests/cases beside their Python expressions, on random and real images, and
fails on any difference."""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
import zlib
from pathlib import Path

import numpy as np
import tifffile

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests/cases"))
import peer  # noqa: E402

# pyclesperanto's names for functions that the other tests call by their short names.
ALWAYS_SAMPLED = {"cubic_root", "square_root", "exponential", "exponential2", "truncate"}
ALWAYS_SAMPLED |= {"logarithm", "logarithm2", "logarithm10"}
SAMPLE_ONE_IN = 20


def is_sampled(row):
    return row["name"] in ALWAYS_SAMPLED or zlib.crc32(row["name"].encode()) % SAMPLE_ONE_IN == 0


def mismatch(ours, theirs, tolerance):
    """What is wrong, or None. pyclesperanto drops or keeps axes of length 1 as it likes."""
    ours, theirs = np.squeeze(ours), np.squeeze(np.asarray(theirs, "float64"))
    if ours.shape != theirs.shape:
        return f"shape {ours.shape}, expected {theirs.shape}"
    if ours.dtype == "float32":
        theirs = theirs.astype("float32")
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    close = np.isclose(ours, theirs, rtol=0, atol=tolerance * scale, equal_nan=True)
    if close.all():
        return None
    first = np.unravel_index(np.argmin(close), close.shape)
    return (
        f"{np.count_nonzero(~close)} of {close.size} values differ; "
        f"at {tuple(map(int, first))} {ours[first]}, expected {theirs[first]}"
    )


def fault_of(row, results):
    if not (results / "result").exists():
        return "clespan failed"
    inputs = [peer.load(results / str(k)) for k in range(row["inputs"])]
    try:
        theirs = peer.bound(row, row["python"], inputs)()
        return mismatch(peer.load(results / "result"), theirs, row["tolerance"])
    except Exception as failure:
        return f"{row['python']} raised {failure!r}"


def compare(program, rows, photographs):
    """The failures on one set of images."""
    with tempfile.TemporaryDirectory() as scratch:
        for image in photographs:
            peer.save(Path(scratch) / f"photograph{image.ndim}", image.astype("float32"))
        subprocess.run([program, scratch, *(row["name"] for row in rows)], check=True)
        faults = [(row, fault_of(row, Path(scratch) / str(k))) for k, row in enumerate(rows)]
        return [f"{row['name']}: {fault}" for row, fault in faults if fault]


def real_images(folder):
    head, blobs = (tifffile.imread(folder / name) for name in ("mini-t1-head.tif", "blobs.tif"))
    return [head[5:24, 3:28, :31], blobs[:61, :83]]


def undocumented(rows):
    """Prints the differences that the rows name, and returns those that the manual lacks."""
    manual = (ROOT / "docs/migration.md").read_text(encoding="utf-8").lower()
    reasons = sorted({row["differs"] for row in rows} - {""})
    for reason in reasons:
        names = ", ".join(row["name"] for row in rows if row["differs"] == reason)
        print(f"documented difference, {reason}: {names}")
    return [reason for reason in reasons if f"| {reason.lower()} |" not in manual]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built clespan_parity")
    parser.add_argument("families", nargs="*", help="names of files in tests/cases; default: all")
    parser.add_argument("--sample", action="store_true", help="a fixed few, on random images")
    arguments = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    program = arguments.program.resolve()
    rows = peer.rows_of(program)
    known = {row["family"] for row in rows}
    if unknown := set(arguments.families) - known:
        parser.error(f"no family {', '.join(sorted(unknown))}; try {', '.join(sorted(known))}")
    rows = [row for row in rows if row["family"] in (arguments.families or known)]
    failures = [f"docs/migration.md, which lacks the difference '{r}'" for r in undocumented(rows)]

    inputs = {"random": []}
    if arguments.sample:
        rows = list(filter(is_sampled, rows))
    elif os.environ.get("CLESPAN_TEST_DATA"):
        inputs["real"] = real_images(Path(os.environ["CLESPAN_TEST_DATA"]))
    else:
        print("CLESPAN_TEST_DATA is not set, so only random images are compared")
    for kind, photographs in inputs.items():
        failures += [f"{kind} images, {fault}" for fault in compare(program, rows, photographs)]
    for failure in failures:
        print("FAILED on", failure)
    operations = {row["name"].split(":")[0] for row in rows}
    print(f"{len(rows)} rows of {len(operations)} operations, {len(failures)} failures")
    return 1 if failures or not rows else 0


if __name__ == "__main__":
    sys.exit(main())
