import numpy as np
import pyclesperanto as cle
from harness import Case
from scipy.sparse import csgraph


def cells(i):
    """After three empty planes, in which pyclesperanto misses contacts along z."""
    z, y, x = np.indices((6, 12, 16))
    is_set = (i.mask[:6, :12, :16] != 0) | ((z % 2 == 0) & (y % 3 == 0) & (x % 4 == 0))
    labels = np.where(is_set, z // 2 * 16 + y // 3 * 4 + x // 4 + 1, 0).astype("uint32")
    return np.pad(labels, [(3, 0), (0, 0), (0, 0)])


def touches(i):
    return cle.generate_touch_matrix(cells(i))


def portions(i):
    return cle.generate_partial_touching_area_matrix(cells(i))


def overlaps(i):
    return cle.generate_binary_overlap_matrix(cells(i), i.labels[:9, :12, :16].copy())


def distances(i):
    labels = cells(i)
    points = [np.argwhere(labels == k).mean(axis=0)[::-1] for k in range(1, labels.max() + 1)]
    columns = np.array(points, "float32").T.copy()
    return cle.generate_distance_matrix(columns, columns)


def values(i):
    return (np.arange(cells(i).max() + 1) % 7 + 1).astype("float32")


def steps(i):
    """The number of steps between each two objects."""
    matrix = np.asarray(touches(i)).copy()
    matrix[0, :] = matrix[:, 0] = 0
    return csgraph.shortest_path(matrix, unweighted=True)


def by_trial(i, summary, members):
    return np.array([summary(values(i)[row]) for row in members])


def painted(i, summary, radius):
    return np.where(cells(i) > 0, by_trial(i, summary, steps(i) <= radius)[cells(i)], 0)


def deviations(i):
    return by_trial(i, np.std, (np.asarray(touches(i)) > 0) | np.eye(len(values(i)), dtype=bool))


def merged(i):
    least_ids = np.isfinite(steps(i)).argmax(axis=0)
    return np.unique(least_ids, return_inverse=True)[1][cells(i)]


def statistics(i):
    table = cle.labels_neighbors_statistics(
        cells(i), proximal_distances=[7, 11], nearest_neighbor_ns=[1, 4], dilation_radii=[1]
    )
    contacts = ["touching_neighbor_count"]
    contacts += [
        f"{kind}_distance_of_touching_neighbors" for kind in ("minimum", "average", "maximum")
    ]
    contacts += ["max_min_distance_ratio_of_touching_neighbors", "touch_count_sum"]
    contacts += ["maximum_touch_count", "maximum_touch_portion"]
    names = ["label", *contacts, "standard_deviation_touch_portion"]
    names += [f"touch_portion_above_{p:f}_neighbor_count" for p in (0, 0.16, 0.2, 0.33, 0.5, 0.75)]
    names += ["proximal_neighbor_count_d7", "proximal_neighbor_count_d11"]
    names += [
        f"{kind}_distance_of_n{n}_nearest_neighbors"
        for n in (1, 4)
        for kind in ("maximum", "average")
    ]
    names += ["distance_to_most_distant_other", *(f"{name}_dilated_r_1" for name in contacts)]
    return np.concatenate([table[name] for name in names])


def calling(name, *inputs, tolerance=1e-5, **options):
    """The case in which pyclesperanto's function of that name gets these arguments."""
    function = getattr(cle, name.split(":")[0])
    return Case(name, lambda i: function(*(make(i) for make in inputs), **options), tolerance)


def value_map(i):
    return values(i)[cells(i)]


RANGE = {"min_distance": 2.51, "max_distance": 6.01}
SUMMARIES = ("minimum", "maximum", "median", "mode", "mean")

CASES = [
    Case("generate_touch_matrix", touches, 0),
    Case(
        "generate_touch_matrix:first planes",
        lambda i: np.asarray(cle.generate_touching_area_matrix(cells(i)[3:].copy())) > 0,
        0,
        differs="Contacts in the first planes",
    ),
    calling("generate_touching_area_matrix", cells, tolerance=0),
    Case("generate_partial_touching_area_matrix", portions),
    calling(
        "generate_partial_touching_area_matrix_within_range",
        portions,
        min_distance=0.051,
        max_distance=0.301,
    ),
    calling("standard_deviation_partial_touching_area_matrix", cells),
    Case("generate_binary_overlap_matrix", overlaps, 0),
    Case("generate_distance_matrix", distances),
    calling("generate_proximal_neighbors_matrix", distances, **RANGE),
    calling("count_touching_neighbors", touches),
    calling("count_touching_neighbors:background", touches, ignore_background=False),
    calling("count_touching_neighbors:overlaps", overlaps),
    *(
        calling(f"{kind}_distance_touching_neighbors", distances, touches)
        for kind in ("minimum", "maximum", "mean")
    ),
    calling("maximum_distance_n_nearest_neighbors", distances, n=3),
    calling("mean_distance_n_nearest_neighbors", distances, n=3),
    calling("mean_distance_n_farthest_neighbors", distances, n=3),
    *(calling(f"{kind}_of_touching_neighbors", values, touches) for kind in SUMMARIES),
    *(calling(f"{kind}_of_touching_neighbors_map", value_map, cells) for kind in SUMMARIES),
    calling("mean_of_touching_neighbors_map:background", value_map, cells, ignore_background=False),
    Case(
        "mean_of_touching_neighbors_map:radius",
        lambda i: painted(i, np.mean, 2),
        differs="Radius of a neighbour map",
    ),
    Case("standard_deviation_of_touching_neighbors", deviations, differs="Deviation of neighbours"),
    Case(
        "standard_deviation_of_touching_neighbors_map",
        lambda i: painted(i, np.std, 1),
        differs="Deviation of neighbours",
    ),
    calling("touching_neighbor_count_map", cells),
    calling("proximal_neighbor_count", cells, **RANGE),
    calling("proximal_neighbor_count_map", cells, **RANGE),
    Case("merge_touching_labels", merged, 0, differs="Numbers of merged labels"),
    Case("labels_neighbors_statistics", statistics),
]
