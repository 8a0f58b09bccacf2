"""Zarr and OME-Zarr against zarr-python, in both directions."""

from __future__ import annotations

import itertools
import json
import shutil
import unittest
from pathlib import Path

import numcodecs
import numpy as np
import zarr
from oracle import TYPES, ImageCase, as_tczyx, pixels
from zarr import codecs

STACK = pixels(7, 19, 23)


class ZarrCase(ImageCase):
    name = "image.zarr"

    def save(self, array: np.ndarray, path: Path | None = None, **options) -> zarr.Array:
        options = {"chunks": (3, 8, 10)[-array.ndim :], "overwrite": True} | options
        stored = zarr.create_array(
            path or self.path, shape=array.shape, dtype=array.dtype, **options
        )
        stored[...] = array
        return stored

    def save_ome(
        self, array: np.ndarray, axes: str, version: int, path: Path | None = None
    ) -> None:
        """Two levels, named `full` and `s/1`, with a scale for the whole."""
        path = path or self.path
        kinds = {"t": {"type": "time"}, "c": {"type": "channel"}}
        space = {"type": "space", "unit": "nanometer"}
        steps = [{"z": 30, "y": 5, "x": 4}.get(name, 1) for name in axes]
        scale = {"type": "scale", "scale": steps}
        shift = {"type": "translation", "translation": [7] * len(axes)}
        halved = {"type": "scale", "scale": [*steps[:-1], 8]}
        multiscale = {
            "axes": [{"name": name} | kinds.get(name, space) for name in axes],
            "datasets": [
                {"path": "full", "coordinateTransformations": [scale, shift]},
                {"path": "s/1", "coordinateTransformations": [halved]},
            ],
            "coordinateTransformations": [{"type": "scale", "scale": [2] * len(axes)}],
        }
        ome = {"multiscales": [multiscale]}
        attributes = ome if version == 2 else {"ome": ome | {"version": "0.5"}}
        group = zarr.create_group(path, zarr_format=version, attributes=attributes, overwrite=True)
        for name, level in (("full", array), ("s/1", array[..., ::2])):
            group.create_array(name, data=level, chunks=(2,) * (array.ndim - 2) + (8, 8))

    def edit(self, name: str, change) -> None:
        document = json.loads((self.path / name).read_text())
        change(document)
        (self.path / name).write_text(json.dumps(document))


