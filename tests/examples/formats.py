"""The programs, whose folder is the first argument, take and write every format."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path

import nibabel
import numpy as np
import SimpleITK as sitk
import tifffile
import zarr
from PIL import Image

PROGRAMS = Path(sys.argv.pop(1)).resolve()
LABELS = np.zeros((12, 31, 45), "uint32")
LABELS[3:9, 4:12, 20:30], LABELS[4:10, 17:26, 6:15] = 1, 2
SCAN = np.where(LABELS > 0, 900, -1000).astype("int16")


class Programs(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.scan = sitk.GetImageFromArray(SCAN)
        self.scan.SetSpacing((0.5, 0.5, 0.75))
        self.scan.SetOrigin((5, -6, 7))
        self.scan.SetDirection((0, 1, 0, 0, 0, -1, -1, 0, 0))
        sitk.WriteImage(self.scan, self.folder / "scan.nii.gz")

    def start(self, program: str, *arguments: str, status: int = 0) -> str:
        command = [PROGRAMS / program, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_labels_lie_on_the_scan(self) -> None:
        for program, name, more in (
            ("count_objects", "a.nrrd", ["--compression", "deflate"]),
            ("count_objects", "b.nii.gz", ["--memory", "150K"]),
            ("split_nuclei", "c.mha", []),
        ):
            with self.subTest(name):
                said = self.start(program, "scan.nii.gz", "--sigma", "0", "--labels", name, *more)
                self.assertEqual("tiles: " in said, "--memory" in more)
                found = sitk.ReadImage(self.folder / name)
                np.testing.assert_array_equal(sitk.GetArrayFromImage(found), LABELS)
                for part in ("GetOrigin", "GetSpacing", "GetDirection"):
                    wanted = getattr(self.scan, part)()
                    np.testing.assert_allclose(getattr(found, part)(), wanted, atol=1e-5)
        self.assertTrue((self.folder / "scan_preview.png").exists())

    def test_a_nifti_keeps_both_its_transforms(self) -> None:
        image = nibabel.load(self.folder / "scan.nii.gz")
        image.set_sform(np.array([[2, 0.1, 0, -90], [0, 0, 1, 9], [0, 3, 0, 7], [0, 0, 0, 1]]), 4)
        image.set_qform(nibabel.load(self.folder / "scan.nii.gz").affine, 1, update_affine=False)
        nibabel.save(image, self.folder / "both.nii")
        self.start("convert_image", "both.nii", "copy.nii")
        source, copy = (nibabel.load(self.folder / name) for name in ("both.nii", "copy.nii"))
        self.assertFalse(np.allclose(source.get_sform(), source.get_qform()))
        for form in ("sform", "qform"):
            wanted = getattr(source, f"get_{form}")()
            np.testing.assert_allclose(getattr(copy, f"get_{form}")(), wanted, atol=1e-4)
            self.assertEqual(copy.header[f"{form}_code"], source.header[f"{form}_code"])

    def test_labels_go_into_the_store_and_nothing_over_it(self) -> None:
        self.start("convert_image", "scan.nii.gz", "s.zarr", "--zarr", "2")
        for _ in range(2):
            self.start("count_objects", "s.zarr/", "--sigma", "0", "--labels", "s.zarr/labels/n")
        self.assertTrue((self.folder / "s_preview.png").exists())
        for program, *arguments in (
            ("count_objects", "s.zarr", "--labels", "s.zarr"),
            ("count_objects", "s.zarr", "--csv", "s.zarr/.zattrs"),
            ("convert_image", "s.zarr/labels/n", "s.zarr"),
        ):
            self.assertIn("would overwrite the image", self.start(program, *arguments, status=1))
        store = zarr.open_group(self.folder / "s.zarr")
        np.testing.assert_array_equal(store["0"][0, 0], SCAN)
        np.testing.assert_array_equal(store["labels/n/0"][0, 0], LABELS)

    def test_a_folder_of_slices(self) -> None:
        (self.folder / "z").mkdir()
        for z, plane in enumerate(LABELS):
            Image.fromarray((plane > 0).astype("uint8")).save(self.folder / f"z/{z}.png")
        self.assertIn("objects: 2", self.start("count_objects", "z", "--labels", "l.mrc"))
        said = self.start("count_objects", "z", "--preview", "z/3.png", status=1)
        self.assertIn("would overwrite the image", said)
        self.assertIn(
            "one picture", self.start("count_objects", "z", "--labels", "l.png", status=2)
        )

    def test_a_conversion_keeps_channels_time_and_colours(self) -> None:
        movie = np.random.default_rng(1).integers(0, 9999, (2, 3, 2, 5, 7)).astype("uint16")
        metadata = {"axes": "TZCYX", "spacing": 2, "unit": "um"}
        tifffile.imwrite(self.folder / "0.tif", movie, imagej=True, metadata=metadata)
        names = ["0.tif", "1.zarr", "2.nrrd", "3.nii", "4.mha", "5.tif"]
        for source, target in pairwise(names):
            self.start("convert_image", source, target)
        np.testing.assert_array_equal(tifffile.imread(self.folder / "5.tif"), movie)
        said = self.start("convert_image", "5.tif", "--info")
        for line in (
            "shape (z, y, x): (3, 5, 7)",
            "channels: 2",
            "time points: 2",
            "x): 2, 1, 1 µm",
        ):
            self.assertIn(line, said)
        picture = movie[0, :, 0].T.astype("uint8")
        Image.fromarray(picture).save(self.folder / "a.tif")
        self.start("convert_image", "a.tif", "a.png")
        np.testing.assert_array_equal(np.asarray(Image.open(self.folder / "a.png")), picture)
        self.assertIn("--info", self.start("convert_image", "a.tif", status=2))


if __name__ == "__main__":
    unittest.main()
