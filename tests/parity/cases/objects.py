import numpy as np
import pyclesperanto as cle
from harness import Case


def statistics(i):
    table = cle.labels_statistics(label=i.labels, intensity=i.volume)
    columns = ["area", "mean_intensity", "min_intensity", "standard_deviation_intensity"]
    columns += ["centroid_x", "mass_center_z", "bbox_max_y"]
    return np.column_stack([table[name] for name in columns]).ravel()


CASES = [
    Case("connected_component_labeling", lambda i: cle.connected_component_labeling(i.mask), 0),
    Case(
        "connected_component_labeling:sphere",
        lambda i: cle.connected_component_labeling(i.plane_mask, connectivity="sphere"),
        0,
    ),
    Case("gauss_otsu_labeling", lambda i: cle.gauss_otsu_labeling(i.plane, outline_sigma=1), 0),
    Case("labels_statistics", statistics),
]
