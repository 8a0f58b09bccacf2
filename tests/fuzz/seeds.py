"""Writes a small file of each kind, packed as readers.cpp takes them, into the given folder."""

from __future__ import annotations

import struct
import sys
import tempfile
from pathlib import Path

import mrcfile
import nibabel
import nrrd
import numpy as np
import pydicom
import tifffile
import zarr
from PIL import Image

STACK = (np.arange(3 * 5 * 7).reshape(3, 5, 7) * 9).astype("uint16")


def tiffs(folder):
    spacing = {"axes": "ZYX", "spacing": 2, "unit": "um"}
    tifffile.imwrite(folder / "imagej.tif", STACK, imagej=True, metadata=spacing, resolution=(2, 2))
    tifffile.imwrite(folder / "ome.tif", STACK, ome=True, metadata={"axes": "CYX"})
    tifffile.imwrite(folder / "shaped.tif", STACK, photometric="minisblack", compression="zlib")
    info = struct.pack("<8I8x3d", 0x0400494C, 96, 7, 5, 3, 1, 1, 2, 1e-6, 1e-6, 1e-6).ljust(
        96, b"\0"
    )
    options = {"photometric": "minisblack", "metadata": None, "compression": "lzw"}
    tifffile.imwrite(folder / "zeiss.lsm", STACK, extratags=[(34412, 1, 96, info, True)], **options)


def scans(folder):
    nibabel.save(nibabel.Nifti1Image(STACK, np.eye(4)), folder / "first.nii")
    nibabel.save(nibabel.Nifti2Image(STACK / 2, np.eye(4)), folder / "second.nii")
    nibabel.save(nibabel.Nifti1Image(STACK, None), folder / "packed.nii.gz")
    space = {"space": "RAS", "space directions": np.eye(3), "space origin": [1, 2, 3]}
    for encoding in ("raw", "gzip", "bzip2", "ascii"):
        nrrd.write(str(folder / f"{encoding}.nrrd"), STACK, space | {"encoding": encoding})
    header = "NDims = 3\nDimSize = 7 5 3\nElementSpacing = 1 2 3\nOffset = 1 2 3\nHeaderSize = 0\n"
    header += "TransformMatrix = 1 0 0 0 1 0 0 0 1\nElementType = MET_USHORT\n"
    (folder / "meta.mha").write_bytes(
        f"{header}ElementDataFile = LOCAL\n".encode() + STACK.tobytes()
    )
    mrcfile.write(folder / "map.mrc", STACK, voxel_size=2)
    (folder / "slices").mkdir()
    for z, plane in enumerate(STACK):
        Image.fromarray(plane).save(folder / f"slices/{z}.png")


def stores(folder):
    level = {"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [1, 2, 3]}]}
    axes = [{"name": name, "unit": "micrometer"} for name in "zyx"]
    ome = {"multiscales": [{"axes": axes, "datasets": [level]}]}
    group = zarr.create_group(folder / "second.zarr", zarr_format=2, attributes=ome)
    group.create_array("0", data=STACK, chunks=(2, 5, 7), order="F")
    group = zarr.create_group(folder / "third.zarr", attributes={"ome": ome})
    inner = [zarr.codecs.TransposeCodec(order=(2, 0, 1)), zarr.codecs.BytesCodec()]
    # Without a checksum, a changed index gets as far as being used.
    shards = zarr.codecs.ShardingCodec(chunk_shape=(2, 3, 4), codecs=inner, index_codecs=inner[1:])
    group.create_array("0", data=STACK, chunks=(4, 6, 8), serializer=shards, compressors=None)
    zarr.create_array(folder / "plain.zarr", data=STACK, chunks=(2, 3, 4), shards=(4, 6, 8))


def dicoms(folder):
    (folder / "series").mkdir()
    for name in ("series/0", "series/1", "implicit.dcm", "runs.dcm"):
        made = pydicom.Dataset()
        made.SOPClassUID, made.SeriesInstanceUID = "1.2", "1.3"
        array = STACK[0] if "/" in name else STACK
        made.set_pixel_data(array, "MONOCHROME2", 12)
        made.SOPInstanceUID = "1.4"
        made.ImagePositionPatient = [0, 0, int(name.endswith("1"))]
        made.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
        made.RescaleSlope, made.RescaleIntercept = 2, -5
        made.SharedFunctionalGroupsSequence = [pydicom.Dataset()]
        made.SharedFunctionalGroupsSequence[0].PixelSpacing = [1, 2]
        if name == "implicit.dcm":
            made.GridFrameOffsetVector = [0, 2, 4]
            made.file_meta.TransferSyntaxUID = pydicom.uid.ImplicitVRLittleEndian
        if name == "runs.dcm":
            made.compress(pydicom.uid.RLELossless, array, generate_instance_uid=False)
        made.save_as(folder / name, enforce_file_format=True)


def main():
    seeds = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for make in (tiffs, scans, stores, dicoms):
            make(folder)
        seeds.mkdir(parents=True, exist_ok=True)
        for image in folder.iterdir():
            files = [path for path in sorted([image, *image.rglob("*")]) if path.is_file()]
            packed = (
                f"@@{path.relative_to(folder)}\n".encode() + path.read_bytes() for path in files
            )
            (seeds / image.name).write_bytes(b"\n".join(packed))


if __name__ == "__main__":
    main()
