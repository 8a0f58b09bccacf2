import numpy as np
from harness import Case
from scipy import ndimage, spatial


def first_nearest(features, spacing):
    """scipy's transform has no rule for ties. Here a fourth coordinate decides for the first."""
    points = np.indices(features.shape).reshape(3, -1).T * spacing
    positions = np.flatnonzero(features)
    tree = spatial.KDTree(np.c_[points[positions], np.sqrt(positions / features.size / 100)])
    return positions[tree.query(np.c_[points, np.zeros(len(points))])[1]].reshape(features.shape)


def expanded(i):
    spacing = (2, 1, 0.5)
    within = ndimage.distance_transform_edt(i.labels == 0, spacing) <= 2.5
    return within * i.labels.ravel()[first_nearest(i.labels != 0, spacing)]


CASES = [
    Case("distance_transform", lambda i: ndimage.distance_transform_edt(i.plane_mask), 1e-7),
    Case(
        "distance_transform:spacing",
        lambda i: ndimage.distance_transform_edt(i.mask, (0.5, 0.26, 0.29)),
        2e-7,
    ),
    Case("nearest_zero", lambda i: first_nearest(i.mask == 0, (1, 1, 1)), 0),
    Case("expand_labels", expanded, 0),
]
