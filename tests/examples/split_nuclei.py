"""Runs the split_nuclei program, whose path is the first argument, as its users do."""

from __future__ import annotations

import math
import os
import unittest
from pathlib import Path

from programs import HEIGHT, WIDTH, Case, read_labels, read_png, tiff

SHARP = ("in.tif", "--sigma", "0", "--csv", "out.csv")


def discs(*rows: tuple[int, int, int, int]) -> list[int]:
    """A plane with a disc for each y, x, radius and value."""
    return [
        max([value for y, x, r, value in rows if math.dist(divmod(i, WIDTH), (y, x)) <= r] + [0])
        for i in range(HEIGHT * WIDTH)
    ]


PAIR = discs((11, 11, 7, 100), (11, 24, 7, 100))


class SplitNuclei(Case):
    def column(self, name: str) -> list[float]:
        return [float(row[name]) for row in self.table()]

    def test_generated_nuclei(self) -> None:
        self.assertIn("dropped on the edge: 1\n", self.counts(8, "--csv", "out.csv"))
        self.assertEqual(self.column("label"), list(range(1, 9)))
        signals = [round(mean / 100) for mean in self.column("mean_intensity")]
        neighbours = dict(zip(signals, self.column("neighbors"), strict=True))
        self.assertEqual(neighbours, {1: 1, 2: 1, 3: 2, 4: 2, 5: 2, 6: 0, 7: 0, 8: 1})
        ball = 4 / 3 * math.pi * 5**3
        self.assertAlmostEqual(self.column("volume")[signals.index(7)], ball, delta=ball / 10)
        self.assertTrue(read_png(self.folder / "nuclei_preview.png"))

    def test_a_pair_is_split_at_its_waist(self) -> None:
        other = [1 + i % WIDTH // 18 for i in range(HEIGHT * WIDTH)]
        self.image.write_bytes(tiff([PAIR, other], axis="channels"))
        self.counts(2, *SHARP, "--labels", "out.tif")
        halves = [side if inside else 0 for inside, side in zip(PAIR, other, strict=True)]
        self.assertEqual(read_labels(self.folder / "out.tif"), halves)
        self.assertEqual(self.column("mean_intensity"), [1, 2])
        self.assertEqual(self.column("neighbors"), [1, 1])
        self.counts(2, *SHARP, "--measure", "0")
        self.assertEqual(self.column("mean_intensity"), [100, 100])
        self.counts(1, *SHARP, "--waist", "5")
        self.counts(0, *SHARP, "--min-size", "200")

    def test_a_wide_waist_loses_no_small_nucleus(self) -> None:
        self.image.write_bytes(tiff([discs((11, 11, 9, 100), (11, 28, 5, 100))]))
        for waist in ("7", "1000"):
            self.counts(2, *SHARP, "--waist", waist)

    def test_thin_slices_do_not_blur_a_nucleus_away(self) -> None:
        blob, gap = [discs((11, 18, 6, 100))] * 5, [discs()] * 4
        self.image.write_bytes(tiff(gap + blob + gap, axis="spacing=0.002\nunit=um\nslices"))
        self.counts(1, "in.tif", "--csv", "out.csv")
        self.counts(1, *SHARP, "--z-step", "2")
        self.assertEqual(self.column("volume"), [2 * n for n in self.column("area")])

    def test_a_hole_splits_nothing(self) -> None:
        hole = discs((11, 18, 3, 100))
        ring = [a - b for a, b in zip(discs((11, 18, 9, 100)), hole, strict=True)]
        self.image.write_bytes(tiff([ring]))
        self.counts(1, *SHARP)
        self.assertEqual(self.column("min_intensity"), [0])

    def test_the_spacing_comes_from_the_file(self) -> None:
        blob, gap = [discs((11, 18, 6, 100))] * 5, [discs()] * 4
        for step, neighbours in ((1, 1), (3, 0)):
            self.image.write_bytes(
                tiff(blob + gap + blob, axis=f"spacing={step}\nunit=um\nslices", per_unit=1)
            )
            self.counts(0, *SHARP)
            self.counts(2, *SHARP, "--keep-z-edges", "--reach", "4")
            self.assertEqual(self.column("neighbors"), [neighbours] * 2)
            self.assertEqual(self.column("volume"), [step * n for n in self.column("area")])

    def test_no_volume_comes_from_a_step_that_is_not_given(self) -> None:
        blob, gap = [discs((11, 18, 6, 100))] * 5, [discs()] * 4
        self.image.write_bytes(tiff(gap + blob + gap, axis="unit=um\nslices", per_unit=2))
        self.counts(1, *SHARP, "--labels", "out.tif")
        self.assertNotIn("volume", self.table()[0])
        self.assertNotIn(b"spacing=", (self.folder / "out.tif").read_bytes())
        self.counts(1, *SHARP, "--z-step", "4")
        self.assertEqual(self.column("volume"), [2 * 0.25 * n for n in self.column("area")])

    def test_a_missing_pixel_loses_no_nucleus(self) -> None:
        pixels = [math.nan if at == 11 * WIDTH + 11 else value for at, value in enumerate(PAIR)]
        self.image.write_bytes(tiff([pixels], "f"))
        self.counts(2, "in.tif", "--sigma", "1", "--csv", "out.csv")
        self.assertTrue(all(mean > 80 for mean in self.column("mean_intensity")))

    def test_a_blank_image(self) -> None:
        self.image.write_bytes(tiff([discs()]))
        self.counts(0, "in.tif")
        self.assertEqual(len((self.folder / "in_nuclei.csv").read_text().splitlines()), 1)

    def test_several_images_with_further_properties(self) -> None:
        self.image.write_bytes(tiff([PAIR]))
        (self.folder / "one.tif").write_bytes(tiff([discs((11, 18, 8, 100))]))
        self.counts(3, "in.tif", "one.tif", "--csv", "out.csv", "--properties", "circularity")
        self.assertEqual([row["file"] for row in self.table()], ["in.tif", "in.tif", "one.tif"])
        self.assertAlmostEqual(self.column("circularity")[2], 1, delta=0.1)

    def test_bad_arguments(self) -> None:
        for option in ("--waist", "--reach", "--min-size", "--measure", "--z-step"):
            self.refuses(option, "in.tif", option, "-1")
        for option in ("--sigma", "--waist", "--reach", "--z-step"):
            self.refuses(option, "in.tif", option, "1e9", status=2)
        self.refuses("the last is 0", "in.tif", "--measure", "1")
        self.refuses("need an image", "--measure", "1")
        self.refuses("need an image", "--z-step", "2")
        self.refuses("would overwrite the image", "in.tif", "--csv", "in.tif")

    @unittest.skipUnless(os.environ.get("CLESPAN_TEST_DATA"), "CLESPAN_TEST_DATA is not set")
    def test_the_real_image_as_scikit_image_counts_it(self) -> None:
        image = Path(os.environ["CLESPAN_TEST_DATA"]) / "IXMtest_A02_s9.tif"
        self.assertIn("dropped on the edge: 3\n", self.counts(22, str(image)))


class InTiles(Case):
    FIELD = ("in.tif", "--diameter", "14", "--sigma", "1")

    def setUp(self) -> None:
        super().setUp()
        rows = [PAIR[y * WIDTH : (y + 1) * WIDTH] * 6 for y in range(HEIGHT)] * 6
        self.image.write_bytes(tiff([[value for row in rows for value in row]], width=6 * WIDTH))
        (self.folder / "scratch").mkdir()

    def test_the_results_are_those_of_the_whole_image(self) -> None:
        whole = self.results(*self.FIELD, tiled=False)
        self.assertEqual(whole[0], "objects: 72")
        tiled = self.results(*self.FIELD, "--memory", "700K", "--scratch", "scratch", tiled=True)
        self.assertTrue(tiled == whole)
        self.assertEqual(list((self.folder / "scratch").iterdir()), [])

    def test_what_stops_tiles_is_named(self) -> None:
        self.refuses("absent", *self.FIELD, "--memory", "700K", "--scratch", "absent")
        self.refuses("but the budget is 1024", *self.FIELD, "--memory", "1K")

    @unittest.skipUnless("MPI_PROGRAM" in os.environ, "MPIEXEC and MPI_PROGRAM are not set")
    def test_on_ranks(self) -> None:
        self.image.write_bytes(tiff([discs()] * 3 + [PAIR] * 9 + [discs()] * 3))
        alone = self.results(*self.FIELD, tiled=False)
        self.assertEqual(alone[0], "objects: 2")
        self.command = (os.environ["MPIEXEC"], "-n", "2", os.environ["MPI_PROGRAM"])
        self.assertTrue(self.results(*self.FIELD, tiled=True) == alone)


if __name__ == "__main__":
    unittest.main()
