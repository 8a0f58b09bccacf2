import numpy as np
from scipy import ndimage
from skimage import feature


def edges(image, sigma, low, high):
    """Canny's edges in a volume, which scikit-image lacks."""
    smooth, weight = (
        ndimage.gaussian_filter(each.astype(float), sigma, mode="constant")
        for each in (image, np.ones(image.shape))
    )
    slopes = np.stack([ndimage.sobel(smooth / weight, axis) for axis in range(image.ndim)])
    magnitude = np.linalg.norm(slopes, axis=0)
    step = slopes / np.abs(slopes).max(axis=0).clip(1e-300)
    peaks = ndimage.binary_erosion(np.ones(image.shape)) & (magnitude >= low)
    for way in (step, -step):
        beside = ndimage.map_coordinates(
            magnitude, np.indices(image.shape) + way, order=1, mode="nearest"
        )
        peaks &= beside <= magnitude * (1 + 2**-18)
    return ndimage.binary_propagation(
        peaks & (magnitude >= high), np.ones((3,) * image.ndim), peaks
    )


def spectra(image, sigma):
    """Of scikit-image's structure tensor, the least eigenvalue first."""
    upper = np.stack(feature.structure_tensor(image.astype(float), sigma, "nearest"), axis=-1)
    matrices = np.zeros((*image.shape, image.ndim, image.ndim))
    rows, columns = np.triu_indices(image.ndim)
    matrices[..., rows, columns] = upper
    return np.linalg.eigh(matrices, "U")


def coherence(values):
    return (values[..., -1] - values[..., 0]) / (values[..., -1] + values[..., 0]).clip(1e-300)


def signed(vectors):
    """With the largest component positive."""
    return vectors * np.sign(vectors.max(-1, keepdims=True) + vectors.min(-1, keepdims=True))
