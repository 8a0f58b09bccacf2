"""Peers of the rows that take a structuring element."""

import numpy as np
from scipy import ndimage

FOOTPRINT = np.array(
    [[[0, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0]], [[1, 1, 1, 0], [1, 0, 1, 1], [0, 0, 0, 1]]], bool
)
ORIGIN = (0, 0, -1)


def grey(operation, image, *arguments, has_heights=False):
    _, dy, dx = np.indices(FOOTPRINT.shape) - 1
    heights = {"structure": dx - 2 * dy} if has_heights else {}
    return operation(
        np.asarray(image), *arguments, footprint=FOOTPRINT, origin=ORIGIN, mode="nearest", **heights
    )


def binary(operation, image, **keywords):
    return operation(np.asarray(image), FOOTPRINT, origin=ORIGIN, **keywords)


def hit_or_miss(image):
    return ndimage.binary_hit_or_miss(np.asarray(image), FOOTPRINT, origin1=ORIGIN)
