"""The particles of all soft bodies that are awake, as collision sees them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...collision.pairs import places_in
from ...collision.ridges import Skeletons
from ...maths import gather, length, padded_runs, runs, starts_of
from ...values import Array
from .ballast import Tautness
from .bearing import Bearing


class Elements:
    """Edges or faces, listed by particle."""

    def __init__(self, corners: Array, particles: int) -> None:
        self.corners = corners.astype(np.int64)  # (2 or 3, N)
        flat = self.corners.ravel()
        order = flat.argsort(kind="stable")
        self._listed = order % max(corners.shape[1], 1)
        others = [np.roll(self.corners, -turn, axis=0).ravel() for turn in range(1, len(corners))]
        self._others = gather(np.array(others), order)  # (1 or 2, listings)
        self._count = np.bincount(flat, minlength=particles)
        self._first = starts_of(self._count)

    def around(self, particle: Array) -> tuple[Array, Array, Array]:
        """Each (i, element) where the element has `particle[i]` for a corner, and its others."""
        count = self._count.take(particle)
        rows = runs(self._first.take(particle), count)
        own = np.arange(len(particle)).repeat(count)
        return own, self._listed.take(rows), gather(self._others, rows)

    def ring(self, particle: Array) -> Array:
        """(K, M): the next corner of each element at these, which have some. The last repeats."""
        count = self._count.take(particle)
        return self._others[0].take(padded_runs(self._first.take(particle), count, count.max()))


class Sides:
    """From which side each edge or face last saw the ridges near it."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._key, self._direction = np.zeros(0, np.int64), np.zeros((3, 1))

    def keep(self, key: Array, direction: Array) -> None:
        """`direction`, (3, M), by the sorted `key`, in place of all that was known."""
        self._key, self._direction = key, np.concatenate([direction, np.zeros((3, 1))], axis=1)

    def recall(self, key: Array) -> Array:
        """(3, M): zero for those that are new."""
        return gather(self._direction, places_in(self._key, key))


@dataclass
class Surface:
    """P particles. It is made anew whenever some come, go or are torn apart."""

    radius: Array  # (P,) m: how far each keeps from bodies
    friction: Array  # (P,)
    group: Array  # (P,) bits
    mask: Array  # (P,) bits
    edges: Array  # (2, E): a rope's segments and the sides of a cloth's triangles
    faces: Array  # (3, F)
    skeletons: Skeletons = field(default_factory=Skeletons)  # may be taken over from the last

    def __post_init__(self) -> None:
        count = len(self.radius)
        self.segments, self.triangles = Elements(self.edges, count), Elements(self.faces, count)
        self.bearing, self.tautness = Bearing(), Tautness()
        self.wander: Array = np.zeros((3, count), np.float32)  # m, since each became still
        self._span: Array | None = None
        self.segment_sides, self.triangle_sides = Sides(), Sides()

    def forget_sides(self) -> None:
        self.segment_sides.forget()
        self.triangle_sides.forget()

    def span(self, position: Array) -> Array:
        """(P,) m: the longest edge at each particle, as it was when this was first asked."""
        if self._span is None:
            self._span = np.zeros(len(self.radius))
            lengths = length(gather(position, self.edges[0]) - gather(position, self.edges[1]))
            np.maximum.at(self._span, self.edges.ravel(), np.tile(lengths, 2))
        return self._span
