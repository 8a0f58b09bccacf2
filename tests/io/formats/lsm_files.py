"""Zeiss LSM files, made here with the format's oddities, read as tifffile reads them."""

from __future__ import annotations

import itertools
import struct
import unittest

import imagecodecs
import numpy as np
import tifffile
from oracle import ImageCase, pixels


class Lsm(ImageCase):
    name = "image.lsm"

    def save(self, array: np.ndarray, packed: bool, gap: int = 0) -> None:
        """The array is (position, t, z, c, y, x). `gap` bytes are left free before each page."""
        positions, times, slices, channels, height, width = array.shape
        info = bytearray(512)
        sizes = (width, height, slices, channels, times, array.itemsize)
        struct.pack_into("<8I", info, 0, 0x0400494C, 512, *sizes)
        struct.pack_into("<3d", info, 40, 0.25e-6, 0.5e-6, 2e-6)
        struct.pack_into("<H", info, 88, 6)
        struct.pack_into("<2I", info, 264, positions, 1)
        depths = struct.pack("<3H", *[8 * array.itemsize] * 3)
        pages = {}
        with self.path.open("wb") as file:
            file.write(b"II*\0" + struct.pack("<I", 1024) + info + depths)
            file.seek(1024 + 400 * positions * times * slices)
            for t, p, z in itertools.product(range(times), range(positions), range(slices)):
                file.seek(gap, 1)
                starts = []
                for plane in array[p, t, z]:
                    starts.append(file.tell() % 2**32)
                    steps = np.diff(plane, prepend=plane.dtype.type(0))
                    file.write(imagecodecs.lzw_encode(steps.tobytes()) if packed else plane.data)
                pages[p, t, z] = (starts, file.tell() % 2**32)
                file.write(b"\1")
            for index, key in enumerate(sorted(pages)):
                start = 1024 + 400 * index
                starts, thumbnail = pages[key]
                lengths = [height * width * array.itemsize] * channels
                one = channels == 1
                tags = {254: (4, 1, 0), 256: (4, 1, width), 257: (4, 1, height)}
                tags |= {258: (3, channels, 8 * array.itemsize if one else 520)}
                tags |= {259: (3, 1, 5 if packed else 1), 262: (3, 1, 1 if one else 2)}
                tags |= {273: (4, channels, starts[0] if one else start + 360)}
                tags |= {277: (3, 1, channels)}
                tags |= {279: (4, channels, lengths[0] if one else start + 380)}
                tags |= {284: (3, 1, 2), 317: (3, 1, 2)} | ({} if index else {34412: (1, 512, 8)})
                small = {254: (4, 1, 1), 256: (4, 1, 1), 257: (4, 1, 1), 258: (3, 1, 8)}
                small |= {259: (3, 1, 1), 262: (3, 1, 1), 273: (4, 1, thumbnail), 279: (4, 1, 1)}
                after = start + 400 if index + 1 < len(pages) else 0
                for offset, own, link in ((start, tags, start + 200), (start + 200, small, after)):
                    file.seek(offset)
                    entries = b"".join(struct.pack("<2H2I", tag, *own[tag]) for tag in own)
                    file.write(struct.pack("<H", len(own)) + entries + struct.pack("<I", link))
                for offset, values in ((start + 360, starts), (start + 380, lengths)):
                    file.seek(offset)
                    file.write(struct.pack(f"<{channels}I", *values))

    def test_stacks_channels_and_compression(self) -> None:
        for kind, channels, packed in itertools.product(
            ("uint8", "uint16"), (1, 2, 3), (False, True)
        ):
            with self.subTest(kind, channels=channels, packed=packed):
                array = pixels(2, 2, 3, channels, 9, 13, dtype=kind)
                self.save(array, packed)
                np.testing.assert_array_equal(tifffile.imread(self.path).squeeze(), array.squeeze())
                info = self.reads(array[1], "TZCYX", series=1)
                self.assertEqual((info["type"], info["series"], info["rgb"]), (kind, 2, False))
                np.testing.assert_allclose(info["spacing"], [2, 0.5, 0.25])

    def test_offsets_wrap_at_4_gib(self) -> None:
        array = pixels(2, 2, 2, 2, 9, 13)
        self.save(array, packed=False, gap=1 << 30)
        for position in range(2):
            self.reads(array[position], "TZCYX", series=position)

    def test_truncation(self) -> None:
        for packed in (False, True):
            self.save(pixels(1, 1, 3, 2, 19, 23), packed)
            self.refuses_every_cut(spare=4)


if __name__ == "__main__":
    unittest.main()
