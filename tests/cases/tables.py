import numpy as np
from skimage.metrics import contingency_table


def shared_pixels(first, second):
    counts = contingency_table(first, second).tocsr()[1:, 1:].tocoo()
    return np.concatenate([counts.row + 1, counts.col + 1, counts.data])


def parents(children, holders):
    counts = contingency_table(children, holders).toarray()
    counts[:, 0] = 0
    return counts[np.setdiff1d(children, [0])].argmax(axis=1)


def first_extremes(labels, values):
    """Of each object's least pixel. scipy's minimum_position has no rule for ties."""
    places = [np.where(labels == k, values, np.inf).argmin() for k in np.unique(labels[labels > 0])]
    return np.transpose(np.unravel_index(places, labels.shape))
