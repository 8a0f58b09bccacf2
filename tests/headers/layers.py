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
    {"frame"},
    {"engines"},
    {"ops"},
    {"tiles", "tiles.hpp"},
    {"clespan.hpp"},
    {"io", "interop", "fft", "fft.hpp", "mpi", "mpi.hpp"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}

# Within `ops`, likewise.
FAMILIES = [
    *("pointwise", "layout", "generate", "reduce", "matrix", "transform", "filter", "morphology"),
    *("projection", "threshold", "distance", "label", "flood", "measure", "neighbors", "recipes"),
    *("restoration", "registration", "features", "structure"),
]

INCLUDES = {
    path.relative_to(ROOT).as_posix(): re.findall(
        r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(encoding="utf-8"), re.MULTILINE
    )
    for path in ROOT.rglob("*.[hi]pp")
}


def layer(header):
    return header.split("/")[0]


def family_level(header):
    family = header.split("/")[1].removesuffix(".hpp")
    return FAMILIES.index(family.replace("neighbours", "neighbors"))


def own_includes(header):
    prefix = "clespan/"
    return [
        name.removeprefix(prefix) for name in INCLUDES.get(header, []) if name.startswith(prefix)
    ]


def declarations(header):
    """Its includes, without the bodies that it ends with."""
    return [name for name in own_includes(header) if not name.endswith(".ipp")]


def reached_from(header, includes):
    found = [header]
    for each in found:
        found += [name for name in dict.fromkeys(includes(each)) if name not in found]
    return found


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
        # A header brings its bodies along, so what those include counts as its own.
        graph = {
            header: set(declarations(header)) for header in INCLUDES if header.endswith(".hpp")
        }
        for header, names in graph.items():
            for bodies in set(own_includes(header)) - names:
                names.update(set(declarations(bodies)) - {header})
        TopologicalSorter(graph).prepare()

    def test_no_family_includes_a_later_one(self):
        upward = [
            (header, name)
            for header in INCLUDES
            for name in own_includes(header)
            if layer(header) == layer(name) == "ops" and family_level(name) > family_level(header)
        ]
        self.assertEqual(upward, [])

    def test_the_compiled_mode_hides_the_insides(self):
        inside = re.compile(r"engines/|kernels/|.*/impl/|launch/operation|runtime/device_state")
        shown = reached_from("clespan.hpp", declarations)
        self.assertEqual([header for header in shown if inside.match(header)], [])

    def test_the_compiled_mode_builds_every_body(self):
        bodies = {h for h in INCLUDES if "CLESPAN_DECL " in (ROOT / h).read_text(encoding="utf-8")}
        built = {"base/config.hpp", *reached_from("clespan.hpp", own_includes)}
        self.assertEqual(bodies - built, set())

    def test_only_optional_headers_include_optional_packages(self):
        required = re.compile(
            r"clespan/.*|[a-z_]+|experimental/mdspan|CL/.*|(sys/mman|sys/stat|fcntl|unistd|io|share)\.h"
        )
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
