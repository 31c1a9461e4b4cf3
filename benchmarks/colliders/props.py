"""Other people's props, CoACD's recorded result on each, and the judge, all from `../shared`."""

from __future__ import annotations

import csv
import importlib.util
from functools import cache
from pathlib import Path
from types import ModuleType

from colliders.scores import RECORDED, Score

SHARED = Path(__file__).resolve().parents[3] / "shared"
TABLE = SHARED / "corpus" / "coacd.tsv"
JUDGE = SHARED / "reference" / "collider_error.py"
FOR_PEERS = ("mug", "table_low", "wheelbarrow", "couch_pillows")


def recorded() -> dict[Path, Score]:
    """Each prop's file, and what CoACD made of it at its defaults."""
    with TABLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return {
        TABLE.parent / row["path"]: Score(
            prop=Path(row["path"]).stem,
            tool=RECORDED,
            parts=int(row["parts"]),
            numbers=3 * int(row["hull_vertices"]),
            seconds=float(row["cpu_seconds"]),
            error=float(row["error"]),
        )
        for row in rows
    }


@cache
def judge() -> ModuleType:
    """The module with `load_mesh(path)` and `collider_error(mesh, parts)`."""
    spec = importlib.util.spec_from_file_location("collider_error", JUDGE)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
