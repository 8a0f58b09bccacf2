"""Makes images, runs the program whose path is the first argument, and reads what it wrote."""

from __future__ import annotations

import csv
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

PROGRAM = os.path.abspath(sys.argv.pop(1))
HEIGHT, WIDTH = 23, 37
# The top, left, height, width and value of each object, in the order of their labels.
BOXES = [(2, 20, 5, 9, 100), (4, 3, 7, 6, 110), (15, 11, 4, 21, 120)]


def paint(values: list[int], background: int = 0) -> list[int]:
    pixels = [background] * (HEIGHT * WIDTH)
    for index, (top, left, height, width, _) in enumerate(BOXES[: len(values)]):
        for y in range(top, top + height):
            pixels[y * WIDTH + left : y * WIDTH + left + width] = [values[index]] * width
    return pixels


SCENE = paint([box[4] for box in BOXES], background=5)


def tiff(
    planes: list[list[float]],
    code: str = "H",
    axis: str = "slices",
    width: int = WIDTH,
    per_unit: int = 0,
    colours: int = 1,
) -> bytes:
    """A big-endian ImageJ stack with one directory; `code` is a type of the struct module."""
    description = f"ImageJ=1.53t\nimages={len(planes)}\n{axis}={len(planes)}\n\0".encode()
    size = struct.calcsize(code)
    sample_format = 3 if code == "f" else 2 if code.islower() else 1
    tags = {256: width, 257: len(planes[0]) // width // colours, 258: 8 * size}
    tags |= {262: 2 if colours == 3 else 1, 270: 200, 273: 300, 277: colours}
    tags |= {279: len(planes[0]) * size} | ({282: 292, 283: 292} if per_unit else {})
    tags |= {339: sample_format}
    head = struct.pack(">2sHIH", b"MM", 42, 8, len(tags))
    for tag, value in tags.items():
        kind, count = {270: (2, len(description)), 282: (5, 1), 283: (5, 1)}.get(tag, (4, 1))
        head += struct.pack(">HHII", tag, kind, count, value)
    pixels = b"".join(struct.pack(f">{len(plane)}{code}", *plane) for plane in planes)
    resolution = struct.pack(">II", per_unit, 1)
    return head.ljust(200, b"\0") + description.ljust(92, b"\0") + resolution + pixels


def noise(planes: int, pixels: int = HEIGHT * WIDTH) -> list[list[int]]:
    """Bright specks, many of which a blur joins."""
    draw = random.Random(planes).random
    return [[int(127 * draw() ** 200) for _ in range(pixels)] for _ in range(planes)]


def with_gaps(plane: list[int]) -> list[float]:
    """A NaN in one object, infinity in the next, a dead column through the last, and a margin."""
    gaps = {4 * WIDTH + 24: math.nan, 7 * WIDTH + 5: math.inf}
    gaps |= {y * WIDTH + 20: math.nan for y in range(12, HEIGHT)}
    gaps |= {y * WIDTH + x: math.nan for y in range(HEIGHT) for x in range(34, WIDTH)}
    return [gaps.get(at, value) for at, value in enumerate(plane)]


def read_labels(path: Path) -> list[int]:
    """The first page of a small uint32 TIFF."""
    data = path.read_bytes()
    order = "<" if data[:2] == b"II" else ">"
    (directory,) = struct.unpack_from(order + "I", data, 4)
    (count,) = struct.unpack_from(order + "H", data, directory)
    tags = {}
    for at in range(directory + 2, directory + 2 + 12 * count, 12):
        tag, kind = struct.unpack_from(order + "HH", data, at)
        (tags[tag],) = struct.unpack_from(order + ("H" if kind == 3 else "I"), data, at + 8)
    assert (tags[258], tags[339]) == (32, 1), "the labels are not uint32"
    return list(struct.unpack_from(f"{order}{tags[256] * tags[257]}I", data, tags[273]))


def read_png(path: Path) -> list[bytes]:
    """The RGB rows of a PNG whose rows are stored as they are, or less the row above."""
    data = path.read_bytes()
    width, height = struct.unpack_from(">II", data, 16)
    packed, at = b"", 8
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += 12 + length
    rows, step = zlib.decompress(packed), 1 + 3 * width
    found = [bytes(3 * width)]
    for y in range(height):
        above = {0: found[0], 2: found[-1]}[rows[y * step]]
        own = rows[y * step + 1 : (y + 1) * step]
        found.append(bytes((a + b) % 256 for a, b in zip(own, above, strict=True)))
    return found[1:]


class Case(unittest.TestCase):
    command: tuple[str, ...] = (PROGRAM,)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.image = self.folder / "in.tif"
        self.image.write_bytes(tiff([SCENE]))

    def start(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self.command, *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def counts(self, objects: int, *arguments: str) -> str:
        result = self.start(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn(f"objects: {objects}", result.stdout.splitlines())
        return result.stdout

    def refuses(self, cause: str, *arguments: str, status: int | None = None) -> None:
        """The program fails with one clear message, and no file is made or changed."""
        before = {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}
        result = self.start(*arguments)
        self.assertIn(result.returncode, (status,) if status else (1, 2), arguments)
        self.assertIn(cause, result.stderr.splitlines()[0])
        self.assertNotIn("objects:", result.stdout)
        after = {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}
        self.assertEqual(after, before)

    def table(self) -> list[dict[str, str]]:
        return list(csv.DictReader((self.folder / "out.csv").read_text("utf-8-sig").splitlines()))

    def results(self, *arguments: str, tiled: bool) -> list[object]:
        """The count, the slice of the preview, and the bytes of each file."""
        result = self.start(*arguments, "--labels", "l.tif", "--csv", "t.csv", "--preview", "p.png")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual("\ntiles: " in result.stdout, tiled)
        found: list[object] = re.findall(r"(?m)^objects: .*|z = .*", result.stdout)
        for name in ("l.tif", "t.csv", "p.png"):
            found.append((self.folder / name).read_bytes())
            (self.folder / name).unlink()
        return found
