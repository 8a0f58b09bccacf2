"""What the Python expressions of the rows may use, beside their inputs `a`, `b` and `c`:

cle, np, ndimage, scipy, skimage   pyclesperanto and the other peers
zyx(z, y, x)                       one value for each axis of the scene
xyz, point_columns, point_rows, columns, changed, host   see below
whatever <family>.py defines       it may import these from `peer`
"""

from __future__ import annotations

import json
import runpy
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyclesperanto as cle
import scipy
import skimage
from scipy import ndimage


def xyz(prefix, z, y, x):
    """pyclesperanto's keywords for each axis: `**xyz('sigma', 1, 2, 3)`."""
    return {f"{prefix}_z": z, f"{prefix}_y": y, f"{prefix}_x": x}


def host(array):
    return np.asarray(array)


def point_columns(rows, values=0):
    """Points as pyclesperanto takes them: one column for each, x first, and then any values."""
    table = host(rows).T
    rank = len(table) - values
    return np.vstack([table[:rank][::-1], table[rank:]]).copy()


def point_rows(points):
    """The other way."""
    return host(points)[::-1].T


def columns(table, *names):
    """Those columns, one after another."""
    return np.concatenate([host(table[name]) for name in names])


def changed(operation, image, *arguments, **keywords):
    """`image` after an operation that works in place."""
    image = cle.push(image)
    operation(image, *arguments, **keywords)
    return image


@cache
def names_for(family):
    known = {"cle": cle, "np": np, "ndimage": ndimage, "scipy": scipy, "skimage": skimage}
    helpers = (xyz, host, point_columns, point_rows, columns, changed)
    known |= {helper.__name__: helper for helper in helpers}
    own = Path(__file__).with_name(f"{family}.py")
    return known | (runpy.run_path(str(own)) if own.exists() else {})


def bound(
    row: dict[str, Any], expression: str, inputs: list[Any], **replaced: Any
) -> Callable[[], Any]:
    """A row's expression, ready to be evaluated."""
    names = names_for(row["family"]) | dict(zip("abc", inputs, strict=False)) | replaced
    names["zyx"] = lambda *values: values[-row["rank"] :]
    code = compile(expression, row["name"], "eval")
    return lambda: eval(code, names)


def rows_of(program: Path) -> list[dict[str, Any]]:
    listed = subprocess.run([program, "list"], check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in listed.stdout.splitlines()]


def load(path: Path) -> Any:
    """An array file: a line with the pixel type and the extents, and then the pixels."""
    with path.open("rb") as file:
        dtype, *extents = file.readline().decode().split()
        return np.fromfile(file, dtype).reshape([int(extent) for extent in extents])


def save(path: Path, array: Any) -> None:
    header = " ".join([array.dtype.name, *map(str, array.shape)])
    path.write_bytes(f"{header}\n".encode() + array.tobytes())
