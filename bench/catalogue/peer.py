"""pyclesperanto's worker for compare.py. Each call has its twin in calls.hpp."""

from __future__ import annotations

import inspect
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from inputs import read_input

import_module("pyclesperanto_opencl")  # so that this is the backend
cle = import_module("pyclesperanto")

FOLDER, EDGE, DEVICE = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
MOST, MORE = EDGE - 4, EDGE + 4
CALLS: dict[str, Callable[[], object]] = {}


@cache
def given(name: str) -> Any:
    """An input, on the device. Point lists get one column for each point, (x, y, z)."""
    if name == "spectrum":
        return cle.fft.fft(given("volume"))
    if name == "table":
        return cle.labels_statistics(given("labels"), given("volume"), include_background=True)
    if name == "flag":
        return cle.push(np.zeros(1, "float32"))
    array = read_input(FOLDER, name)
    if name.endswith("points"):
        array = np.vstack([array.T[2::-1], array.T[3:]])
    return cle.push(np.ascontiguousarray(array))


def add(names: str, inputs: str, **parameters: object) -> None:
    """Where an operation lacks a parameter, it has one for each axis: one value, or (z, y, x)."""

    def add_one(name: str) -> None:
        function = getattr(cle.fft, name.removesuffix("_fft")) if "fft" in name else vars(cle)[name]
        known = inspect.signature(function).parameters
        keywords: dict[str, object] = {}
        for key, value in parameters.items():
            parts = value if isinstance(value, tuple) else (value,) * 3
            axes = {f"{key}_{axis}": part for axis, part in zip("zyx", parts, strict=True)}
            keywords.update({key: value} if key in known else axes)
        CALLS[name] = lambda: function(*map(given, inputs.split()), **keywords)

    for name in names.split():
        add_one(name)


def each(pattern: str, words: str) -> str:
    return " ".join(pattern.replace("*", word) for word in words.split())


def add_slice(name: str) -> None:
    CALLS[name] = lambda: vars(cle)[name](given("volume"), cle.create((EDGE, EDGE)), 2)


# Pointwise
add("acos asin atan cos cosh sin sinh tan tanh exponential exponential10 exponential2", "unit")
add("absolute ceil cubic_root degrees_to_radians floor invert radians_to_degrees", "volume")
add("logarithm logarithm10 logarithm2 reciprocal round sign square square_root truncate", "volume")
add("multiply_image_and_position nan_to_num normalize undefined_to_zero", "volume")
add(each("*_images", "add divide maximum minimum modulo multiply subtract"), "volume other")
add("absolute_difference squared_difference", "volume other")
COMPARISONS = "equal greater greater_or_equal not_equal smaller smaller_or_equal"
add(COMPARISONS, "volume other")
add(each("*_constant", COMPARISONS), "words", scalar=150)
add(each("*_image_and_scalar", "add maximum minimum multiply"), "volume", scalar=2.5)
add("divide_scalar_by_image power subtract_image_from_scalar", "volume", scalar=2.5)
add("binary_and binary_or binary_subtract binary_xor", "mask other_mask")
add("binary_not set_nonzero_pixels_to_pixelindex", "mask")
add("add_images_weighted", "volume other", factor1=2, factor2=-0.5)
add("clip", "volume", min_intensity=150, max_intensity=2000)
add("gamma_correction", "volume", gamma=0.6)
add("mask", "volume mask")
add("mask_label", "volume labels", label=1)
add("power_images", "volume unit")
add("replace_value", "labels", value_to_replace=1, value_replacement=77)
add("replace_values", "labels values")
add("set", "canvas", scalar=3)
add("set_image_borders", "canvas", value=3)
add(each("set_where_x_*_y", "equals greater_than smaller_than"), "canvas", value=3)
add("set_column", "canvas", column_index=2, value=3)
add("set_plane", "canvas", plane_index=2, value=3)
add("set_row", "canvas", row_index=2, value=3)
add("set_ramp_x set_ramp_y set_ramp_z", "canvas")
add("artificial_tissue", "", width=8 * EDGE, height=8 * EDGE, delta=(1, 40, 40), sigma=(0, 3, 3))
add("write_values_to_positions", "valued_points")

