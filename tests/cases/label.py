import numpy as np
import pyclesperanto as cle
from peer import host
from scipy import ndimage
from skimage.filters import threshold_otsu


def neighbors(image, is_box):
    return ndimage.generate_binary_structure(image.ndim, image.ndim if is_box else 1)


def parts(mask):
    return ndimage.label(mask, neighbors(mask, True))[0].astype("uint32")


def blurred(image, sigma):
    return ndimage.gaussian_filter(image.astype("float64"), sigma, mode="nearest")


def outline(image, sigma):
    """Otsu's mask of a blur, with a bin for each value."""
    heights = blurred(image, sigma)
    levels, counts = np.unique(heights, return_counts=True)
    return heights > threshold_otsu(hist=(counts, levels))


def by_first_pixel(labels):
    labels = host(labels)
    ids, firsts, places = np.unique(np.append(0, labels), return_index=True, return_inverse=True)
    numbers = np.empty(len(ids), int)
    numbers[np.argsort(firsts)] = np.arange(len(ids))
    return numbers[places[1:]].reshape(labels.shape)


def grown(seeds, mask):
    inside = mask != 0
    labels = parts(seeds) * inside
    while True:
        before = labels
        for is_box in (True, False):
            largest = ndimage.maximum_filter(labels, footprint=neighbors(labels, is_box))
            labels = np.where(inside & (labels == 0), largest, labels)
        if np.array_equal(labels, before):
            return labels


def split(seeds, mask):
    labels = grown(seeds & mask, mask).astype(int)
    return by_first_pixel(np.where(labels != 0, labels, -parts(mask).astype(int)))


def closed(labels, radius):
    labels = host(cle.dilate_labels(labels, radius=radius))
    kept = labels != 0
    for step in range(radius):
        kept = ndimage.binary_erosion(kept, neighbors(kept, step % 2 == 1), border_value=1)
    return labels * kept
