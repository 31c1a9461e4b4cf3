"""The highest value of a distance over a set of triangles, by branch and bound.

A probe gives the value at one point of each piece, and a bound for the whole piece. Pieces that
could beat the record are cut up, the most hopeful first. The search has a budget, and its result
is a value that some point has, so it never overstates.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....engine.facets import length, triangle_distance, unit
from ....engine.values import Array
from ..edges import edge_lengths
from ..request import Surface
from .nearest import TriangleTree

BREADTH = 256  # pieces that a round splits
EXPLORING_ROUNDS = 8  # each halves the pieces where most could hide
CLIMBING_ROUNDS = 6  # then only the peaks in sight are narrowed down
CLIMBERS = 24  # the highest pieces, and as many round the very highest
PRECISION = 0.005  # a piece is dropped if it cannot beat the record by this share
# Holes are sought this far past each brink, in records: the first finds one that just matters.
LEAPS = (1.3, 4.0, 16.0)
SMALLEST_HOLE = 2e-4  # of the diagonal: stands in for a record of nothing
MAX_LEAPS = 8192  # for each length; a hole has several brinks, so some may be passed over
MAX_HOLES = 32  # the widest are looked into

Peak = tuple[float, Array | None]  # a distance, and the point that has it


class Samples(NamedTuple):
    points: Array  # (N, 3): one of each piece
    values: Array  # (N,): the distance there, or zero if the point does not count
    bounds: Array  # (N,): no point of the piece has more


# From pieces, (N, 3, 3), the triangle that each was cut from, and a value under which nothing
# matters any more.
Probe = Callable[[Array, Array, float], Samples]


class Search:
    """Over `source`'s triangles, for a value above `record`. It stops once that exceeds `limit`."""

    def __init__(
        self, source: Surface, probe: Probe, record: float = 0.0, limit: float = math.inf
    ) -> None:
        self.record = record
        self.where: Array | None = None
        self._source, self._probe, self._limit = source, probe, limit
        self._corners, self._owners = np.empty((0, 3, 3)), np.empty(0, np.int64)
        self._samples = Samples(np.empty((0, 3)), np.empty(0), np.empty(0))

    def run(
        self, breadth: int = BREADTH, holes: tuple[TriangleTree, Brinks] | None = None
    ) -> Search:
        """`holes` is the surface that distances are taken to, if holes in it would count."""
        points, triangles = self._source.points, self._source.triangles
        used, first = np.unique(triangles, return_index=True)
        self._add(points[used, None].repeat(3, axis=1), first // 3)
        self._add(points[triangles], np.arange(len(triangles)))
        self._refine(EXPLORING_ROUNDS, breadth)
        while holes and not self._is_done and self._look_into_holes(*holes):
            self._refine(EXPLORING_ROUNDS, 0)
        self._refine(CLIMBING_ROUNDS, 0)
        return self

    @property
    def _is_done(self) -> bool:
        return not len(self._owners) or self.record > self._limit

    def _add(self, corners: Array, owners: Array) -> None:
        if not len(owners) or self.record > self._limit:
            return
        fresh = self._probe(corners, owners, self.record)
        best = fresh.values.argmax()
        if fresh.values[best] > self.record:
            self.record, self.where = float(fresh.values[best]), fresh.points[best]
        self._corners = np.concatenate([self._corners, corners])
        self._owners = np.concatenate([self._owners, owners])
        self._samples = Samples(*map(np.concatenate, zip(self._samples, fresh, strict=True)))
        self._keep(self._samples.bounds > self.record * (1 + PRECISION))

    def _keep(self, wanted: Array) -> None:
        self._corners, self._owners = self._corners[wanted], self._owners[wanted]
        self._samples = Samples(*(column[wanted] for column in self._samples))

    def _refine(self, rounds: int, breadth: int) -> None:
        for _ in range(rounds):
            if self._is_done:
                return
            points, values, bounds = self._samples
            split = np.zeros(len(values), bool)
            split[greatest(bounds, breadth)] = split[greatest(values, CLIMBERS)] = True
            if self.where is not None:
                # The true top may lie just over the edge of the best piece, in one that looks dull.
                from_best = length(points - self.where) - spreads(self._corners)[1]
                split[greatest(-from_best, CLIMBERS)] = True
            corners, owners = quartered(self._corners[split]), np.tile(self._owners[split], 4)
            self._keep(~split)
            self._add(corners, owners)

    def _look_into_holes(self, target: TriangleTree, brinks: Brinks) -> bool:
        """Try the source just past the target's brinks, and tell whether that doubled the record.

        No budget would find a manhole in a square by halving, but its rim gives it away.
        """
        before = self.record
        least = max(before, SMALLEST_HOLE * float(length(np.ptp(self._source.points, axis=0))))
        leaps = [leap * least for leap in LEAPS if leap * least < self._samples.bounds.max()]
        if not leaps:
            return False
        middles, steps = brinks()
        stride = 1 + len(middles) // MAX_LEAPS
        probes = np.vstack([middles[::stride] + leap * unit(steps[::stride]) for leap in leaps])
        gaps = target.distances(probes, least)
        probes, gaps = probes[gaps > least], gaps[gaps > least]
        misses, owners = TriangleTree(self._source).nearest(probes)
        widest = greatest(gaps - misses, MAX_HOLES)
        widest = widest[misses[widest] < 0.8 * gaps[widest]]  # else the source ends there too
        corners = self._source.points[self._source.triangles[owners[widest]]]
        self._add(_narrowed(corners, probes[widest], gaps[widest] / 4), owners[widest])
        return self.record > 2 * before


Brinks = Callable[[], tuple[Array, Array]]  # as `Topology.brinks`


def spreads(corners: Array) -> tuple[Array, Array]:
    """Each piece's centre, (N, 3), and the radius about it, (N,)."""
    centers = (corners[:, 0] + corners[:, 1] + corners[:, 2]) / 3
    a, b, c = length(corners - centers[:, None]).T
    return centers, np.maximum(np.maximum(a, b), c)


def quartered(corners: Array) -> Array:
    """Each triangle in four: (4N, 3, 3). Cutting the longest edge makes slivers shorter first."""
    for _ in range(2):
        longest = edge_lengths(corners).argmax(axis=1)
        a, b, c = (corners[np.arange(len(corners)), (longest + i) % 3] for i in range(3))
        middle = (a + b) / 2
        corners = np.concatenate([np.stack([a, middle, c], 1), np.stack([middle, b, c], 1)])
    return corners


def greatest(values: Array, count: int) -> Array:
    return np.argsort(-values, kind="stable")[:count]


def _narrowed(corners: Array, points: Array, radii: Array) -> Array:
    """Of each triangle, a piece within that radius that is nearest to its point."""
    while (spreads(corners)[1] > radii).any():
        quarters = quartered(corners).reshape(4, -1, 3, 3)
        nearest = triangle_distance(points, *quarters.transpose(2, 0, 1, 3)).argmin(axis=0)
        corners = quarters[nearest, np.arange(len(points))]
    return corners
