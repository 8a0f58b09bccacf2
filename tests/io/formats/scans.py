"""NIfTI, NRRD, MHA and MRC against nibabel, pynrrd, SimpleITK and mrcfile, in both directions."""

from __future__ import annotations

import gzip
import io
import itertools
import struct
import unittest

import mrcfile
import nibabel
import nrrd
import numpy as np
import SimpleITK as sitk
from oracle import TYPES, ImageCase, pixels

STACK = pixels(5, 12, 17)
STEPS = [2.5, 0.75, 0.5]


def rotation(seed: int) -> np.ndarray:
    """Every other one is a mirror image."""
    matrix = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return matrix * np.sign(np.linalg.det(matrix)) * (-1) ** seed


def scan(directions: np.ndarray, array: np.ndarray = STACK) -> sitk.Image:
    image = sitk.GetImageFromArray(array)
    image.SetSpacing(STEPS[::-1])
    image.SetOrigin((-10, 20.5, 300))
    image.SetDirection(directions.ravel())
    return image


class Geometry(ImageCase):
    def test_labels_lie_on_the_scan_between_any_two_formats(self) -> None:
        names = ("a.nii", "a.nii.gz", "a.nrrd", "a.mha")
        targets = ("b.nii", "c.nii.gz", "d.nrrd", "e.mha")
        half_turns = [np.diag(signs) for signs in ((1.0, 1, 1), (-1.0, 1, 1), (1.0, -1, -1))]
        turns = itertools.cycle([*half_turns, *map(rotation, range(8))])
        for source, target, array in itertools.product(names, targets, (STACK, STACK[:1])):
            with self.subTest(source, target=target, shape=array.shape):
                image = scan(next(turns), array)
                sitk.WriteImage(image, self.folder / source)
                info = self.reads(array, "ZYX", path=self.folder / source)
                kept = {key: info[key] for key in ("spacing", "unit", "origin", "directions")}
                self.writes(array.astype("uint32"), path=self.folder / target, **kept)
                found = sitk.ReadImage(self.folder / target)
                np.testing.assert_array_equal(sitk.GetArrayFromImage(found), array)
                for part in ("GetOrigin", "GetSpacing", "GetDirection"):
                    got, wanted = getattr(found, part)(), getattr(image, part)()
                    np.testing.assert_allclose(got, wanted, atol=1e-4)

    def test_a_step_that_is_not_known_stays_so(self) -> None:
        for name, placed in itertools.product(
            ("a.nii", "a.nrrd", "a.mha", "a.zarr"), ({}, {"origin": [1, 2, 3]})
        ):
            with self.subTest(name, **placed):
                path = self.folder / name
                self.writes(STACK, path=path, spacing=[None, 0.5, 0.25], unit="um", **placed)
                self.has_spacing([None, 0.5, 0.25], path=path)
                self.writes(STACK, path=path, **placed)
                self.has_spacing([None] * 3, "", path=path)

    def test_a_step_that_another_program_sets_is_known(self) -> None:
        path = self.folder / "a.nii"
        self.writes(STACK, path=path, spacing=[None, 0.5, 0.5], unit="mm")
        image = sitk.ReadImage(path)
        image.SetSpacing((0.5, 0.5, 3))
        sitk.WriteImage(image, path)
        self.assertIn(b"not known", path.read_bytes())
        self.has_spacing([3, 0.5, 0.5], "mm", path=path)

    def test_itk_places_a_time_series_given_in_metres(self) -> None:
        array, place = pixels(2, *STACK.shape), {"origin": [0.003, 0.002, 0.001], "unit": "m"}
        for name in ("a.nii", "a.nrrd", "a.mha"):
            path = self.folder / name
            self.writes(array, path=path, axes="TZYX", spacing=[0.002, 0.001, 0.0005], **place)
            self.reads(array, "TZYX", path=path)
            found = sitk.ReadImage(path)
            np.testing.assert_array_equal(sitk.GetArrayFromImage(found), array)
            np.testing.assert_allclose(found.GetSpacing()[:3], [0.5, 1, 2], rtol=1e-5)
            np.testing.assert_allclose(found.GetOrigin()[:3], [1, 2, 3], rtol=1e-5)

    def test_sinks_axes_and_compression(self) -> None:
        extents = {"T": 2, "C": 3, "Z": 5, "Y": 12, "X": 17, "S": 3}
        for (name, compression), axes, kind in itertools.product(
            (("a.nii.gz", "usual"), ("a.nrrd", "deflate"), ("a.mha", "deflate"), ("a.mha", "none")),
            ("YX", "ZCTYX", "YXS", "YZXC"),
            ("uint8", "float32"),
        ):
            with self.subTest(name, axes=axes, kind=kind):
                array, path = pixels(*(extents[a] for a in axes), dtype=kind), self.folder / name
                self.writes(array, path=path, axes=axes, compression=compression)
                whole = path.read_bytes()
                self.writes(array, path=path, axes=axes, compression=compression, sink=True)
                self.assertEqual(path.read_bytes(), whole)
                is_rgb = self.reads(array, axes, path=path)["rgb"]
                self.assertTrue(is_rgb == ("S" in axes) or kind == "float32")

    def test_large_compressed_files_are_one_stream(self) -> None:
        array = pixels(9, 300, 401)
        for name in ("a.nii.gz", "a.nrrd", "a.mha"):
            self.writes(array, path=self.folder / name, compression="deflate")
            found = sitk.GetArrayFromImage(sitk.ReadImage(self.folder / name))
            np.testing.assert_array_equal(found, array)
            self.reads(array, "ZYX", path=self.folder / name, box=[4, 70, 90])

    def test_detached_files_are_not_written(self) -> None:
        for name in ("a.nhdr", "a.mhd", "a.hdr", "a.img", "a.dcm", "a.jpg"):
            self.refuses_to_write(STACK, "its name must end in", path=self.folder / name)


