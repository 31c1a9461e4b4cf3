"""How often a surface winds round a point: 1 inside a closed one, a half across its opening.

This is the generalised winding number (Jacobson, Kavan and Sorkine-Hornung, 2013), without its
sum over every triangle. A lid on each opening closes the surface, whose number is then a count
of a ray's crossings. Only the lids' solid angle remains to be taken away, and far lids act as
dipoles (Barill and others, "Fast winding numbers for soups and clouds", 2018).
"""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from ....engine import maths
from ....engine.facets import TINY, area_vectors, dot, length
from ....engine.maths import runs, starts_of
from ....engine.values import Array
from .nearest import BRANCHES, MAX_PAIRS, MAX_ROOTS, descend, median_order
from .topology import border, lids

# Rays start a little aside and run a little askew, so that none meets a modelled edge exactly.
NUDGE = np.array([0.5377, 0.3183, 0.7813]) * 1e-8  # of the surface's size
SKEW = np.array([[1, 0, 0.0137035], [0, 1, 0.0271828], [0, 0, 1]])
CELLS_PER_ROOT = 2.0  # along the grid's side, for each root of the triangle count
ENTRIES = 24  # in the grid for each triangle, at most: long slivers make it coarser
FAR = 3.0  # in a group's radii. From there on its dipole is off by a few thousandths of a turn.
FAIRLY_FAR = 1.4  # and from here by a few hundredths
UNDECIDED = (0.28, 0.65)  # only a rough number between these is worked out again


class Winding:
    def __init__(self, points: Array, triangles: Array) -> None:
        self._nudge = NUDGE * np.ptp(points, axis=0).max()
        closing = points[lids(border(triangles))]
        closing = closing[area_vectors(closing).any(axis=1)]
        self._crossings = _Crossings(np.vstack([points[triangles], closing]))
        self._lids = _SolidAngles(closing) if len(closing) else None

    def numbers(self, points: Array) -> Array:
        """(N,), for (N, 3). They are precise where it matters: near a half."""
        points = points + self._nudge
        whole = self._crossings.count(points)
        if self._lids is None:
            return whole
        numbers: Array = whole - self._lids.turns(points, FAIRLY_FAR)
        close = (np.abs(numbers) > UNDECIDED[0]) & (np.abs(numbers) < UNDECIDED[1])
        numbers[close] = whole[close] - self._lids.turns(points[close], FAR)
        return numbers


class _Crossings:
    """Triangles sorted into the columns of a grid, for rays that run up those columns."""

    def __init__(self, corners: Array) -> None:
        self._origin = corners[0, 0] if len(corners) else np.zeros(3)
        corners = (corners - self._origin) @ SKEW.T
        shadows = 2 * area_vectors(corners)[:, 2]
        seen = np.abs(shadows) > 1e-14 * np.abs(corners).max(initial=0) ** 2
        corners, shadows = corners[seen], shadows[seen]
        self._signs = np.sign(shadows)
        if not len(corners):
            return
        a, u, v = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        # (9, T): a corner, the matrix that gives a point's shares of u and v, and their rise.
        inverse = np.array([v[:, 1], -v[:, 0], -u[:, 1], u[:, 0]]) / shadows
        self._table = np.array([*a.T, *inverse, u[:, 2], v[:, 2]])
        self._sort(corners[..., :2].min(axis=1), corners[..., :2].max(axis=1))

    def count(self, points: Array) -> Array:
        """(N,): how many more triangles each point's ray leaves by than it enters by."""
        total = np.zeros(len(points))
        if not len(self._signs) or not len(points):
            return total
        points = (points - self._origin) @ SKEW.T
        cells = self._cells(points[:, :2]) @ (self._side, 1)
        counts, columns = self._counts[cells], np.ascontiguousarray(points.T)
        batches = np.cumsum(counts) // (2 * MAX_PAIRS)
        for start, end in pairwise([0, *(np.flatnonzero(np.diff(batches)) + 1), len(points)]):
            sizes = counts[start:end]
            triangle = self._members[runs(self._firsts[cells[start:end]], sizes)]
            table = self._table.take(triangle, axis=1)
            x, y, z = columns[:, start:end].repeat(sizes, axis=1) - table[:3]
            s, t = table[3] * x + table[4] * y, table[5] * x + table[6] * y
            hit = (s > 0) & (t > 0) & (s + t < 1) & (s * table[7] + t * table[8] > z)
            point = np.arange(end - start).repeat(sizes)[hit]
            total[start:end] = np.bincount(point, self._signs[triangle[hit]], end - start)
        return total

    def _sort(self, low: Array, high: Array) -> None:
        self._low = low.min(axis=0)
        self._span = high.max(axis=0) - self._low
        self._side = math.ceil(CELLS_PER_ROOT * math.sqrt(len(low)))
        while True:
            first = self._cells(low)
            spans = self._cells(high) - first + 1
            sizes = spans.prod(axis=1)
            if sizes.sum() <= ENTRIES * len(low):
                break
            self._side = self._side * 2 // 3
        triangle = np.arange(len(low)).repeat(sizes)
        row, column = np.divmod(runs(np.zeros_like(sizes), sizes), spans[triangle, 1])
        cells = (first @ (self._side, 1))[triangle] + row * self._side + column
        self._members = triangle[np.argsort(cells, kind="stable")]
        self._counts = np.bincount(cells, minlength=self._side**2)
        self._firsts = starts_of(self._counts)

    def _cells(self, places: Array) -> Array:
        scaled = (places - self._low) * (self._side / self._span)
        result: Array = np.clip(scaled, 0, self._side - 1).astype(np.int64)
        return result


