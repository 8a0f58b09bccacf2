"""Compiles the headers with each compiler, language mode, mdspan and setting of OpenCL-CLHPP."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
MDSPANS = ROOT / "tests/headers/mdspans.cpp"
CCCL = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include/cccl")

CLHPP_SETTINGS = [
    ["CL_HPP_TARGET_OPENCL_VERSION=120", "CL_HPP_MINIMUM_OPENCL_VERSION=120"],
    ["CL_HPP_TARGET_OPENCL_VERSION=200", "CL_HPP_ENABLE_EXCEPTIONS"],
    ["CL_HPP_TARGET_OPENCL_VERSION=300", "CL_HPP_MINIMUM_OPENCL_VERSION=200"],
    ["CL_HPP_TARGET_OPENCL_VERSION=300", "CL_HPP_ENABLE_SIZE_T_COMPATIBILITY"],
]


def include_flags(build):
    """Every include folder that any of the project's programs uses, and ITK's definitions."""
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    pattern = r" (-I|-isystem|-D(?=ITK_)) ?(\S+)"
    flags = {flag for c in commands for flag in re.findall(pattern, c["command"])}
    return [part for flag in sorted(flags) for part in flag]


def including(*headers):
    return "".join(f"#include <{header}>\n" for header in headers)


def check(command, source):
    subprocess.run(
        [*command, "-fsyntax-only", "-xc++", "-"],
        input=source,
        check=True,
        text=True,
        capture_output=True,
    )


def build_and_run(command, *libraries):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        for step in [*command, MDSPANS, "-o", program, "-lOpenCL", *libraries], [program]:
            subprocess.run(step, check=True, text=True, capture_output=True)


def cases(build, libcxx, full):
    """Yields the name and the action of each case."""
    common = [*WARNINGS, *include_flags(build)]
    own_library = ["-nostdinc++", "-isystem", libcxx / "include/c++/v1"]
    modes = {
        "g++ C++20": ["g++", "-std=c++20", *common],
        "g++ C++23": ["g++", "-std=c++23", *common],
        "clang C++20": ["clang++-19", "-std=c++20", *common],
        "clang C++23": ["clang++-19", "-std=c++23", *common],
        "clang C++23 libc++": ["clang++-19", "-std=c++23", *own_library, *common],
    }
    gcc, clang = modes["g++ C++20"], modes["clang C++23 libc++"]

    yield "Kokkos mdspan", partial(build_and_run, modes["g++ C++23"])
    link = ["-nostdlib++", f"-L{libcxx}/lib", f"-Wl,-rpath,{libcxx}/lib", "-lc++"]
    yield "std::mdspan", partial(build_and_run, [*clang, "-DUSE_STANDARD_MDSPAN"], *link)
    if CCCL.is_dir():
        cuda = [*gcc, "-DUSE_CUDA_MDSPAN", "-isystem", CCCL]
        yield "cuda::std::mdspan", partial(build_and_run, cuda)
    else:
        print(f"SKIPPED cuda::std::mdspan: there is no {CCCL}")

    for settings in CLHPP_SETTINGS:
        command = [*gcc, *(f"-D{setting}" for setting in settings)]
        for order in ("CL/opencl.hpp", "clespan/core.hpp"), ("clespan/core.hpp", "CL/opencl.hpp"):
            yield (
                f"{' '.join(settings)}, {order[0]} first",
                partial(check, command, including(*order)),
            )
    c_api = "#define CL_TARGET_OPENCL_VERSION 120\n" + including("CL/cl.h", "clespan/core.hpp")
    yield "the C API at 1.2 first", partial(check, gcc, c_api)

    headers = sorted(path.relative_to(ROOT / "include") for path in ROOT.glob("include/**/*.hpp"))
    for name, command in modes.items():
        yield f"all headers, in use: {name}", partial(check, command, including(*headers, MDSPANS))

    # A missing include depends on the standard library and on whether the bodies are read.
    alone = [
        (f"{name}{form}", [*command, *definitions])
        for name, command in modes.items()
        if full or command in (gcc, clang)
        for form, definitions in (("", []), (", compiled", ["-DCLESPAN_COMPILED"]))
    ]
    for index, header in enumerate(headers):
        turn = index % (4 * len(alone))  # the sample is every fourth round of them
        for name, command in alone if full else alone[turn : turn + 1]:
            yield f"{header} alone: {name}", partial(check, command, including(header))


def passes(case):
    name, action = case
    try:
        action()
    except subprocess.CalledProcessError as failure:
        print(f"FAILED {name} (status {failure.returncode})\n{failure.stderr[:3000]}", flush=True)
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured folder with compile_commands.json")
    parser.add_argument("--libcxx", type=Path, default=Path("/usr/lib/llvm-19"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help="a pattern that the cases' names must hold")
    options = parser.parse_args()
    full = bool(os.environ.get("CLESPAN_TEST_FULL"))
    chosen = [
        c for c in cases(options.build, options.libcxx, full) if re.search(options.only, c[0])
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = sum(pool.map(passes, chosen))
    print(f"{passed} of {len(chosen)} cases passed")
    return 0 if passed == len(chosen) > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
