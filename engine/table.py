"""Tables: records stored as parallel arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from .maths import gather
from .values import Array

# The C library gives memory back to the system whenever a tick frees its temporary arrays, and the
# next tick then pays a page fault for each 4 kB: a fifth of all time in a large pile. Once glibc
# has seen a block this large freed, it keeps twice as much at hand (mallopt(3), M_MMAP_THRESHOLD).
# The block is never touched, so elsewhere this costs nothing.
np.empty(31 << 20, np.uint8)


class Table:
    """A base for dataclasses of arrays whose last axis counts the records."""

    def __len__(self) -> int:
        return int(next(iter(vars(self).values())).shape[-1])

    def take(self, rows: Array) -> Self:
        """A new table of the records at `rows`."""
        return type(self)(*[gather(column, rows) for column in vars(self).values()])

    def put(self, rows: Array, other: Self) -> None:
        """Overwrite the records at `rows` with those of `other`."""
        for column, values in zip(vars(self).values(), vars(other).values(), strict=True):
            put(column, rows, values)

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """The records of all `tables`, in order."""
        columns = zip(*[vars(table).values() for table in tables], strict=True)
        return cls(*[np.concatenate(parts, axis=-1) for parts in columns])


def put(column: Array, rows: Array, values: Array) -> None:
    column[..., rows] = values


def columns_of(values: Sequence[object], *shape: int, dtype: type = np.float64) -> Array:
    """Python values, each of `shape`, as one array with the records on its last axis."""
    rows: Array = np.array(values, dtype).reshape(len(values), *shape)
    return np.ascontiguousarray(np.moveaxis(rows, 0, -1))
