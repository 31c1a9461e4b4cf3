"""What the narrow phase's routines are given, and what they answer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..table import Table
from ..values import Array

POINTS = 4  # a manifold's most: enough for one face to lie steadily on another
UNUSED = 1e15  # the gap of a point that is not there


def graze_of(size: Array) -> Array:
    """How far (m) a pair of this size may reach into each other's edges and still slide by."""
    least = np.minimum(size * size.dtype.type(constants.GRAZE_MOST), constants.GRAZE_LEAST)
    return np.maximum(size * size.dtype.type(constants.GRAZE), least)


@dataclass
class Couples(Table):
    """M pairs of shapes, A and B, each pair in the frame of its A."""

    a: Array  # (M,) a row of `Geometry.shapes`
    b: Array  # (M,) likewise; never a mesh
    triangle: Array  # (M,) which one, if A is a mesh
    axes: Array  # (3, 3, M): B's rotation
    position: Array  # (3, M) m: B's centre
    margin: Array  # (M,) m: gaps beyond this are of no interest
    size: Array  # (M,) m: of the smaller shape; tolerances are shares of it
    guess: Array  # (3, M): the normal that the pair had last, or zero


@dataclass
class Manifolds(Table):
    """Where M couples touch or may soon, in the frames of their As.

    K is four, or one from a routine that never finds more.
    """

    gap: Array  # (M,) m: negative in overlap; beyond the margin it is only a lower bound
    normal: Array  # (3, M): from A to B
    points: Array  # (3, K, M) m: on B's surface
    gaps: Array  # (K, M) m: each point's gap along the normal, or UNUSED

    @classmethod
    def without_points(cls, gap: Array, normal: Array) -> Manifolds:
        count = len(gap)
        return cls(gap, normal, np.zeros((3, POINTS, count)), np.full((POINTS, count), UNUSED))

    @classmethod
    def of_one_point(cls, gap: Array, normal: Array, point: Array) -> Manifolds:
        return cls(gap, normal, point[:, None], gap[None].copy())

    def in_full(self) -> Manifolds:
        """With all four slots."""
        if len(self.gaps) == POINTS:
            return self
        gaps = np.full((POINTS, len(self)), UNUSED)
        gaps[0] = self.gaps[0]
        return Manifolds(self.gap, self.normal, self.points.repeat(POINTS, axis=1), gaps)

    def like(self, other: Manifolds) -> Manifolds:
        """With as many slots as `other`."""
        return self if len(other.gaps) == 1 else self.in_full()

    def touching(self) -> Array:
        """(M,): which have a point."""
        return self.gaps[0] < UNUSED / 2
