import numpy as np
from harness import Case
from scipy import ndimage, stats
from skimage import morphology
from skimage.segmentation import watershed

CROSS_2D = ndimage.generate_binary_structure(2, 1)
CROSS_3D = ndimage.generate_binary_structure(3, 1)


def ranks(image):
    return stats.rankdata(image, method="ordinal").reshape(image.shape)


def bright_spots(image):
    return ndimage.label(image > 230, np.ones((3, 3)))[0]


def eroded(i):
    seed = np.maximum(i.plane, i.other_plane)
    return morphology.reconstruction(seed, i.plane, "erosion", CROSS_2D)


EXPECTED = {
    "watershed": lambda i: watershed(ranks(i.other_volume), i.labels),
    "watershed:box": lambda i: watershed(ranks(i.volume), i.labels, connectivity=3),
    "watershed:mask": lambda i: watershed(ranks(i.volume), i.labels, mask=i.other_mask),
    "watershed:plane": lambda i: watershed(ranks(i.other_plane), bright_spots(i.plane)),
    "reconstruction": lambda i: morphology.reconstruction(i.volume - 60, i.volume),
    "reconstruction:erosion": eroded,
    "h_maxima": lambda i: morphology.h_maxima(i.words, 12),
    "h_maxima:real": lambda i: morphology.h_maxima(i.plane, 20.5, CROSS_2D),
    "h_minima": lambda i: morphology.h_minima(i.words, 7, CROSS_3D),
    "h_minima:real": lambda i: morphology.h_minima(i.volume, 3.25),
    "local_maxima": lambda i: morphology.local_maxima(i.plane),
    "local_minima": lambda i: morphology.local_minima(i.words, connectivity=1),
    "binary_fill_holes": lambda i: ndimage.binary_fill_holes(i.plane_mask),
    "binary_fill_holes:volume": lambda i: ndimage.binary_fill_holes(i.mask == 0),
    "binary_fill_holes:box": lambda i: ndimage.binary_fill_holes(i.labels == 0, np.ones((3,) * 3)),
}
CASES = [Case(name, expected, 0) for name, expected in EXPECTED.items()]
