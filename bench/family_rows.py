"""The rows of rows/families.hpp, for scikit-image and for cuCIM."""

from __future__ import annotations

from typing import Any

from cell_rows import Rows
from elements_rows import elements_rows
from features_rows import features_rows
from linear_rows import linear_rows
from registration_rows import registration_rows
from restoration_rows import restoration_rows
from structure_rows import structure_rows
from warping_rows import warping_rows

FAMILIES = [linear_rows, elements_rows, warping_rows, features_rows]
FAMILIES += [structure_rows, restoration_rows, registration_rows]
# Where clespan's method, default or choice among ties is another, so that pixels differ.
OTHER_METHODS = {
    f"family_{name}"
    for name in (
        *("skeleton_3d", "marching_cubes", "mesh_area", "restore_nl_means", "restore_nl_means_3d"),
        *("flow_ilk", "flow_ilk_3d", "flow_tvl1", "wiener", "linear_laplace", "max_position"),
    )
}


def family_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    return {
        f"family_{name}": work
        for rows_of in FAMILIES
        for name, work in rows_of(package, ndimage, image, slab).items()
    }