class Reading(ZarrCase):
    def test_every_type_in_both_versions(self) -> None:
        for kind, version in itertools.product([*TYPES, "float16", "bool"], (2, 3)):
            with self.subTest(kind, version=version):
                self.save(STACK.astype(kind), zarr_format=version)
                found = self.reads(STACK.astype(kind), "ZYX")["type"]
                self.assertEqual(found, {"float16": "float32", "bool": "uint8"}.get(kind, kind))

    def test_codecs_orders_and_keys_of_version_2(self) -> None:
        packers = (None, numcodecs.Zlib(), numcodecs.GZip(), numcodecs.Zstd(), numcodecs.Blosc())
        for packer, (order, kind, separator) in itertools.product(
            packers, (("C", "<u2", "."), ("F", ">f4", "/"))
        ):
            with self.subTest(str(packer), order=order):
                keys = {"name": "v2", "separator": separator}
                options = {"compressors": packer, "order": order, "chunk_key_encoding": keys}
                self.save(STACK.astype(kind), zarr_format=2, **options)
                self.reads(STACK, "ZYX")
        self.edit(".zarray", lambda meta: meta.pop("dimension_separator"))
        self.reads(STACK, "ZYX")
        self.edit(".zarray", lambda meta: meta.update(dimension_separator="."))
        self.refuses("its chunks have names like")

    def test_codecs_and_shards_of_version_3(self) -> None:
        big = codecs.BytesCodec(endian="big")
        turn = codecs.TransposeCodec(order=(1, 2, 0))
        first = codecs.ShardingCodec(
            chunk_shape=(4, 5, 3), codecs=[turn, big, codecs.GzipCodec()], index_location="start"
        )
        for options in (
            {"compressors": None},
            {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()], "serializer": big},
            {"compressors": codecs.BloscCodec(shuffle="bitshuffle"), "filters": [turn, turn]},
            {"chunk_key_encoding": {"name": "default", "separator": "."}},
            {"chunk_key_encoding": {"name": "v2", "separator": "."}},
            {"shards": (6, 16, 20)},
            {"shards": {"shape": (9, 8, 30), "index_location": "start"}, "filters": [turn]},
            {"chunks": (12, 20, 15), "serializer": first, "compressors": None},
            {"chunks": (60, 60, 60), "filters": [turn], "serializer": first, "compressors": None},
        ):
            with self.subTest(str(options)):
                self.save(STACK, **options)
                self.reads(STACK, "ZYX")

    def test_missing_chunks_have_the_fill_value(self) -> None:
        for (kind, fill), options in itertools.product(
            (("int16", -3), ("float32", np.nan), ("float64", -np.inf), ("float16", 1.5)),
            ({"zarr_format": 2}, {}, {"shards": (6, 16, 20)}),
        ):
            with self.subTest(kind, **options):
                array = np.full(STACK.shape, fill, kind)
                array[4:, 9:12, 3] = 8
                self.save(array, fill_value=fill, **options)
                self.reads(array, "ZYX")
        self.save(np.zeros((2, 3), "float32"))
        self.edit("zarr.json", lambda meta: meta.update(fill_value="0x40200000"))
        self.reads(np.full((2, 3), 2.5), "YX")

    def test_attributes_may_hold_what_json_lacks(self) -> None:
        for version in (2, 3):
            notes = {"a": np.nan, "b": [-np.inf, np.inf], "c": 'a \\" NaN'}
            self.save(STACK, zarr_format=version).attrs.update(notes)
            self.reads(STACK, "ZYX")

    def test_ome_axes_levels_and_spacing(self) -> None:
        extents = {"t": 2, "c": 3, "z": 3, "y": 11, "x": 13}
        for axes, version in itertools.product(("tczyx", "cyx", "tyx", "zyx", "yxc"), (2, 3)):
            with self.subTest(axes, version=version):
                array = pixels(*(extents[name] for name in axes))
                self.save_ome(array, axes, version)
                info = self.reads(array, axes.upper())
                self.assertEqual(info["spacing"], [60 if "z" in axes else None, 10, 8])
                self.assertEqual((info["unit"], info["levels"]), ("nm", 2))
                self.assertEqual(info["origin"], [14 * ("z" in axes), 14, 14])
                self.reads(array[..., ::2], axes.upper(), level=1)
                self.assertEqual(self.info(path=self.path / "s/1")["unit"], "nm")
                self.refuses("there is no level 2", 2, level=2)

    def test_plain_arrays_need_names_beyond_three_axes(self) -> None:
        array = pixels(2, 3, 9, 11)
        self.save(array, chunks=(2, 2, 4, 4))
        self.refuses("name them with .axes")
        self.reads(array, "ZCYX", axes="ZCYX")
        self.reads(array, "YTXZ", axes="YTXZ")
        self.save(array, chunks=(1, 2, 4, 4), dimension_names=["c", "z", "y", "x"])
        self.reads(array, "CZYX")

    def test_the_images_of_a_plate_are_series(self) -> None:
        wells = [{"path": "B/2"}, {"path": "A/1"}]
        zarr.create_group(self.path, zarr_format=2, attributes={"plate": {"wells": wells}})
        for index, well in enumerate(wells):
            folder = self.path / well["path"]
            attributes = {"well": {"images": [{"path": "0"}]}}
            zarr.create_group(folder, zarr_format=2, attributes=attributes)
            self.save_ome(STACK + index, "zyx", 2, folder / "0")
        self.assertEqual(self.reads(STACK + 1, "ZYX", series=1)["series"], 2)
        shutil.rmtree(self.path / "A")
        self.refuses("is missing")


