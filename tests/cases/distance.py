import numpy as np
from scipy import ndimage, spatial


def first_nearest(features, spacing):
    """scipy's transform has no rule for ties. Here a fourth coordinate decides for the first."""
    points = np.indices(features.shape).reshape(3, -1).T * spacing
    positions = np.flatnonzero(features)
    tree = spatial.KDTree(np.c_[points[positions], np.sqrt(positions / features.size / 1e4)])
    return positions[tree.query(np.c_[points, np.zeros(len(points))])[1]].reshape(features.shape)


def expanded(labels, distance, spacing):
    within = ndimage.distance_transform_edt(labels == 0, spacing) <= distance
    return within * labels.ravel()[first_nearest(labels != 0, spacing)]
