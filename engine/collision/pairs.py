"""Pairs of pieces that are near each other, with all that is remembered from tick to tick."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..maths import rows_where
from ..table import Table
from ..values import Array
from .geometry import Geometry, Kind
from .manifolds import POINTS, UNUSED
from .pieces import Pieces


@dataclass
class Pairs(Table):
    """Pairs in the order of their keys. A mesh makes one for each triangle that is near."""

    key: Array  # (M,) int64: unique to the two pieces and the triangle
    pieces: Array  # (2, M): A and B
    triangle: Array  # (M,) which one, if A is a mesh; else zero
    size: Array  # (M,) m: of the smaller piece
    reuse: Array  # (M,) m: how far the pieces may shift before the manifold is made anew

    # The last test: where B was, in A's frame, and what was found.
    pose: Array  # (3, 4, M) m: B's axes, times its size, and its position
    gap: Array  # (M,) m; minus infinity before the first test
    apart: Array  # (M,) bool: the gap was beyond the margin, so no points were looked for
    normal: Array  # (3, M), in A's frame
    points: Array  # (3, 4, M) m, in B's frame
    heights: Array  # (4, M) m: of A's surface under each point, along the normal

    # The solver's last answer, from which it starts again.
    impulses: Array  # (8, M) float32 N s a sub-step: each point's, friction's x, y, z, the twist's
    color: Array  # (M,) a bit, or zero

    @classmethod
    def untested(
        cls, geometry: Geometry, pieces: Pieces, key: Array, ends: Array, triangle: Array
    ) -> Pairs:
        count, shape = len(key), pieces.shape.take(ends)
        size = geometry.shapes.size.take(shape).min(axis=0)
        rolls = (geometry.shapes.kind.take(shape) > Kind.BOX).any(axis=0)
        return cls(
            key=key,
            pieces=ends,
            triangle=triangle,
            size=size,
            reuse=size * np.where(rolls, constants.REUSE_ROUND, constants.REUSE_FLAT),
            pose=np.zeros((3, 4, count)),
            gap=np.full(count, -np.inf),
            apart=np.ones(count, bool),
            normal=np.zeros((3, count)),
            points=np.zeros((3, POINTS, count)),
            heights=np.full((POINTS, count), -UNUSED),
            impulses=np.zeros((POINTS + 4, count), np.float32),
            color=np.zeros(count, np.int64),
        )

    def find(self, keys: Array) -> Array:
        """The row of each key, or -1."""
        if not len(self):
            return np.full(len(keys), -1)
        rows = np.minimum(self.key.searchsorted(keys), len(self) - 1)
        return np.where(self.key.take(rows) == keys, rows, -1)

    def merged(self, keep: Array, others: Pairs | None = None) -> Pairs:
        """The pairs that `keep` marks, and `others`, in order."""
        if not others:
            return self if keep.all() else self.take(rows_where(keep))
        joined = Pairs.join([self, others])
        rows = np.concatenate([rows_where(keep), np.arange(len(self), len(joined))])
        return joined.take(rows.take(joined.key.take(rows).argsort(kind="stable")))
