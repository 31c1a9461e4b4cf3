"""The kinds that are a single JSON value: flags, text, numbers and indices."""

from __future__ import annotations

import math
import struct
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.values import LARGEST
from ..spelling import quote, suggest
from .faults import Fault, expected
from .kinds import Kind, Reader, Schema, Writer, all_are


@dataclass(frozen=True)
class Boolean(Kind):
    def write(self, value: Any, writer: Writer) -> bool:
        return bool(value)

    def read(self, data: Any, reader: Reader) -> bool:
        if not isinstance(data, bool):
            raise expected("true or false", data)
        return data

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        return column if all_are(column, bool) else super().read_all(column, reader)

    def schema(self) -> Schema:
        return {"type": "boolean"}


@dataclass(frozen=True)
class Text(Kind):
    def write(self, value: Any, writer: Writer) -> str:
        return self._checked(value)

    def read(self, data: Any, reader: Reader) -> str:
        return self._checked(data)

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        return column if all_are(column, str) else super().read_all(column, reader)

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

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        known = all_are(column, str) and set(column).issubset(self.options)
        return column if known else super().read_all(column, reader)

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
    signed_zero: bool = True  # if not, a column gives 0.0 for -0.0, as the engine would make it

    def write(self, value: Any, writer: Writer) -> float:
        number = float(value)
        if not self.least <= number <= self.most:
            raise self._out_of_range(number)
        # "1" reads better than "1.0", but "-0" would lose its sign in many parsers.
        if number.is_integer() and (
            abs(number) <= LARGEST if number else math.copysign(1, number) > 0
        ):
            return int(number)
        return number

    def write_each(self, values: Collection[Any], writer: Writer) -> list[Any]:
        """As `write`, with no call for each of a vector's plain floats."""
        least, most = self.least, self.most
        numbers: list[float] = []
        for value in values:
            if type(value) is not float or not least <= value <= most <= LARGEST:
                return super().write_each(values, writer)
            is_whole = value.is_integer() and (value or math.copysign(1, value) > 0)
            numbers.append(int(value) if is_whole else value)
        return numbers

    def read(self, data: Any, reader: Reader) -> float:
        if type(data) not in (float, int):
            raise expected("a number", data)
        if not self.least <= data <= self.most:
            raise self._out_of_range(data)
        return float(data)

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        if column and all_are(column, float, int):
            with suppress(struct.error):  # a whole number that is too large for a float
                numbers = np.frombuffer(struct.pack(f"{len(column)}d", *column))  # beats np.array
                if self.least <= numbers.min() and numbers.max() <= self.most:
                    floats: list[float] = (numbers if self.signed_zero else numbers + 0.0).tolist()
                    return floats
        return super().read_all(column, reader)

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

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        return (
            column
            if all_within(column, self.least, self.most)
            else super().read_all(column, reader)
        )

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}

    def checked(self, data: Any) -> int:
        if type(data) is not int and not (type(data) is float and data.is_integer()):
            raise expected("a whole number", data)
        if not self.least <= data <= self.most:
            raise expected(f"a whole number from {self.least} to {self.most}", data)
        return int(data)


COUNT = Integer()


def all_within(column: list[Any], least: int, most: int) -> bool:
    """Whether there are whole numbers only, none of them outside these."""
    return bool(column) and all_are(column, int) and least <= min(column) and max(column) <= most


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

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        entries = reader.tables[self.table]
        if all_within(column, 0, len(entries) - 1):
            return [entries[index] for index in column]
        return super().read_all(column, reader)

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": 0}