class Refusals(ZarrCase):
    def test_unknown_codecs(self) -> None:
        self.save(STACK, zarr_format=2, compressors=numcodecs.LZMA())
        self.refuses("codec 'lzma' is not supported")
        self.save(STACK, zarr_format=2, filters=[numcodecs.Delta("u2")])
        self.refuses("filter 'delta'")
        self.save(STACK.astype("complex64"))
        self.refuses("data type 'complex64'")
        self.save(STACK)
        self.edit("zarr.json", lambda meta: meta.update(storage_transformers=[{"name": "new"}]))
        self.refuses("storage transformer 'new'")

    def test_truncated_chunks_shards_and_metadata(self) -> None:
        for options in (
            {},
            {"compressors": None},
            {"compressors": codecs.GzipCodec()},
            {"compressors": codecs.BloscCodec()},
            {"shards": {"shape": (6, 16, 20), "index_location": "start"}},
            {"shards": (6, 16, 20)},
        ):
            with self.subTest(str(options)):
                self.save(STACK, **options)
                self.refuses_every_cut(self.path / "c/0/0/0")
        self.refuses_every_cut(self.path / "zarr.json")

    def test_sizes_that_the_chunks_do_not_have(self) -> None:
        for chunks, cause in (
            ([3, 8, 9], "does not decode"),
            ([3, 1 << 20, 1 << 20], "does not decode"),
            ([3, 0, 9], "has no pixels"),
            ([1 << 40] * 3, "too large"),
            ([3, -8, 10], "whole numbers"),
        ):
            self.save(STACK, zarr_format=2)
            self.edit(".zarray", lambda meta, chunks=chunks: meta.update(chunks=chunks))
            self.refuses(cause)

    def test_a_level_outside_the_store(self) -> None:
        self.save(STACK, self.folder / "other.zarr")
        self.save_ome(STACK, "zyx", 2)
        level = {"path": "../other.zarr"}
        self.edit(".zattrs", lambda meta: meta["multiscales"][0]["datasets"].insert(0, level))
        self.refuses("not in its own folder")


