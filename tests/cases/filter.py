"""Peers of the filters whose defaults differ from pyclesperanto's."""

import numpy as np
import pyclesperanto as cle
from scipy import ndimage


def eigenvalues(image, sigma):
    """Of the Hessian, greatest first."""
    pixels = np.asarray(image).astype("float64")
    steps = np.eye(pixels.ndim, dtype=int)
    matrix = [
        [ndimage.gaussian_filter(pixels, sigma, u + v, mode="nearest", truncate=7) for v in steps]
        for u in steps
    ]
    rising = np.linalg.eigvalsh(np.moveaxis(np.array(matrix), (0, 1), (-2, -1)))
    return np.moveaxis(rising, -1, 0)[::-1]


def tubes(image, sigma):
    depths = np.maximum(-eigenvalues(image, sigma)[1:], 0)
    return sigma**2 * np.prod(depths, axis=0) ** (1 / len(depths))


def whole_windows(image, side, **options):
    """pyclesperanto keeps the window whole only at the start of an axis, so each corner of the
    image takes a turn there. `side` is odd."""
    pixels = np.asarray(image)
    result = np.empty(pixels.shape, "float32")
    for corner in np.ndindex((2,) * pixels.ndim):
        axes = tuple(np.flatnonzero(corner))
        turned = cle.clahe(np.flip(pixels, axes).copy(), tile_size=side, **options)
        whole = (slice(-(side // 2)),) * pixels.ndim
        np.flip(result, axes)[whole] = np.asarray(turned)[whole]
    return result
