"""properties.py MEASURE_TOOL: compares it with scikit-image, SimpleITK and mahotas."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import mahotas
import numpy as np
import pandas as pd
import SimpleITK as sitk
import tifffile
from numpy.testing import assert_allclose
from scipy import ndimage, stats
from skimage import exposure, feature, filters, measure, segmentation

PROGRAM = os.path.abspath(sys.argv.pop(1))
PLANE, VOLUME = (83, 141), (17, 31, 45)
SEEDS = range(6 if os.environ.get("CLESPAN_TEST_FULL") else 1)


def run(operation, images, **request):
    with tempfile.TemporaryDirectory() as folder:
        for name, image in images.items():
            tifffile.imwrite(Path(folder) / f"{name}.tif", image, photometric="minisblack")
        text = json.dumps({"operation": operation, **request})
        subprocess.run([PROGRAM, text], cwd=folder, check=True)
        return pd.read_csv(Path(folder) / "out.csv")


def measured(labels, properties, channels=None, **request):
    channels = channels or {}
    images = {"labels": labels, **channels}
    return run("measure_objects", images, channels=list(channels), properties=properties, **request)


def clouds(shape, seed, sigma=2):
    return ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), sigma)


def ragged_objects(shape, seed):
    """With holes, on the edge, touching, in pieces, and with gaps between their ids."""
    heights = clouds(shape, seed) + clouds(shape, seed + 1, 0.5) / 8 ** (len(shape) - 1)
    parts = measure.label(heights > heights.std() * (len(shape) - 2))
    halves = np.where(parts > 0, 2 * parts + (clouds(shape, seed + 2, 4) > 0), 0)
    return (halves * 1000).astype("uint32")


def grey(shape, seed):
    return exposure.rescale_intensity(clouds(shape, seed, 1), out_range=(0, 15.9)).astype("float32")


def scenes(*shapes):
    return [(ragged_objects(shape, 10 * seed), seed) for shape in shapes for seed in SEEDS]


class Shapes(unittest.TestCase):
    def compare(self, labels, names, spacing=None):
        """`names` maps ours to scikit-image's."""
        request = {"spacing": [1, *spacing][-3:]} if spacing else {}
        ours = measured(labels, list(names), **request)
        regions = measure.regionprops(labels, spacing=spacing)
        self.assertGreater(len(regions), 5)
        self.assertEqual(list(ours["label"]), [region.label for region in regions])
        for name, theirs in names.items():
            expected = np.array([region[theirs] for region in regions]).reshape(len(regions), -1)
            found = ours.filter(regex=rf"^{name}(_\d)?$")
            assert_allclose(found, expected, rtol=1e-6, atol=1e-7, err_msg=name)

    def test_planes(self):
        names = ["area", "extent", "eccentricity", "euler_number", "area_convex", "solidity"]
        names += ["feret_diameter_max"]
        same = {name: name for name in names} | {"equivalent_diameter": "equivalent_diameter_area"}
        outlines = {name: name for name in ("perimeter", "perimeter_crofton", "moments_hu")}
        for labels, _ in scenes(PLANE):
            self.compare(labels, same | outlines)
            self.compare(labels, same, spacing=(0.5, 0.3))

    def test_orientation(self):
        for labels, _ in scenes(PLANE):
            regions = measure.regionprops(labels)
            turn = measured(labels, ["orientation"])["orientation"] - [
                r.orientation for r in regions
            ]
            assert_allclose(np.sin(turn)[[r.eccentricity > 1e-3 for r in regions]], 0, atol=1e-6)

    def test_volumes(self):
        names = ["area", "extent", "euler_number", "area_convex", "solidity", "feret_diameter_max"]
        for labels, _ in scenes(VOLUME):
            self.compare(labels, {name: name for name in names[:3]}, spacing=(2, 0.5, 0.3))
            for region in measure.regionprops(labels):  # scikit-image has no hull for a flat object
                if np.linalg.matrix_rank(region.coords - region.coords[0]) < 3:
                    labels[labels == region.label] = 0
            self.compare(labels, {name: name for name in names[3:]})

    def test_surfaces(self):
        for labels, _ in scenes(VOLUME):
            shapes = sitk.LabelShapeStatisticsImageFilter()
            shapes.Execute(sitk.GetImageFromArray(labels))
            ours = measured(labels, ["surface_area"])
            expected = [shapes.GetPerimeter(int(label)) for label in ours["label"]]
            assert_allclose(ours["surface_area"], expected, rtol=1e-4)


