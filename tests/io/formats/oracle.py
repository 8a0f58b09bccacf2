"""What the tests against Python's readers and writers share. The first argument is image_tool."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np

TOOL = sys.argv.pop(1)
CUTS = 300 if os.environ.get("CLESPAN_TEST_FULL") else 7
TYPES = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
TYPES += ["float32", "float64"]


def pixels(*shape: int, dtype: str = "uint16") -> np.ndarray:
    return np.random.default_rng(shape).integers(0, 250, shape).astype(dtype)


def as_tczyx(array: np.ndarray, axes: str) -> np.ndarray:
    """With the colours counted among the channels."""
    absent = "".join(name for name in "TCSZYX" if name not in axes)
    whole = array.reshape(array.shape + (1,) * len(absent))
    whole = whole.transpose([(axes + absent).index(name) for name in "TCSZYX"])
    return whole.reshape(whole.shape[0], -1, *whole.shape[3:])


class ImageCase(unittest.TestCase):
    name = "image.tif"

    def setUp(self) -> None:
        warnings.simplefilter("ignore", DeprecationWarning)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / self.name

    def ask(self, data: bytes = b"", **request: object) -> subprocess.CompletedProcess[bytes]:
        command = [TOOL, json.dumps({"path": self.path} | request, default=str)]
        return subprocess.run(command, input=data, capture_output=True, check=False)

    def reads(self, array: np.ndarray, true_axes: str, **request: object) -> dict:
        """The file gives this array, whole and in boxes. Returns its facts."""
        result = self.ask(**request)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        line, _, data = result.stdout.partition(b"\n")
        info = json.loads(line)
        expected = as_tczyx(array, true_axes)
        self.assertEqual(tuple(info["shape"]), expected.shape)
        found = np.frombuffer(data).reshape(*expected.shape[:2], 2, *expected.shape[2:])
        for way in range(2):
            np.testing.assert_array_equal(found[:, :, way], expected)
        return info

    def writes(self, array: np.ndarray, **request: object) -> None:
        """With sink=True, three threads write boxes that fit no block."""
        result = self.ask(array.tobytes(), shape=array.shape, type=array.dtype.name, **request)
        self.assertEqual((result.returncode, result.stderr), (0, b""))

    def has_spacing(self, spacing: list, unit: str = "µm", **request: object) -> None:
        """None stands for a step that is not known."""
        info = self.info(**request)
        self.assertEqual((info["spacing"], info["unit"]), (spacing, unit))

    def refuses(self, cause: str, status: int = 1, **request: object) -> None:
        """Status 1 is an io_error, and 2 an argument_error."""
        result = self.ask(**request)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(cause, result.stderr.decode())

    def info(self, **request: object) -> dict:
        result = self.ask(**request)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout.partition(b"\n")[0])

    def refuses_to_write(self, array: np.ndarray, cause: str, status: int = 2, **request) -> None:
        shape, kind = array.shape, array.dtype.name
        self.refuses(cause, status, data=array.tobytes(), shape=shape, type=kind, **request)

    def refuses_every_cut(self, path: Path | None = None, spare: int = 0, **request) -> None:
        """Shortens a file step by step. Its last `spare` bytes are not needed."""
        path = path or self.path
        whole = path.read_bytes()
        end = len(whole) - spare
        for length in {*range(0, end, end // CUTS + 1), end - 1}:
            path.write_bytes(whole[:length])
            result = self.ask(**request)
            self.assertEqual(result.returncode, 1, (length, result.stderr))
            self.assertTrue(result.stderr.startswith(b"cannot read '"), (length, result.stderr))
        path.write_bytes(whole)
