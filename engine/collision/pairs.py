"""Pairs of pieces that are near each other, with all that is remembered from tick to tick."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..maths import gather, rows_where
from ..table import Table
from ..values import Array
from .forms import Kind
from .geometry import Geometry
from .manifolds import POINTS, UNUSED
from .pieces import Pieces
from .routines import routine_numbers
from .surfaces import ROLLING


@dataclass
class Pairs(Table):
    """M pairs. A mesh makes one for each triangle that is near."""

    key: Array  # (M,) int64: unique to the two pieces and the triangle
    pieces: Array  # (2, M): A and B
    triangle: Array  # (M,) which one, if A is a mesh; else zero
    wanted: Array  # (M,) bool: false once their boxes have parted, until the table is swept
    routine: Array  # (M,) an index into ROUTINES
    size: Array  # (M,) m: of the smaller piece
    reuse: Array  # (M,) m: how far the pieces may move before the manifold is made anew
    surface: Array  # (4, M) float32: as `Surfaces.between`, with rolling friction times the radius

    # The last test.
    odometer: Array  # (M,) m: the sum of the pieces' odometers then
    gap: Array  # (M,) m
    count: Array  # (M,) how many slots hold points; zero if the gap was beyond the margin
    normal: Array  # (3, M), in A's frame
    points: Array  # (3, 4, M) float32 m, in B's frame
    heights: Array  # (4, M) m: of A's surface under each point, along the normal

    # The solver's last answer, from which it starts again.
    impulses: Array  # (10, M) float32 N s a sub-step: each point's; friction's force and torque
    color: Array  # (M,) a bit, or zero

    @classmethod
    def untested(
        cls, geometry: Geometry, pieces: Pieces, key: Array, ends: Array, triangle: Array
    ) -> Pairs:
        count, shape = len(key), pieces.shape.take(ends)
        size, kind = geometry.shapes.gauge.take(shape).min(axis=0), geometry.shapes.kind.take(shape)
        rolls = ((kind > Kind.BOX) & (kind != Kind.SPHERE)).any(axis=0)
        material = pieces.material.take(ends)
        if len(geometry.triangles):
            painted = pieces.has_regions.take(ends[0])
            material[0] += gather(geometry.triangles.region, triangle) * painted
        surface = geometry.surfaces.between(material[0], material[1])
        surface[ROLLING] *= geometry.shapes.rolling_radius.take(shape).min(axis=0)
        return cls(
            key=key,
            pieces=ends,
            triangle=triangle,
            wanted=np.ones(count, bool),
            routine=routine_numbers(geometry, shape),
            size=size,
            reuse=size * np.where(rolls, constants.REUSE_ROUND, constants.REUSE_FLAT),
            surface=surface,
            odometer=np.full(count, -np.inf),
            gap=np.zeros(count),
            count=np.zeros(count, np.int8),
            normal=np.zeros((3, count)),
            points=np.zeros((3, POINTS, count), np.float32),
            heights=np.full((POINTS, count), -UNUSED),
            impulses=np.zeros((POINTS + 6, count), np.float32),
            color=np.zeros(count, np.int64),
        )

    def without(self, pieces: Array) -> Pairs:
        return self.take(rows_where(~np.isin(self.pieces, pieces).any(axis=0)))


class Parked:
    """The contacts of sleeping bodies, which wake with the impulses that held them.

    They lie in sorted tables, each at most half as long as the one before. So to add a few among
    many costs little, and a key is found in a few searches.
    """

    def __init__(self) -> None:
        self._tables: list[Pairs] = []

    def add(self, pairs: Pairs) -> None:
        if not len(pairs):
            return
        while self._tables and len(self._tables[-1]) < 2 * len(pairs):
            older = self._tables.pop()
            pairs = Pairs.join([older.take(rows_where(older.wanted)), pairs])
        self._tables.append(pairs.take(pairs.key.argsort(kind="stable")))

    def restore(self, fresh: Pairs) -> None:
        """Overwrite those of `fresh` that were parked, and strike them off here."""
        for table in reversed(self._tables):
            places = places_in(table.key, fresh.key)
            rows = rows_where((places >= 0) & table.wanted.take(places) & (fresh.count == 0))
            if len(rows):
                fresh.put(rows, table.take(places.take(rows)))
                fresh.color[rows] = 0
            table.wanted[places[places >= 0]] = False

    def forget(self, pieces: Array) -> None:
        for table in self._tables:
            table.wanted &= ~np.isin(table.pieces, pieces).any(axis=0)


def places_in(ordered: Array, keys: Array) -> Array:
    """Where each of `keys` stands in the sorted array `ordered`, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    places = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return np.where(ordered.take(places) == keys, places, -1)
