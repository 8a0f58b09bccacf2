import numpy as np
from skimage.metrics import contingency_table


def shared_pixels(first, second):
    counts = contingency_table(first, second).tocsr()[1:, 1:].tocoo()
    return np.concatenate([counts.row + 1, counts.col + 1, counts.data])


def parents(children, holders):
    counts = contingency_table(children, holders).toarray()
    counts[:, 0] = 0
    return counts[np.setdiff1d(children, [0])].argmax(axis=1)