class _SolidAngles:
    """A complete tree over triangles, laid out as `TriangleTree`'s, with a dipole in each node."""

    def __init__(self, corners: Array) -> None:
        order = median_order(corners.mean(axis=1))
        self._origin = corners[0, 0]
        corners = corners[order] - self._origin
        self._corners = np.ascontiguousarray(corners.transpose(1, 2, 0))  # (corner, axis, T)
        vectors = np.zeros((len(order), 3))
        once = np.unique(order, return_index=True)[1]
        vectors[once] = area_vectors(corners[once])
        self._levels: list[Array] = []  # each (7, children, parents)
        count = len(order)
        while count > MAX_ROOTS:
            dipoles = _dipoles(corners, vectors, count).reshape(7, -1, BRANCHES)
            self._levels.insert(0, np.ascontiguousarray(dipoles.swapaxes(1, 2)))
            count //= BRANCHES
        self._levels.insert(0, _dipoles(corners, vectors, count)[..., None].copy())

    def turns(self, points: Array, far: float) -> Array:
        """(N,): the solid angle of the triangles' backs, in whole spheres."""
        columns = np.ascontiguousarray((points - self._origin).T)
        coarse = columns.astype(np.float32)
        total = np.zeros(len(points))

        def add_unless_near(point: Array, dipoles: Array) -> Array:
            x, y, z = dipoles[:3] - coarse.take(point, axis=1)[:, None]
            squared = x * x + y * y + z * z
            near: Array = squared <= dipoles[6] * far**2
            squared[near] = np.inf
            angles = (x * dipoles[3] + y * dipoles[4] + z * dipoles[5]) / squared / np.sqrt(squared)
            np.add.at(total, point, angles.sum(axis=0).astype(np.float64))
            return near

        for point, leaf in descend(self._levels, np.arange(len(points)), add_unless_near):
            arms = self._corners.take(leaf, axis=2) - columns.take(point, axis=1)
            np.add.at(total, point, _solid_angles(arms))
        return total / (4 * math.pi)


def _dipoles(corners: Array, vectors: Array, count: int) -> Array:
    """(7, count): each group's centre, its area vector, and its squared radius."""
    weights = length(vectors).reshape(count, -1, 1)
    areas = weights.sum(axis=1)
    centers = (corners.mean(axis=1).reshape(count, -1, 3) * weights).sum(axis=1) / (areas + TINY)
    arms = corners.reshape(count, -1, 3) - centers[:, None]
    squared = np.where(areas[:, 0] > 0, dot(arms, arms).max(axis=1), -1)
    sums = vectors.reshape(count, -1, 3).sum(axis=1)
    return np.vstack([centers.T, sums.T, squared]).astype(np.float32)


def _solid_angles(arms: Array) -> Array:
    """Of triangles, (corner, axis, N), from the origin (Van Oosterom and Strackee, 1983)."""
    a, b, c = arms
    la, lb, lc = np.sqrt(np.einsum("cin,cin->cn", arms, arms))
    spread = la * lb * lc + maths.dot(a, b) * lc + maths.dot(b, c) * la + maths.dot(c, a) * lb
    result: Array = 2 * np.arctan2(maths.dot(a, maths.cross(b, c)), spread)
    return result
