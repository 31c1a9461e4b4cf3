"""The kinds of value that a document is made of.

A document is the native format as Python data: what `json` parses, but with NumPy arrays in its
meshes. Each kind writes a value, reads it back with every check, and gives its JSON Schema, so
that the three cannot drift apart.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from ...engine.values import LARGEST, Array
from ..spelling import nearest, quote, suggest

Schema = dict[str, Any]
REQUIRED: Any = object()  # in place of a default


class Fault(Exception):
    """A value that breaks the format. It learns its place on the way out of the document."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint
        self.place = ""  # such as ".bodies[3].mass"
        self.owner: str | None = None  # the name of the body or placement that it lies in

    def inside(self, step: str | int) -> Fault:
        self.place = (f"[{step}]" if isinstance(step, int) else f".{step}") + self.place
        return self

    def __str__(self) -> str:
        place = self.place.removeprefix(".") or "the top level"
        return f"At {place}: {self.problem}."


def expected(what: str, found: object) -> Fault:
    return Fault(f"expected {what}, not {quote(found)}")


@dataclass
class Writer:
    """The shared values met so far: for each table, a value's index."""

    tables: defaultdict[str, dict[Any, int]] = field(default_factory=lambda: defaultdict(dict))


@dataclass
class Reader:
    """The tables read so far, and the way to arrays, which is where the two forms differ."""

    array: Callable[[Any, str], Array]  # from what stands in the document, and a dtype
    tables: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    built: dict[tuple[Kind, int], Any] = field(default_factory=dict)  # shapes, by kind and mesh


class Kind(ABC):
    @abstractmethod
    def write(self, value: Any, writer: Writer) -> Any: ...

    @abstractmethod
    def read(self, data: Any, reader: Reader) -> Any: ...

    @abstractmethod
    def schema(self) -> Schema: ...


@dataclass(frozen=True)
class Boolean(Kind):
    def write(self, value: Any, writer: Writer) -> bool:
        return bool(value)

    def read(self, data: Any, reader: Reader) -> bool:
        if not isinstance(data, bool):
            raise expected("true or false", data)
        return data

    def schema(self) -> Schema:
        return {"type": "boolean"}


@dataclass(frozen=True)
class Text(Kind):
    def write(self, value: Any, writer: Writer) -> str:
        return self._checked(value)

    def read(self, data: Any, reader: Reader) -> str:
        return self._checked(data)

    def schema(self) -> Schema:
        return {"type": "string"}

    def _checked(self, value: Any) -> str:
        if not isinstance(value, str):
            raise expected("text in quotes", value)
        return value


@dataclass(frozen=True)
class Choice(Kind):
    options: tuple[str, ...]

    def write(self, value: Any, writer: Writer) -> str:
        return self._checked(value)

    def read(self, data: Any, reader: Reader) -> str:
        return self._checked(data)

    def schema(self) -> Schema:
        return {"enum": list(self.options)}

    def _checked(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            hint = suggest(value if isinstance(value, str) else "", self.options)
            raise Fault(f"{quote(value)} is not a known choice", hint)
        return value


@dataclass(frozen=True)
class Number(Kind):
    """A float64."""

    least: float = -LARGEST
    most: float = LARGEST

    def write(self, value: Any, writer: Writer) -> float:
        number = float(value)
        if not self.least <= number <= self.most:
            raise self._out_of_range(number)
        # "1" reads better than "1.0", but "-0" would lose its sign in many parsers.
        negative_zero = number == 0 and math.copysign(1, number) < 0
        whole = number.is_integer() and abs(number) <= LARGEST and not negative_zero
        return int(number) if whole else number

    def read(self, data: Any, reader: Reader) -> float:
        if type(data) not in (float, int):
            raise expected("a number", data)
        if not self.least <= data <= self.most:
            raise self._out_of_range(data)
        return float(data)

    def schema(self) -> Schema:
        return {"type": "number", "minimum": self.least, "maximum": self.most}

    def _out_of_range(self, value: float) -> Fault:
        return expected(f"a number from {self.least:g} to {self.most:g}", value)


@dataclass(frozen=True)
class Integer(Kind):
    least: int = 0
    most: int = 2**53 - 1  # the last that every JSON parser holds exactly

    def write(self, value: Any, writer: Writer) -> int:
        return self.checked(int(value))

    def read(self, data: Any, reader: Reader) -> int:
        return self.checked(data)

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}

    def checked(self, data: Any) -> int:
        if type(data) is not int and not (type(data) is float and data.is_integer()):
            raise expected("a whole number", data)
        if not self.least <= data <= self.most:
            raise expected(f"a whole number from {self.least} to {self.most}", data)
        return int(data)


COUNT = Integer()


@dataclass(frozen=True)
class Nullable(Kind):
    kind: Kind

    def write(self, value: Any, writer: Writer) -> Any:
        return None if value is None else self.kind.write(value, writer)

    def read(self, data: Any, reader: Reader) -> Any:
        return None if data is None else self.kind.read(data, reader)

    def schema(self) -> Schema:
        return {"anyOf": [self.kind.schema(), {"type": "null"}]}


@dataclass(frozen=True)
class ListOf(Kind):
    """A tuple in the Scene."""

    item: Kind
    length: int | None = None

    def write(self, value: Any, writer: Writer) -> list[Any]:
        self._check_length(value)
        return each(self.item.write, value, writer)

    def read(self, data: Any, reader: Reader) -> tuple[Any, ...]:
        if not isinstance(data, list):
            raise expected("a list", data)
        self._check_length(data)
        return tuple(each(self.item.read, data, reader))

    def schema(self) -> Schema:
        limits = {} if self.length is None else {"minItems": self.length, "maxItems": self.length}
        return {"type": "array", "items": self.item.schema(), **limits}

    def _check_length(self, items: Collection[Any]) -> None:
        if self.length is not None and len(items) != self.length:
            raise expected(f"a list of {self.length}", list(items))


def each(convert: Callable[[Any, Any], Any], items: Iterable[Any], context: Any) -> list[Any]:
    """Every item converted; a fault learns which one it lies in."""
    results: list[Any] = []
    try:
        for item in items:
            results.append(convert(item, context))
    except Fault as fault:
        raise fault.inside(len(results)) from None
    return results


@dataclass(frozen=True)
class Index(Kind):
    """A value that is stored once, in a table at the top level, and cited by its index."""

    table: str

    def write(self, value: Any, writer: Writer) -> int:
        indices = writer.tables[self.table]
        return indices.setdefault(value, len(indices))

    def read(self, data: Any, reader: Reader) -> Any:
        entries = reader.tables[self.table]
        index = COUNT.checked(data)
        if index >= len(entries):
            raise Fault(f"there is no {self.table}[{index}], as that list holds {len(entries)}")
        return entries[index]

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": 0}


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


def check_keys(data: Any, known: Collection[str], required: Iterable[str]) -> None:
    if not isinstance(data, dict):
        raise expected("a group of keys in { }", data)
    for key in data:
        if key not in known:
            raise Fault(f"the key {quote(key)} is unknown", suggest(key, known))
    for key in required:
        if key not in data:
            raise Fault(f'the key "{key}" is missing')


def check_first_key(data: Any, key: str) -> None:
    """For a key that decides which others are known."""
    if isinstance(data, dict) and key not in data:
        check_keys({typed: None for typed in data if nearest(typed, [key])}, [key], ())
    check_keys(data, data, [key])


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


def read_key(kind: Kind, data: Mapping[str, Any], key: str, reader: Reader) -> Any:
    try:
        return kind.read(data[key], reader)
    except Fault as fault:
        raise fault.inside(key) from None
