"""worker.py FOLDER DEVICE: pyclesperanto's half of compare.py."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "tests/cases"))
import_module("pyclesperanto_opencl")  # so that this is the backend
peer = import_module("peer")
cle = peer.cle

FOLDER, DEVICE = Path(sys.argv[1]), sys.argv[2]
ROWS = {row["name"]: row for row in map(json.loads, (FOLDER / "rows").read_text().splitlines())}


def expression_of(row: dict[str, Any]) -> str:
    """Nothing if the row is not compared with pyclesperanto."""
    return row["timed"] or (row["python"] if "cle." in row["python"] else "")


@lru_cache(maxsize=1)
def call_of(name: str) -> Callable[[], object]:
    row = ROWS[name]
    inputs = [cle.push(peer.load(FOLDER / f"{name}.{k}")) for k in range(row["inputs"])]
    turned: dict[int, Any] = {}

    def point_columns(rows: Any, values: int = 0) -> Any:
        """Only once, since pyclesperanto's users have their points in that form."""
        if id(rows) not in turned:
            turned[id(rows)] = cle.push(peer.point_columns(rows, values))
        return turned[id(rows)]

    return peer.bound(row, expression_of(row), inputs, point_columns=point_columns)


def main() -> None:
    # pyclesperanto prints, so the replies get the standard output to themselves.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    cle.select_device(DEVICE)
    cle.wait_for_kernel_to_finish(True)
    names = [name for name, row in ROWS.items() if expression_of(row)]
    print(f"pyclesperanto {cle.__version__}", *names, "", sep="\n", file=replies, flush=True)
    for request in sys.stdin:
        call = call_of(request.split()[1])
        start = time.perf_counter()
        call()
        print(1000 * (time.perf_counter() - start), end="\n\n", file=replies, flush=True)


if __name__ == "__main__":
    main()
