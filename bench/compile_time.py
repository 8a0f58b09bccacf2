"""Compares the compile time of the main job with that of a file that only includes opencl.hpp."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINDINGS = """\
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
int main() {}
"""
MAIN_JOB = """\
#include <clespan/clespan.hpp>
namespace cle = clespan;
double total_area(const std::uint16_t* pixels, std::size_t z, std::size_t y, std::size_t x) {
  auto volume = cle::push(cle::mdspan(pixels, z, y, x));
  auto mask = cle::threshold_otsu(cle::gaussian_blur(volume, 2.0f));
  auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  double total = 0;
  for (const auto& object : cle::labels_statistics(labels, volume)) total += object.area;
  return total;
}
"""
# Each mode's flags, and the largest ratio that passes.
MODES = {"compiled": (["-DCLESPAN_COMPILED"], 2.5), "header-only": ([], 10.0)}


def cpu_seconds(command: list[str], source: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def embed_kernels(folder: str) -> None:
    settings = [
        f"-DFOLDER={ROOT}/kernels",
        "-DNAMESPACE=clespan::detail::kernels",
        f"-DOUTPUT={folder}/clespan/kernels",
    ]
    subprocess.run(
        ["cmake", *settings, "-P", ROOT / "cmake/write_kernel_headers.cmake"], check=True
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default=os.environ.get("CXX", "c++"))
    parser.add_argument("--mdspan", default=f"{ROOT}/.deps/include", help="its include folder")
    parser.add_argument("--runs", type=int, default=5, help="the fastest counts")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        embed_kernels(folder)
        command = [options.compiler, "-std=c++20", "-O2"]
        command += [f"-I{ROOT}/include", f"-I{folder}"]
        command += ["-isystem", options.mdspan, "-c", "-xc++", "-", "-o", f"{folder}/out.o"]
        files = [(command, BINDINGS), *((command + flags, MAIN_JOB) for flags, _ in MODES.values())]
        runs = [[cpu_seconds(*file) for file in files] for _ in range(options.runs)]
    bindings, *jobs = (min(times) for times in zip(*runs, strict=True))
    print(f"opencl.hpp alone  {bindings:5.2f} CPU seconds")
    passed = True
    for (mode, (_, limit)), job in zip(MODES.items(), jobs, strict=True):
        print(f"{mode:16}  {job:5.2f} CPU seconds: {job / bindings:.2f} times (limit {limit:g})")
        passed = passed and job / bindings <= limit
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
