"""The rows of rows/parameters.hpp, for any library with the interface of scipy.ndimage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np


def ball(radius: int, like: Any) -> Any:
    """In the rank and the library of `like`."""
    offsets = np.indices((2 * radius + 1,) * like.ndim) - radius
    return np.asarray((offsets**2).sum(axis=0) <= radius**2, like=like)


def parameter_rows(
    ndimage: Any, floats: Any, mask: Any, slab: Any, plane: Any
) -> dict[str, Callable[[], Any]]:
    def row(name: str, *arguments: Any, **options: Any) -> Callable[[], Any]:
        return partial(getattr(ndimage, name), *arguments, mode="nearest", **options)

    def sobel() -> Any:
        return np.sqrt(sum(row("sobel", floats, axis)() ** 2 for axis in range(3)))

    slab_floats, plane_floats = slab.astype("float32"), plane.astype("float32")
    return {
        "with_sigma_1.5": row("gaussian_filter", floats, 1.5),
        "with_sigma_2.3": row("gaussian_filter", floats, 2.3),
        "with_sigma_1_2_2": row("gaussian_filter", floats, (1, 2, 2)),
        "with_sigma_50": row("gaussian_filter", plane_floats, 50),
        "with_median_3": row("median_filter", plane, 7),
        "with_median_3_float": row("median_filter", plane_floats, 7),
        "with_median_7": row("median_filter", plane, 15),
        "with_median_15": row("median_filter", plane, 31),
        "with_median_disk_2": row("median_filter", plane, footprint=ball(2, plane)),
        "with_median_disk_10": row("median_filter", plane, footprint=ball(10, plane)),
        "with_median_cube_2": row("median_filter", slab, 5),
        "with_median_ball_1": row("median_filter", slab, footprint=ball(1, slab)),
        "with_mean_3": row("uniform_filter", floats, 7),
        "with_top_hat_disk_15": row("white_tophat", plane, footprint=ball(15, plane)),
        "with_top_hat_ball_5": row("white_tophat", slab, footprint=ball(5, slab)),
        "with_opening_ball_3": partial(ndimage.binary_opening, mask, ball(3, mask)),
        "with_dilation_ball_1": partial(ndimage.binary_dilation, mask, ball(1, mask)),
        "with_convolve_7": row("convolve", slab_floats, slab_floats[:7, :7, :7].copy()),
        "with_convolve_15": row("convolve", plane_floats, plane_floats[:15, :15].copy()),
        "with_isotropic": row("zoom", slab_floats, (3, 1, 1), order=1, grid_mode=True),
        "with_sobel": sobel,
    }
