import numpy as np
from skimage.measure import regionprops


def centroid_marks(labels):
    marks = np.zeros_like(labels)
    for region in regionprops(labels):
        marks[tuple(np.ceil(np.subtract(region.centroid, 0.5)).astype(int))] = region.label
    return marks


def mean_extensions(labels, spacing):
    by_id = [
        np.linalg.norm(region.coords_scaled - region.centroid, axis=1).mean()
        for region in regionprops(labels, spacing=spacing)
    ]
    return np.array([0, *by_id])[labels]
