"""The inputs of both libraries. A point list has one row for each point, (z, y, x)."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # NumPy's, which is not installed beside mypy


def nuclei(shape: tuple[int, ...], count: int) -> Array:
    """Gaussian spots of sigma 3, capped at 3000, over a background of 100 to 200."""
    random = np.random.default_rng(1)
    spot = np.exp(-((np.indices((25,) * len(shape)) - 12) ** 2).sum(axis=0) / 18)
    glow = np.zeros(np.add(shape, 24), "float32")
    for corner in random.integers(0, shape, (count, len(shape))):
        glow[tuple(slice(first, first + 25) for first in corner)] += spot
    glow = np.minimum(glow[(slice(12, -12),) * len(shape)], 1)
    return np.floor(100 + 3000 * glow + 100 * random.random(shape, "float32"))


def contact_areas(cells: Array, ids: int) -> Array:
    areas = np.zeros((ids, ids), "float32")
    for axis in range(3):
        planes = np.moveaxis(cells, axis, 0)
        differs = planes[:-1] != planes[1:]
        np.add.at(areas, (planes[:-1][differs], planes[1:][differs]), 1)
    return areas + areas.T


def make_inputs(edge: int) -> dict[str, Array]:
    # Only here, since importing scipy would slow the start of every worker.
    from scipy import ndimage, spatial

    volume = nuclei((edge,) * 3, max(8, 4000 * edge**3 // 256**3))
    plane = nuclei((16 * edge,) * 2, 14000 * edge**2 // 256**2)
    mask = (volume > 1800).astype("uint8")
    labels, count = ndimage.label(mask, output="uint32")
    cells = np.where(mask, labels, ndimage.maximum_filter(labels, 9))
    points = np.array(
        [[(side.start + side.stop) // 2 for side in box] for box in ndimage.find_objects(labels)]
    )
    spot_labels = np.zeros_like(labels)
    spot_labels[tuple(points.T)] = np.arange(1, count + 1)
    values = (np.arange(count + 1) % 7).astype("float32")
    areas = contact_areas(cells, count + 1)
    ball = np.linalg.norm(np.indices((5, 5, 5)) - 2, axis=0) <= 2
    return {
        "volume": volume,
        "other": volume[::-1],
        "unit": volume / 3200,
        "canvas": volume,  # for the operations that write in place
        "map": values[cells],
        "ball": ball.astype("float32"),
        "words": volume.astype("uint16"),
        "mask": mask,
        "other_mask": mask[::-1],
        "spots": (spot_labels > 0).astype("uint8"),
        "labels": labels,
        "cells": cells,  # the same objects, grown so that many touch
        "spot_labels": spot_labels,
        "plane": plane,
        "matrix": plane[: 8 * edge, : 8 * edge],
        "heights": volume.argmax(axis=0).astype("uint16"),
        "points": points.astype("float32"),
        "valued_points": np.column_stack([points, values[1:]]).astype("float32"),
        # Without the background: pyclesperanto's median overruns its memory past 256 neighbours.
        "touches": np.pad(areas[1:, 1:] > 0, (1, 0)).astype("uint8"),
        "portions": areas / np.maximum(areas.sum(axis=0), 1),
        "distances": np.pad(spatial.distance.cdist(points, points), (1, 0)).astype("float32"),
        "values": values,
        "flags": (values > 4).astype("uint32"),
    }


def write_inputs(folder: Path, edge: int) -> None:
    """Raw pixels, and beside each file its type and shape."""
    for name, array in make_inputs(edge).items():
        np.ascontiguousarray(array).tofile(folder / name)
        (folder / f"{name}.json").write_text(json.dumps([array.dtype.name, array.shape]))


def read_input(folder: Path, name: str) -> Array:
    dtype, shape = json.loads((folder / f"{name}.json").read_text())
    return np.fromfile(folder / name, dtype).reshape(shape)
