"""The kind that is a long, flat list of numbers in a document, and an array in a Scene."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...engine.values import LARGEST, Array
from .faults import Fault, expected
from .kinds import Kind, Reader, Schema, Writer

FLOATS = "<f4"
INDICES = "<u4"
SHORTS = "<i2"
# For each of those: the type that the Scene holds it in, and its least and greatest value.
_KINDS: dict[str, tuple[type, float, float]] = {
    FLOATS: (np.float32, -LARGEST, LARGEST),
    INDICES: (np.int32, 0, 2**31 - 1),
    SHORTS: (np.int16, -(2**15), 2**15 - 1),
}


@dataclass(frozen=True)
class Rows(Kind):
    """An (N, width) array in the Scene, or (N,) at a width of 1. It is flat in the document."""

    dtype: str
    width: int

    def write(self, value: Any, writer: Writer) -> Array:
        return self._checked(np.asarray(value).ravel()).astype(self.dtype, copy=False)

    def read(self, data: Any, reader: Reader) -> Array:
        return self._rows(reader.arrays.read(data, self.dtype))

    def read_all(self, column: list[Any], reader: Reader) -> list[Any]:
        """Each is a slice of one array, which is checked as a whole."""
        if not column:
            return []
        joined, counts = reader.arrays.read_joined(column, self.dtype)
        if math.gcd(*counts) % self.width:
            raise Fault(f"expected multiples of {self.width} numbers")
        rows = self._rows(joined)
        ends = np.cumsum([0, *counts], dtype=np.int64) // self.width
        return [rows[start:end] for start, end in pairwise(ends.tolist())]

    def schema(self) -> Schema:
        least, most = self._range()
        kind = "number" if self.dtype == FLOATS else "integer"
        return {"type": "array", "items": {"type": kind, "minimum": least, "maximum": most}}

    def _rows(self, flat: Array) -> Array:
        rows: Array = self._checked(flat).astype(_KINDS[self.dtype][0], copy=False)
        rows.setflags(write=False)
        return rows if self.width == 1 else rows.reshape(-1, self.width)

    def _range(self) -> tuple[float, float]:
        return _KINDS[self.dtype][1:]

    def _checked(self, flat: Array) -> Array:
        if len(flat) % self.width:
            raise Fault(f"expected a multiple of {self.width} numbers, not {len(flat)}")
        least, most = self._range()
        fractions = (
            self.dtype != FLOATS and flat.dtype.kind == "f" and (flat != np.rint(flat)).any()
        )
        if len(flat) and (fractions or not least <= float(flat.min()) <= float(flat.max()) <= most):
            raise self._first_fault(flat)
        return flat

    def _first_fault(self, flat: Array) -> Fault:
        least, most = self._range()
        whole = self.dtype != FLOATS
        numbers = flat.astype(np.float64, copy=False) if whole else flat
        with np.errstate(invalid="ignore"):
            right = (least <= numbers) & (numbers <= most)
            index = int((right & (numbers == np.rint(numbers)) if whole else right).argmin())
        what = f"{'a whole number' if whole else 'a number'} from {least:g} to {most:g}"
        return expected(what, flat[index].item()).inside(index)
