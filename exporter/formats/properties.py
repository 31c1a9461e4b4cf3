"""Typed properties in a document."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from ..properties import Property, PropertyType, Reference
from .faults import Fault, check_keys
from .kinds import Kind, ListOf, Nullable, Reader, Schema, Writer, read_key
from .records import Field, Record, object_schema
from .scalars import COUNT, Boolean, Choice, Integer, Number, Text

# Arrays and groups within one another. Far past real use, and well within Python's stack.
DEEPEST = 64

_FLOAT = Number(-sys.float_info.max, sys.float_info.max)
SCALARS: dict[str, Kind] = {
    "bool": Boolean(),
    "int": Integer(-COUNT.most),
    "float": _FLOAT,
    "string": Text(),
    "timer": _FLOAT,
}
REFERENCE = Record(Reference, Field("kind", Text()), Field("name", Text()))
_TYPE = Choice(get_args(PropertyType))
_ITEM_TYPE = Choice(tuple(SCALARS))


@dataclass(frozen=True)
class Group(Kind):
    """Properties by name. They are written in the order of their names, to keep diffs small."""

    depth: int = 0

    def write(self, value: Any, writer: Writer) -> dict[str, Any]:
        if not value:
            return {}
        return _each_value(Typed(self.depth).write, dict(sorted(value.items())), writer)

    def read(self, data: Any, reader: Reader) -> dict[str, Property]:
        check_keys(data, data, ())
        return _each_value(Typed(self.depth).read, data, reader)

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        return [{} if data == {} else self.read(data, reader) for data in column]

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": Typed().schema()}


def _each_value(
    convert: Callable[[Any, Any], Any], items: Mapping[str, Any], context: Any
) -> dict[str, Any]:
    results = {}
    for name, item in items.items():
        try:
            results[name] = convert(item, context)
        except Fault as fault:
            raise fault.inside(name) from None
    return results


@dataclass(frozen=True)
class Typed(Kind):
    """One property. An array whose items share a scalar type names it once, under "of"."""

    depth: int = 0  # how many arrays and groups lie around it

    def write(self, value: Any, writer: Writer) -> dict[str, Any]:
        item_types = {item.type for item in value.value} if value.type == "array" else set()
        if len(item_types) == 1 and (of := item_types.pop()) in SCALARS:
            items = ListOf(SCALARS[of]).write([item.value for item in value.value], writer)
            return {"type": "array", "of": of, "value": items}
        kind = self._value_kind(_TYPE.write(value.type, writer))
        return {"type": value.type, "value": kind.write(value.value, writer)}

    def read(self, data: Any, reader: Reader) -> Property:
        check_keys(data, ("type", "of", "value"), ("type", "value"))
        tag = read_key(_TYPE, data, "type", reader)
        if "of" not in data:
            return Property(tag, read_key(self._value_kind(tag), data, "value", reader))
        if tag != "array":
            raise Fault('only an array has the key "of"')
        of = read_key(_ITEM_TYPE, data, "of", reader)
        items = read_key(ListOf(SCALARS[of]), data, "value", reader)
        return Property(tag, tuple(Property(of, item) for item in items))

    def schema(self) -> Schema:
        return {"$ref": "#/$defs/property"}

    def definition(self) -> Schema:
        """What `schema` points at: properties nest, so it cannot be spelt out in place."""
        options = [
            {"type": {"const": tag}, "value": self._value_kind(tag).schema()}
            for tag in _TYPE.options
        ] + [
            {"type": {"const": "array"}, "of": {"const": of}, "value": ListOf(kind).schema()}
            for of, kind in SCALARS.items()
        ]
        return {"oneOf": [object_schema(option, option) for option in options]}

    def _value_kind(self, tag: str) -> Kind:
        if tag in SCALARS:
            return SCALARS[tag]
        if tag == "reference":
            return Nullable(REFERENCE)
        if self.depth >= DEEPEST:
            raise Fault(f"arrays and groups are nested more than {DEEPEST} deep")
        return ListOf(Typed(self.depth + 1)) if tag == "array" else Group(self.depth + 1)
