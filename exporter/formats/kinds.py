"""The kinds of value that a document is made of.

A document is the native format as Python data: what `json` parses, but with NumPy arrays in its
meshes. Each kind writes a value, reads it back with every check, and gives its JSON Schema, so
that the three cannot drift apart.

A kind also reads a whole column: the values that many records have under one key. That checks as
much in a fraction of the time, but cannot say where a fault lies.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np

from ...engine.values import Array
from .faults import Fault, expected

Schema = dict[str, Any]


@dataclass
class Writer:
    """The shared values met so far: for each table, a value's index."""

    tables: defaultdict[str, dict[Any, int]] = field(default_factory=lambda: defaultdict(dict))
    _written: dict[tuple[int, int], tuple[Any, Any]] = field(default_factory=dict)

    def once(self, kind: Kind, value: Any) -> Any:
        """What `kind` writes for `value`: the same data, whenever that object comes again."""
        key = id(kind), id(value)
        if key not in self._written:  # the value is kept, so that no other gets its id
            self._written[key] = kind.write(value, self), value
        return self._written[key][0]


class Arrays(ABC):
    """The way from what stands in a document to an array, which is where the two forms differ."""

    @abstractmethod
    def read(self, data: Any, dtype: str) -> Array: ...

    def read_joined(self, column: list[Any], dtype: str) -> tuple[Array, list[int]]:
        """One array or more, end to end, and the length of each."""
        flats = [self.read(data, dtype) for data in column]
        return np.concatenate(flats), [len(flat) for flat in flats]


@dataclass
class Reader:
    """The tables read so far, and the way to arrays."""

    arrays: Arrays
    tables: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    built: dict[tuple[Kind, int], Any] = field(default_factory=dict)  # shapes, by kind and mesh


class Kind(ABC):
    @abstractmethod
    def write(self, value: Any, writer: Writer) -> Any: ...

    def write_each(self, values: Collection[Any], writer: Writer) -> list[Any]:
        return each(self.write, values, writer)

    @abstractmethod
    def read(self, data: Any, reader: Reader) -> Any: ...

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        """What `read` gives for each. It refuses the same, but its Fault may have any place.

        A kind with a quicker way for the usual values leaves all others to this one.
        """
        return [self.read(data, reader) for data in column]

    @abstractmethod
    def schema(self) -> Schema: ...


@dataclass(frozen=True)
class Nullable(Kind):
    kind: Kind

    def write(self, value: Any, writer: Writer) -> Any:
        return None if value is None else self.kind.write(value, writer)

    def read(self, data: Any, reader: Reader) -> Any:
        return None if data is None else self.kind.read(data, reader)

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        if None not in column:
            return self.kind.read_all(column, reader)
        values = iter(self.kind.read_all([data for data in column if data is not None], reader))
        return [None if data is None else next(values) for data in column]

    def schema(self) -> Schema:
        return {"anyOf": [self.kind.schema(), {"type": "null"}]}


@dataclass(frozen=True)
class ListOf(Kind):
    """A tuple in the Scene."""

    item: Kind
    length: int | None = None

    def write(self, value: Any, writer: Writer) -> list[Any]:
        self._check_length(value)
        return self.item.write_each(value, writer)

    def read(self, data: Any, reader: Reader) -> tuple[Any, ...]:
        if not isinstance(data, list):
            raise expected("a list", data)
        self._check_length(data)
        return tuple(each(self.item.read, data, reader))

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        lengths = set(map(len, column)) if all_are(column, list) else None
        if not lengths or (self.length is not None and lengths != {self.length}):
            return super().read_all(column, reader)
        items = iter(self.item.read_all(list(chain.from_iterable(column)), reader))
        if len(lengths) == 1 and column[0]:
            return list(zip(*[items] * len(column[0]), strict=True))
        return [tuple(islice(items, len(data))) for data in column]

    def schema(self) -> Schema:
        limits = {} if self.length is None else {"minItems": self.length, "maxItems": self.length}
        return {"type": "array", "items": self.item.schema(), **limits}

    def _check_length(self, items: Collection[Any]) -> None:
        if self.length is not None and len(items) != self.length:
            raise expected(f"a list of {self.length}", list(items))


def all_are(column: Iterable[Any], *types: type) -> bool:
    """Exactly: true is no int here."""
    return set(map(type, column)).issubset(types)


def each(
    convert: Callable[[Any, Any], Any], items: Iterable[Any], context: Any, first: int = 0
) -> list[Any]:
    """Every item converted; a fault learns which one it lies in, counting from `first`."""
    results: list[Any] = []
    try:
        for item in items:
            results.append(convert(item, context))
    except Fault as fault:
        raise fault.inside(first + len(results)) from None
    return results


def read_key(kind: Kind, data: Mapping[str, Any], key: str, reader: Reader) -> Any:
    try:
        return kind.read(data[key], reader)
    except Fault as fault:
        raise fault.inside(key) from None
