"""Runs clespan's operations beside pyclesperanto's (or scipy's, where it has none) on random and
real images, and fails on any difference that a case does not name."""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
from harness import random_images, real_images

HERE = Path(__file__).parent


def save(path, array):
    np.concatenate([[array.ndim, *array.shape], array.ravel()], dtype="float64").tofile(path)


def load(path):
    numbers = np.fromfile(path)
    rank = int(numbers[0])
    return numbers[1 + rank :].reshape(numbers[1 : 1 + rank].astype(int))


def mismatch(ours, theirs, tolerance):
    """What is wrong, or None. pyclesperanto drops or keeps axes of length 1 as it likes."""
    ours, theirs = np.squeeze(ours), np.squeeze(np.asarray(theirs, "float64"))
    if ours.shape != theirs.shape:
        return f"shape {ours.shape}, expected {theirs.shape}"
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    close = np.isclose(ours, theirs, rtol=0, atol=tolerance * scale, equal_nan=True)
    if close.all():
        return None
    first = np.unravel_index(np.argmin(close), close.shape)
    return (
        f"{np.count_nonzero(~close)} of {close.size} values differ; "
        f"at {tuple(map(int, first))} {ours[first]}, expected {theirs[first]}"
    )


def compare(program, families, cases, images):
    """The failures on one set of images."""
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch) / "results"
        results.mkdir()
        for name, image in vars(images).items():
            save(Path(scratch) / name, image)
        subprocess.run([program, scratch, *families], check=True)
        unmatched = {path.name for path in results.iterdir()} ^ {case.name for case in cases}
        failures = [f"{name}: a case on one side only" for name in sorted(unmatched)]
        for case in cases:
            if case.name not in unmatched:
                wrong = mismatch(load(results / case.name), case.expected(images), case.tolerance)
                failures += [f"{case.name}: {wrong}"] if wrong else []
        return failures


def main():
    known = sorted(path.stem for path in (HERE / "cases").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built clespan_parity")
    parser.add_argument("families", nargs="*", default=known, help=" ".join(known))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    cases = [c for name in arguments.families for c in import_module(f"cases.{name}").CASES]

    inputs = {"random": random_images()}
    if os.environ.get("CLESPAN_TEST_DATA"):
        inputs["real"] = real_images(Path(os.environ["CLESPAN_TEST_DATA"]))
    else:
        print("CLESPAN_TEST_DATA is not set, so only random images are compared")
    failures = [
        f"{kind} images, {failure}"
        for kind, images in inputs.items()
        for failure in compare(arguments.program, arguments.families, cases, images)
    ]
    documented = (HERE.parents[1] / "docs/migration.md").read_text(encoding="utf-8").lower()
    for reason in sorted({case.differs for case in cases} - {""}):
        names = ", ".join(case.name for case in cases if case.differs == reason)
        print(f"documented difference, {reason}: {names}")
        if f"| {reason.lower()} |" not in documented:
            failures.append(f"docs/migration.md, which has no difference named '{reason}'")
    for failure in failures:
        print("FAILED on", failure)
    operations = {case.name.split(":")[0] for case in cases}
    print(f"{len(cases)} cases of {len(operations)} operations, {len(failures)} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
