"""The manual's C++ is quoted from files that are compiled, and its links lead somewhere."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def normal(code):
    """The lines without their indentation, and without the blank ones."""
    return "".join(f"\n{line.strip()}" for line in code.splitlines() if line.strip()) + "\n"


class Manual(unittest.TestCase):
    def test_every_cpp_block_is_in_a_source_file(self):
        sources = [
            normal(path.read_text(encoding="utf-8"))
            for pattern in ("examples/**/*.cpp", "tests/**/*.cpp", "include/**/*.[hi]pp")
            for path in ROOT.glob(pattern)
        ]
        blocks = [
            (page.name, code)
            for page in PAGES
            for language, code in FENCE.findall(page.read_text(encoding="utf-8"))
            if language in ("cpp", "c++", "cxx")
        ]
        self.assertTrue(blocks)
        for page, code in blocks:
            with self.subTest(page):
                found = any(normal(code) in source for source in sources)
                self.assertTrue(found, f"no file that the tests compile holds:\n{code}")

    def test_every_local_link_has_its_file(self):
        broken = [
            (page.name, target)
            for page in PAGES
            for target in re.findall(
                r"\]\(([\w./-]+)[#)]", FENCE.sub("", page.read_text(encoding="utf-8"))
            )
            if not (page.parent / target).exists()
        ]
        self.assertEqual(broken, [])


if __name__ == "__main__":
    unittest.main()
