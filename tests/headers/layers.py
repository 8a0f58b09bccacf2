"""Includes run one way down the layers, and no optional package reaches the umbrella headers."""

import re
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2] / "include" / "clespan"

# From the bottom up. `kernels` is generated.
LAYERS = [
    {"base"},
    {"runtime"},
    {"array"},
    {"launch", "kernels"},
    {"processing"},
    {"core.hpp"},
    {"expr"},
    {"ops"},
    {"tiles", "tiles.hpp"},
    {"clespan.hpp"},
    {"io", "interop", "fft", "fft.hpp", "mpi.hpp"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}

INCLUDES = {
    path.relative_to(ROOT).as_posix(): re.findall(
        r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(encoding="utf-8"), re.MULTILINE
    )
    for path in ROOT.rglob("*.[hi]pp")
}


def layer(header):
    return header.split("/")[0]


def own_includes(header):
    prefix = "clespan/"
    return [name.removeprefix(prefix) for name in INCLUDES[header] if name.startswith(prefix)]


class Layers(unittest.TestCase):
    def test_every_header_is_in_a_layer(self):
        self.assertIn("core.hpp", INCLUDES)
        self.assertEqual([header for header in INCLUDES if layer(header) not in LEVEL], [])

    def test_no_header_includes_a_higher_layer(self):
        upward = [
            (header, name)
            for header in INCLUDES
            for name in own_includes(header)
            if LEVEL[layer(name)] > LEVEL[layer(header)]
        ]
        self.assertEqual(upward, [])

    def test_includes_have_no_cycle(self):
        TopologicalSorter({header: own_includes(header) for header in INCLUDES}).prepare()

    def test_only_optional_headers_include_optional_packages(self):
        required = re.compile(r"clespan/.*|[a-z_]+|experimental/mdspan|CL/.*|sys/mman\.h")
        foreign = [
            (header, name)
            for header, names in INCLUDES.items()
            for name in names
            if layer(header) not in LAYERS[-1] and not required.fullmatch(name)
        ]
        self.assertEqual(foreign, [])

    def test_the_base_layer_knows_no_opencl(self):
        base = [name for header in INCLUDES if layer(header) == "base" for name in INCLUDES[header]]
        self.assertEqual([name for name in base if name.startswith("CL/")], [])


if __name__ == "__main__":
    unittest.main()
