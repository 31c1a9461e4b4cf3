"""The kinds that are a JSON object with known keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from .faults import Fault, check_first_key, check_keys
from .kinds import Kind, Reader, Schema, Writer, read_key
from .scalars import Choice, Index

REQUIRED: Any = object()  # in place of a default


@dataclass(frozen=True)
class Field:
    """One key of a record."""

    key: str
    kind: Kind
    default: Any = REQUIRED  # as the Scene holds it. Stored files rely on it: never change one.
    core: bool = False  # written even where it has its default
    get: Callable[[Any], Any] | None = None  # its value in an object; None: the attribute `key`


class Record(Kind):
    """An object with known keys. `build` makes the Scene's value, with those keys as arguments."""

    def __init__(self, build: Callable[..., Any], *fields: Field) -> None:
        self.build = build
        self.fields = {entry.key: entry for entry in fields}
        self._getters = [(entry, entry.get or attrgetter(entry.key)) for entry in fields]
        self._defaults = {entry.key: entry.default for entry in fields}
        self._required = [entry.key for entry in fields if entry.default is REQUIRED]

    def write(self, value: Any, writer: Writer) -> dict[str, Any]:
        data = {}
        for entry, get in self._getters:
            item = get(value)
            if entry.core or not _is_default(item, entry.default):
                try:
                    data[entry.key] = entry.kind.write(item, writer)
                except Fault as fault:
                    raise _owned(fault.inside(entry.key), data) from None
        return data

    def read(self, data: Any, reader: Reader) -> Any:
        values = self._defaults.copy()
        try:
            check_keys(data, self.fields, self._required)
            for key, item in data.items():
                try:
                    values[key] = self.fields[key].kind.read(item, reader)
                except Fault as fault:
                    raise fault.inside(key) from None
            return self.build(**values)
        except Fault as fault:
            raise _owned(fault, data) from None
        except ValueError as error:  # the engine's own checks, of values taken together
            raise Fault(str(error)) from None

    def schema(self) -> Schema:
        properties = {key: entry.kind.schema() for key, entry in self.fields.items()}
        for key, entry in self.fields.items():
            if entry.default is not REQUIRED and not isinstance(entry.kind, Index):
                properties[key]["default"] = entry.kind.write(entry.default, Writer())
        return object_schema(properties, self._required)


def _is_default(value: Any, default: Any) -> bool:
    return value is None if default is None else default is not REQUIRED and bool(value == default)


def _owned(fault: Fault, data: Any) -> Fault:
    if isinstance(data, dict) and isinstance(data.get("name"), str):
        fault.owner = data["name"]
    return fault


def object_schema(properties: Mapping[str, Schema], required: Iterable[str]) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(required),
        "additionalProperties": False,
    }


class Tagged(Kind):
    """One of several records, told apart by the key "type" in a file and by class in a Scene."""

    def __init__(self, **options: tuple[type, Record]) -> None:
        self.records = {tag: record for tag, (_, record) in options.items()}
        self.classes = {tag: cls for tag, (cls, _) in options.items()}
        self._choice = Choice(tuple(options))

    def tag(self, value: Any) -> str:
        return next(tag for tag, cls in self.classes.items() if isinstance(value, cls))

    def write(self, value: Any, writer: Writer) -> dict[str, Any]:
        tag = self.tag(value)
        return {"type": tag, **self.records[tag].write(value, writer)}

    def read(self, data: Any, reader: Reader) -> Any:
        check_first_key(data, "type")
        rest = dict(data)
        tag = read_key(self._choice, rest, "type", reader)
        del rest["type"]
        return self.records[tag].read(rest, reader)

    def schema(self) -> Schema:
        options = {tag: record.schema() for tag, record in self.records.items()}
        return {
            "oneOf": [
                object_schema(
                    {"type": {"const": tag}, **option["properties"]}, ["type", *option["required"]]
                )
                for tag, option in options.items()
            ]
        }
