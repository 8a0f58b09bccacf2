import numpy as np
import pyclesperanto as cle
from harness import Case
from scipy import ndimage

CROSS = np.array([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]], "float32")
LOPSIDED = np.array([[[1, 1, 0], [0, 0, 1], [0, 0, 0]]], "float32")
DISC = np.hypot(*np.mgrid[-7:8, -7:8]) <= 7


def kernel(i):
    return i.other_volume[:3, :3, :5].copy()


def around(operation, image, radii, shape="box"):
    z, y, x = radii
    return lambda i: operation(
        getattr(i, image), radius_x=x, radius_y=y, radius_z=z, connectivity=shape
    )


def spread(operation, shape):
    """The output starts as a copy, since pyclesperanto leaves some of it unwritten."""
    return lambda i: operation(
        i.labels, cle.push(np.zeros(1, "float32")), cle.push(i.labels), connectivity=shape
    )


def borders(mode):
    edge = {"mode": mode, "cval": 50}
    return [
        Case(f"median:{mode}", lambda i: ndimage.median_filter(i.plane, 5, **edge), 0),
        Case(
            f"minimum_filter:{mode}",
            lambda i: ndimage.minimum_filter(i.plane, footprint=DISC, **edge),
            0,
        ),
        Case(f"laplace:{mode}", lambda i: -ndimage.laplace(i.plane, **edge)),
    ]


