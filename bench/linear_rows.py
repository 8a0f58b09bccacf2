"""The rows of rows/linear.hpp, for any library with the interface of scipy.ndimage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from cell_rows import Rows


def linear_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    del package
    floats, volume = image.astype("float32"), slab.astype("float32")

    def rising(count: int) -> Any:
        steps = np.arange(1, count + 1, dtype="float32")
        return np.asarray(steps / steps.sum(), like=image)

    def row(name: str, *arguments: Any, mode: Any = "nearest", **options: Any) -> Callable[[], Any]:
        return partial(getattr(ndimage, name), *arguments, mode=mode, **options)

    # The derivatives reach 5 sigma, as clespan's do.
    return {
        "linear_correlate": row("correlate", floats, rising(42).reshape(6, 7), origin=(1, -2)),
        "linear_correlate1d_x": row("correlate1d", volume, rising(17), 2),
        "linear_correlate1d_z": row("correlate1d", volume, rising(17), 0),
        "linear_convolve1d_y": row("convolve1d", volume, rising(16), 1, origin=3),
        "linear_gaussian1d": row("gaussian_filter1d", volume, 2, 1, 1, truncate=5),
        "linear_truncate": row("gaussian_filter", volume, 2, truncate=3),
        "linear_borders": row("gaussian_filter", volume, 2, mode=("nearest", "reflect", "wrap")),
        "linear_laplace": row("gaussian_laplace", volume, 2, truncate=5),
        "linear_magnitude": row("gaussian_gradient_magnitude", volume, 2, truncate=5),
        "linear_sobel": row("sobel", volume, 0),
        "linear_prewitt": row("prewitt", floats, 1),
        "linear_uniform": row("uniform_filter", volume, 8),
        "linear_uniform1d": row("uniform_filter1d", volume, 20, 2),
        "linear_minimum1d": row("minimum_filter1d", slab, 20, 1),
        "linear_maximum1d": row("maximum_filter1d", slab, 20, 2),
    }
