"""Reading and writing one property of many objects in one call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine.values import Array

WIDTHS = {
    "location": 3,
    "rotation_euler": 3,
    "rotation_quaternion": 4,
    "rotation_axis_angle": 4,
    "scale": 3,
    "matrix_world": 16,
    "matrix_basis": 16,
    "matrix_parent_inverse": 16,
}


class Columns:
    """The N objects of a Blender collection, for as long as it holds the same ones."""

    def __init__(self, collection: Any, objects: Sequence[Any]) -> None:
        self.collection, self.count = collection, len(objects)
        foreign = [row for row, obj in enumerate(objects) if obj.library or obj.override_library]
        self._locked = {
            name: [row for row in foreign if objects[row].is_property_readonly(name)]
            for name in WIDTHS
        }

    def locked(self) -> Array:
        """(N,): those that some write passes over, as they belong to a library."""
        rows = [row for rows in self._locked.values() for row in rows]
        return np.isin(np.arange(self.count), rows)

    def read(self, name: str) -> Array:
        """(N, width). A matrix comes by columns."""
        values = np.empty((self.count, WIDTHS[name]), np.float32)
        self.collection.foreach_get(name, values.ravel())
        return values

    def write(self, name: str, values: Array) -> None:
        """Blender gives the values of a locked object to the next one, so they are left out.

        Should it ever stop doing so, reading back shows that, and a plain write follows.
        """
        if locked := self._locked[name]:
            free = np.delete(values, locked, axis=0)
            self.collection.foreach_set(name, np.concatenate([free, values[locked]]).ravel())
            if self._is_written(name, free, locked):
                return
        self.collection.foreach_set(name, values.ravel())

    def _is_written(self, name: str, free: Array, locked: list[int]) -> bool:
        if name == "matrix_basis":  # never reads back the same, and only ever guides the light
            return True
        return np.array_equal(np.delete(self.read(name), locked, axis=0), free, equal_nan=True)


def by_columns(matrices: Array) -> Array:
    """(n, 4, 4) as Blender holds them: (n, 16)."""
    return matrices.transpose(0, 2, 1).astype(np.float32, order="C").reshape(-1, 16)


def by_rows(columns: Array) -> Array:
    return columns.reshape(-1, 4, 4).transpose(0, 2, 1)