CASES = [
    Case("minimum_filter", around(cle.minimum_filter, "volume", (1, 2, 3)), 0),
    Case("minimum_filter:sphere", around(cle.minimum_filter, "volume", (2, 3, 4), "sphere"), 0),
    Case("maximum_filter", around(cle.maximum_filter, "words", (1, 2, 3)), 0),
    Case("maximum_filter:sphere", around(cle.maximum_filter, "words", (2, 3, 4), "sphere"), 0),
    Case("mean_filter", around(cle.mean_filter, "volume", (1, 2, 3))),
    Case("mean_filter:sphere", around(cle.mean_filter, "volume", (2, 3, 4), "sphere")),
    Case("variance_filter", around(cle.variance_filter, "volume", (1, 2, 3))),
    Case("variance_filter:sphere", around(cle.variance_filter, "volume", (2, 3, 4), "sphere")),
    Case("standard_deviation", around(cle.standard_deviation, "volume", (1, 2, 3))),
    Case(
        "standard_deviation:sphere", around(cle.standard_deviation, "volume", (2, 3, 4), "sphere")
    ),
    Case("median", around(cle.median, "volume", (1, 2, 3)), 0),
    Case("median:sphere", around(cle.median, "volume", (2, 3, 4), "sphere"), 0),
    Case("mode", around(cle.mode, "mask", (1, 2, 3)), 0),
    Case("mode:sphere", around(cle.mode, "mask", (2, 3, 4), "sphere"), 0),
    Case("grayscale_erode", around(cle.grayscale_erode, "volume", (1, 2, 3)), 0),
    Case("grayscale_erode:sphere", around(cle.grayscale_erode, "volume", (2, 3, 4), "sphere"), 0),
    Case("grayscale_dilate", around(cle.grayscale_dilate, "volume", (1, 2, 3)), 0),
    Case("grayscale_dilate:sphere", around(cle.grayscale_dilate, "volume", (2, 3, 4), "sphere"), 0),
    Case("grayscale_opening", around(cle.grayscale_opening, "volume", (1, 2, 3)), 0),
    Case(
        "grayscale_opening:sphere", around(cle.grayscale_opening, "volume", (2, 3, 4), "sphere"), 0
    ),
    Case("grayscale_closing", around(cle.grayscale_closing, "volume", (1, 2, 3)), 0),
    Case(
        "grayscale_closing:sphere", around(cle.grayscale_closing, "volume", (2, 3, 4), "sphere"), 0
    ),
    Case("top_hat", around(cle.top_hat, "volume", (1, 2, 3))),
    Case("top_hat:sphere", around(cle.top_hat, "volume", (2, 3, 4), "sphere")),
    Case("bottom_hat", around(cle.bottom_hat, "volume", (1, 2, 3))),
    Case("bottom_hat:sphere", around(cle.bottom_hat, "volume", (2, 3, 4), "sphere")),
    Case("binary_erode", around(cle.binary_erode, "other_mask", (0, 1, 1)), 0),
    Case("binary_erode:sphere", around(cle.binary_erode, "other_mask", (1, 1, 1), "sphere"), 0),
    Case("binary_dilate", around(cle.binary_dilate, "mask", (0, 1, 1)), 0),
    Case("binary_dilate:sphere", around(cle.binary_dilate, "mask", (1, 1, 1), "sphere"), 0),
    Case("binary_opening", around(cle.binary_opening, "other_mask", (0, 1, 1)), 0),
    Case("binary_opening:sphere", around(cle.binary_opening, "other_mask", (1, 1, 1), "sphere"), 0),
    Case("binary_closing", around(cle.binary_closing, "mask", (0, 1, 1)), 0),
    Case("binary_closing:sphere", around(cle.binary_closing, "mask", (1, 1, 1), "sphere"), 0),
    Case("median:3x3x3", around(cle.median, "words", (1, 1, 1)), 0),
    Case("median:5x5", around(cle.median, "plane", (0, 2, 2)), 0),
    Case(
        "mean_filter:integers",
        lambda i: ndimage.uniform_filter(i.words, 3, "float64", "nearest"),
        differs="Returned types",
    ),
    Case(
        "median:skip_nan",
        lambda i: ndimage.generic_filter(i.plane, np.nanmedian, 3, mode="constant", cval=np.nan),
    ),
    Case("gradient_x", lambda i: cle.gradient_x(i.volume)),
    Case("gradient_y", lambda i: cle.gradient_y(i.volume)),
    Case("gradient_z", lambda i: cle.gradient_z(i.volume)),
    Case("laplace", lambda i: cle.laplace(i.volume)),
    Case("sobel", lambda i: cle.sobel(i.volume)),
    Case("large_hessian_eigenvalue", lambda i: cle.large_hessian_eigenvalue(i.volume), 0.001),
    Case("small_hessian_eigenvalue", lambda i: cle.small_hessian_eigenvalue(i.volume), 0.001),
    Case("detect_maxima", lambda i: cle.detect_maxima(i.volume), 0),
    Case("detect_minima", lambda i: cle.detect_minima(i.volume), 0),
    Case("laplace:2d", lambda i: cle.laplace(i.plane)),
    Case("sobel:2d", lambda i: cle.sobel(i.plane)),
    Case("small_hessian_eigenvalue:2d", lambda i: cle.small_hessian_eigenvalue(i.plane)),
    Case("laplace:sphere", lambda i: cle.laplace(i.volume, connectivity="sphere")),
    Case("hessian_eigenvalues", lambda i: cle.hessian_eigenvalues(i.volume)[1], 0.001),
    Case("hessian_eigenvalues:2d", lambda i: cle.hessian_eigenvalues(i.plane)[0]),
    Case("detect_maxima:smoothed", around(cle.detect_maxima, "volume", (1, 1, 1)), 0),
    Case(
        "clahe", lambda i: np.asarray(cle.clahe(i.plane - 1)) + 1, 0.0001, differs="Range of clahe"
    ),
    Case(
        "clahe:3d",
        lambda i: cle.clahe(
            i.volume, tile_size=5, clip_limit=0.05, minimum_intensity=0, maximum_intensity=300
        ),
        0.0001,
    ),
    Case(
        "convolve",
        lambda i: cle.convolve(i.volume, np.flip(kernel(i)).copy()),
        differs="Convolution mirrors its kernel",
    ),
    Case(
        "convolve:even",
        lambda i: ndimage.convolve(i.plane, i.other_plane[:2, :4], mode="nearest"),
        differs="Kernels of even size",
    ),
    Case("local_cross_correlation", lambda i: cle.local_cross_correlation(i.volume, kernel(i))),
    Case("erosion", lambda i: cle.erosion(i.volume, LOPSIDED), 0),
    Case("dilation", lambda i: cle.dilation(i.volume, LOPSIDED), 0),
    Case("opening", lambda i: cle.opening(i.volume, CROSS), 0),
    Case(
        "opening:lopsided",
        lambda i: cle.dilation(cle.erosion(i.volume, LOPSIDED), np.flip(LOPSIDED).copy()),
        0,
        differs="Lopsided footprints",
    ),
    Case("closing", lambda i: cle.closing(i.volume, CROSS), 0),
    Case(
        "closing:lopsided",
        lambda i: cle.erosion(cle.dilation(i.volume, LOPSIDED), np.flip(LOPSIDED).copy()),
        0,
        differs="Lopsided footprints",
    ),
    Case("binary_edge_detection", lambda i: cle.binary_edge_detection(i.other_mask), 0),
    Case("binary_edge_detection:2d", lambda i: cle.binary_edge_detection(i.plane_mask), 0),
    Case("binary_infsup", lambda i: cle.binary_infsup(i.other_mask), 0),
    Case("binary_infsup:2d", lambda i: cle.binary_infsup(i.plane_mask), 0),
    Case("binary_supinf", lambda i: cle.binary_supinf(i.other_mask), 0),
    Case("binary_supinf:2d", lambda i: cle.binary_supinf(i.plane_mask), 0),
    Case("nonzero_minimum", spread(cle.nonzero_minimum, "box"), 0),
    Case("nonzero_minimum:sphere", spread(cle.nonzero_minimum, "sphere"), 0),
    Case("nonzero_maximum", spread(cle.nonzero_maximum, "box"), 0),
    Case("nonzero_maximum:sphere", spread(cle.nonzero_maximum, "sphere"), 0),
    Case("onlyzero_overwrite_maximum", spread(cle.onlyzero_overwrite_maximum, "box"), 0),
    Case("onlyzero_overwrite_maximum:sphere", spread(cle.onlyzero_overwrite_maximum, "sphere"), 0),
    *borders("reflect"),
    *borders("mirror"),
    *borders("wrap"),
    *borders("constant"),
]
