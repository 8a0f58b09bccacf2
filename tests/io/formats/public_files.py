"""The public sample files read with the shapes, spacings and sums of their expected.tsv."""

from __future__ import annotations

import csv
import json
import os
import sys
import unittest
from pathlib import Path

import numpy as np
from oracle import ImageCase

FOLDER = Path(os.environ.get("CLESPAN_TEST_DATA", "no test data")) / "formats"
UNITS = {"-": "", "micrometer": "µm", "angstrom": "Å"}
REFUSED = {"dicom/CT2": "uneven", "dicom/MR_truncated.dcm": "too short"}


def pairs(words: str) -> dict[str, float]:
    return {} if words == "-" else {k: float(v) for k, v in (w.split("=") for w in words.split())}


class PublicFiles(ImageCase):
    def check(self, row: dict[str, str]) -> None:
        result = self.ask(path=FOLDER / row["file"], box=[50, 120, 130])
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        line, _, data = result.stdout.partition(b"\n")
        info = json.loads(line)
        stated = pairs(row["shape"])
        spatial = [name for name in stated if name not in "tc"]
        shape = [stated.get("t", 1), stated.get("c", 1)]
        shape += [1] * (3 - len(spatial)) + [stated[name] for name in spatial]
        self.assertEqual(info["shape"], shape)
        steps = [pairs(row["spacing"]).get(name, 1) for name in spatial]
        found = [step or 1 for step in info["spacing"][-len(spatial) :]]
        np.testing.assert_allclose(found, steps, rtol=2e-6)
        self.assertEqual(info["unit"], UNITS.get(row["unit"], row["unit"]))
        if "sums after" not in row["note"]:
            self.assertEqual(info["type"], row["type"])
        values = np.frombuffer(data).reshape(info["shape"][0] * info["shape"][1], 2, -1)
        np.testing.assert_array_equal(values[:, 0], values[:, 1])
        flat = values[:, 0].ravel()
        sums = [np.nansum(flat), np.nansum(flat * (np.arange(flat.size) % 251 + 1))]
        tolerance = 1e-6 if "." in row["sum"] else 0
        np.testing.assert_allclose(sums, [float(row["sum"]), float(row["weighted_sum"])], tolerance)

    def test_every_row(self) -> None:
        with (FOLDER / "expected.tsv").open(encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertGreater(len(rows), 30)
        for row in rows:
            with self.subTest(row["file"]):
                if row["file"] in REFUSED:
                    self.refuses(REFUSED[row["file"]], path=FOLDER / row["file"])
                else:
                    self.check(row)

    def test_stores_and_sets_open_as_a_whole(self) -> None:
        self.assertEqual(self.info(path=FOLDER / "dicom/CT2N")["series"], 2)
        series = self.info(path=FOLDER / "zarr/bf2raw_dataset_v5.ome.zarr", series=1, level=1)
        self.assertEqual((series["series"], series["levels"], series["shape"][-1]), (2, 2, 32))
        store = FOLDER / "zarr/6001240_labels_v0.5.zarr"
        self.assertEqual(self.info(path=store, box=[99] * 3)["shape"], [1, 2, 236, 68, 67])
        self.assertEqual(self.info(path=store / "labels", level=3, box=[99] * 3)["levels"], 4)
        master = FOLDER / "ome-tiff/master"
        for path in (master, *master.iterdir()):
            self.assertEqual(self.info(path=path)["shape"], [1, 1, 5, 24, 18])

    def test_permuted_axes_can_be_put_upright(self) -> None:
        info = self.info(path=FOLDER / "mrc/EMD-3001.map", axes="YXZ")
        self.assertEqual(info["shape"][2:], [73, 25, 43])
        np.testing.assert_allclose(info["spacing"], [0.45875, 0.3925, 0.44825], rtol=1e-6)


if __name__ == "__main__":
    if not FOLDER.is_dir():
        sys.exit("skipped: CLESPAN_TEST_DATA has no folder 'formats'")
    unittest.main()
