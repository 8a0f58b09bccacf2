"""complete.py PROGRAM: every public operation has a row, and every row is whole."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[3] / "include/clespan"

IGNORED = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|^[ \t]*#(?:.*\\\n)*.*', re.MULTILINE)
DECLARATIONS = [
    re.compile(r"\bCLESPAN_(?:OPERATION|FORMS|FUNCTION)\(\s*(\w+)"),
    # A function object.
    re.compile(r"^inline constexpr \w+<[^;]*>\s+(\w+)\s*$"),
]
# The first name that follows a type and has parameters.
FUNCTION = re.compile(r"[\w>&*\]]\s+(?!requires\b|decltype\b|CLESPAN_)(\w+)\(")


def public_statements(source):
    """What precedes each `{` or `;` directly within namespace clespan."""
    scopes = []
    for text, end in re.findall(r"([^{};]*)([{};])", IGNORED.sub("", source)):
        text = text.strip()
        if scopes == ["namespace clespan"]:
            yield text
        if end == "{":
            scopes.append(text)
        elif end == "}":
            scopes.pop()


def operations_in(source):
    for statement in public_statements(source):
        for pattern in DECLARATIONS:
            yield from pattern.findall(statement)
        is_template = re.search(r"^template\b", statement, re.MULTILINE)
        if is_template and not re.search(
            r"^(struct|class|using|concept) ", statement, re.MULTILINE
        ):
            yield from FUNCTION.findall(statement[is_template.start() :])[:1]


def faults_of(rows):
    headers = list((LIBRARY / "ops").rglob("*.hpp"))
    if any(row["family"] == "fft" for row in rows):
        headers.append(LIBRARY / "fft.hpp")
    public = {name for path in headers for name in operations_in(path.read_text(encoding="utf-8"))}
    names = Counter(row["name"] for row in rows)
    yield from (f"{name} has no row" for name in sorted(public - set(names)))
    yield from (f"{count} rows are named {name}" for name, count in names.items() if count > 1)
    for row in rows:
        if row["name"].split(":")[0] not in public:
            yield f"the row {row['name']} names no public operation"
        yield from (
            f"{row['name']} has no {key}" for key in ("reference", "python") if not row[key]
        )


def main():
    listed = subprocess.run([sys.argv[1], "list"], check=True, stdout=subprocess.PIPE, text=True)
    rows = [json.loads(line) for line in listed.stdout.splitlines()]
    faults = list(faults_of(rows))
    print(*faults, f"{len(rows)} rows, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
