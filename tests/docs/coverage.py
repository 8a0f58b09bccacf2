"""docs/coverage.md lists each public function of the installed peers once, and names only what
clespan has."""

import inspect
import re
import unittest
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIMAGE = "filters morphology measure segmentation restoration registration exposure feature"
MODULES = ["scipy.ndimage", "pyclesperanto", "skimage.transform"]
MODULES += [f"skimage.{name}" for name in SKIMAGE.split()]
SAME, MISSING = "the same", "missing"


def public_functions(name):
    module = import_module(name)
    members = {each: getattr(module, each) for each in getattr(module, "__all__", dir(module))}
    return sorted(
        each
        for each, member in members.items()
        if not each.startswith("_") and callable(member) and not inspect.isclass(member)
    )


def own_names():
    """The words of the public headers, outside comments and the namespace detail."""
    hidden = re.compile(
        r"^namespace (clespan::)?detail \{.*?^\}  // namespace|(//|#include)[^\n]*", re.M | re.S
    )
    return {
        word
        for path in (ROOT / "include/clespan").rglob("*.hpp")
        if "impl" not in path.parts[-3:]
        for word in re.findall(r"\w+", hidden.sub("", path.read_text(encoding="utf-8")))
    }


def names_in(cell):
    return re.findall(r"`(\w+)", cell)


def tables():
    """For each heading, the pairs of the peer's names and of what stands beside them."""
    page = (ROOT / "docs/coverage.md").read_text(encoding="utf-8")
    return {
        heading: [
            (names_in(there), here)
            for there, here in re.findall(r"^\| (`.*?) \| (.*) \|$", body, re.M)
        ]
        for heading, body in re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", page, re.M | re.S)
    }


class Coverage(unittest.TestCase):
    maxDiff = None

    def test_each_function_is_listed_once(self):
        listed = tables()
        self.assertCountEqual(listed, MODULES)
        for module, rows in listed.items():
            with self.subTest(module):
                names = [name for there, _ in rows for name in there]
                self.assertCountEqual(names, public_functions(module))

    def test_each_counterpart_exists(self):
        own = own_names()
        for there, here in (row for rows in tables().values() for row in rows):
            with self.subTest(there[0]):
                if not here.startswith(MISSING):
                    claimed = there if here.startswith(SAME) else names_in(here)
                    self.assertTrue(claimed)
                    self.assertEqual(set(claimed) - own, set())


if __name__ == "__main__":
    unittest.main()
