"""What the files in cases/ are written with: their inputs, and the form of a case."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import tifffile
from scipy import ndimage


@dataclass
class Case:
    """What clespan's result of this name must equal, within `tolerance` of its largest magnitude.

    The name is the operation's, and may go on after a colon. Where clespan differs from
    pyclesperanto on purpose, `differs` names the row of the table in docs/migration.md, and
    `expected` works out clespan's answer instead.
    """

    name: str
    expected: Callable
    tolerance: float = 1e-5
    differs: str = ""


class Images:
    """The inputs, as NumPy arrays. The volumes and planes hold values from 1 to 256."""

    def __init__(self, volume, other_volume, plane, other_plane):
        def scaled(image):
            image = image.astype("float64")
            return (1 + 255 * (image - image.min()) / np.ptp(image)).astype("float32")

        self.volume, self.other_volume = scaled(volume), scaled(other_volume)
        self.plane, self.other_plane = scaled(plane), scaled(other_plane)
        self.words = self.volume.astype("uint16")
        self.mask = (self.volume > np.quantile(self.volume, 0.6)).astype("uint8")
        self.other_mask = (self.other_volume > np.median(self.other_volume)).astype("uint8")
        self.plane_mask = (self.plane > np.median(self.plane)).astype("uint8")
        self.labels = ndimage.label(self.volume > np.quantile(self.volume, 0.9))[0].astype("uint32")


def random_images():
    draw = np.random.default_rng(1).random
    return Images(draw((9, 14, 19)), draw((9, 14, 19)), draw((23, 37)), draw((23, 37)))


def real_images(folder):
    head = tifffile.imread(folder / "mini-t1-head.tif")
    blobs = tifffile.imread(folder / "blobs.tif")
    return Images(
        head[5:24, 3:28, :31], head[7:26, 2:27, 1:], blobs[:61, :83], blobs[90:151, 70:153]
    )
