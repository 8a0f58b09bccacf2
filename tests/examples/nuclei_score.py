"""nuclei_score.py PROGRAM: scores split_nuclei's defaults on the annotated images in
$CLESPAN_TEST_DATA/nuclei, which has the folders `images` and `labels`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tifffile
from skimage.metrics import contingency_table

LEAST_SCORE = 0.86


def f1_of(truth, found):
    """Above an intersection over union of a half, an object has at most one match."""
    shared = contingency_table(truth, found.reshape(truth.shape)).toarray()
    true_areas, found_areas = shared.sum(axis=1)[1:], shared.sum(axis=0)[1:]
    matches = np.count_nonzero(3 * shared[1:, 1:] > true_areas[:, None] + found_areas)
    return 2 * matches / (np.count_nonzero(true_areas) + np.count_nonzero(found_areas))


def main():
    data = Path(os.environ.get("CLESPAN_TEST_DATA", "")).resolve() / "nuclei"
    if not data.is_dir():
        return f"no annotated nuclei in {data}"
    with tempfile.TemporaryDirectory() as folder:
        command = [os.path.abspath(sys.argv[1]), data / "images", "--keep-edges", "--labels", "out"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        scores = [
            f1_of(tifffile.imread(path), tifffile.imread(Path(folder, "out", path.name)))
            for path in (data / "labels").glob("*.tif")
        ]
    print(f"mean F1 of {len(scores)} images: {np.mean(scores):.3f}")
    return 0 if np.mean(scores) >= LEAST_SCORE else 1


if __name__ == "__main__":
    sys.exit(main())
