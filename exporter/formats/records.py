"""The kinds that are a JSON object with known keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from .columns import Columns
from .faults import Fault, check_first_key, check_keys, missing
from .kinds import Kind, Reader, Schema, Writer, all_are, read_key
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
    repeats: bool = False  # a prop's copies tend to share this very object: it is written once


class Record(Kind):
    """An object with known keys. `build` makes the Scene's value, with those keys as arguments.

    `build_all` is for records that a level has thousands of. It makes at once what `build` would
    make of each, and refuses whatever that would.
    """

    def __init__(
        self,
        build: Callable[..., Any],
        *fields: Field,
        build_all: Callable[[Columns], list[Any]] | None = None,
    ) -> None:
        self.build = build
        self._build_all = build_all or (lambda columns: [build(**row) for row in columns.rows()])
        self.fields = {entry.key: entry for entry in fields}
        # With the value at which a key is left out; a core key has none.
        self._getters = [
            (entry, entry.get or attrgetter(entry.key), REQUIRED if entry.core else entry.default)
            for entry in fields
        ]
        self._defaults = {entry.key: entry.default for entry in fields}
        self._required = [entry.key for entry in fields if entry.default is REQUIRED]

    def write(self, value: Any, writer: Writer) -> dict[str, Any]:
        data = {}
        for entry, get, omitted in self._getters:
            item = get(value)
            if item is omitted or (
                omitted is not REQUIRED and omitted is not None and item == omitted
            ):
                continue
            try:
                data[entry.key] = (
                    writer.once(entry.kind, item)
                    if entry.repeats
                    else entry.kind.write(item, writer)
                )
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

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        if not column or not all_are(column, dict):
            return super().read_all(column, reader)
        keys: set[str] = set().union(*column)
        check_keys(dict.fromkeys(keys), self.fields, self._required)
        stated = {
            key: _read_column(entry, column, reader)
            for key, entry in self.fields.items()
            if key in keys
        }
        try:
            return self._build_all(Columns(len(column), stated, self._defaults))
        except ValueError as error:
            raise Fault(str(error)) from None

    def schema(self) -> Schema:
        properties = {key: entry.kind.schema() for key, entry in self.fields.items()}
        for key, entry in self.fields.items():
            if entry.default is not REQUIRED and not isinstance(entry.kind, Index):
                properties[key]["default"] = entry.kind.write(entry.default, Writer())
        return object_schema(properties, self._required)


def plain(cls: type, *fields: Field) -> Record:
    """The record of a dataclass that has nothing to check or to change beyond these fields' own."""
    return Record(cls, *fields, build_all=lambda columns: columns.instances(cls))


def _read_column(entry: Field, records: list[dict[str, Any]], reader: Reader) -> list[Any]:
    """Every record's value for `entry`, which is its default where the key is absent."""
    key, default = entry.key, entry.default
    try:
        stated = [data[key] for data in records]
    except KeyError:
        if default is REQUIRED:
            raise missing(key) from None
        values = iter(entry.kind.read_all([data[key] for data in records if key in data], reader))
        return [next(values) if key in data else default for data in records]
    return entry.kind.read_all(stated, reader)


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

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        if not all_are(column, dict):
            return super().read_all(column, reader)
        rests = [data.copy() for data in column]
        tags = self._choice.read_all([rest.pop("type", None) for rest in rests], reader)
        groups: dict[str, list[Any]] = {tag: [] for tag in tags}
        for tag, rest in zip(tags, rests, strict=True):
            groups[tag].append(rest)
        values = {
            tag: iter(self.records[tag].read_all(group, reader)) for tag, group in groups.items()
        }
        return [next(values[tag]) for tag in tags]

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
