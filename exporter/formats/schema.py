"""The JSON Schema of the JSON form. Run this module to print docs/rigidkit.schema.json."""

from __future__ import annotations

from .document import FORMAT, VERSION
from .joints import FREEDOM, MOTOR, SPRING
from .kinds import ListOf, Schema
from .layout import lay_out
from .properties import Typed
from .records import object_schema
from .tables import TABLES, WORLD


def json_schema() -> Schema:
    properties: dict[str, Schema] = {
        "format": {"const": FORMAT},
        "version": {"const": VERSION},
        "world": WORLD.schema(),
        **{table.key: ListOf(table.entry).schema() for table in TABLES},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "RigidKit scene",
        "description": "A .rk.json file. format.md says what the keys mean.",
        **object_schema(properties, ["format", "version"]),
        "$defs": {
            "property": Typed().definition(),
            **{part.name: part.kind.schema() for part in (MOTOR, SPRING, FREEDOM)},
        },
    }


if __name__ == "__main__":
    print(lay_out(json_schema()).decode(), end="")
