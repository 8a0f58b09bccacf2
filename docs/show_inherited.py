"""Doxygen's filter: shows the public members of a base in `detail` as the derived class's own."""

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


source = Path(sys.argv[1]).read_text(encoding="utf-8")
pattern = r"^(class \w+) : public detail::(\w+)[^{]*\{(.*?)^\};"
print(re.sub(pattern, with_members, source, flags=re.MULTILINE | re.DOTALL))
