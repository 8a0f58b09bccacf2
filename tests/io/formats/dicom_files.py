"""DICOM files and series, as pydicom and SimpleITK write them."""

from __future__ import annotations

import itertools
import unittest
from pathlib import Path

import imagecodecs
import numpy as np
import pydicom
import SimpleITK as sitk
from oracle import ImageCase, pixels
from pydicom import uid
from pydicom.encaps import encapsulate

STACK = pixels(5, 34, 41)
OBLIQUE = [0.6, 0.8, 0, 0, 0, -1]


def dataset(array: np.ndarray, colours: str = "MONOCHROME2", **tags) -> pydicom.Dataset:
    made = pydicom.Dataset()
    made.SOPClassUID = uid.CTImageStorage
    made.SeriesInstanceUID = "1.2.3"
    made.set_pixel_data(array, colours, array.itemsize * 8)
    made.ReferencedImageSequence = [item(Rows=1, ContentSequence=[item(PixelSpacing=[9, 9])])]
    made.PixelSpacing = [0.75, 0.5]
    for name, value in tags.items():
        setattr(made, name, value)
    return made


def item(**tags) -> pydicom.Dataset:
    made = pydicom.Dataset()
    for name, value in tags.items():
        setattr(made, name, value)
    made.is_undefined_length_sequence_item = True
    return made


class DicomCase(ImageCase):
    name = "image.dcm"

    def save(self, made: pydicom.Dataset, path: Path | None = None) -> None:
        pydicom.dcmwrite(path or self.path, made, enforce_file_format=True)

    def save_series(self, heights: list[float], shift: float = 0, prefix: str = "", **tags) -> None:
        """Names and instance numbers run against the positions."""
        across, down = np.reshape(OBLIQUE, (2, 3))
        for z, height in enumerate(heights):
            place = np.cross(across, down) * height + down * shift * z + [1, 2, 3]
            own = {"ImagePositionPatient": [f"{value:.2f}" for value in place]}
            own |= {"ImageOrientationPatient": OBLIQUE, "SliceThickness": 9, "InstanceNumber": -z}
            self.save(dataset(STACK[z], **own | tags), self.folder / f"{prefix}{9 - z}")


class Files(DicomCase):
    def test_types_and_syntaxes(self) -> None:
        plain = (uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian)
        packed = (uid.RLELossless, uid.JPEGLSLossless, uid.JPEG2000Lossless)
        for kind, syntax in itertools.product(("uint8", "uint16", "int16"), plain + packed):
            with self.subTest(kind, syntax=syntax.name):
                array = (STACK.astype("int32") * 97 - 9000).astype(kind)
                made = dataset(array)
                if syntax in packed:
                    made.compress(syntax, array)
                made.file_meta.TransferSyntaxUID = syntax
                made["ReferencedImageSequence"].is_undefined_length = kind == "int16"
                self.save(made)
                info = self.reads(array, "ZYX")
                self.assertEqual((info["type"], info["spacing"]), (kind, [None, 0.75, 0.5]))
                if kind == "int16":
                    self.refuses_every_cut()

    def test_lossless_jpeg_big_endian_and_no_preamble(self) -> None:
        made = dataset(STACK)
        frames = [imagecodecs.ljpeg_encode(frame * 99, bitspersample=16) for frame in STACK]
        made.PixelData = encapsulate(frames, fragments_per_frame=2, has_bot=False)
        made.file_meta.TransferSyntaxUID = uid.JPEGLossless
        self.save(made)
        self.reads(STACK * 99, "ZYX")
        made.Columns = 40
        self.save(made)
        self.refuses("a frame cannot be decoded")
        made.file_meta.TransferSyntaxUID = uid.HTJ2K
        self.save(made)
        self.refuses("transfer syntax")
        made = dataset(STACK.byteswap())
        made.file_meta.TransferSyntaxUID = uid.ExplicitVRBigEndian
        self.save(made)
        self.reads(STACK, "ZYX")
        made = dataset(STACK, FrameTime=40)
        del made.file_meta
        made.save_as(self.path, implicit_vr=True)
        self.reads(STACK, "TYX")

    def test_stored_bits_and_rescaling(self) -> None:
        values = STACK[0].astype("int16") - 100
        self.save(dataset(values & 0xFFF | 0x5000, BitsStored=12, HighBit=11))
        self.reads(values, "YX")
        self.save(dataset(values, BitsStored=12, HighBit=15))
        self.refuses("high bit")
        narrow = {"BitsStored": 12, "HighBit": 11}
        self.save(dataset(STACK[0], "MONOCHROME1", RescaleIntercept=-1024, **narrow))
        self.assertEqual(self.reads(STACK[0] - 1024.0, "YX")["type"], "int16")
        self.save(dataset(STACK[0], RescaleSlope=0.25, RescaleIntercept=-3))
        self.assertEqual(self.reads(STACK[0] / 4 - 3, "YX")["type"], "float32")
        self.save(dataset(STACK[0], ModalityLUTSequence=[item(ModalityLUTType="HU")]))
        self.refuses("go through a table")

    def test_colours(self) -> None:
        picture = pixels(34, 41, 3, dtype="uint8")
        self.save(dataset(picture, "RGB"))
        self.assertTrue(self.reads(picture, "YXS")["rgb"])
        planes = picture.transpose(2, 0, 1).tobytes()
        self.save(dataset(picture, "RGB", PlanarConfiguration=1, PixelData=planes))
        self.reads(picture, "YXS")
        for syntax in (uid.RLELossless, uid.JPEGLSLossless, uid.JPEG2000Lossless):
            with self.subTest(syntax.name):
                made = dataset(picture, "RGB")
                made.compress(syntax, picture)
                self.save(made)
                self.reads(picture, "YXS")
        red = np.full((32, 48, 3), (200, 30, 60), "uint8")
        made = dataset(red, "RGB", PhotometricInterpretation="YBR_FULL_422")
        made.PixelData = encapsulate([imagecodecs.jpeg8_encode(red, 100, subsampling="422")])
        made.file_meta.TransferSyntaxUID = uid.JPEGBaseline8Bit
        self.save(made)
        found = np.frombuffer(self.ask().stdout.partition(b"\n")[2]).reshape(3, -1)
        np.testing.assert_allclose(found.mean(1), (200, 30, 60), atol=2)

    def test_an_enhanced_file(self) -> None:
        shared = item(
            PlaneOrientationSequence=[item(ImageOrientationPatient=[1, 0, 0, 0, 1, 0])],
            PixelMeasuresSequence=[item(PixelSpacing=[0.2, 0.3])],
        )
        frames = [
            item(
                PlanePositionSequence=[item(ImagePositionPatient=[0, 0, -1.5 * z])],
                PixelValueTransformationSequence=[item(RescaleSlope=z + 1, RescaleIntercept=0)],
            )
            for z in range(5)
        ]
        made = dataset(
            STACK, SharedFunctionalGroupsSequence=[shared], PerFrameFunctionalGroupsSequence=frames
        )
        for syntax in (uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian):
            made.file_meta.TransferSyntaxUID = syntax
            self.save(made)
            info = self.reads((STACK * np.arange(1, 6)[:, None, None])[::-1], "ZYX")
            self.assertEqual((info["spacing"], info["origin"]), ([1.5, 0.2, 0.3], [-6, 0, 0]))


