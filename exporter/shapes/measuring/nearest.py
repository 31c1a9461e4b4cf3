"""The nearest triangle of a surface, for many points at once.

Each point first gets a good guess, and a tree of boxes then finds the few triangles that could
beat it. Arrays here hold one column for each point or triangle, which NumPy runs through fastest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ....engine.facets import TINY, cross, dot, length, unit
from ....engine.maths import einsum
from ....engine.values import Array
from ..edges import edge_lengths
from ..request import Surface

BRANCHES = 4  # children of a node: fewer levels mean fewer NumPy calls
MAX_ROOTS = 16  # every point is tried against all of these
MAX_PAIRS = 8192  # of a point and a node or triangle, handled at once: they fit the cache
SCOUT_STRIDE = 8  # one point in so many is answered first, and lends its answer to its neighbours
FEW_POINTS = 2048  # fewer lie too far apart for that, and guess by landmarks
LANDMARKS = 512  # triangles whose centres stand for the surface in a guess
CURVE_BITS = 10  # for each axis, of a point's place along the Z-order curve
GRAZE = 1e-6  # of a segment's length: passing so near is a hit, or it could slip between triangles
STEEPEST = 1e100  # stands in for one over zero

# From P queries and their nodes' children, (..., children, P): which to enter, (children, P).
Test = Callable[[Array, Array], Array]


class TriangleTree:
    """Distances to a surface that has at least one triangle. These may have no area."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        corners = surface.points[surface.triangles]
        self._middle = (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2
        self._corners = corners - self._middle
        self._frames = _frames(self._corners)
        self._axes = self._frames[:12].reshape(3, 4, -1)

    def distances(self, points: Array, enough: float = 0.0) -> Array:
        """Each point's distance; of one within `enough`, only some bound that is within it too."""
        return self.nearest(points, enough)[0]

    def nearest(self, points: Array, enough: float = 0.0) -> tuple[Array, Array]:
        """The same distances, (N,), and the triangle that lies at each."""
        columns = np.ascontiguousarray((points - self._middle).T)
        if len(points) * len(self._corners) <= MAX_PAIRS:
            x, y, z = columns.T @ self._axes[:, :3] + self._axes[:, 3:]
            table = _squared_in_frames(x, y, z, self._frames)
            return np.sqrt(table.min(axis=1)), table.argmin(axis=1)
        order = _curve_order(columns) if len(points) > FEW_POINTS else np.arange(len(points))
        squared, triangles = np.empty(len(points)), np.empty(len(points), np.int64)
        squared[order], triangles[order] = self._search(columns.take(order, axis=1), enough**2)
        return np.sqrt(squared), triangles

    def reach(self, corners: Array, triangles: Array) -> Array:
        """(N,): the farthest that any point of each piece, (N, 3, 3), is from its own triangle.

        Distance to a convex set is convex, so that point is a corner.
        """
        result: Array = self.corner_distances(corners.T, triangles).max(axis=0)
        return result

    def corner_distances(self, pieces: Array, triangles: Array) -> Array:
        """(3, N): from the corners of each piece, (axis, corner, N), to its own triangle."""
        columns = np.subtract(pieces, self._middle[:, None, None], order="C")
        frames = self._frames.take(triangles, axis=1)[:, None]
        result: Array = np.sqrt(_squared_distances(columns, frames))
        return result

    def crossings(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Wherever a segment passes through a triangle: which segment, and the share of its way."""
        first, steps = (starts - self._middle).T.copy(), (ends - starts).T.copy()
        with np.errstate(divide="ignore"):
            rates = np.clip(1 / steps, -STEEPEST, STEEPEST)

        def pierces(segment: Array, boxes: Array) -> Array:
            start, rate = first.take(segment, axis=1), rates.take(segment, axis=1)
            low, high = (boxes - start[:, None]) * rate[:, None]
            enters = np.minimum(low, high).max(axis=0, initial=0)
            leaves = np.maximum(low, high, out=high).min(axis=0, initial=1)
            is_empty = boxes[0, 0] > boxes[1, 0]
            result: Array = (enters <= leaves + GRAZE) & ~is_empty
            return result

        segments, shares = [np.empty(0, np.int64)], [np.empty(0)]
        for segment, triangle in self._descend(np.arange(len(starts)), pierces):
            frames = self._frames.take(triangle, axis=1)
            start, step = first.take(segment, axis=1), steps.take(segment, axis=1)
            height, fall = (frames[8:11] * start).sum(0) + frames[11], -(frames[8:11] * step).sum(0)
            share = np.divide(height, fall, out=np.full(len(fall), -1.0), where=fall != 0)
            misses = _squared_distances(start + np.clip(share, 0, 1) * step, frames)
            hit = (share >= 0) & (share <= 1) & (misses <= GRAZE**2 * (step * step).sum(0))
            segments.append(segment[hit])
            shares.append(share[hit])
        return np.concatenate(segments), np.concatenate(shares)

    def _search(self, columns: Array, enough: float) -> tuple[Array, Array]:
        """Squared distances and triangles. Many `columns` must come in the curve's order."""
        best, found = self._guess(columns, enough)
        coarse = columns.astype(np.float32)  # boxes only cull, so they need no more digits

        def could_be_nearer(point: Array, boxes: Array) -> Array:
            gaps = _squared_gaps(coarse.take(point, axis=1)[:, None], boxes)
            result: Array = gaps < best[point].astype(np.float32)
            return result

        for point, triangle in self._descend(np.flatnonzero(best > enough), could_be_nearer):
            squared = self._to(columns.take(point, axis=1), triangle)
            better = np.flatnonzero(squared < best[point])
            np.minimum.at(best, point[better], squared[better])
            won = better[squared[better] == best[point[better]]]
            found[point[won]] = triangle[won]
        return best, found

    def _descend(self, queries: Array, test: Test) -> Iterator[tuple[Array, Array]]:
        order, levels = self._hierarchy
        return ((query, order[leaf]) for query, leaf in descend(levels, queries, test))

    def _guess(self, columns: Array, enough: float) -> tuple[Array, Array]:
        count = columns.shape[1]
        if count <= FEW_POINTS:
            triangles, table = self._landmarks
            scores = np.vstack([columns, np.ones(count)]).T.astype(np.float32) @ table
            found = triangles[scores.argmin(axis=1)]
            return self._to(columns, found), found
        scouted = self._search(np.ascontiguousarray(columns[:, ::SCOUT_STRIDE]), enough)[1]
        before = np.arange(count) // SCOUT_STRIDE
        first, second = scouted[before], scouted[np.minimum(before + 1, len(scouted) - 1)]
        to_first, to_second = self._to(columns, first), self._to(columns, second)
        return np.minimum(to_first, to_second), np.where(to_first <= to_second, first, second)

    def _to(self, columns: Array, triangles: Array) -> Array:
        squared = np.empty(len(triangles))
        for start in range(0, len(triangles), MAX_PAIRS):
            batch = slice(start, start + MAX_PAIRS)
            frames = self._frames.take(triangles[batch], axis=1)
            squared[batch] = _squared_distances(columns[:, batch], frames)
        return squared

    @cached_property
    def _landmarks(self) -> tuple[Array, Array]:
        """Some triangles, and a (4, L) table that ranks their centres by distance from a point."""
        order = self._hierarchy[0]
        triangles = np.unique(order[:: max(1, len(order) // LANDMARKS)])
        centers = self._corners[triangles].mean(axis=1)
        return triangles, np.vstack([-2 * centers.T, dot(centers, centers)]).astype(np.float32)

    @cached_property
    def _hierarchy(self) -> tuple[Array, list[Array]]:
        """Each leaf's triangle, and each level's boxes: (low or high, 3, children, parents)."""
        order = median_order(self._corners.mean(axis=1))
        leaves = np.unique(order, return_index=True)[1]  # a repeat gets an empty box
        low = np.full((3, len(order)), np.inf, np.float32)
        high = -low
        low[:, leaves], high[:, leaves] = self._corners.min(axis=1).T, self._corners.max(axis=1).T
        levels = []
        while low.shape[1] > MAX_ROOTS:
            low, high = low.reshape(3, -1, BRANCHES), high.reshape(3, -1, BRANCHES)
            levels.append(np.ascontiguousarray(np.stack([low, high]).swapaxes(2, 3)))
            low, high = low.min(axis=2), high.max(axis=2)
        return order, [np.stack([low, high])[..., None], *reversed(levels)]


def descend(levels: list[Array], queries: Array, test: Test) -> Iterator[tuple[Array, Array]]:
    """Batches of pairs of a query and a leaf that passed `test` on every level of a complete tree.

    A level is (..., children, parents). Node n's children are the BRANCHES nodes from
    n * BRANCHES on in the next level.
    """
    stack = [(0, queries, np.zeros_like(queries))]
    while stack:
        depth, query, node = stack.pop()
        if len(query) > MAX_PAIRS:
            half = len(query) // 2
            stack += [(depth, query[half:], node[half:]), (depth, query[:half], node[:half])]
        elif depth == len(levels):
            yield query, node
        elif len(query):
            passed = test(query, levels[depth].take(node, axis=-1) if depth else levels[0])
            pair, child = np.divmod(np.flatnonzero(passed.T), len(passed))
            stack.append((depth + 1, query[pair], node[pair] * BRANCHES + child))


def median_order(centers: Array) -> Array:
    """Indices, some repeated to make a power of two, in which every half is a compact group."""
    count = 1 << (len(centers) - 1).bit_length()
    order = (np.arange(count, dtype=np.int64) * len(centers) // count)[None]
    columns = np.ascontiguousarray(centers.T)
    while order.shape[1] > BRANCHES:
        groups = columns.take(order, axis=1)  # (3, groups, members)
        widest = np.ptp(groups, axis=2).argmax(axis=0)
        ranks = np.argsort(groups[widest, np.arange(len(order))], axis=1, kind="stable")
        order = np.take_along_axis(order, ranks, axis=1).reshape(2 * len(order), -1)
    return order.ravel()


def _curve_order(columns: Array) -> Array:
    """An order in which most points lie near the one before."""
    offsets = columns - columns.min(axis=1, keepdims=True)
    cells = (offsets / max(offsets.max(), TINY) * (2**CURVE_BITS - 1)).astype(np.int64)
    bits = np.arange(CURVE_BITS, dtype=np.int64)
    spread = ((np.arange(2**CURVE_BITS)[:, None] >> bits & 1) << 3 * bits).sum(axis=1)
    x, y, z = spread[cells]
    return np.argsort(x | y << 1 | z << 2, kind="stable")


def _squared_gaps(columns: Array, boxes: Array) -> Array:
    gaps = np.maximum(columns, boxes[0])
    np.minimum(gaps, boxes[1], out=gaps)
    gaps -= columns
    gaps *= gaps
    result: Array = gaps[0] + gaps[1] + gaps[2]
    return result


def _frames(corners: Array) -> Array:
    """(15, T): each triangle as two right triangles, back to back on its longest edge.

    The rows are three axes with their offsets (along that edge, up to the apex, and the normal)
    from the foot of the altitude; then the edge's length before and after the foot, and the height.
    """
    rows = np.arange(len(corners))
    longest = edge_lengths(corners).argmax(axis=1)
    a, b, apex = (corners[rows, (longest + i) % 3] for i in range(3))
    base = length(b - a)
    along = np.where(base[:, None] > 0, unit(b - a), (1.0, 0.0, 0.0))
    normal = cross(along, apex - a)
    no_area = length(normal) <= 1e-12 * base  # then any normal to the edge will do
    normal[no_area] = cross(along[no_area], np.eye(3)[np.abs(along[no_area]).argmin(axis=1)])
    upward = unit(cross(normal, along))
    before, height = np.clip(dot(apex - a, along), 0, base), np.abs(dot(apex - a, upward))
    foot = a + before[:, None] * along
    axes = (np.vstack([axis.T, -dot(axis, foot)]) for axis in (along, upward, cross(along, upward)))
    return np.ascontiguousarray(np.vstack([*axes, before, base - before, height]))


def _squared_distances(columns: Array, frames: Array) -> Array:
    """From points, (3, ...), to triangles, (15, ...). The two broadcast."""
    axes = frames[:12].reshape(3, 4, *frames.shape[1:])
    x, y, z = einsum("ai...,i...->a...", axes[:, :3], columns) + axes[:, 3]
    return _squared_in_frames(x, y, z, frames)


def _squared_in_frames(x: Array, y: Array, z: Array, frames: Array) -> Array:
    """The same, from points that are on the triangles' own axes."""
    width, height = np.where(x < 0, frames[12], frames[13]), frames[14]
    # Mirrored into one half, and taken from the sharp end of its base, the point has the slope
    # from (0, 0) to (-width, height) before it, and the base from (0, 0) to (-width, 0).
    x = np.abs(x) - width
    share = (y * height - x * width) / (width * width + height * height + TINY)
    share = np.minimum(np.maximum(share, 0), 1)
    to_slope = (x + share * width) ** 2 + (y - share * height) ** 2
    to_base = np.maximum(x, 0) ** 2 + np.minimum(y, 0) ** 2
    beyond_slope = (y > 0) & (x * height + y * width >= 0)
    result: Array = np.where(beyond_slope, to_slope, to_base) + z * z
    return result
