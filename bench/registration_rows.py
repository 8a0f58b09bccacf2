"""The rows of rows/registration.hpp, for scikit-image and for cuCIM, which has its interface."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import numpy as np
from cell_rows import Rows


def crops_of(image: Any, eighths: int) -> list[Any]:
    """Two crops, 3 pixels apart along each axis."""
    sizes = [extent * eighths // 8 for extent in image.shape]
    return [image[tuple(slice(at, at + n) for n in sizes)].astype("float32") for at in (0, 3)]


def registration_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    feature, registration, restoration = (
        import_module(f"{package}.{name}") for name in ("feature", "registration", "restoration")
    )
    frame = image[: len(image) // 2, : len(image) // 2].astype("float32")
    small, large = (frame[40 : 40 + n, 40 : 40 + n].copy() for n in (31, len(frame) // 8))
    planes, volumes = crops_of(image, 2), crops_of(slab, 2)
    halves, half_volumes = crops_of(image, 4), crops_of(slab, 4)
    scaled = [plane / (4 * planes[0].std()) for plane in planes]
    point = np.zeros_like(frame[:15, :15])
    point[7, 7] = 1
    psf = ndimage.gaussian_filter(point, 2, mode="constant")
    psf /= psf.sum()

    def shift(crops: list[Any]) -> Any:
        return registration.phase_cross_correlation(*crops, upsample_factor=100)[0]

    def padded_wiener() -> Any:
        """The usual remedy for ringing at the edge."""
        padded = np.pad(frame, len(frame) // 64, mode="edge")
        inner = slice(len(frame) // 64, len(frame) // 64 + len(frame))
        return restoration.wiener(padded, psf, 0.01, clip=False)[inner, inner]

    return {
        "match_template": lambda: feature.match_template(frame, small),
        "flow_ilk": lambda: registration.optical_flow_ilk(*planes),
        "flow_tvl1": lambda: registration.optical_flow_tvl1(*scaled),
        "flow_ilk_3d": lambda: registration.optical_flow_ilk(*volumes),
        "match_template_fft": lambda: feature.match_template(frame, large),
        "phase_correlation": lambda: shift(halves),
        "phase_correlation_3d": lambda: shift(half_volumes),
        "wiener": padded_wiener,
        "wiener_periodic": lambda: restoration.wiener(frame, psf, 0.01, clip=False),
    }