class Series(DicomCase):
    def setUp(self) -> None:
        super().setUp()
        self.path = self.folder

    def test_slices_are_sorted_by_position_and_placed_as_itk_does(self) -> None:
        self.save_series([0.625 * z for z in range(5)], RescaleIntercept=-1000, RescaleSlope=1)
        reader = sitk.ImageSeriesReader()
        image = sitk.ReadImage(reader.GetGDCMSeriesFileNames(str(self.folder)))
        (self.folder / "notes.txt").write_text("a note")
        (self.folder / ".DS_Store").write_bytes(b"")
        self.save_series([0], prefix="0scout", SeriesInstanceUID="1.2.4")
        self.save_series([0, 1], prefix="0side", ImageOrientationPatient=[1, 0, 0, 0, 1, 0])
        info = self.reads(STACK - 1000.0, "ZYX")
        self.assertEqual(info["series"], 3)
        np.testing.assert_allclose(info["spacing"][::-1], image.GetSpacing(), atol=1e-3)
        np.testing.assert_allclose(info["origin"][::-1], image.GetOrigin())
        directions = np.array(info["directions"])[::-1, ::-1].T
        np.testing.assert_allclose(directions.ravel(), image.GetDirection(), atol=1e-6)
        self.reads(STACK[0], "YX", series=2)
        self.reads(STACK[:2] - 1000.0, "ZYX", path=[self.folder / "8", self.folder / "9"])

    def test_a_file_that_is_not_supported_spoils_only_its_series(self) -> None:
        self.save_series([0, 1, 2, 3, 4])
        self.save_series([0], prefix="mask", SeriesInstanceUID="1.2.4", BitsAllocated=1)
        self.reads(STACK, "ZYX")
        self.refuses("mask9", series=1)
        self.save_series([5], prefix="last", BitsAllocated=1)
        self.refuses("last9")

    def test_frames_follow_the_first_along_its_normal(self) -> None:
        tags = {"ImagePositionPatient": [1, 2, 3], "ImageOrientationPatient": OBLIQUE}
        self.save(dataset(STACK, SpacingBetweenSlices=2, **tags), self.folder / "all")
        info = self.reads(STACK, "ZYX")
        self.assertEqual((info["origin"], info["spacing"][0]), ([3, 2, 1], 2))

    def test_what_is_no_volume(self) -> None:
        for heights, shift, cause in (
            ([0, 1, 2, 4, 5], 0, "slices are missing"),
            ([0, 2.5, 5, 7.7, 10.4], 0, "uneven"),
            ([0, 1, 1, 2, 3], 0, "same position"),
            ([0, 1, 2, 3, 4], 0.1, "gantry tilt"),
        ):
            self.save_series(heights, shift)
            self.refuses(cause)
        self.save_series([0, 1, 2, 3, 4])
        self.save_series([0], PixelSpacing=[1, 1])
        self.refuses("differ in their pixel spacing")

    def test_a_truncated_last_slice_is_not_passed_over(self) -> None:
        self.save_series([0, 1, 2, 3, 4])
        whole = (self.folder / "5").read_bytes()
        between = [whole.index(tag) for tag in (b"\x08\0\x16\0UI", b"\x28\0\2\0US")]
        for length in (0, 100, 200, *between, len(whole) - 2):
            (self.folder / "5").write_bytes(whole[:length])
            self.refuses("/5'")


if __name__ == "__main__":
    unittest.main()