# Geometry
add("copy flip transpose_xy transpose_xz transpose_yz", "volume")
add("concatenate concatenate_along_x concatenate_along_y concatenate_along_z", "volume other")
add_slice("copy_horizontal_slice")
add_slice("copy_slice")
add_slice("copy_vertical_slice")
add("crop_border", "volume", border_size=2)
add("reduce_stack", "volume", reduction_factor=2)
add("circular_shift", "volume", shift=(1, -2, 3))
add("crop", "volume", start=(1, 2, 3), width=MOST, height=MOST, depth=MOST)
add("pad", "volume", size=MORE)
add("unpad", "volume", size=MOST)
add("paste", "volume canvas", destination=(1, 2, 3))
add("range", "volume", start=1, stop=MOST, step=(1, 1, 2))
add("read_values_from_positions", "volume points")
add("sub_stack", "volume", start_z=1, end_z=MOST)
SHEAR = [0.9, -0.2, 4, 0.3, 1.1, -2, 0, 0, 1]
add("affine_transform", "plane", transform_matrix=SHEAR, interpolate=True)
add("deskew_x deskew_y", "volume", angle=30)
add("make_anisotropic", "volume", target_spacing=(2, 1, 1))
add("make_isotropic", "volume", current_spacing=(2, 1, 1))
add("rigid_transform", "volume", translate=(1, -2, 3), angle=(10, 20, 35), interpolate=True)
add("rotate", "volume", angle=(10, 20, 35), interpolate=True)
add("scale", "volume", factor=(0.7, 1.3, 2), interpolate=True)
add("translate", "volume", translate=(1, -2.3, 3.6))
add("multiply_matrix", "matrix matrix")
add(each("symmetric_*_matrix", "maximum mean minimum"), "plane")

# Filters
add("gradient_x gradient_y gradient_z laplace sobel detect_maxima detect_minima", "volume")
add("hessian_eigenvalues large_hessian_eigenvalue small_hessian_eigenvalue", "volume")
add("divide_by_gaussian_background gaussian_blur subtract_gaussian_background", "volume", sigma=2)
add("hessian_gaussian_eigenvalues tubeness", "volume", sigma=2)
add("difference_of_gaussian", "volume", sigma1=1, sigma2=2)
add("gaussian_derivative", "volume", sigma=2, order=(0, 0, 1))
add("sato_filter", "volume", sigma_minimum=1, sigma_maximum=3, sigma_step=1)
add("clahe", "plane", tile_size=16)
add("convolve local_cross_correlation closing dilation erosion opening", "volume ball")
add("mean_filter standard_deviation variance_filter", "volume", radius=2)
add("bottom_hat maximum_filter minimum_filter top_hat", "words", radius=2)
add(each("grayscale_*", "closing dilate erode opening"), "words", radius=2)
add("median", "words", radius=1)
add("mode binary_closing binary_dilate binary_erode binary_opening", "mask", radius=1)
add("binary_edge_detection binary_infsup binary_supinf", "mask")
add("nonzero_maximum nonzero_minimum onlyzero_overwrite_maximum", "labels flag")
add("convolve_fft", "volume ball")
add("deconvolve_fft", "volume ball", iteration=5)
add("fft", "volume")
CALLS["ifft"] = lambda: cle.fft.ifft(given("spectrum"), cle.create((EDGE,) * 3))

# Reductions
add("center_of_mass histogram maximum_position minimum_position", "volume")
add(each("*_of_all_pixels", "maximum mean minimum standard_deviation sum"), "volume")
add("threshold_mean threshold_otsu threshold_yen", "volume")
add("array_equal mean_squared_error", "volume other")
add("jaccard_index", "mask other_mask")
add("minimum_of_masked_pixels", "volume mask")
add("percentile", "volume", percentile=73)
for axis in "xyz":
    add(each(f"*_{axis}_projection", "maximum mean minimum std sum"), "volume")
    add(each(f"{axis}_position_of_*_{axis}_projection", "maximum minimum"), "volume")
add("z_position_projection", "volume heights")
add("extended_depth_of_focus_sobel_projection", "volume", sigma=2)
add("extended_depth_of_focus_variance_projection", "volume", radius_x=2, radius_y=2, sigma=2)
add("morphological_chan_vese", "plane", num_iter=10)

