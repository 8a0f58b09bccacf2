"""Doxygen's filter: spells out both forms of each operation, and shows the public members of a
base in `detail` as the derived class's own."""

import re
import sys
from pathlib import Path


def with_members(derived: re.Match[str]) -> str:
    head, base, body = derived.groups()
    public = re.search(
        rf"^class {base} \{{$.*?^ public:\n(.*?)^(?: protected:| private:|\}};)",
        derived.string,
        re.MULTILINE | re.DOTALL,
    )
    if public is None:
        sys.exit(f"{sys.argv[1]}: the base class {base} is not in this header")
    return f"{head} {{{body} public:\n{public[1]}}};"


def bracketed(text: str) -> list[str]:
    """What the outermost pairs of round brackets hold."""
    found: list[str] = []
    depth = start = 0
    for at, letter in enumerate(text):
        if letter == "(":
            start = at + 1 if depth == 0 else start
            depth += 1
        elif letter == ")":
            depth -= 1
            found += [" ".join(text[start:at].split())] if depth == 0 else []
    return found


def both_forms(declared: re.Match[str]) -> str:
    macro, name, arguments = declared.groups()
    lists = bracketed(arguments)
    types, inputs, parameters, *_ = lists if macro == "FORMS" else ["readable Src", *lists]
    rest = f", {parameters}" if parameters else ""
    return (
        f"template <{types}> auto {name}({inputs}{rest});\n"
        "/// As above, into an array or view of any pixel type.\n"
        f"template <{types}, writable Dst> void {name}({inputs}, Dst&& dst{rest});"
    )


source = Path(sys.argv[1]).read_text(encoding="utf-8")
flags = re.MULTILINE | re.DOTALL
source = re.sub(r"^CLESPAN_(OPERATION|FORMS)\(\s*(\w+),(.*?)\);$", both_forms, source, flags=flags)
source = re.sub(r"^CLESPAN_EXPLAIN_MISTAKES\(\w+\);$", "", source, flags=flags)
pattern = r"^(class \w+) : public detail::(\w+)[^{]*\{(.*?)^\};"
print(re.sub(pattern, with_members, source, flags=flags))
