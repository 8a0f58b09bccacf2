import numpy as np
import pyclesperanto as cle
from peer import columns, host
from scipy.sparse import csgraph
from scipy.spatial import distance
from skimage.measure import regionprops

RANGE = {"min_distance": 2.51, "max_distance": 7.01}
SPACING = (4, 0.5, 0.75)


def padded(operation, *images, **options):
    """After three empty planes, since pyclesperanto misses contacts along z in the first ones."""
    images = [np.pad(image, [(3, 0), (0, 0), (0, 0)]) for image in images]
    return host(operation(*images, **options))[3:]


def faces(labels):
    return host(cle.generate_touching_area_matrix(labels))


def portions(labels):
    return faces(labels) / faces(labels).sum(axis=0)


def steps(labels):
    """The number of steps between each two objects."""
    matrix = faces(labels).copy()
    matrix[0, :] = matrix[:, 0] = 0
    return csgraph.shortest_path(matrix, unweighted=True)


def painted(summary, values, labels, radius):
    by_id = values.ravel()[np.unique(labels, return_index=True)[1]]
    summaries = np.array([summary(by_id[row]) for row in steps(labels) <= radius])
    return np.where(labels > 0, summaries[labels], 0)


def deviations(values, touches):
    return [values[row].std() for row in (touches > 0) | np.eye(len(values), dtype=bool)]


def merged(labels):
    least_ids = np.isfinite(steps(labels)).argmax(axis=0)
    return np.unique(least_ids, return_inverse=True)[1][labels]


def contact_areas(labels):
    """The area that each object shares with the others."""
    areas = np.zeros(labels.max() + 1)
    for axis, step in enumerate(SPACING):
        planes = np.moveaxis(labels, axis, 0)
        before, after = planes[:-1], planes[1:]
        touch = (before != after) & (before > 0) & (after > 0)
        np.add.at(areas, np.concatenate([before[touch], after[touch]]), np.prod(SPACING) / step)
    return areas[1:]


def gaps(labels):
    """Between the centroids, and infinite from each to itself."""
    points = [region.centroid for region in regionprops(labels, spacing=SPACING)]
    return distance.cdist(points, points) + np.diag([np.inf] * len(points))


def statistics(labels):
    table = cle.labels_neighbors_statistics(
        np.pad(labels, [(3, 0), (0, 0), (0, 0)]),
        proximal_distances=[7],
        nearest_neighbor_ns=[2],
        dilation_radii=[1],
    )
    names = ("touching_neighbor_count", "touch_count_sum", "proximal_neighbor_count_d7")
    return columns(table, *names, "average_distance_of_n2_nearest_neighbors")
