"""PNG against Pillow and imagecodecs, and folders and lists of pictures as stacks."""

from __future__ import annotations

import itertools
import struct
import unittest
import zlib

import imagecodecs
import numpy as np
import tifffile
from oracle import ImageCase, pixels
from PIL import Image

STACK = pixels(12, 9, 13)
PLANE = STACK[0].astype("uint8")


def interlaced_png(array: np.ndarray) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    starts = ((0, 0), (0, 4), (4, 0), (0, 2), (2, 0), (0, 1), (1, 0))
    steps = ((8, 8), (8, 8), (8, 4), (4, 4), (4, 2), (2, 2), (2, 1))
    passes = [array[y::dy, x::dx] for (y, x), (dy, dx) in zip(starts, steps, strict=True)]
    rows = b"".join(b"\0" + row.tobytes() for each in passes for row in each)
    header = b"IHDR" + struct.pack(">2I5B", *array.shape[::-1], 8, 0, 0, 0, 1)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, (header, b"IDAT" + zlib.compress(rows), b"IEND"))
    )


class Png(ImageCase):
    name = "image.png"

    def test_depths_and_colours(self) -> None:
        for kind, samples in itertools.product(("uint8", "uint16"), (1, 2, 3, 4)):
            with self.subTest(kind, samples=samples):
                array = (pixels(9, 13, samples) * 251).astype(kind).squeeze()
                axes = "YXS"[: array.ndim]
                self.path.write_bytes(imagecodecs.png_encode(array))
                info = self.reads(array, axes)
                self.assertEqual((info["type"], info["rgb"]), (kind, samples > 2))
                for sink in (False, True) if samples != 2 else ():
                    self.writes(array, axes=axes, sink=sink)
                    found = imagecodecs.png_decode(self.path.read_bytes())
                    np.testing.assert_array_equal(found, array, strict=True)

    def test_bits_palettes_and_interlacing(self) -> None:
        Image.fromarray(PLANE > 99).save(self.path)
        self.reads(PLANE > 99, "YX")
        labels = Image.fromarray(PLANE % 4)
        labels.putpalette(range(200, 212))
        labels.save(self.path, transparency=0)
        self.reads(PLANE % 4, "YX")
        self.path.write_bytes(interlaced_png(PLANE))
        self.reads(np.asarray(Image.open(self.path)), "YX")
        self.refuses_every_cut()

    def test_spacing(self) -> None:
        Image.fromarray(PLANE).save(self.path, dpi=(300, 300))
        self.has_spacing([None] * 3, "")
        Image.fromarray(PLANE).save(self.path, dpi=(50_800, 25_400))
        self.has_spacing([None, 1, 0.5])
        self.writes(PLANE, spacing=[None, 0.25, 0.5], unit="mm")
        self.has_spacing([None, 250, 500])

    def test_an_animation_is_not_taken_for_its_first_frame(self) -> None:
        frames = [Image.fromarray(plane.astype("uint8")) for plane in STACK[:4]]
        frames[0].save(self.path, save_all=True, append_images=frames[1:])
        self.refuses("animation of 4 frames")

    def test_labels_fit_or_are_refused(self) -> None:
        self.writes(STACK[:1].astype("uint32") * 200)
        np.testing.assert_array_equal(np.asarray(Image.open(self.path)), STACK[0] * 200)
        self.refuses_to_write(np.full((2, 2), 65536, "uint32"), "65536 does not fit")
        self.refuses_to_write(np.full((2, 2), 0.5), "0.5 does not fit")
        self.refuses_to_write(STACK, "PNG holds one picture")
        self.reads(STACK[0] * 200, "YX")
        self.refuses_every_cut()


class Stacks(ImageCase):
    name = "slices"

    def save(self, names: list[str], stack: np.ndarray = STACK, **options) -> None:
        self.path.mkdir(exist_ok=True)
        for path in self.path.iterdir():
            path.unlink()
        for name, plane in zip(names, stack, strict=False):
            if name.endswith("png"):
                Image.fromarray(plane).save(self.path / name)
            else:
                tifffile.imwrite(self.path / name, plane, **options)

    def test_natural_order(self) -> None:
        for pattern, options in (
            ("day2_z{}.tif", {}),
            ("{:03}.TIFF", {"compression": "zlib", "rowsperstrip": 4}),
            ("slice ({}).png", {}),
            ("z{0}_at{0}{0}7.tif", {}),
        ):
            self.save([pattern.format(z) for z in range(1, 13)], **options)
            for stray in ("._" + pattern.format(1), "Thumbs.db", "notes.txt"):
                (self.path / stray).write_text("no image")
            self.reads(STACK, "ZYX")
            self.reads(STACK, "TYX", axes="TYX")
        self.save(["a.tif", "B.tif", "c.tif"])
        self.reads(STACK[:3], "ZYX")
        self.reads(STACK[[2, 0]], "ZYX", path=[self.path / "c.tif", self.path / "a.tif"])

    def test_channels_and_spacing_come_from_the_slices(self) -> None:
        array = pixels(3, 2, 9, 13)
        metadata = {"axes": "CYX", "unit": "um"}
        names = ["0.tif", "5.tif", "10.tif"]
        self.save(names, array, imagej=True, metadata=metadata, resolution=(4, 2))
        self.assertEqual(self.reads(array, "ZCYX")["spacing"], [None, 0.5, 0.25])
        for unit, resolution in (("um", (4, 3)), ("nm", (4, 2))):
            options = {"metadata": metadata | {"unit": unit}, "resolution": resolution}
            tifffile.imwrite(self.path / "5.tif", array[1], imagej=True, **options)
            self.refuses("'5.tif' has a spacing")

    def test_what_is_no_stack(self) -> None:
        for names, cause in (
            (["z1.tif", "z2.tif", "z4.tif"], "missing between 'z2.tif' and 'z4.tif'"),
            (["z1_c0.tif", "z1_c1.tif", "z2_c0.tif", "z2_c1.tif"], "more than one axis"),
            (["dapi1.tif", "dapi2.tif", "gfp1.tif", "gfp2.tif"], "more than one stack"),
            (["z1.tif", "z01.tif", "z2.tif"], "there twice"),
            (["z1.tif", "z2.png"], "several formats"),
            (["s1_dapi.tif", "s1_gfp.tif"], "do not count slices"),
            (["z1.jpg", "z2.jpg", "overview.png"], "of no known format"),
            ([], "without images"),
        ):
            self.save(names)
            self.refuses(cause)
        for odd, cause in ((STACK[0, 1:], "(8, 13)"), (PLANE, "uint8"), (STACK[:2], "2 slices")):
            self.save(["1.tif", "2.tif"], [STACK[0], odd])
            self.refuses(cause)
        self.save(["1.png", "2.png"])
        self.refuses_every_cut(self.path / "2.png")


if __name__ == "__main__":
    unittest.main()