# Objects
add("connected_component_labeling voronoi_labeling bounding_box", "mask")
add("label_spots spots_to_pointlist", "spots")
add("labelled_spots_to_pointlist", "spot_labels")
add("pointlist_to_labelled_spots", "points")
add("detect_label_edges extend_labeling_via_voronoi flag_existing_labels", "labels")
add("exclude_labels_on_edges remove_labels_on_edges relabel_sequential", "labels")
add("reduce_labels_to_centroids reduce_labels_to_label_edges", "labels")
add(each("*_map", "extension_ratio maximum_extension mean_extension pixel_count"), "labels")
# Left to itself, it allocates too little.
CALLS["centroids_of_labels"] = lambda: cle.centroids_of_labels(
    given("labels"), cle.create((3, given("values").size - 1))
)
add(each("*_labels", "closing dilate erode opening smooth"), "labels", radius=2)
add("erode_connected_labels smooth_connected_labels", "labels", radius=2)
add("label_bounding_box", "labels", label_id=2)
add("exclude_large_labels remove_small_labels", "labels", minimum_size=200)
add("exclude_small_labels remove_large_labels", "labels", maximum_size=200)
add("exclude_labels_outside_size_range", "labels", minimum_size=100, maximum_size=200)
add("filter_label_by_size", "labels", minimum_size=100, maximum_size=200)
add("exclude_labels remove_labels", "labels flags")
add("remove_labels_with_map_values_out_of_range", "labels values", min_value=2, max_value=5)
add("remove_labels_with_map_values_within_range", "labels values", min_value=2, max_value=5)
add("combine_labels", "cells spot_labels")
add("merge_touching_labels", "cells")
add("masked_voronoi_labeling", "spots mask")
add("eroded_otsu_labeling", "volume", number_of_erosions=2, outline_sigma=2)
add("voronoi_otsu_labeling", "volume", spot_sigma=2, outline_sigma=2)
add("gauss_otsu_labeling", "volume", outline_sigma=2)
add(each("*_intensity_map", "maximum mean minimum standard_deviation"), "volume labels")
add("read_map_values", "map cells")
add("parametric_map", "labels table", property="area")
add("labels_statistics", "labels volume")

# Neighbours
add(each("generate_*_matrix", "partial_touching_area touch touching_area"), "cells")
add("standard_deviation_partial_touching_area_matrix touching_neighbor_count_map", "cells")
add("count_touching_neighbors", "touches")
add("generate_binary_overlap_matrix", "cells labels")
add("generate_distance_matrix", "points points")
add(
    "generate_partial_touching_area_matrix_within_range",
    "portions",
    min_distance=0.1,
    max_distance=0.5,
)
add("generate_proximal_neighbors_matrix", "distances", min_distance=0, max_distance=25)
add("proximal_neighbor_count proximal_neighbor_count_map", "cells", min_distance=0, max_distance=25)
add(
    "labels_neighbors_statistics",
    "cells",
    proximal_distances=[10, 20],
    nearest_neighbor_ns=[1, 4],
    dilation_radii=[2],
)
add("maximum_distance_n_nearest_neighbors mean_distance_n_nearest_neighbors", "distances", n=6)
add("mean_distance_n_farthest_neighbors", "distances", n=6)
add(each("*_distance_touching_neighbors", "maximum mean minimum"), "distances touches")
SUMMARIES = "maximum mean median minimum mode standard_deviation"
add(each("*_of_touching_neighbors", SUMMARIES), "values touches")
add(each("*_of_touching_neighbors_map", SUMMARIES), "map cells")


def main() -> None:
    # pyclesperanto prints, so the replies get the standard output to themselves.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    cle.select_device(DEVICE)
    cle.wait_for_kernel_to_finish(True)
    print(f"pyclesperanto {cle.__version__}", *CALLS, "", sep="\n", file=replies, flush=True)
    for request in sys.stdin:
        call = CALLS[request.split()[1]]
        start = time.perf_counter()
        call()
        print(1000 * (time.perf_counter() - start), end="\n\n", file=replies, flush=True)


if __name__ == "__main__":
    main()
