"""Files as tifffile, Pillow, ImageJ, MetaMorph and Bio-Formats save them give their arrays."""

from __future__ import annotations

import itertools
import struct
import unittest

import numpy as np
import tifffile
from oracle import ImageCase, pixels
from PIL import Image

EXTENTS = {"T": 2, "Z": 5, "C": 2, "Y": 12, "X": 17, "S": 3}
STACK = pixels(5, 12, 17)
UNKNOWN = [None, None, None]


def array_of(axes: str) -> np.ndarray:
    return pixels(*(EXTENTS[name] for name in axes))


class Axes(ImageCase):
    def test_named_axes_in_any_order(self) -> None:
        orders = ["".join(order) for order in itertools.permutations("ZCYX")]
        for axes, compression in itertools.product(
            [*orders, "YXC", "YXZ", "YXT", "XY", "TZYXC", "TYXS", "CYXS"], (None, "zlib")
        ):
            with self.subTest(axes, compression=compression):
                array = array_of(axes)
                tifffile.imwrite(self.path, array, metadata={"axes": axes}, compression=compression)
                self.reads(array, axes)

    def test_channels_last_as_samples_and_in_tiles(self) -> None:
        for channels, options in itertools.product(
            (2, 3, 4, 5), ({}, {"planarconfig": "contig"}, {"tile": (16, 16)})
        ):
            with self.subTest(channels, **options):
                array = pixels(2, 19, 21, channels)
                tifffile.imwrite(self.path, array, metadata={"axes": "ZYXC"}, **options)
                self.reads(array, "ZYXC")

    def test_a_description_of_the_users_own(self) -> None:
        others = ('{"shape": [3, 4]}', "ImageJ=1.53t\nimages=7\n", "<OME>", "ImageJ=1.53t\n")
        for axes, description in itertools.product(("ZCYX", "TYX"), ("my note", *others)):
            with self.subTest(axes, description=description):
                array = array_of(axes)
                tifffile.imwrite(self.path, array, description=description, metadata={"axes": axes})
                self.reads(array, axes)

    def test_a_description_that_was_passed_on_names_the_axes(self) -> None:
        array = array_of("ZCYX")
        description = "ImageJ=1.53t\nimages=10\nchannels=2\nslices=5\n"
        tifffile.imwrite(self.path, array, description=description)
        self.reads(array, "ZCYX")
        tifffile.imwrite(self.path, array[0, 0], description=description)
        self.reads(array[0, 0], "YX")

    def test_the_caller_names_unnamed_axes(self) -> None:
        for axes in ("ZCYX", "TZCYX", "ZYXC", "CZYX"):
            array = array_of(axes)
            tifffile.imwrite(self.path, array)
            self.refuses("name them with .axes")
            self.reads(array, axes, axes=axes)
        for wrong in ("ZYX", "TZCYX"):
            self.refuses("its shape (2, 5, 12, 17) has 4 axes", 2, axes=wrong)
        for wrong in ("ZZYX", "ZQYX", "TZCY"):
            self.refuses("must have Y and X", 2, axes=wrong)
        array = pixels(5, 1, 12, 17)
        tifffile.imwrite(self.path, array)
        self.reads(array, "TCYX", axes="tcyx")
        self.reads(array[:, 0], "TYX", axes="TYX")

    def test_a_stack_that_is_saved_frame_by_frame(self) -> None:
        for contiguous in (False, True):
            with tifffile.TiffWriter(self.path) as file:
                for plane in STACK:
                    file.write(plane, contiguous=contiguous, metadata={"axes": "YX"})
            self.reads(STACK, "ZYX")

    def test_the_caller_overrules_the_file(self) -> None:
        tifffile.imwrite(self.path, STACK[0], metadata=None)
        self.reads(STACK[0], "YX", axes="ZYX")
        self.refuses("has 2 axes", 2, axes="YXC")
        for options in ({"imagej": True}, {"ome": True}, {"metadata": None}, {}):
            tifffile.imwrite(self.path, STACK, **options)
            for axes in ("ZYX", "TYX", "CYX", "YXZ"):
                self.reads(STACK, axes, axes=axes)
        for slices in (3, 4):
            tifffile.imwrite(self.path, STACK[:slices], photometric="rgb", planarconfig="separate")
            self.assertTrue(self.reads(STACK[:slices], "CYX")["rgb"])
            self.assertFalse(self.reads(STACK[:slices], "ZYX", axes="ZYX")["rgb"])
        array = array_of("ZCYX")
        tifffile.imwrite(self.path, array, imagej=True)
        self.reads(array, "TZYX", axes="TZYX")


