import numpy as np
import pyclesperanto as cle
from harness import Case
from scipy import ndimage
from skimage.measure import regionprops

DISTANCES = [f"{kind}_distance_to_centroid" for kind in ("sum", "mean", "max")]
DISTANCES += ["mean_max_distance_to_centroid_ratio"]
DISTANCES += [f"{kind}_distance_to_mass_center" for kind in ("sum", "mean", "max")]


def spots(i):
    return (i.volume > 240).astype("uint8")


def values(i):
    return np.asarray(cle.read_map_values(cle.mean_intensity_map(i.volume, i.labels), i.labels))


def flags(i, level):
    return (values(i) > level).astype("uint32")


def columns(i, names):
    table = cle.labels_statistics(label=i.labels, intensity=i.volume)
    return np.column_stack([table[name] for name in names])


def rows_of(pointlist):
    return np.asarray(pointlist)[::-1].T


def axes(labels, spacing):
    rows = []
    for region in regionprops(labels, spacing=spacing):
        try:
            shortest = region.axis_minor_length
        except ValueError:  # the root of a rounding error, for a flat object
            shortest = 0
        rows += [*region.inertia_tensor.ravel(), region.axis_major_length, shortest, region.area]
    return rows


def on_labels(name, *parameters, tolerance=0):
    return Case(name, lambda i: getattr(cle, name)(i.labels, None, *parameters), tolerance)


def with_values(name):
    return Case(name, lambda i: getattr(cle, name)(i.labels, values(i), None, 170, 243), 0)


def intensity_map(name):
    return Case(name, lambda i: getattr(cle, name)(i.volume, i.labels))


CASES = [
    Case("relabel_sequential", lambda i: cle.relabel_sequential(i.labels * 3), 0),
    Case(
        "combine_labels",
        lambda i: cle.combine_labels(i.labels, ndimage.label(i.volume < 25)[0].astype("uint32")),
        0,
    ),
    Case("flag_existing_labels", lambda i: cle.flag_existing_labels(i.labels * 3), 0),
    on_labels("detect_label_edges"),
    on_labels("reduce_labels_to_label_edges"),
    on_labels("filter_label_by_size", 2, 4),
    on_labels("exclude_labels_outside_size_range", 1, 3),
    on_labels("remove_small_labels", 2),
    on_labels("exclude_small_labels", 3),
    on_labels("remove_large_labels", 2),
    Case(
        "remove_large_labels:gaps",
        lambda i: cle.relabel_sequential(cle.remove_large_labels(i.labels * 3, None, 2)),
        0,
        "Gaps among the ids",
    ),
    on_labels("exclude_large_labels", 3),
    on_labels("remove_labels_on_edges"),
    Case(
        "remove_labels_on_edges:one_slice",
        lambda i: cle.remove_labels_on_edges(cle.connected_component_labeling(i.mask[4:5])),
        0,
    ),
    on_labels("exclude_labels_on_edges", True, True, False),
    Case("remove_labels", lambda i: cle.remove_labels(i.labels, flags(i, 240)), 0),
    Case("exclude_labels", lambda i: cle.exclude_labels(i.labels, flags(i, 200)), 0),
    with_values("remove_labels_with_map_values_out_of_range"),
    with_values("remove_labels_with_map_values_within_range"),
    Case("label_spots", lambda i: cle.label_spots(spots(i)), 0),
    Case("spots_to_pointlist", lambda i: rows_of(cle.spots_to_pointlist(spots(i))), 0),
    Case(
        "labelled_spots_to_pointlist",
        lambda i: rows_of(cle.labelled_spots_to_pointlist(cle.label_spots(spots(i)))),
        0,
    ),
    Case(
        "pointlist_to_labelled_spots",
        lambda i: cle.pointlist_to_labelled_spots(
            np.argwhere(spots(i)).T[::-1].astype("float32", "C")
        ),
        0,
    ),
    Case("bounding_box", lambda i: cle.bounding_box((i.volume > 250).astype("uint8")), 0),
    Case("label_bounding_box", lambda i: cle.label_bounding_box(i.labels, 2), 0),
    Case(
        "centroids_of_labels",
        lambda i: columns(i, [f"centroid_{axis}" for axis in "zyx"]),
        differs="Centroid lists",
    ),
    on_labels("reduce_labels_to_centroids"),
    on_labels("pixel_count_map"),
    intensity_map("minimum_intensity_map"),
    intensity_map("maximum_intensity_map"),
    intensity_map("mean_intensity_map"),
    intensity_map("standard_deviation_intensity_map"),
    on_labels("mean_extension_map", tolerance=1e-5),
    on_labels("maximum_extension_map", tolerance=1e-5),
    on_labels("extension_ratio_map", tolerance=1e-5),
    Case("read_map_values", lambda i: cle.read_map_values(cle.pixel_count_map(i.labels), i.labels)),
    Case(
        "parametric_map",
        lambda i: cle.parametric_map(
            i.labels,
            cle.labels_statistics(i.labels, i.volume, include_background=True),
            property="sum_intensity",
        ),
    ),
    Case(
        "extended_labels_statistics:sums",
        lambda i: columns(i, ["sum_x", "sum_intensity_times_z", "bbox_height"]).ravel(),
    ),
    Case("extended_labels_statistics:distances", lambda i: columns(i, DISTANCES).ravel()),
    Case("extended_labels_statistics:axes", lambda i: axes(i.labels, (2, 0.5, 0.75)), 1e-7),
    Case(
        "extended_labels_statistics:plane_axes",
        lambda i: axes(ndimage.label(i.plane_mask)[0], (1, 1)),
        1e-7,
    ),
]