class Nifti(ImageCase):
    name = "image.nii"

    def test_every_type_version_and_byte_order(self) -> None:
        makers = itertools.cycle((nibabel.Nifti1Image, nibabel.Nifti2Image, nibabel.Nifti1Pair))
        for kind, order in itertools.product(TYPES, "<>"):
            maker = next(makers)
            with self.subTest(kind, order=order, maker=maker.__name__):
                array = pixels(2, 5, 12, 17, dtype=kind)
                header = maker.header_class(endianness=order)
                image = maker(array.T, np.diag([*STEPS[::-1], 1]), header, dtype=kind)
                image.header.set_xyzt_units("micron")
                path = self.folder / ("a.img" if maker is nibabel.Nifti1Pair else "a.nii.gz")
                nibabel.save(image, path)
                info = self.reads(array, "TZYX", path=path)
                self.assertEqual((info["type"], info["spacing"], info["unit"]), (kind, STEPS, "µm"))
                self.writes(array, axes="TZYX", spacing=[2500, 750, 500], unit="nm")
                found = nibabel.load(self.path)
                np.testing.assert_array_equal(np.asarray(found.dataobj).T, array, strict=True)
                self.assertEqual(found.header.get_zooms()[:3], tuple(STEPS[::-1]))

    def test_slope_nan_and_extensions(self) -> None:
        for slope, intercept, kind in (
            (0.25, -7, "float32"),
            (1, -1024, "int32"),
            (0, 5, "uint16"),
        ):
            image = nibabel.Nifti1Image(STACK.T, np.eye(4))
            image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"a note"))
            data = bytearray(image.to_bytes())
            struct.pack_into("<2f", data, 112, slope, intercept)
            self.path.write_bytes(data)
            self.assertEqual(self.reads(nibabel.load(self.path).get_fdata().T, "ZYX")["type"], kind)
        gaps = np.where(STACK > 200, np.nan, STACK)
        nibabel.save(nibabel.Nifti1Image(gaps.T, np.eye(4)), self.path)
        self.reads(gaps, "ZYX")

    def test_either_transform_gives_both(self) -> None:
        for seed, form in itertools.product(range(6), ("qform", "sform")):
            affine = nibabel.affines.from_matvec(rotation(seed) * STEPS[::-1], [4, 5, 6])
            image = nibabel.Nifti1Image(STACK.T, None)
            getattr(image.header, f"set_{form}")(affine, 1)
            nibabel.save(image, self.path)
            info = self.info()
            self.writes(STACK, **{key: info[key] for key in ("spacing", "origin", "directions")})
            header = nibabel.load(self.path).header
            np.testing.assert_allclose(header.get_sform(), affine, atol=1e-4)
            np.testing.assert_allclose(header.get_qform(), affine, atol=1e-4)

    def test_a_long_axis_takes_the_second_version(self) -> None:
        array = pixels(2, 40_000)
        self.writes(array)
        self.assertIsInstance(nibabel.load(self.path), nibabel.Nifti2Image)
        np.testing.assert_array_equal(nibabel.load(self.path).get_fdata().T, array)

    def test_damage(self) -> None:
        whole = nibabel.Nifti1Image(pixels(3, 5, 12, 17).T, np.eye(4)).to_bytes()
        self.path.write_bytes(whole)
        self.refuses_every_cut()
        packed = self.path = self.folder / "a.nii.gz"
        packed.write_bytes(gzip.compress(whole[:1000]) + gzip.compress(whole[1000:]))
        self.reads(pixels(3, 5, 12, 17), "TZYX", path=packed)
        self.refuses_every_cut()
        flipped = bytearray(gzip.compress(whole, 0))
        flipped[600] ^= 1
        packed.write_bytes(flipped)
        self.refuses("it is damaged", path=packed)
        huge = bytearray(whole)
        struct.pack_into("<3h", huge, 42, 30_000, 30_000, 30_000)
        packed.write_bytes(gzip.compress(huge))
        self.refuses("cannot unpack to", path=packed)
        nibabel.save(nibabel.Nifti1Image(STACK.astype("complex64"), np.eye(4)), self.path)
        self.refuses("complex")


