"""The rows of rows/cells.hpp, for scikit-image and for cuCIM, which has its interface."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

Rows = dict[str, Callable[[], Any]]


def image_rows(package: str, image: Any, frame: Any) -> Rows:
    color, exposure, filters, restoration = (
        import_module(f"{package}.{name}")
        for name in ("color", "exposure", "filters", "restoration")
    )
    floats, frame_floats = image.astype("float32"), frame.astype("float32")
    rgb = np.stack([(image / (13 + 3 * k)).round().astype("uint8") for k in range(3)], axis=-1)
    low, span = float(image.min()), float(np.ptp(image))

    def flat_field() -> Any:
        flat = floats + 1000
        return image * (flat.mean() / flat)

    return {
        "cell_li": lambda: image > filters.threshold_li(image),
        "cell_li_float": lambda: floats > filters.threshold_li(floats),
        "cell_triangle": lambda: image > filters.threshold_triangle(image),
        "cell_isodata": lambda: image > filters.threshold_isodata(image),
        "cell_multiotsu": lambda: np.digitize(floats, filters.threshold_multiotsu(floats), True),
        "cell_local": lambda: floats > filters.threshold_local(floats, 31, offset=-20),
        "cell_niblack": lambda: image > filters.threshold_niblack(image, 31),
        "cell_sauvola": lambda: image > filters.threshold_sauvola(image, 31),
        "cell_hysteresis": lambda: filters.apply_hysteresis_threshold(image, 500, 3050),
        "cell_rolling_ball": lambda: restoration.rolling_ball(frame_floats, radius=50),
        "cell_flat_field": flat_field,
        "cell_adapthist": lambda: low + span * exposure.equalize_adapthist(image),
        "cell_match": lambda: exposure.match_histograms(image, frame),
        "cell_match_float": lambda: exposure.match_histograms(floats, frame_floats),
        "cell_gray": lambda: 255 * color.rgb2gray(rgb),
        "cell_stains": lambda: np.moveaxis(color.rgb2hed(rgb), -1, 0),
    }


def column_rows(package: str, image: Any, frame: Any, slab: Any) -> Rows:
    feature, measure = (import_module(f"{package}.{name}") for name in ("feature", "measure"))
    floats, frame_floats = image.astype("float32"), frame.astype("float32")
    labels, slab_labels = measure.label(image > 1000), measure.label(slab > 1000)

    def column(objects: Any, values: Any, *names: str) -> Callable[[], Any]:
        return lambda: measure.regionprops_table(objects, values, properties=names)[names[0]]

    return {
        "cell_outline": column(labels, image, "perimeter_crofton", "perimeter", "euler_number"),
        "cell_hull": column(measure.label(frame > 1000), frame, "solidity", "feret_diameter_max"),
        "cell_moments": column(labels, image, "eccentricity", "orientation", "moments_hu"),
        "cell_median": column(labels, image, "intensity_median"),
        "cell_outline_3d": column(slab_labels, slab, "euler_number"),
        "cell_hull_3d": column(slab_labels, slab, "area_convex"),
        "cell_peaks": lambda: floats[tuple(feature.peak_local_max(floats, 5, 1000).T)],
        "cell_blobs": lambda: feature.blob_log(frame_floats, 1, 5, threshold=500)[:, -1],
    }


def host_rows(image: Any, frame: Any) -> Rows:
    """What cuCIM lacks. Texture is the five features that scikit-image shares with clespan."""
    feature, measure, metrics, segmentation = (
        import_module(f"skimage.{name}")
        for name in ("feature", "measure", "metrics", "segmentation")
    )
    other = image.T.copy()
    labels, others, markers = (measure.label(a > 1000) for a in (image, other, frame))
    levels = ((frame - frame.min()) * (32 / np.ptp(frame))).clip(0, 31).astype("uint8")
    relief = -frame.astype("float32")

    def texture(region: Any) -> float:
        own = np.where(region.image, region.image_intensity, 32).astype("uint8")
        pairs = feature.graycomatrix(own, [1], np.arange(4) * np.pi / 4, 33, True)[:32, :32]
        names = ("ASM", "contrast", "correlation", "homogeneity", "entropy")
        features = [feature.graycoprops(pairs, name)[0, pairs.any((0, 1, 2))] for name in names]
        return float(features[0].mean())

    def pearson(region: Any) -> Any:
        box = region.slice
        return np.corrcoef(image[box][region.image], other[box][region.image])[0, 1]

    return {
        "cell_texture": lambda: [texture(each) for each in measure.regionprops(markers, levels)],
        "cell_pearson": lambda: [pearson(each) for each in measure.regionprops(labels)],
        "cell_overlaps": lambda: metrics.contingency_table(labels, others)[1:, 1:].data,
        "cell_compact": lambda: segmentation.watershed(relief, markers, compactness=10),
        "cell_lines": lambda: segmentation.watershed(relief, markers, watershed_line=True),
    }


def cell_rows(package: str, image: Any, slab: Any) -> Rows:
    frame = image[: len(image) // 2, : len(image) // 2].copy()
    rows = image_rows(package, image, frame) | column_rows(package, image, frame, slab)
    return rows | host_rows(image, frame) if package == "skimage" else rows
