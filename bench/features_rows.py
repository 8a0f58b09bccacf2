"""The rows of rows/features.hpp, for scikit-image and scipy, and for cuCIM and CuPy."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import numpy as np
from cell_rows import Rows


def features_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    feature, filters, measure = (
        import_module(f"{package}.{name}") for name in ("feature", "filters", "measure")
    )
    frame = image[: len(image) // 2, : len(image) // 2].copy()
    floats, frame_floats = image.astype("float32"), frame.astype("float32")
    block = slab[tuple(slice(extent // 2) for extent in slab.shape)].astype("float32")
    gains = 1 + floats * np.float32(1e-7)
    mask, slab_mask = image > 1000, slab > 1000
    classes = mask.astype("uint8") + (image > 2000)
    labels = measure.label(frame > 1000)
    ids = np.unique(labels)[1:]

    rows: Rows = {
        "frangi": lambda: filters.frangi(frame_floats, (2, 4), black_ridges=False),
        "frangi_3d": lambda: filters.frangi(block, (2,), black_ridges=False),
        "meijering": lambda: filters.meijering(frame_floats, (2, 4), black_ridges=False),
        "canny": lambda: feature.canny(floats, 2, 300, 900),
        "structure_tensor": lambda: feature.structure_tensor(floats, 2, "nearest")[1],
        "structure_eigenvalues_3d": lambda: feature.structure_tensor_eigenvalues(
            feature.structure_tensor(block, 2, "nearest")
        )[0],
        "cumulative_sum_x": lambda: floats.cumsum(1),
        "cumulative_sum_y": lambda: floats.cumsum(0),
        "cumulative_sum_z": lambda: slab.cumsum(0),
        "cumulative_product_x": lambda: gains.cumprod(1),
        "product_x": lambda: gains.prod(1),
        "product_y": lambda: gains.prod(0),
        "label_by_value": lambda: measure.label(classes),
        "label_18": lambda: measure.label(slab_mask, connectivity=2),
        "max_position": lambda: [x for _, x in ndimage.maximum_position(frame, labels, ids)],
    }
    if package != "skimage":
        return rows
    return rows | {
        "cumulative_max_x": lambda: np.maximum.accumulate(image, 1),
        "chessboard": lambda: ndimage.distance_transform_cdt(mask),
        "chessboard_3d": lambda: ndimage.distance_transform_cdt(slab_mask),
        "taxicab_3d": lambda: ndimage.distance_transform_cdt(slab_mask, "taxicab"),
    }
