"""The rows of rows/elements.hpp, for scipy.ndimage and for CuPy's."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from cell_rows import Rows


def elements_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    xp = import_module("numpy" if package == "skimage" else "cupy")
    frame = image[: len(image) // 2, : len(image) // 2].copy()
    floats, mask, seeds, solid = image.astype("float32"), image > 1000, image > 3050, slab > 1000
    background = ~mask

    def distances(radius: int, power: int, rank: int = 2) -> Any:
        return (abs(xp.indices((2 * radius + 1,) * rank) - radius) ** power).sum(0)

    disk, cross, diamond = distances(7, 2) <= 49, distances(1, 1) <= 1, distances(7, 1) <= 7
    ring = disk & (distances(7, 2) > 16)
    octahedron = distances(3, 1, 3) <= 3
    dome, heights = distances(5, 2) <= 25, -distances(5, 2).astype("float32")
    even = xp.ones((4, 4), bool)
    corner = xp.array([[0, 0, 0], [0, 1, 1], [0, 1, 1]], bool)

    def grey(name: str, pixels: Any, footprint: Any, **keywords: Any) -> Any:
        return getattr(ndimage, name)(pixels, footprint=footprint, mode="nearest", **keywords)

    return {
        "element_median": lambda: grey("median_filter", frame, ring),
        "element_rank": lambda: grey("rank_filter", frame, even, rank=3),
        "element_percentile": lambda: grey("percentile_filter", frame, diamond, percentile=10),
        "element_minimum": lambda: grey("minimum_filter", image, ring),
        "element_maximum": lambda: grey("maximum_filter", image, even),
        "element_erode_3d": lambda: grey("grey_erosion", slab, octahedron),
        "element_dilate_heights": lambda: grey("grey_dilation", floats, dome, structure=heights),
        "element_opening": lambda: grey("grey_opening", image, diamond),
        "element_closing": lambda: grey("grey_closing", image, disk),
        "element_top_hat": lambda: grey("white_tophat", floats, diamond),
        "element_bottom_hat": lambda: grey("black_tophat", floats, diamond),
        "element_gradient": lambda: grey("morphological_gradient", floats, cross),
        "element_laplace": lambda: grey("morphological_laplace", floats, cross),
        "element_binary_erode": lambda: ndimage.binary_erosion(background, ring),
        "element_binary_dilate": lambda: ndimage.binary_dilation(
            seeds, cross, 10, mask, brute_force=package != "skimage"
        ),
        "element_binary_opening_3d": lambda: ndimage.binary_opening(solid, octahedron),
        "element_binary_closing": lambda: ndimage.binary_closing(mask, diamond),
        "element_hit_or_miss": lambda: ndimage.binary_hit_or_miss(mask, corner),
        "element_propagation": lambda: ndimage.binary_propagation(seeds, mask=mask),
        "element_fill_holes": lambda: ndimage.binary_fill_holes(mask, cross),
    }
