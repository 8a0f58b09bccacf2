import numpy as np
import pyclesperanto as cle
from harness import Case
from scipy import ndimage


def neighbours(image, is_box):
    return ndimage.generate_binary_structure(image.ndim, image.ndim if is_box else 1)


def room(i):
    return cle.pull(cle.dilate_labels(i.labels, radius=2))


def objects(i):
    seeds = cle.voronoi_otsu_labeling(i.plane, spot_sigma=1.5, outline_sigma=2)
    return cle.pull(cle.dilate_labels(seeds, radius=3)) * np.uint32(3)


def masked_growth(i):
    inside = i.other_mask != 0
    labels = ndimage.label(i.labels, neighbours(i.labels, True))[0] * inside
    while True:
        before = labels
        for is_box in (True, False):
            largest = ndimage.maximum_filter(labels, footprint=neighbours(labels, is_box))
            labels = np.where(inside & (labels == 0), largest, labels)
        if np.array_equal(labels, before):
            return labels


def closing(i, radius):
    labels = cle.pull(cle.dilate_labels(objects(i), radius=radius))
    kept = labels != 0
    for step in range(radius):
        kept = ndimage.binary_erosion(kept, neighbours(kept, step % 2 == 1), border_value=1)
    return labels * kept


def cases_of(radius):
    def case(name, image=objects, **more):
        operation = getattr(cle, name.split(":")[0])
        return Case(f"{name}:{radius}", lambda i: operation(image(i), radius=radius, **more), 0)

    closed = Case(f"closing_labels:{radius}", lambda i: closing(i, radius), 0, "Closing of labels")
    return [
        case("dilate_labels", lambda i: i.labels),
        case("erode_labels"),
        case("erode_labels:volume", room),
        case("erode_labels:relabel", relabel=True),
        case("erode_connected_labels"),
        case("opening_labels"),
        case("closing_labels") if radius == 1 else closed,
        case("smooth_labels"),
        case("smooth_connected_labels"),
    ]


CASES = [
    Case("extend_labeling_via_voronoi", lambda i: cle.extend_labeling_via_voronoi(i.labels), 0),
    Case("voronoi_labeling", lambda i: cle.voronoi_labeling(i.labels), 0),
    Case(
        "masked_voronoi_labeling",
        lambda i: cle.masked_voronoi_labeling(i.labels, (room(i) != 0).astype("uint8")),
        0,
    ),
    Case("masked_voronoi_labeling:ragged", masked_growth, 0, "Growth within a mask"),
    Case(
        "voronoi_otsu_labeling",
        lambda i: cle.voronoi_otsu_labeling(i.volume, spot_sigma=1, outline_sigma=1),
        0,
    ),
    Case(
        "voronoi_otsu_labeling:plane",
        lambda i: cle.voronoi_otsu_labeling(i.plane, spot_sigma=3, outline_sigma=2),
        0,
    ),
    Case(
        "eroded_otsu_labeling",
        lambda i: cle.eroded_otsu_labeling(i.plane, number_of_erosions=2, outline_sigma=2),
        0,
    ),
    *(case for radius in range(1, 5) for case in cases_of(radius)),
]