class Nrrd(ImageCase):
    name = "image.nrrd"

    def by_hand(self, fields: str, data: bytes, line_end: str = "\n") -> None:
        header = (
            f"NRRD0005\n# note\ntype: unsigned short\ndimension: 3\nsizes: 17 12 5\n{fields}\n\n"
        )
        self.path.write_bytes(header.replace("\n", line_end).encode() + data)

    def test_every_type_and_encoding(self) -> None:
        encodings = itertools.cycle(("raw", "gzip", "bzip2", "ascii"))
        for kind, name in itertools.product(TYPES, ("a.nrrd", "b.nhdr", "c.nrrd")):
            encoding = next(encodings)
            with self.subTest(kind, name=name, encoding=encoding):
                array, path = STACK.astype(kind), self.folder / name
                header = {"encoding": encoding, "spacings": STEPS[::-1], "units": ["mm"] * 3}
                stored = array.astype(array.dtype.newbyteorder(">")) if name == "c.nrrd" else array
                nrrd.write(str(path), stored, header, index_order="C")
                info = self.reads(array, "ZYX", path=path)
                self.assertEqual((info["type"], info["spacing"], info["unit"]), (kind, STEPS, "mm"))
                self.writes(
                    array, spacing=STEPS, compression="deflate" if "z" in encoding else "none"
                )
                found, header = nrrd.read(str(self.path), index_order="C")
                np.testing.assert_array_equal(found, array, strict=True)
                self.assertEqual(list(header["spacings"]), STEPS[::-1])

    def test_channels_and_spaces(self) -> None:
        array = pixels(5, 12, 17, 2)
        directions = np.vstack([np.full(3, np.nan), np.diag(STEPS[::-1])[[1, 0, 2]]])
        header = {"space": "RAS", "space directions": directions, "space origin": [1, 2, 3]}
        nrrd.write(str(self.path), array, header, index_order="C")
        info = self.reads(array, "ZYXC")
        self.assertEqual((info["spacing"], info["origin"]), ([2.5, 0.5, 0.75], [3, -2, -1]))
        self.assertEqual(info["directions"], [[1, 0, 0], [0, 0, -1], [0, -1, 0]])
        nrrd.write(str(self.path), array, index_order="C")
        self.refuses("name them with .axes")
        self.reads(array, "ZYXC", axes="ZYXC")

    def test_axis_mins_place_it_as_in_itk(self) -> None:
        for centers in ({}, {"centerings": ["node"] * 3}):
            header = {"spacings": [0.5, -0.75, 2], "axis mins": [1, 2, 3]} | centers
            nrrd.write(str(self.path), STACK, header, index_order="C")
            info, image = self.info(), sitk.ReadImage(self.path)
            self.assertEqual(tuple(info["origin"][::-1]), image.GetOrigin())
            self.assertEqual(np.diag(info["directions"]).tolist(), [1, -1, 1])

    def test_a_data_file_beside_the_header_may_have_its_full_name(self) -> None:
        path = self.folder / "a.nhdr"
        nrrd.write(str(path), STACK, relative_data_path=False, index_order="C")
        self.assertIn(str(self.folder), path.read_text())
        self.reads(STACK, "ZYX", path=path)

    def test_skips_and_line_ends(self) -> None:
        data = STACK.tobytes()
        for fields, stored, line_end in (
            ("encoding: raw\nbyte skip: -1", b"junk" + data, "\n"),
            ("encoding: raw\nlineskip: 1\nbyteskip: 2", b"junk\nab" + data, "\r\n"),
            ("encoding: gz\nbyte skip: 3", gzip.compress(b"abc" + data), "\n"),
            ("encoding: hex", data.hex("\n", 30).encode(), "\n"),
        ):
            self.by_hand(f"endian: little\nmine:=a: b\n{fields}", stored, line_end)
            self.reads(STACK, "ZYX")

    def test_refusals(self) -> None:
        data = STACK.tobytes()
        (self.folder / "a.raw").write_bytes(data)
        for fields, stored, cause in (
            ("encoding: raw", data, "has no 'endian'"),
            ("endian: little\nencoding: zrl", data, "'encoding' is 'zrl'"),
            ("endian: little\nencoding: raw", data + data, "inconsistent"),
            ("endian: little\nencoding: gzip", gzip.compress(data + data), "inconsistent"),
            ("encoding: text", b"70000 " * STACK.size, "'70000' is no uint16"),
            ("endian: little\nencoding: raw\ndata file: LIST\na.raw", b"", "list of files"),
            (f"endian: little\nencoding: raw\ndata file: {self.folder}.raw", b"", "own folder"),
            ("endian: little\nencoding: raw\ndata file: b.raw", b"", "b.raw"),
        ):
            self.by_hand(fields, stored)
            self.refuses(cause)
        for encoding in ("raw", "gzip", "bzip2"):
            nrrd.write(str(self.path), STACK, {"encoding": encoding})
            self.refuses_every_cut()

    def test_a_unit_stays_text(self) -> None:
        self.writes(STACK, spacing=STEPS, unit='a"\ndata file: b')
        self.assertNotIn("data file", nrrd.read_header(io.BytesIO(self.path.read_bytes())))


