import numpy as np
import pyclesperanto as cle
from harness import Case
from scipy import ndimage

# A GPU's image sampler, which pyclesperanto interpolates with, has weights of 8 bits.
SAMPLER = 1e-2
MATRIX = np.array([[1.1, 0.3, -2], [-0.2, 0.9, 4], [0, 0, 1]])
ANGLES = {"angle_z": 10, "angle_y": 20, "angle_x": 35, "interpolate": True}


def zyx(prefix, z, y, x):
    return {f"{prefix}_z": z, f"{prefix}_y": y, f"{prefix}_x": x}


def slice_cases(name, axis):
    function, index = getattr(cle, name), 2 + axis

    def extracted(i):
        return function(i.volume, cle.create(i.volume.take(0, axis).shape), index)

    def inserted(i):
        return function(i.other_volume.take(0, axis), cle.push(i.volume), index)

    return [Case(name, extracted, 0), Case(f"{name}:insert", inserted, 0)]


def padded(i):
    size = np.add(i.volume.shape, (1, 2, 5)).tolist()
    return cle.pad(i.volume, **zyx("size", *size), value=7, center=True)


def transformed(i):
    x_first = MATRIX[[1, 0, 2]][:, [1, 0, 2]]
    return cle.affine_transform(
        i.plane, transform_matrix=x_first.ravel().tolist(), interpolate=True
    )


def spline(i):
    back = np.linalg.inv(MATRIX)
    offset = back[:2] @ [0.5, 0.5, 1] - 0.5
    return ndimage.affine_transform(i.plane, back[:2, :2], offset, order=3, mode="grid-constant")


def deskewed(function):
    return lambda i: function(i.volume, angle=35, voxel_size_z=1.737)


LAYOUT = {
    "circular_shift": lambda i: cle.circular_shift(i.volume, **zyx("shift", 1, -2, 3)),
    "concatenate": lambda i: cle.concatenate(i.volume, i.other_volume, axis=0),
    "concatenate_along_x": lambda i: cle.concatenate_along_x(i.plane, i.other_plane),
    "concatenate_along_y": lambda i: cle.concatenate_along_y(i.volume, i.other_volume),
    "concatenate_along_z": lambda i: cle.concatenate_along_z(i.plane, i.other_plane),
    "paste": lambda i: cle.paste(
        i.other_volume, cle.push(i.volume), **zyx("destination", 2, -3, 4)
    ),
    "copy": lambda i: cle.copy(i.volume, cle.create(i.volume.shape, dtype=i.mask.dtype)),
    "crop": lambda i: cle.crop(i.words, **zyx("start", 1, 2, 3), depth=4, height=30, width=6),
    "crop_border": lambda i: cle.crop_border(i.volume, border_size=2),
    "flip": lambda i: cle.flip(i.volume, **zyx("flip", True, False, True)),
    "pad": padded,
    "unpad": lambda i: cle.unpad(i.volume, **zyx("size", 4, 7, 8), center=True),
    "range": lambda i: cle.range(
        i.volume, **zyx("start", 1, 9, 0), **zyx("stop", 8, 2, 11), **zyx("step", 3, -1, 2)
    ),
    "read_values_from_positions": lambda i: cle.read_values_from_positions(
        i.volume, np.array([[3, 17.7], [2, 0], [1, 8]], "float32")
    ),
    "reduce_stack": lambda i: cle.reduce_stack(i.volume, reduction_factor=2, offset=1),
    "sub_stack": lambda i: cle.sub_stack(i.volume, start_z=2, end_z=5),
    "transpose_xy": lambda i: cle.transpose_xy(i.volume),
    "transpose_xz": lambda i: cle.transpose_xz(i.volume),
    "transpose_yz": lambda i: cle.transpose_yz(i.volume),
}

INTERPOLATED = {
    "affine_transform": transformed,
    "scale": lambda i: cle.scale(i.volume, **zyx("factor", 0.7, 1.3, 2), interpolate=True),
    "rotate": lambda i: cle.rotate(i.volume, **ANGLES, resize=True),
    "rigid_transform": lambda i: cle.rigid_transform(
        i.volume, **zyx("translate", 1, -2, 3), **ANGLES
    ),
    "make_isotropic": lambda i: cle.make_isotropic(i.volume, **zyx("current_spacing", 2.2, 1, 0.8)),
    "make_anisotropic": lambda i: cle.make_anisotropic(
        i.volume, **zyx("target_spacing", 2.2, 1, 0.8)
    ),
}

CASES = [
    *(Case(name, expected, 0) for name, expected in LAYOUT.items()),
    *slice_cases("copy_slice", 0),
    *slice_cases("copy_horizontal_slice", 1),
    *slice_cases("copy_vertical_slice", 2),
    *(Case(name, expected, SAMPLER) for name, expected in INTERPOLATED.items()),
    Case("affine_transform:cubic", spline),
    Case("translate", lambda i: cle.translate(i.words, **zyx("translate", 1, -2.3, 3.6)), 0),
    Case("rotate:nearest", lambda i: cle.rotate(i.plane, angle_z=90, resize=True), 0),
    Case(
        "rotate:words",
        lambda i: cle.rotate(i.words, angle_z=25, centered=False, interpolate=True),
        SAMPLER,
        differs="Type of an interpolated result",
    ),
    Case("deskew_x", deskewed(cle.deskew_x), 1e-4),
    Case("deskew_y", deskewed(cle.deskew_y), 1e-4),
    Case("deskew_y:voxels", deskewed(cle.deskew_y), 1e-4, differs="Scale of a deskewed stack"),
]
