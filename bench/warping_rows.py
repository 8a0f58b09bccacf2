"""The rows of rows/warping.hpp, for scikit-image and scipy, and for cuCIM and CuPy."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from cell_rows import Rows


def warping_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    transform = import_module(f"{package}.transform")
    arrays = import_module("numpy" if package == "skimage" else "cupy")
    floats = image.astype("float32")
    frame = floats[: len(image) // 2, : len(image) // 2].copy()
    y, x = grid = arrays.indices(image.shape)
    waves = arrays.stack([5 * arrays.sin(x / 50), 5 * arrays.cos(y / 70)])
    places, field, own = (each.astype("float32") for each in (grid + waves, waves, grid))
    return {
        "warping_shrink": lambda: transform.rescale(floats, 0.3, anti_aliasing=True),
        "warping_enlarge": lambda: transform.rescale(frame, 2.5),
        "warping_local_mean": lambda: transform.downscale_local_mean(image, (4, 4)),
        "warping_local_mean_3d": lambda: transform.downscale_local_mean(slab, (2, 2, 2)),
        "warping_reduce": lambda: transform.pyramid_reduce(floats),
        "warping_expand": lambda: transform.pyramid_expand(frame),
        "warping_gaussian": lambda: list(transform.pyramid_gaussian(floats, 4))[-1],
        "warping_laplacian": lambda: list(transform.pyramid_laplacian(floats, 4))[-1],
        "warping_field": lambda: ndimage.map_coordinates(
            floats, own + field, order=1, mode="grid-constant"
        ),
        "warping_coordinates": lambda: ndimage.map_coordinates(floats, places, mode="mirror"),
        "warping_quintic": lambda: ndimage.shift(frame, (1.3, -2.6), order=5, mode="mirror"),
        "warping_spline_filter": lambda: ndimage.spline_filter(floats, output="float32"),
    }
