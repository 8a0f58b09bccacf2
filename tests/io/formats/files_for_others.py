"""tifffile and Pillow find the pixels, axes and spacing of the files that clespan writes."""

from __future__ import annotations

import itertools
import math
import unittest
from xml.etree import ElementTree

import numpy as np
import tifffile
from oracle import TYPES, ImageCase, as_tczyx
from PIL import Image


class Written(ImageCase):
    def check(self, shape: tuple[int, ...], axes: str, kind: str = "uint16", **request) -> str:
        """Writes a file, and returns which description tifffile went by."""
        array = (np.arange(math.prod(shape)) % 127).reshape(shape).astype(kind)
        self.writes(array, axes=axes, **request)
        self.assertEqual(self.reads(array, axes)["rgb"], "S" in axes and "C" not in axes)
        with tifffile.TiffFile(self.path) as file:
            (series,) = file.series
            self.assertEqual(series.dtype, kind)
            found = as_tczyx(series.asarray(), series.axes)
            np.testing.assert_array_equal(found, as_tczyx(array, axes))
            return series.kind.lower()

    def spacing(self) -> tuple[list, str]:
        with tifffile.TiffFile(self.path) as file:
            if file.is_imagej:
                tags = [file.pages[0].tags[name].value for name in ("YResolution", "XResolution")]
                steps = [round(length / count, 6) for count, length in tags]
                return [file.imagej_metadata.get("spacing"), *steps], file.imagej_metadata["unit"]
            if file.is_ome:
                sizes = ElementTree.fromstring(file.ome_metadata).find(".//{*}Pixels").attrib
                steps = [sizes.get(f"PhysicalSize{axis}") for axis in "ZYX"]
                return [step and float(step) for step in steps], sizes["PhysicalSizeXUnit"]
            return file.shaped_metadata[0]["spacing_zyx"], file.shaped_metadata[0]["unit"]

    def test_stacks_of_tiny_and_of_large_pages(self) -> None:
        for shape, compression in itertools.product(
            ((2, 2, 3), (1, 1, 1), (7, 3, 1), (3, 1, 5), (2, 301, 501)), ("none", "deflate")
        ):
            with self.subTest(shape, compression=compression):
                self.assertEqual(self.check(shape, "ZYX", compression=compression), "imagej")
                with Image.open(self.path) as image:
                    image.seek(shape[0] - 1)
                    self.assertEqual(np.asarray(image).flat[-1], (math.prod(shape) - 1) % 127)

    def test_every_type_keeps_its_axes_and_spacing(self) -> None:
        described = dict.fromkeys(("int8", "float64"), "ome")
        described |= dict.fromkeys(("int64", "uint64"), "shaped")
        for kind, z in itertools.product(TYPES, (2, 1, None)):
            with self.subTest(kind, z=z):
                steps = [z, 0.325, 0.5]
                found = self.check((2, 5, 3, 4, 7), "TZCYX", kind, spacing=steps, unit="um")
                self.assertEqual(found, described.get(kind, "imagej"))
                self.assertEqual(self.spacing(), (steps, "micron" if found == "imagej" else "µm"))
                self.has_spacing(steps)

    def test_axes_in_any_order_and_colours(self) -> None:
        for name, compression, (shape, axes, kind) in itertools.product(
            ("a.tif", "a.ome.tif"),
            ("none", "deflate"),
            (
                ((3, 2, 5, 4, 7), "CTZYX", "uint16"),
                ((2, 5, 4, 7, 3), "TZYXC", "float32"),
                ((4, 2, 7, 1, 5), "YTXCZ", "uint32"),
                ((2, 5, 4, 7, 3), "TZYXS", "uint8"),
                ((1, 1, 4, 7, 3), "TZYXS", "uint8"),
                ((1, 2, 4, 7, 4), "TZYXS", "uint8"),
                ((1, 2, 4, 7, 3), "TZYXS", "uint16"),
                ((5, 2, 4, 7, 3), "ZCYXS", "uint8"),
            ),
        ):
            with self.subTest(name, axes=axes, shape=shape, compression=compression):
                self.path = self.folder / name
                found = self.check(shape, axes, kind, compression=compression)
                self.assertIn(found, ("ome",) if ".ome" in name else ("ome", "imagej"))

    def test_wrong_axes_are_refused(self) -> None:
        for axes in ("", "ZYX", "TZCXY", "TZSYX", "ZZCYX", "TZQYX"):
            self.refuses(f".axes is '{axes}'", 2, shape=(2, 2, 2, 2, 2), type="uint8", axes=axes)
        self.refuses("must be 3 or 4", 2, shape=(2, 2, 2), type="uint8", axes="YXS")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