class Writing(ZarrCase):
    def levels(self, path: Path | None = None) -> tuple[dict, list[np.ndarray]]:
        group = zarr.open_group(path or self.path, mode="r")
        (multiscale,) = group.attrs.get("ome", group.attrs)["multiscales"]
        return multiscale, [group[level["path"]][...] for level in multiscale["datasets"]]

    def test_every_type_codec_and_version(self) -> None:
        packings = itertools.cycle(("usual", "none", "deflate", "zstd"))
        for version, kind in itertools.product((2, 3), TYPES):
            with self.subTest(kind, version=version):
                array = STACK.astype(kind)
                self.writes(array, version=version, compression=next(packings), chunk=[3, 8, 10])
                (found,) = self.levels()[1]
                np.testing.assert_array_equal(found, array, strict=True)
                self.assertEqual(zarr.open_group(self.path).metadata.zarr_format, version)

    def test_sinks_shards_and_axes(self) -> None:
        extents = {"T": 2, "C": 2, "Z": 5, "Y": 19, "X": 23, "S": 3}
        for axes, sink, shard in itertools.product(
            ("YX", "ZCYX", "TYXS", "YZXT"), (False, True), ([0, 0, 0], [4, 16, 10])
        ):
            with self.subTest(axes, sink=sink, shard=shard):
                array = pixels(*(extents[name] for name in axes))
                array[..., :8, :10] = 0
                self.writes(array, axes=axes, sink=sink, chunk=[2, 8, 5], shard=shard, levels=2)
                multiscale, (found, _) = self.levels()
                names = "".join(axis["name"] for axis in multiscale["axes"]).upper()
                self.assertEqual(list(names), [name for name in "TCZYX" if name in names])
                np.testing.assert_array_equal(as_tczyx(found, names), as_tczyx(array, axes))
                self.assertEqual([path.name for path in self.folder.iterdir()], [self.name])

    def test_a_pyramid_averages_intensities(self) -> None:
        array = pixels(4, 300, 530)
        self.writes(array, spacing=[1.25, 0.5, 0.5], unit="um", origin=[3, 2, 1], chunk=[3, 90, 75])
        multiscale, levels = self.levels()
        self.assertEqual(
            [each.shape for each in levels], [array.shape, (4, 150, 265), (2, 75, 133)]
        )
        np.testing.assert_allclose(
            levels[1], array.reshape(4, 150, 2, -1, 2).mean((2, 4)), atol=0.5
        )
        blocks = levels[1][..., :264].reshape(2, 2, 75, 2, -1, 2)
        np.testing.assert_allclose(levels[2][..., :132], blocks.mean((1, 3, 5)), atol=0.5)
        scale, shift = multiscale["datasets"][2]["coordinateTransformations"]
        self.assertEqual((scale["scale"], shift["translation"]), ([2.5, 2, 2], [3.625, 2.75, 1.75]))
        self.assertEqual({axis["unit"] for axis in multiscale["axes"]}, {"micrometer"})
        self.assertEqual(self.info(box=[9, 99, 99])["origin"], [3, 2, 1])

    def test_a_pyramid_of_labels_invents_no_ids(self) -> None:
        labels = (pixels(2, 6, 7) % 5 * 20).repeat(3, 0).repeat(5, 1).repeat(7, 2)
        for kind in ("uint8", "int16", "uint32", "int64"):
            self.writes(labels.astype(kind), levels=3)
            for level in self.levels()[1]:
                self.assertEqual(set(np.unique(level)), set(np.unique(labels)))

    def test_labels_go_where_napari_looks(self) -> None:
        for version in (2, 3):
            self.save_ome(pixels(2, *STACK.shape), "czyx", version)
            for name in ("nuclei", "cells", "nuclei"):
                self.writes(STACK.astype("uint32"), path=self.path / "labels" / name)
            attributes = zarr.open_group(self.path / "labels", zarr_format=version).attrs
            self.assertEqual(attributes.get("ome", attributes)["labels"], ["nuclei", "cells"])
            attributes = zarr.open_group(self.path / "labels/cells").attrs
            self.assertIn("image-label", attributes.get("ome", attributes))
            levels = self.levels(self.path / "labels/cells")[1]
            self.assertEqual(len(levels), 2)
            np.testing.assert_array_equal(levels[0], STACK[None])
            self.assertEqual(levels[1].shape, (1, *STACK[..., ::2].shape))
            for fact in ("spacing", "unit", "origin"):
                self.assertEqual(
                    self.info(path=self.path / "labels/cells")[fact], self.info()[fact]
                )
            self.reads(pixels(2, *STACK.shape), "CZYX")
        self.refuses_to_write(STACK / 2, "labels are integers", path=self.path / "labels/real")
        self.refuses_to_write(STACK, "is none", 1, path=self.folder / "absent.zarr/labels/a")

    def test_labels_must_fit_their_image(self) -> None:
        path = self.path / "labels/cells"
        self.save_ome(pixels(2, *STACK.shape), "tzyx", 3)
        self.refuses_to_write(STACK, "the image has 2", path=path)
        self.refuses_to_write(pixels(2, 3, 4, 5), "no level like", path=path, axes="TZYX")
        smaller = pixels(2, 1, *STACK[..., ::2].shape)
        self.writes(smaller, path=path, axes="TCZYX")
        self.assertEqual([level.shape for level in self.levels(path)[1]], [smaller[:, 0].shape])
        self.assertEqual(self.info(path=path)["spacing"], self.info(level=1)["spacing"])

    def test_only_a_store_is_replaced(self) -> None:
        self.path.mkdir()
        (self.path / "thesis.txt").write_text("mine")
        self.refuses_to_write(STACK, "is not a Zarr store", 1)
        self.assertEqual((self.path / "thesis.txt").read_text(), "mine")
        self.save(STACK, zarr_format=2)
        self.refuses_to_write(STACK, "no whole number of chunks", chunk=[2, 2, 2], shard=[3, 4, 4])
        self.refuses_to_write(STACK, "Zarr 2 has no shards", version=2, shard=[4, 4, 4])
        self.reads(STACK, "ZYX")
        self.writes(np.zeros((3, 300), "uint8"))
        self.assertEqual(sorted(path.name for path in self.path.iterdir()), ["0", "1", "zarr.json"])
        self.reads(np.zeros((3, 300)), "YX")


if __name__ == "__main__":
    unittest.main()
