"""Runs the count_objects program, whose path is the first argument, as its users do."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from programs import (
    BOXES,
    HEIGHT,
    PROGRAM,
    SCENE,
    WIDTH,
    Case,
    noise,
    paint,
    read_labels,
    read_png,
    tiff,
    with_gaps,
)


class CountObjects(Case):
    def test_generated_nuclei(self) -> None:
        output = self.counts(48, "--csv", "out.csv")
        self.assertRegex(output, r"(?m)^device: \S")
        for stage in ("blur", "threshold", "label", "measure", "write"):
            self.assertRegex(output, rf"(?m)^ +{stage} +[0-9.]+ ms$")
        self.assertIn(f"preview: {self.folder / 'nuclei_preview.png'}\n", output)
        self.assertEqual([int(row["label"]) for row in self.table()], list(range(1, 49)))

    def test_labels_and_table_for_each_pixel_type(self) -> None:
        columns = ["bbox_min_y", "bbox_min_x", "bbox_height", "bbox_width", "mean_intensity"]
        for code in "BbHhIif" if os.environ.get("CLESPAN_TEST_FULL") else "BHf":
            with self.subTest(code):
                self.image.write_bytes(tiff([SCENE], code))
                self.counts(3, "in.tif", "--sigma", "0", "--labels", "out.tif", "--csv", "out.csv")
                self.assertEqual(read_labels(self.folder / "out.tif"), paint([1, 2, 3]))
                self.assertIn(b"images=1\n", (self.folder / "out.tif").read_bytes())
                found = [tuple(int(row[name]) for name in columns) for row in self.table()]
                self.assertEqual(found, BOXES)

    def test_the_image_keeps_its_pixel_type(self) -> None:
        self.image.write_bytes(tiff([paint([2**24 + 1])], "I"))
        self.counts(1, "in.tif", "--sigma", "0", "--csv", "out.csv")
        self.assertEqual(self.table()[0]["max_intensity"], "16777217")

    def test_sigma_merges_objects(self) -> None:
        self.counts(3, "in.tif", "--sigma", "1")
        self.counts(1, "in.tif", "--sigma", "12")

    def test_channels_and_time_points(self) -> None:
        for axis, option in (("channels", "--channel"), ("frames", "--time")):
            self.image.write_bytes(tiff([SCENE, paint([90])], axis=axis))
            self.assertIn("(1, 23, 37)", self.counts(3, "in.tif", "--sigma", "1", option, "0"))
            self.counts(1, "in.tif", "--sigma", "1", option, "1")
            self.refuses("the last is 1", "in.tif", option, "2")

    def test_axes_overrule_the_file(self) -> None:
        self.image.write_bytes(tiff([SCENE, paint([90])], axis="channels"))
        self.assertIn("(2, 23, 37)", self.counts(3, "in.tif", "--sigma", "0", "--axes", "ZYX"))
        self.refuses("--axes is 'ZCYX', but its shape", "in.tif", "--axes", "ZCYX", status=2)

    def test_physical_sizes_come_only_from_steps_that_are_given(self) -> None:
        for planes, z_line, size in ((2, "spacing=3\n", 0.75), (1, "", 0.25), (2, "", None)):
            self.image.write_bytes(
                tiff([SCENE] * planes, axis=f"{z_line}unit=um\nslices", per_unit=2)
            )
            output = self.counts(
                3, "in.tif", "--sigma", "0", "--csv", "out.csv", "--labels", "l.tif"
            )
            self.assertEqual("?, 0.5, 0.5 µm" in output, size is None)
            for row in self.table():
                volume = row.get("volume")
                self.assertEqual(volume and float(volume), size and size * int(row["area"]))
            lines = f"unit=micron\n{z_line}spacing_y=0.5\nspacing_x=0.5\n"
            self.assertIn(lines.encode(), (self.folder / "l.tif").read_bytes())

    def test_a_photograph_is_counted_by_its_brightness(self) -> None:
        colours = [paint([0] * index + [240]) for index in range(3)]
        pixels = [value for pixel in zip(*colours, strict=True) for value in pixel]
        self.image.write_bytes(tiff([pixels], "B", colours=3))
        self.counts(3, "in.tif", "--sigma", "0", "--csv", "out.csv")
        self.assertEqual([row["mean_intensity"] for row in self.table()], ["80"] * 3)
        self.counts(1, "in.tif", "--sigma", "0", "--channel", "0")

    def test_missing_pixels_neither_spread_nor_split(self) -> None:
        for sigma in ("0", "1"):
            self.image.write_bytes(tiff([SCENE], "f"))
            self.counts(3, "in.tif", "--sigma", sigma, "--csv", "out.csv")
            complete = self.table()
            self.image.write_bytes(tiff([with_gaps(SCENE)], "f"))
            self.counts(3, "in.tif", "--sigma", sigma, "--csv", "out.csv")
            for row, other in zip(self.table(), complete, strict=True):
                for name in ("area", "mean_intensity"):
                    self.assertAlmostEqual(float(row[name]) / float(other[name]), 1, delta=0.05)

    def test_a_blank_image(self) -> None:
        self.image.write_bytes(tiff([paint([])]))
        self.counts(0, "in.tif", "--csv", "out.csv")
        self.assertEqual(self.table(), [])

    def test_the_preview_outlines_the_fullest_slice(self) -> None:
        self.image.write_bytes(tiff([paint([100], background=5), SCENE, paint([], background=5)]))
        self.assertIn("z = 1", self.counts(3, "in.tif", "--sigma", "0", "--preview", "out.png"))
        rows = read_png(self.folder / "out.png")
        zoom = len(rows) // HEIGHT
        self.assertEqual((len(rows), len(rows[0])), (HEIGHT * zoom, 3 * WIDTH * zoom))
        for top, left, _, _, value in BOXES:
            outside, edge, inside = (
                set(rows[top * zoom + step][3 * (left + 1) * zoom :][:3]) for step in (-1, 0, 1)
            )
            self.assertEqual(outside, {0})
            self.assertGreater(len(edge), 1)
            self.assertEqual(inside, {255 * (value - 5) // 115})

    def test_neighbours_differ_in_colour(self) -> None:
        dots = [9 * (at // WIDTH % 2) * (at % WIDTH % 2) for at in range(HEIGHT * WIDTH)]
        self.image.write_bytes(tiff([dots]))
        self.counts(11 * 18, "in.tif", "--sigma", "0", "--preview", "out.png")
        rows = read_png(self.folder / "out.png")
        zoom = len(rows) // HEIGHT
        colours = [
            [row[3 * x * zoom :][:3] for x in range(1, WIDTH, 2)] for row in rows[zoom :: 2 * zoom]
        ]
        for line in [*colours, *zip(*colours, strict=True)]:
            self.assertTrue(all(a != b for a, b in itertools.pairwise(line)))

    def test_thresholds_backgrounds_and_dark_objects(self) -> None:
        sharp = ("in.tif", "--sigma", "0", "--csv", "out.csv")
        for method in ("li", "triangle", "isodata", "yen", "otsu"):
            self.counts(3, *sharp, "--threshold", method)
        self.counts(2, *sharp, "--threshold", "105")
        self.image.write_bytes(tiff([[200 - value for value in SCENE]]))
        self.counts(3, *sharp, "--dark")
        self.assertEqual([row["mean_intensity"] for row in self.table()], ["100", "90", "80"])
        self.counts(1, *sharp, "--dark", "--threshold", "85")
        self.image.write_bytes(tiff([[v + 9 * (at % WIDTH) for at, v in enumerate(SCENE)]]))
        self.counts(3, *sharp, "--background", "4")

    def test_further_properties(self) -> None:
        self.counts(
            3,
            "in.tif",
            "--sigma",
            "0",
            "--csv",
            "out.csv",
            "--properties",
            "perimeter,median_intensity",
        )
        found = [(float(row["perimeter"]), int(row["median_intensity"])) for row in self.table()]
        self.assertEqual(found, [(2 * (h + w) - 4, value) for _, _, h, w, value in BOXES])

    def test_profile(self) -> None:
        (self.folder / "results").mkdir()
        output = self.counts(3, "in.tif", "--profile", "--csv", "results/out.csv")
        kernels = set(re.findall(r"(?m) kernel +(\S+)$", output))
        self.assertGreaterEqual(len(kernels), 4)
        trace = json.loads((self.folder / "results/in_trace.json").read_text())
        self.assertLessEqual(kernels, {event["name"] for event in trace["traceEvents"]})

    def test_help(self) -> None:
        result = self.start("--help")
        self.assertEqual(result.returncode, 0)
        self.assertIn("--sigma", result.stdout)

    def test_bad_arguments(self) -> None:
        for sigma in ("-1", "nan", "inf", "1e9", "two", "1,5", ""):
            self.refuses("--sigma", "in.tif", "--sigma", sigma, status=2)
        for channel in ("-1", "1.5", "red", "99999999999999999999"):
            self.refuses("--channel", "in.tif", "--channel", channel)
        self.refuses("need an image", "--channel", "1")
        self.refuses("--sgima", "in.tif", "--sgima", "2")
        self.refuses("--threshold", "in.tif", "--threshold", "best", status=2)
        self.refuses("--diameter", "in.tif", "--diameter", "0", status=2)
        self.refuses("perimeter_crofton", "in.tif", "--properties", "area,perimter", status=2)
        self.refuses("is empty", "")
        self.refuses("--csv", "in.tif", "--csv")
        self.refuses("no device matches", "in.tif", "--device", "no such device")

    def test_bad_images(self) -> None:
        self.refuses("'absent.tif': No such file", "absent.tif")
        self.image.write_bytes(tiff([SCENE, SCENE])[:-1])
        self.refuses("'in.tif': it is truncated", "in.tif", "--labels", "out.tif")
        self.image.write_text("not an image")
        self.refuses("not a TIFF file", "in.tif")

    def test_the_image_is_never_overwritten(self) -> None:
        (self.folder / "link.tif").symlink_to("in.tif")
        os.link(self.image, self.folder / "twin.tif")
        for option in ("--labels", "--csv", "--preview", "--trace"):
            for name in ("in.tif", str(self.image), "link.tif", "twin.tif"):
                self.refuses(f"{option} would overwrite the image", "in.tif", option, name)

    def test_outputs_do_not_collide(self) -> None:
        (self.folder / "here").symlink_to(".")
        for name in ("out", "./out", "here/out"):
            self.refuses("would overwrite --labels", "in.tif", "--labels", "out", "--csv", name)
        self.refuses("would overwrite --csv", "in.tif", "--csv", "in_preview.png")

    def test_unwritable_outputs_fail_before_any_is_written(self) -> None:
        for option in ("--csv", "--preview", "--trace"):
            for name in ("absent/out", "in.tif/out", "."):
                self.refuses(f"cannot write '{name}'", "in.tif", "--labels", "l.tif", option, name)

    @unittest.skipUnless(os.name == "posix", "needs ulimit")
    def test_a_write_past_the_size_limit_is_an_error(self) -> None:
        self.image.write_bytes(tiff(noise(60)))
        self.results("in.tif", "--sigma", "0", tiled=False)  # so that the kernels are cached
        self.command = ("sh", "-c", 'ulimit -f 1 && exec "$0" "$@"', PROGRAM)
        for option in ("--labels", "--csv", "--preview"):
            self.refuses("File too large", "in.tif", "--sigma", "0", option, "o.tif", status=1)


class ManyImages(Case):
    def setUp(self) -> None:
        super().setUp()
        self.plate = self.folder / "plate"
        self.plate.mkdir()
        (self.plate / "well 10, ä.tif").write_bytes(tiff([SCENE, paint([90])], axis="frames"))
        (self.plate / "well 2.tif").write_bytes(tiff([paint([90, 90])]))

    def rows(self) -> list[tuple[str, str, str]]:
        return [(Path(row["file"]).stem, row["time"], row["label"]) for row in self.table()]

    def test_a_folder_and_its_time_points_go_into_one_table(self) -> None:
        self.counts(6, "plate", "--sigma", "0", "--csv", "out.csv", "--labels", "labels")
        film = [("well 10, ä", time, label) for time, label in ("01", "02", "03", "11")]
        self.assertEqual(self.rows(), [("well 2", "0", "1"), ("well 2", "0", "2"), *film])
        self.assertEqual(read_labels(self.folder / "labels/well 10, ä_t1.tif"), paint([1]))

    def test_a_bad_file_is_reported_and_the_rest_go_on(self) -> None:
        (self.plate / "well 3.tif").write_bytes(tiff([SCENE])[:-9])
        result = self.start("absent.tif", "plate", "in.tif", "--sigma", "0", "--csv", "out.csv")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"(?s)absent.tif.*well 3.tif.*truncated.*2 of 6 images")
        self.assertEqual(len(self.rows()), 9)

    def test_numbered_slices_are_one_image_unless_told_otherwise(self) -> None:
        (self.folder / "stack").mkdir()
        for z in range(3):
            (self.folder / f"stack/z{z}.tif").write_bytes(tiff([SCENE]))
        self.assertIn("(3, 23, 37)", self.counts(3, "stack", "--sigma", "0"))
        self.counts(9, "stack", "--sigma", "0", "--each")

    def test_no_image_is_overwritten(self) -> None:
        self.refuses("would overwrite the image", "plate", "--labels", "plate")
        self.refuses("would overwrite the image", "plate", "in.tif", "--csv", "in.tif")


class InTiles(Case):
    def test_the_results_are_those_of_the_whole_image(self) -> None:
        for image, options in (
            (tiff(noise(60)), ["--sigma", "1"]),
            (tiff(noise(60), "B"), ["--sigma", "0"]),
            (tiff(noise(2, 200 * 300), axis="channels", width=300), ["--channel", "1"]),
            (tiff(noise(1, 12 * 4500), width=4500), ["--sigma", "0.5"]),  # its preview shrinks
            (tiff(noise(60), axis="spacing=3\nunit=um\nslices", per_unit=2), ["--sigma", "0"]),
        ):
            with self.subTest(options):
                self.image.write_bytes(image)
                whole = self.results("in.tif", *options, tiled=False)
                self.assertGreater(int(str(whole[0]).split()[1]), 20)
                tiled = self.results("in.tif", *options, "--memory", "400K", tiled=True)
                self.assertTrue(tiled == whole)

    def test_colours_and_missing_pixels(self) -> None:
        for image in (
            tiff(noise(60, 3 * HEIGHT * WIDTH), "B", colours=3),
            tiff([with_gaps(plane) for plane in noise(60)], "f"),
        ):
            self.image.write_bytes(image)
            whole = self.results("in.tif", "--sigma", "0.5", tiled=False)
            self.assertGreater(int(str(whole[0]).split()[1]), 20)
            tiled = self.results("in.tif", "--sigma", "0.5", "--memory", "600K", tiled=True)
            self.assertTrue(tiled[:3] == whole[:3])  # the table's sums of floats may round apart

    def test_other_methods_and_properties(self) -> None:
        self.image.write_bytes(tiff(noise(60)))
        options = ("in.tif", "--sigma", "1", "--threshold", "li", "--properties", "solidity")
        whole = self.results(*options, tiled=False)
        self.assertTrue(self.results(*options, "--memory", "500K", tiled=True) == whole)

    def test_generated_nuclei_with_a_profile(self) -> None:
        output = self.counts(48, "--memory", "8M", "--profile")
        self.assertLessEqual(int(re.findall(r"in (\d+) bytes", output)[0]), 8 << 20)
        self.assertIn("find_first_rows", (self.folder / "nuclei_trace.json").read_text())

    def test_an_image_that_fits_is_not_cut(self) -> None:
        self.assertNotIn("tiles:", self.counts(3, "in.tif", "--sigma", "0", "--memory", "2G"))

    def test_tiles_take_over_when_the_objects_do_not_fit(self) -> None:
        dots = [9 * (at // WIDTH % 2) * (at % WIDTH % 2) for at in range(HEIGHT * WIDTH)]
        self.image.write_bytes(tiff([dots, [0] * len(dots)] * 15))
        output = self.start("in.tif", "--sigma", "0", "--memory", "310K").stdout
        self.assertRegex(output, r"(?s)  load .*\ntiles: .*\nobjects: ")
        self.assertIn(self.results("in.tif", "--sigma", "0", tiled=False)[0], output.splitlines())

    def test_a_small_budget_says_what_is_needed(self) -> None:
        self.image.write_bytes(tiff(noise(30)))
        self.refuses("but the budget is 1024", "in.tif", "--memory", "1K", "--labels", "l.tif")
        (needed,) = re.findall(r"needs (\d+) bytes", self.start("in.tif", "--memory", "1K").stderr)
        self.refuses(f"needs {needed} bytes", "in.tif", "--memory", str(int(needed) - 1))
        whole = self.results("in.tif", tiled=False)
        self.assertTrue(self.results("in.tif", "--memory", needed, tiled=True) == whole)

    def test_bad_sizes(self) -> None:
        for size in ("0", "0K", "-1", "-8M", "", "8X", "lots", "99999999999999999G"):
            self.refuses("--memory", "in.tif", "--memory", size)

    @unittest.skipUnless(os.name == "posix", "needs a pseudo-terminal")
    def test_a_terminal_gets_a_progress_bar(self) -> None:
        self.image.write_bytes(tiff(noise(60)))
        screen, terminal = os.openpty()
        command = [PROGRAM, "in.tif", "--sigma", "0", "--memory", "400K"]
        shown = b""
        with subprocess.Popen(command, cwd=self.folder, stdout=terminal, stderr=terminal) as run:
            os.close(terminal)
            with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as reader:
                while chunk := reader.read(4096):
                    shown += chunk
        self.assertEqual(run.returncode, 0)
        self.assertRegex(shown, rb"\[#+\.+\] \d\d%")
        self.assertRegex(shown, rb"\[#+\] 100%\r +\r  label ")

    @unittest.skipUnless(os.name == "posix", "needs signals")
    def test_an_interrupt_leaves_no_file(self) -> None:
        for ending in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(ending) != signal.SIG_IGN:
                self.interrupt_with(ending)

    def interrupt_with(self, ending: int) -> None:
        self.image.write_bytes(tiff(noise(1) * 300))
        command = [PROGRAM, "in.tif", "--sigma", "0", "--memory", "140K", "--labels", "l.tif"]
        pipe = subprocess.PIPE
        for _ in range(10):  # on a busy machine, the signal may come too late
            with subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe) as run:
                assert run.stdout
                next(line for line in run.stdout if b"measure" in line)
                while run.poll() is None and not any(self.folder.glob(".clespan-*")):
                    time.sleep(0.001)
                run.send_signal(ending)
                message = run.communicate()[1]
            if not (self.folder / "l.tif").exists():
                break
            for result in set(self.folder.iterdir()) - {self.image}:
                result.unlink()
        self.assertIn(b"cancelled", message)
        self.assertEqual(list(self.folder.iterdir()), [self.image])


@unittest.skipUnless("MPI_PROGRAM" in os.environ, "MPIEXEC and MPI_PROGRAM are not set")
class OnRanks(Case):
    def use_ranks(self, count: int) -> None:
        self.command = (os.environ["MPIEXEC"], "-n", str(count), os.environ["MPI_PROGRAM"])

    def test_the_results_are_those_of_one_process(self) -> None:
        for ranks, planes in ((1, 60), (2, 60), (3, 2), (3, 1)):
            with self.subTest(ranks=ranks, planes=planes):
                self.image.write_bytes(tiff(noise(planes)))
                self.command = (PROGRAM,)
                alone = self.results("in.tif", "--sigma", "1", tiled=False)
                self.use_ranks(ranks)
                shared = self.results("in.tif", "--sigma", "1", "--memory", "400K", tiled=True)
                self.assertTrue(shared == alone)

    def test_ranks_write_one_zarr_store(self) -> None:
        self.image.write_bytes(tiff(noise(60)))
        stores = []
        for name in ("alone/l.zarr", "shared/l.zarr"):
            store = self.folder / name
            store.parent.mkdir()
            result = self.start("in.tif", "--sigma", "1", "--labels", name)
            self.assertEqual(result.returncode, 0, result.stderr)
            files = [path for path in store.rglob("*") if path.is_file()]
            stores.append({path.relative_to(store): path.read_bytes() for path in files})
            self.use_ranks(3)
        self.assertGreater(len(stores[0]), 4)
        self.assertTrue(stores[0] == stores[1])

    def test_a_failure_ends_the_job_with_its_message(self) -> None:
        self.use_ranks(3)
        for cause, arguments in (
            ("rank 0: cannot write 'absent/t.csv'", ["in.tif", "--csv", "absent/t.csv"]),
            ("'absent.tif': No such file", ["absent.tif"]),
            ("but the budget is 1024", ["in.tif", "--memory", "1K", "--labels", "l.tif"]),
            ("--sgima", ["--sgima"]),
        ):
            result = self.start(*arguments)
            self.assertNotEqual(result.returncode, 0)
            self.assertEqual(result.stderr.count(cause), 1, result.stderr)
            self.assertEqual(list(self.folder.iterdir()), [self.image])


if __name__ == "__main__":
    unittest.main()
