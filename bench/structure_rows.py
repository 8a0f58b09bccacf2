"""The rows of rows/structure.hpp that scikit-image has. cuCIM has none of them."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from cell_rows import Rows


def structure_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    if package != "skimage":
        return {}
    measure, morphology = (import_module(f"{package}.{name}") for name in ("measure", "morphology"))
    plane, volume = image <= 1000, slab > 1000
    return {
        "skeleton_2d": lambda: morphology.skeletonize(plane),
        "skeleton_3d": lambda: morphology.skeletonize(volume),
        "marching_cubes": lambda: measure.marching_cubes(slab, 1000.5)[0],
        "mesh_area": lambda: [measure.mesh_surface_area(*measure.marching_cubes(slab, 1000.5)[:2])],
    }