class Series(ImageCase):
    def test_arrays_of_any_size_in_any_order(self) -> None:
        arrays = [pixels(12, 16), pixels(36, 48), pixels(2, 6, 8), pixels(12, 16, dtype="float32")]
        for order in itertools.permutations(arrays, 3):
            with tifffile.TiffWriter(self.path) as file:
                for array in order:
                    file.write(array)
            for series, array in enumerate(order):
                info = self.reads(array, "ZYX"[-array.ndim :], series=series)
                self.assertEqual(info["series"], 3)

    def test_pages_of_two_sizes_from_pillow(self) -> None:
        small, large = pixels(12, 16), pixels(2, 36, 48)
        more = [Image.fromarray(plane) for plane in large]
        Image.fromarray(small).save(self.path, save_all=True, append_images=more)
        self.assertEqual(self.reads(small, "YX")["series"], 2)
        self.reads(large, "ZYX", series=1)

    def test_the_levels_of_a_pyramid(self) -> None:
        array = pixels(2, 45, 67)
        for ome, subifds in ((True, 2), (False, 2), (False, None)):
            with tifffile.TiffWriter(self.path, ome=ome) as file:
                metadata = {"axes": "CYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}
                size = {"resolution": (20000, 20000), "resolutionunit": "CENTIMETER"}
                file.write(array, subifds=subifds, tile=(16, 16), metadata=metadata, **size)
                for step in (2, 4):
                    file.write(array[:, ::step, ::step], subfiletype=1, compression="zlib")
            for level, step in enumerate((1, 2, 4)):
                info = self.reads(array[:, ::step, ::step], "CYX", level=level)
                self.assertEqual((info["levels"], info["series"]), (3, 1))
                self.has_spacing([None, step / 2, step / 2], level=level)
            self.refuses("no level 3; the last is 2", 2, level=3)
        tifffile.imwrite(self.path, array)
        self.refuses("no level 1; the last is 0", 2, level=1)


class Values(ImageCase):
    def test_every_half_float(self) -> None:
        array = np.arange(1 << 16, dtype="uint16").view("float16").reshape(2, 128, 256)
        for options in ({}, {"byteorder": ">"}, {"compression": "zlib", "tile": (48, 48)}):
            tifffile.imwrite(self.path, array, **options)
            self.assertEqual(self.reads(array, "ZYX")["type"], "float32")

    def test_signed_pixels_of_imagej(self) -> None:
        stored = np.array([[0, 32767, 32768], [32769, 40000, 65535]], "uint16")
        for c0, c1, offset, kind in (
            (-32768.0, 1.0, -32768, "int16"),
            (-33792.0, 1.0, -33792, "int32"),
            (-32768.0, 2.0, 0, "uint16"),
        ):
            line = {"cf": 0, "c0": c0, "c1": c1}
            tifffile.imwrite(self.path, stored, imagej=True, byteorder=">", metadata=line)
            self.assertEqual(self.reads(stored.astype(int) + offset, "YX")["type"], kind)


class SavedAgain(ImageCase):
    def descriptions(self) -> list[str]:
        found = []
        for options in ({"imagej": True}, {"ome": True}, {}):
            tifffile.imwrite(self.path, STACK, metadata={"axes": "ZYX"}, **options)
            with tifffile.TiffFile(self.path) as file:
                found.append(file.pages[0].description)
        return found

    def test_slices_that_pillow_saved_with_the_stacks_description(self) -> None:
        for description, compression, part in itertools.product(
            self.descriptions(),
            (None, "tiff_lzw"),
            (STACK[:1], STACK[:1, :7, :9], STACK[:3], STACK, STACK[:, :7, :9]),
        ):
            with self.subTest(description[:9], compression=compression, shape=part.shape):
                first, *more = (Image.fromarray(np.ascontiguousarray(plane)) for plane in part)
                options = {"description": description, "compression": compression}
                first.save(self.path, save_all=bool(more), append_images=more, **options)
                self.reads(part, "ZYX")

    def test_a_stack_that_is_cut_short_is_refused(self) -> None:
        for options in (
            {"imagej": True},
            {"imagej": True, "truncate": True},
            {"truncate": True},
            {"ome": True},
            {"ome": True, "compression": "zlib"},
        ):
            tifffile.imwrite(self.path, STACK, metadata={"axes": "TYX"}, **options)
            self.reads(STACK, "TYX")
            whole = self.path.read_bytes()
            last = len(whole) - (1 if "ome" in options or "truncate" in options else 40)
            for length in (last, len(whole) // 2, len(whole) // 3):
                with self.subTest(length=length, **options):
                    self.path.write_bytes(whole[:length])
                    self.refuses("truncated")
                    self.refuses("truncated", axes="ZYX")


class Spacing(ImageCase):
    def test_resolution_tags(self) -> None:
        for metadata, (resolution, unit, steps) in itertools.product(
            (None, {}),
            (
                ((20000, 10000), "CENTIMETER", [None, 1, 0.5]),
                ((62500, 62500), "CENTIMETER", [None, 0.16, 0.16]),
                ((50800, 50800), "INCH", [None, 0.5, 0.5]),
                ((2000, 2000), "MILLIMETER", [None, 0.5, 0.5]),
                ((4, 4), "MICROMETER", [None, 0.25, 0.25]),
                ((72, 72), "INCH", UNKNOWN),
                ((1200, 1200), "INCH", UNKNOWN),
                ((300 / 2.54,) * 2, "CENTIMETER", UNKNOWN),
                ((28, 28), "CENTIMETER", UNKNOWN),
                ((20000, 20000), "NONE", UNKNOWN),
            ),
        ):
            with self.subTest(resolution, unit=unit):
                tags = {"resolution": resolution, "resolutionunit": unit}
                tifffile.imwrite(self.path, STACK, metadata=metadata, **tags)
                self.has_spacing(steps, "" if steps == UNKNOWN else "µm")

    def test_a_z_step_that_is_not_given_is_not_known(self) -> None:
        for imagej, z in itertools.product((True, False), (None, 2)):
            metadata = {"axes": "ZYX", "unit": "um"} | ({"spacing": z} if z else {})
            tifffile.imwrite(self.path, STACK, imagej=imagej, resolution=(2, 4), metadata=metadata)
            self.has_spacing([z, 0.25, 0.5])
        sizes = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.25}
        tifffile.imwrite(self.path, STACK, ome=True, metadata={"axes": "ZYX"} | sizes)
        self.has_spacing([None, 0.25, 0.5])

    def test_metaseries(self) -> None:
        def save(state: str, heights: list[float]) -> None:
            with tifffile.TiffWriter(self.path) as file:
                for plane, height in zip(STACK, heights, strict=False):
                    values = {"state": state, "x": 0.325, "y": 0.65, "units": "um"}
                    props = {f"spatial-calibration-{key}": value for key, value in values.items()}
                    xml = "".join(
                        f'<prop id="{key}" value="{value}"/>'
                        for key, value in (props | {"z-position": height}).items()
                    )
                    xml = f"<MetaData><PlaneInfo>{xml}</PlaneInfo></MetaData>"
                    file.write(plane, description=xml, metadata=None)

        for heights, step in (
            ([7], None),
            ([7, 5.5, 4], 1.5),
            ([7, 7, 7], None),
            ([0, 1, 5], None),
        ):
            save("on", heights)
            self.has_spacing([step, 0.65, 0.325])
        save("off", [7])
        self.has_spacing(UNKNOWN, "")

    def test_metamorph_stk(self) -> None:
        for z_step, axes in ((3, "ZYX"), (0, "TYX")):
            planes = [n for at in range(5) for n in (z_step, 2, 2451545, at, 2451545, at)]
            tags = [(33628, "I", 8, (3, 1, 4, 8, 5, 8, 6, 8)), (33629, "2I", 15, planes)]
            tifffile.imwrite(self.path, STACK, byteorder="<", truncate=True, extratags=tags)
            with tifffile.TiffFile(self.path, is_stk=False, is_shaped=False) as file:
                tag = {code: file.pages[0].tags[code] for code in (270, 33628, 33629)}
            data = bytearray(self.path.read_bytes())
            end = len(data)
            data += struct.pack("<5I3s", 1, 4, 1, 2, 3, b"um")
            # The counts are those of pairs and of planes, and there is no note.
            struct.pack_into("<I", data, tag[33628].offset + 4, 4)
            struct.pack_into("<I", data, tag[33629].offset + 4, 5)
            struct.pack_into(
                "<6I", data, tag[33628].valueoffset + 8, 4, end, 5, end + 8, 6, end + 16
            )
            data[tag[270].valueoffset] = ord(" ")
            self.path.write_bytes(data)
            with tifffile.TiffFile(self.path) as file:
                self.assertEqual(file.series[0].axes, axes)
            self.reads(STACK, axes)
            self.has_spacing([z_step / 2 or None, 0.5, 0.25])


class OmeSets(ImageCase):
    array = pixels(2, 5, 12, 17)

    def xml(self, number: int, inside: str) -> str:
        space = "http://www.openmicroscopy.org/Schemas/OME/2016-06"
        return f'<?xml version="1.0"?><OME xmlns="{space}" UUID="urn:uuid:{number}">{inside}</OME>'

    def image(self, blocks: str) -> str:
        sizes = 'SizeX="17" SizeY="12" SizeZ="5" SizeC="2" SizeT="1" PhysicalSizeZ="2"'
        return f'<Image><Pixels DimensionOrder="XYZCT" {sizes}>{blocks}</Pixels></Image>'

    def channel_files(self) -> str:
        return self.image(
            "".join(
                f'<TiffData FirstC="{c}" IFD="0" PlaneCount="5">'
                f'<UUID FileName="c{c}.ome.tif">urn:uuid:{c}</UUID></TiffData>'
                for c in range(2)
            )
        )

    def save(self, channel: int, inside: str, number: int | None = None) -> None:
        description = self.xml(channel if number is None else number, inside)
        path = self.folder / f"c{channel}.ome.tif"
        tifffile.imwrite(path, self.array[channel], description=description, metadata=None)

    def each_file_gives_the_set(self) -> None:
        paths = list(self.folder.glob("*.tif"))
        self.assertEqual(len(paths), 2)
        for path in paths:
            self.assertEqual(self.reads(self.array, "CZYX", path=path)["spacing"][0], 2)

    def test_a_file_for_each_channel(self) -> None:
        for channel in range(2):
            self.save(channel, self.channel_files())
        self.each_file_gives_the_set()
        first, second = sorted(self.folder.iterdir())
        second.rename(self.path)
        self.each_file_gives_the_set()
        first.rename(second)
        self.each_file_gives_the_set()

    def test_a_missing_or_foreign_file_is_an_error(self) -> None:
        self.path = self.folder / "c0.ome.tif"
        self.save(0, self.channel_files())
        self.refuses("'c1.ome.tif', which is missing")
        self.save(1, self.channel_files(), number=7)
        self.refuses("'c1.ome.tif', which has the id of a different one")

    def test_the_description_is_in_another_file(self) -> None:
        self.save(0, self.channel_files())
        self.save(1, '<BinaryOnly MetadataFile="c0.ome.tif" UUID="urn:uuid:0"/>')
        self.each_file_gives_the_set()
        for channel in range(2):
            self.save(channel, '<BinaryOnly MetadataFile="set.companion.ome" UUID="urn:uuid:9"/>')
        self.refuses("'set.companion.ome', which is missing", path=self.folder / "c0.ome.tif")
        (self.folder / "set.companion.ome").write_text(self.xml(9, self.channel_files()))
        self.each_file_gives_the_set()

    def test_an_image_without_pages_is_no_series(self) -> None:
        for inside in ("<MetadataOnly/>", "<BinData/>", '<TiffData PlaneCount="0"/>', ""):
            description = self.xml(0, self.image(inside) + self.image("<TiffData/>"))
            tifffile.imwrite(self.path, self.array, description=description, metadata=None)
            self.assertEqual(self.reads(self.array, "CZYX")["series"], 1)


if __name__ == "__main__":
    unittest.main()