class Intensities(unittest.TestCase):
    def test_order_and_colocalisation(self):
        names = ["median_intensity", "quantile_intensity", "mad_intensity", "pearson", "manders"]
        for labels, seed in scenes(PLANE, VOLUME):
            a = np.floor(grey(labels.shape, seed)) + 1
            b = grey(labels.shape, seed + 1) + a / 2
            level = b[b <= filters.threshold_otsu(b, nbins=65536)].max()
            for row in measured(labels, names, {"a": a, "b": b}).to_dict("records"):
                own = labels == row["label"]
                expected = {
                    "median_intensity_a": np.median(a[own]),
                    "median_intensity_b": np.median(b[own]),
                    "quantile_intensity_0.75_b": np.quantile(b[own], 0.75),
                    "mad_intensity_a": stats.median_abs_deviation(a[own]),
                    "mad_intensity_b": stats.median_abs_deviation(b[own]),
                    "pearson_a_b": np.corrcoef(a[own], b[own])[0, 1],
                    "manders_b_a": measure.manders_coloc_coeff(
                        b, a > filters.threshold_otsu(a.astype("uint8")), own
                    ),
                    "manders_overlap_a_b": measure.manders_overlap_coeff(a, b, own),
                }
                for name, value in expected.items():
                    assert_allclose(row[name], value, rtol=1e-5, atol=1e-5, err_msg=name)
                if own.sum() > 200:
                    share = measure.manders_coloc_coeff(a, b > level, own)
                    assert_allclose(row["manders_a_b"], share, atol=0.02)

    def test_texture(self):
        giant = np.ones((300, 400), "uint32"), 0
        for labels, seed in [*scenes(PLANE, VOLUME), giant]:
            a = np.maximum(grey(labels.shape, seed), 1)
            distance = 4 - labels.ndim
            ours = measured(labels, ["haralick"], {"a": a}, distance=distance).set_index("label")
            compared = 0
            for label, row in ours.iterrows():
                if (labels == label).sum() < 100:
                    continue
                levels = np.where(labels == label, a, 0).astype("uint8")
                expected = mahotas.features.haralick(
                    levels, True, return_mean=True, distance=distance, use_x_minus_y_variance=True
                )
                assert_allclose(row, expected, rtol=1e-3, atol=1e-4)
                compared += 1
            self.assertGreater(compared, 0)


class Others(unittest.TestCase):
    def test_thresholds_of_floats_and_text_in_a_table(self):
        for seed in SEEDS:
            a = np.exp(grey(PLANE, seed) / 3) - 7
            row = run("thresholds", {"a": a}, note='Zoë, "β"\n1').iloc[0]
            self.assertEqual(row["note"], 'Zoë, "β"\n1')
            for name in ("li", "triangle", "isodata", "multiotsu"):
                expected = np.max(getattr(filters, f"threshold_{name}")(a))
                assert_allclose(row[name], expected, rtol=1e-4, err_msg=name)

    def test_limited_contrast(self):
        for shape in (PLANE, (24, 41, 50)):
            a = np.round(grey(shape, 1) ** 3)
            expected = a.min() + np.ptp(a) * exposure.equalize_adapthist(a.astype("uint16"))
            ours = run("equalize_adapthist", {"a": a})["pixel"]
            assert_allclose(ours, expected.ravel(), atol=np.ptp(a) / 2000)

    def test_blobs(self):
        for shape in (PLANE, (31, 45, 57)):
            draw = np.random.default_rng(2)
            a = np.zeros(shape, "float32")
            for _ in range(12):
                steps = np.moveaxis(np.indices(shape), 0, -1) - draw.uniform(0, shape)
                a += 100 * np.exp(-(steps**2).sum(axis=-1) / (2 * draw.uniform(1.5, 4) ** 2))
            ours = run("blob_log", {"a": a})[["z", "y", "x", "sigma"][-len(shape) - 1 :]]
            expected = feature.blob_log(a, 1.5, 4, 6, threshold=10)
            assert_allclose(sorted(ours.values.tolist()), sorted(expected.tolist()))

    def test_compact_basins_and_lines(self):
        a = grey(PLANE, 3)
        markers = np.zeros(PLANE, "uint32")
        markers[5::17, 7::19] = 1 + np.arange(40).reshape(5, 8)
        # On a plateau, either of two pixels may be the line.
        for compactness, lines, share in ((0, True, 0.98), (0.05, False, 0.999), (1, False, 0.999)):
            options = {"compactness": compactness, "watershed_line": lines}
            ours = run("watershed", {"a": a, "labels": markers}, **options)["pixel"]
            expected = segmentation.watershed(a, markers, **options)
            self.assertGreater(np.mean(ours == expected.ravel()), share, options)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
