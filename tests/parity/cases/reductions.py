import numpy as np
import pyclesperanto as cle
from harness import Case
from skimage import filters


def same(name, *inputs, tolerance=1e-5, **parameters):
    """pyclesperanto's operation of that name, on the inputs of those names."""
    function = getattr(cle, name.split(":")[0])
    return Case(
        name, lambda i: function(*(getattr(i, image) for image in inputs), **parameters), tolerance
    )


def square(i):
    return i.plane[:23, :23].copy()


def symmetric(name):
    return Case(name, lambda i: getattr(cle, name)(square(i)))


def chan_vese_from_mask(i):
    return cle.morphological_chan_vese(
        i.volume, cle.push(i.mask), num_iter=3, smoothing=3, lambda2=2
    )


CASES = [
    same("array_equal", "volume", "words"),
    Case("array_equal:same", lambda i: cle.array_equal(i.words, i.words.astype("float32"))),
    Case("center_of_mass", lambda i: cle.center_of_mass(i.volume)[::-1]),
    same("histogram", "words", tolerance=0),
    Case(
        "histogram:bounds",
        lambda i: cle.histogram(
            np.minimum(i.volume, 200), num_bins=30, minimum_intensity=20, maximum_intensity=200
        ),
        0,
        differs="Pixels above a histogram's maximum",
    ),
    same("jaccard_index", "mask", "other_mask"),
    same("maximum_of_all_pixels", "volume", tolerance=0),
    same("minimum_of_all_pixels", "volume", tolerance=0),
    Case("maximum_position", lambda i: cle.maximum_position(i.mask)[::-1], 0),
    Case("minimum_position", lambda i: cle.minimum_position(i.words)[::-1], 0),
    same("mean_of_all_pixels", "volume"),
    same("mean_squared_error", "volume", "other_volume"),
    same("minimum_of_masked_pixels", "volume", "mask", tolerance=0),
    Case(
        "percentile",
        lambda i: np.percentile(i.volume.astype("float64"), 73),
        1e-12,
        differs="Exact percentile",
    ),
    same("standard_deviation_of_all_pixels", "volume"),
    same("variance_of_all_pixels", "plane", ddof=1),
    same("sum_of_all_pixels", "volume"),
    *(
        same(f"{statistic}_{axis}_projection", "volume")
        for statistic in ("minimum", "maximum", "sum", "mean", "variance", "std")
        for axis in "xyz"
    ),
    *(
        same(f"{axis}_position_of_{extreme}_{axis}_projection", "words", tolerance=0)
        for extreme in ("minimum", "maximum")
        for axis in "xyz"
    ),
    same("maximum_x_projection:plane", "plane"),
    same("sum_y_projection:plane", "plane"),
    same("mean_z_projection:plane", "plane"),
    same("mean_z_projection:words", "words"),
    same("std_y_projection:ddof", "volume", ddof=1),
    Case("z_position_projection", lambda i: cle.z_position_projection(i.volume, i.words[0]), 0),
    same("extended_depth_of_focus_sobel_projection", "volume", sigma=1),
    same("extended_depth_of_focus_variance_projection", "volume", radius_x=2, radius_y=3, sigma=1),
    same("threshold_mean", "volume"),
    same("threshold_otsu", "volume"),
    Case("threshold_otsu:scikit_image", lambda i: i.volume > filters.threshold_otsu(i.volume)),
    Case("threshold_otsu_value:reals", lambda i: filters.threshold_otsu(i.plane)),
    Case("threshold_otsu_value:integers", lambda i: filters.threshold_otsu(i.labels), 0),
    same("threshold_yen", "volume"),
    same("morphological_chan_vese", "plane"),
    Case("morphological_chan_vese:stack", chan_vese_from_mask),
    Case(
        "multiply_matrix", lambda i: cle.multiply_matrix(square(i), i.other_plane[:23, :37].copy())
    ),
    symmetric("symmetric_maximum_matrix"),
    symmetric("symmetric_mean_matrix"),
    symmetric("symmetric_minimum_matrix"),
]
