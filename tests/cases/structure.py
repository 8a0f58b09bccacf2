import numpy as np
from scipy import ndimage


def thickness(mask, spacing):
    """Opens the mask with a ball of each radius that occurs."""
    radii = ndimage.distance_transform_edt(mask, spacing)
    result = np.zeros(mask.shape)
    for radius in np.unique(radii[radii > 0]):
        result[ndimage.distance_transform_edt(radii < radius, spacing) < radius - 1e-9] = 2 * radius
    return result


def vertex_sums(vertices):
    on_edges = vertices[(vertices != np.floor(vertices)).sum(axis=1) <= 1]
    return [len(on_edges), *on_edges.sum(axis=0, dtype=float)]
