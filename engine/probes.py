"""Probes: the shapes that queries place in a world without adding them to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .collision.geometry import Geometry
from .definitions import Collider
from .maths import gather, matrix_of, rotate, unit
from .table import Table, columns_of
from .values import Array


@dataclass
class Probes(Table):
    """C placed convex shapes. A query with a compound has several."""

    query: Array  # (C,)
    shape: Array  # (C,) a row of `Geometry.shapes`
    position: Array  # (3, C) m: of the shape's centre
    axes: Array  # (3, 3, C)

    @classmethod
    def place(
        cls,
        geometry: Geometry,
        shapes: Array,
        colliders: Sequence[Collider],
        poses: tuple[Array, Array],
    ) -> Probes:
        """All `colliders`, whose `shapes` are in `geometry`, at each of the Q `poses`."""
        local_axes = matrix_of(unit(columns_of([collider.rotation for collider in colliders], 4)))
        offset = columns_of([collider.position for collider in colliders], 3)
        offset += rotate(local_axes, gather(geometry.shapes.center, shapes))
        count = poses[0].shape[1] * len(shapes)
        query, part = np.divmod(np.arange(count, dtype=np.int64), len(shapes))
        axes = gather(matrix_of(poses[1]), query)
        position = gather(poses[0], query) + rotate(axes, gather(offset, part))
        return cls(query, shapes.take(part), position, rotate(axes, gather(local_axes, part)))

    def half_extents(self, geometry: Geometry, axes: Array) -> Array:
        """(3, C) m: half of each one's bounding box, if it had these `axes`."""
        core = rotate(np.abs(axes), gather(geometry.shapes.half, self.shape))
        return core + geometry.shapes.rounding.take(self.shape)


class Workbench:
    """A world's geometry with the last probe's shapes added, which the next is likely to share."""

    def __init__(self) -> None:
        self._last: tuple[object, Sequence[Collider], Geometry, Array] | None = None

    def widened(self, geometry: Geometry, colliders: Sequence[Collider]) -> tuple[Geometry, Array]:
        """A geometry that holds the shapes of `colliders` too, and their rows in it."""
        if self._last is None or self._last[0] is not geometry.shapes or self._last[1] != colliders:
            wider, rows = geometry, []
            for collider in colliders:
                wider, row = wider.with_shape(collider.shape)
                rows.append(row)
            self._last = geometry.shapes, colliders, wider, np.array(rows)
        return self._last[2:]