class Mha(ImageCase):
    name = "image.mha"

    def test_every_type(self) -> None:
        for kind, (name, packed) in itertools.product(TYPES, (("a.mha", True), ("a.mhd", False))):
            with self.subTest(kind, name=name):
                array = STACK.astype(kind)
                sitk.WriteImage(scan(np.eye(3), array), self.folder / name, packed)
                info = self.reads(array, "ZYX", path=self.folder / name)
                self.assertEqual((info["type"], info["spacing"]), (kind, STEPS))
                self.writes(array, compression="deflate" if packed else "none")
                found = sitk.GetArrayFromImage(sitk.ReadImage(self.path))
                np.testing.assert_array_equal(found, array, strict=True)

    def test_vectors_and_byte_order(self) -> None:
        array = pixels(5, 12, 17, 2)
        sitk.WriteImage(sitk.GetImageFromArray(array, isVector=True), self.path)
        self.reads(array, "ZYXC")
        self.writes(array, axes="ZYXC", spacing=STEPS, unit="mm")
        np.testing.assert_array_equal(sitk.GetArrayFromImage(sitk.ReadImage(self.path)), array)
        header = "NDims=3\r\nDimSize=17 12 5\r\nElementType=MET_USHORT\r\nElementByteOrderMSB=True"
        self.path.write_bytes(
            f"{header}\r\nElementDataFile=LOCAL\r\n".encode() + STACK.astype(">u2").tobytes()
        )
        self.reads(STACK, "ZYX")

    def test_truncation(self) -> None:
        for packed in (False, True):
            sitk.WriteImage(scan(np.eye(3)), self.path, packed)
            self.refuses_every_cut()


