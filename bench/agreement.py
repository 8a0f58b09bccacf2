"""Decides whether a peer's output agrees with the one that clespan_bench saved."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from family_rows import OTHER_METHODS
from peers import Peer


def same_partition(ours: Any, theirs: Any) -> bool:
    """Whether two label images are equal up to numbering."""
    renamed = np.zeros(int(ours.max()) + 1, "int64")
    renamed[ours] = theirs
    one_to_one = renamed[0] == 0 and len(np.unique(renamed)) == len(renamed)
    return bool(one_to_one and np.array_equal(renamed[ours], theirs))


def nearly_same_objects(ours: Any, theirs: Any) -> bool:
    """Whether, up to numbering, 99.5% of the objects' pixels and of their count agree."""
    either = (ours != 0) | (theirs != 0)
    ours, theirs = ours[either].astype("int64"), theirs[either].astype("int64")
    span = int(theirs.max()) + 1
    pairs, overlaps = np.unique(ours * span + theirs, return_counts=True)
    in_both = (pairs >= span) & (pairs % span != 0)
    largest = np.zeros(int(ours.max()) + 1, "int64")
    np.maximum.at(largest, pairs[in_both] // span, overlaps[in_both])
    return bool(largest.sum() >= 0.995 * len(ours) and abs(len(largest) - span) <= 0.005 * span)


def nearly_same_values(ours: Any, theirs: Any, row: str) -> bool:
    """Whether 99.5% agree. A threshold's rounding decides a few pixels, and ties a few spots."""
    if row in ("cell_peaks", "cell_blobs"):
        return bool(abs(len(ours) - len(theirs)) <= 0.005 * len(ours))
    theirs = (theirs if len(theirs) == len(ours) else theirs[::11]).astype("float32")
    margin = 1e-3 * np.nanmax(np.abs(theirs))
    return bool(np.isclose(ours, theirs, rtol=0, atol=margin, equal_nan=True).mean() >= 0.995)


def agrees(row: str, saved: Path, result: Any, peer: Peer) -> bool:
    if row.startswith(("pipeline", "stats")):
        ours = np.fromfile(saved, "float64").reshape(-1, 2)
        area, mean = (np.asarray(peer.to_host(column)).ravel() for column in result)
        if row.startswith("pipeline"):  # libraries bin differently for Otsu's threshold
            return bool(abs(len(area) - len(ours)) <= 0.02 * len(ours))
        return np.array_equal(ours[:, 0], area) and np.allclose(ours[:, 1], mean, rtol=1e-4)
    if row in OTHER_METHODS:
        return True
    if row == "sum":
        return bool(np.allclose(np.fromfile(saved, "float64"), result, rtol=1e-4))
    theirs = np.asarray(peer.to_host(result)).ravel()
    if row.startswith(("cell_", "family_")):
        return nearly_same_values(np.fromfile(saved, "float32"), theirs, row)
    if row.startswith("with_"):
        theirs = theirs[::11].astype("float32")
    if row in ("voronoi_otsu", "watershed"):  # near-ties in the blur move a few seeds
        return nearly_same_objects(np.fromfile(saved, "uint32"), theirs)
    if row in ("dilate_labels", "voronoi_few_seeds"):
        return np.array_equal(np.fromfile(saved, "uint32"), theirs)
    if row.startswith("label"):
        return same_partition(np.fromfile(saved, "uint32"), theirs)
    if row == "expand":  # libraries differ where two labels are equally near
        ours = np.fromfile(saved, "uint32")
        return bool(np.array_equal(ours != 0, theirs != 0) and np.mean(ours != theirs) < 0.02)
    if row == "rotate":
        # scipy's fastest mode cuts the outer half pixel off, and a sampler's weights have 8 bits.
        error = np.abs(np.fromfile(saved, "float32") - theirs)
        wrong = error > (4e-3 if peer.uses_sampler else 1e-4) * np.ptp(theirs)
        rim = wrong & (theirs == 0)
        return bool(np.array_equal(wrong, rim) and rim.mean() < 8 / np.cbrt(rim.size))
    if row == "chain":
        return np.array_equal(np.fromfile(saved, "uint8"), theirs)
    if row == "otsu":
        mask = np.fromfile(saved, "uint8")
        return bool(np.count_nonzero(mask != theirs) <= 0.02 * np.count_nonzero(mask))
    return bool(np.abs(np.fromfile(saved, "float32") - theirs).max() <= 1e-4 * np.ptp(theirs))
