import numpy as np


def ball_heights(radius, spacing):
    """The kernel of scikit-image's rolling_ball for pixels of that size."""
    axes = [step * np.arange(-(radius // step), radius // step + 1) for step in spacing]
    room = radius**2 - sum(axis**2 for axis in np.meshgrid(*axes, indexing="ij"))
    return np.where(room >= 0, np.sqrt(np.abs(room)), np.inf)
