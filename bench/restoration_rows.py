"""The rows of rows/restoration.hpp, for scikit-image and for cuCIM, which has its interface."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from cell_rows import Rows


def host_rows(frame: Any, crop: Any, block: Any) -> Rows:
    """What cuCIM lacks. Where scikit-image lacks it too, or defines it otherwise, it is ITK's."""
    nl_means = import_module("skimage.restoration").denoise_nl_means
    rows: Rows = {
        "restore_nl_means": lambda: nl_means(crop, h=80, preserve_range=True),
        "restore_nl_means_3d": lambda: nl_means(block, 5, 2, 80, preserve_range=True),
    }
    if find_spec("SimpleITK"):
        itk = import_module("SimpleITK")
        image = itk.GetImageFromArray(frame)
        rows["restore_bilateral"] = lambda: itk.GetArrayFromImage(
            itk.Bilateral(image, 2, 200, 10000)
        )
        rows["restore_diffusion"] = lambda: itk.GetArrayFromImage(
            itk.GradientAnisotropicDiffusion(image)
        )
    return rows


def restoration_rows(package: str, ndimage: Any, image: Any, slab: Any) -> Rows:
    del ndimage
    filters, metrics, restoration = (
        import_module(f"{package}.{name}") for name in ("filters", "metrics", "restoration")
    )
    floats, other, side = image.astype("float32"), image.T.copy(), len(image)
    other_floats = other.astype("float32")
    frame, crop = (floats[: side // part, : side // part].copy() for part in (2, 4))
    slab_floats = slab.astype("float32")
    darker = slab_floats / 2
    block = slab_floats[:, : slab.shape[1] // 2, : slab.shape[2] // 2].copy()

    rows: Rows = {
        "restore_tv": lambda: restoration.denoise_tv_chambolle(frame, 100, 0, 30),
        "restore_tv_3d": lambda: restoration.denoise_tv_chambolle(block, 100, 0, 30),
        "restore_unsharp": lambda: filters.unsharp_mask(floats, 2, preserve_range=True),
        "restore_psnr": lambda: metrics.peak_signal_noise_ratio(image, other, data_range=4095),
        "restore_ssim": lambda: metrics.structural_similarity(
            floats, other_floats, data_range=4095
        ),
        "restore_ssim_3d": lambda: metrics.structural_similarity(
            slab_floats, darker, data_range=4095
        ),
    }
    return rows | (host_rows(frame, crop, block) if package == "skimage" else {})
