"""Peers of the morphology rows."""

import numpy as np
import pyclesperanto as cle
from scipy import ndimage


def spread(operation, labels, shape):
    """The output starts as a copy, since pyclesperanto leaves some of it unwritten."""
    flag = cle.push(np.zeros(1, "float32"))
    return operation(labels, flag, cle.copy(labels), connectivity=shape)


def middles_of_peaks(image, radii):
    """One pixel of each plateau that is greatest within the radii."""
    pixels = np.asarray(image)
    is_top = pixels == ndimage.maximum_filter(pixels, [2 * r + 1 for r in radii], mode="nearest")
    steps = np.pad(np.ones([3 if r else 1 for r in radii]), [(0 if r else 1,) for r in radii])
    marks = np.zeros(pixels.shape, "uint8")
    for value in np.unique(pixels[is_top]):
        plateaus, _ = ndimage.label(pixels == value, steps)
        for where in ndimage.value_indices(plateaus, ignore_value=0).values():
            if is_top[where].all():
                points = np.transpose(where)
                middle = (points.min(0) + points.max(0)) // 2
                nearest = min(points - middle, key=lambda step: [(abs(d), d) for d in step])
                marks[tuple(middle + nearest)] = 1
    return marks