class Mrc(ImageCase):
    name = "image.mrc"

    def save(self, array: np.ndarray, **fields) -> None:
        with mrcfile.new(self.path, array, overwrite=True) as file:
            file.set_extended_header(np.zeros(24, "uint8"))
            file.voxel_size = tuple(STEPS[::-1])
            for name, value in fields.items():
                setattr(file.header, name, value)

    def test_modes_and_byte_orders(self) -> None:
        for kind in ("i1", "<i2", ">i2", "<u2", "<f2", "<f4", ">f4"):
            with self.subTest(kind):
                self.save((STACK // 2).astype(kind), machst=0)
                info = self.reads(STACK // 2, "ZYX")
                self.assertEqual((info["spacing"], info["unit"]), (STEPS, "Å"))
        self.save(STACK.astype("uint8").view("int8"), dmax=249)
        self.reads(STACK, "ZYX")
        sitk.WriteImage(scan(np.eye(3)), self.path)
        self.has_spacing(STEPS, "Å")
        self.save(STACK, ispg=0, mz=1)
        self.has_spacing([None, *STEPS[1:]], "Å")
        self.save(pixels(2, 5, 12, 17))
        self.reads(pixels(2, 5, 12, 17), "TZYX")
        self.refuses_every_cut()
        self.save(STACK.astype("complex64"))
        self.refuses("complex")

    def test_written_files_are_valid(self) -> None:
        for kind, (array, axes) in itertools.product(
            TYPES, ((STACK // 2, "ZYX"), (STACK[0] // 2, "YX"), (pixels(2, 3, 4, 5) // 2, "TZYX"))
        ):
            with self.subTest(kind, axes=axes):
                self.writes(array.astype(kind), axes=axes, spacing=STEPS, unit="nm")
                report = io.StringIO()
                self.assertTrue(mrcfile.validate(self.path, report), report.getvalue())
                with mrcfile.open(self.path) as file:
                    np.testing.assert_array_equal(file.data, array)
                    self.assertEqual(file.voxel_size.y, 7.5)
        self.refuses_to_write(np.full((2, 2), 2**24 + 1, "uint32"), "16777217 does not fit")
        self.refuses_to_write(STACK, "no channels", axes="CYX")

    def test_permuted_axes_and_origin_are_kept(self) -> None:
        self.save(STACK, mapc=3, mapr=1, maps=2, origin=(4, 5, 6), cellb=(90, 100, 90))
        info = self.reads(STACK, "ZYX")
        self.assertEqual(info["spacing"], [0.75, 0.5, 2.5])
        self.writes(STACK, **{key: info[key] for key in ("spacing", "origin", "directions")})
        with mrcfile.open(self.path) as file:
            header = file.header
            self.assertEqual((header.mapc, header.mapr, header.maps), (3, 1, 2))
            self.assertEqual(file.voxel_size.item(), tuple(STEPS[::-1]))
            self.assertEqual(
                (header.origin.item(), header.cellb.item()), ((4, 5, 6), (90, 100, 90))
            )


if __name__ == "__main__":
    unittest.main()
