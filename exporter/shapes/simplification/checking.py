"""Where a simplified mesh and its full one part by more than a limit, and by how much at most.

Distance to a triangle is convex, and so is any blend of distances to several. A blend is never less
than the distance to the whole surface, and over a piece of a face it is greatest at a corner. So
the triangles nearest to a piece's corners bound all of it, and tightly: only pieces that span more
than a crease or two have to be split.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ....engine.facets import TINY, cross, length
from ....engine.values import Array
from ..measuring.nearest import TriangleTree
from ..request import Surface

PRECISION = 0.02  # a piece is dropped if it cannot beat the record by this share
LEAST_SPLIT = 0.2  # of an edge, on either side of a split, so that each one gains ground
LENGTH_WEIGHT = 0.01  # of an edge's length, in choosing the one to split: it decides ties
MAX_SPLITS = 64  # in a row; a guard, as pieces are settled long before
BATCH = 16_384  # pieces searched at once; this bounds the memory
MAX_BRINKS = 16  # noted at a time; only one has to outlast a repair
NEXT = [1, 2, 0]


@dataclass
class Strays:
    worst: float  # metres
    where: Array  # (3,) the place of the worst
    faces: Array  # (N,) those that go beyond the limit
    places: Array  # (N, 3) a point of each that does
    # By face, a distance and its place that fall short of the limit by no more than the precision.
    brinks: dict[int, tuple[float, Array]] = field(default_factory=dict)

    def after_repair(self, changed: Array) -> Strays | None:
        """What a new search would find, if a face at the brink is not among those `changed`."""
        for face in self.brinks.keys() & set(changed.tolist()):
            del self.brinks[face]
        if not self.brinks:
            return None
        worst, where = max(self.brinks.values(), key=lambda brink: brink[0])
        return Strays(worst, where, self.faces[:0], self.places[:0], self.brinks)


@dataclass(frozen=True)
class _Pieces:
    faces: Array  # (P,) the one that each is a part of
    corners: Array  # (P, 3, 3)
    distances: Array  # (P, 3) of the corners
    nearest: Array  # (P, 3) the target's triangle for each corner

    def only(self, wanted: Array | slice) -> _Pieces:
        return _Pieces(
            self.faces[wanted], self.corners[wanted], self.distances[wanted], self.nearest[wanted]
        )


def strays(
    source: Surface, faces: Array, target: TriangleTree, limit: float, floor: float
) -> Strays:
    """How far the `faces` of `source`, at least one, are from `target`.

    Distances under `floor` are not worth finding. If any exceeds `limit`, `worst` is only a sample.
    """
    used, places = np.unique(source.triangles[faces].ravel(), return_inverse=True)
    points, places = source.points[used], places.reshape(-1, 3)
    distances, nearest = target.nearest(points)
    whole = _Pieces(faces, points[places], distances[places], nearest[places])
    found = Strays(0.0, points[0], faces[:0], points[:0])
    _note(found, whole, limit)
    stack = [(0, whole)]
    while stack:
        splits, pieces = stack.pop()
        if len(pieces.faces) > BATCH:
            half = len(pieces.faces) // 2
            stack += [(splits, pieces.only(part)) for part in (slice(half, None), slice(half))]
            continue
        settled = (pieces.nearest == pieces.nearest[:, NEXT]).all(axis=1)
        pieces = pieces.only(~settled & ~np.isin(pieces.faces, found.faces))
        table = _table(pieces, target)
        unsettled = _bounds(table) > min(limit, max(floor, found.worst * (1 + PRECISION)))
        if unsettled.any() and splits < MAX_SPLITS:
            pieces = _halved(pieces.only(unsettled), table[unsettled], target)
            _note(found, pieces, limit)
            stack.append((splits + 1, pieces))
    return found


def _note(found: Strays, pieces: _Pieces, limit: float) -> None:
    rows, slots = np.arange(len(pieces.faces)), pieces.distances.argmax(axis=1)
    peaks, places = pieces.distances[rows, slots], pieces.corners[rows, slots]
    if peaks.max() > found.worst:
        found.worst, found.where = float(peaks.max()), places[peaks.argmax()]
    found.faces = np.concatenate([found.faces, pieces.faces[peaks > limit]])
    found.places = np.concatenate([found.places, places[peaks > limit]])
    for row in np.flatnonzero((peaks <= limit) & (peaks * (1 + PRECISION) > limit))[:MAX_BRINKS]:
        found.brinks[int(pieces.faces[row])] = float(peaks[row]), places[row]


def _table(pieces: _Pieces, target: TriangleTree) -> Array:
    """(P, 3, 3): at [p, i, j], how far corner j is from the triangle nearest to corner i."""
    table = pieces.distances[:, None].repeat(3, axis=1)
    p, i, j = np.nonzero(pieces.nearest[:, :, None] != pieces.nearest[:, None])
    table[p, i, j] = target.reach(pieces.corners[p, j, None], pieces.nearest[p, i])
    return table


def _gains(table: Array) -> tuple[Array, Array]:
    """(P, 3) each: how much farther an edge's start, and its end, is from the other's triangle."""
    here = [0, 1, 2]
    own = table[:, here, here]
    return np.maximum(table[:, NEXT, here] - own, 0), np.maximum(
        table[:, here, NEXT] - own[:, NEXT], 0
    )


def _bounds(table: Array) -> Array:
    """(P,) the most that each piece can be off, by the best of a few blends of the table's rows."""
    rows = np.ascontiguousarray(table.transpose(1, 2, 0))  # (3, 3, P)
    a, b = rows, rows[NEXT]
    # Two rows are blended to be equal at two corners, and three to be equal at all.
    rise_a, rise_b = a - a[:, NEXT], b - b[:, NEXT]
    opposed = rise_a * rise_b < 0
    shares = np.abs(rise_a) * opposed / np.maximum(np.abs(rise_a - rise_b), TINY)  # (3, 3, P)
    pairs = a[:, None] + shares[:, :, None] * (b - a)[:, None]  # (3, 3, 3, P)
    weights = np.abs(cross(rise_a[:, 0].T, rise_a[:, 1].T)).T + TINY
    triple = (weights[:, None] / weights.sum(axis=0) * rows).sum(axis=0)
    best = np.minimum(rows.max(axis=1).min(axis=0), pairs.max(axis=2).min(axis=(0, 1)))
    return np.minimum(best, triple.max(axis=0))


def _halved(pieces: _Pieces, table: Array, target: TriangleTree) -> _Pieces:
    """Each piece in two, across the edge where most could hide, about where its crease is."""
    at_start, at_end = _gains(table)
    shares = at_start / np.maximum(at_start + at_end, TINY)
    lengths = length(pieces.corners[:, NEXT] - pieces.corners)
    start = (shares * at_end + LENGTH_WEIGHT * lengths).argmax(axis=1)
    rows, end = np.arange(len(start)), (start + 1) % 3
    share = np.clip(shares[rows, start], LEAST_SPLIT, 1 - LEAST_SPLIT)[:, None]
    splits = (1 - share) * pieces.corners[rows, start] + share * pieces.corners[rows, end]
    distances, nearest = target.nearest(splits)

    both = rows.repeat(2)  # halves stay side by side, so that a batch is one patch of the mesh
    halves = pieces.only(both)
    moved = np.arange(len(both)), np.stack([start, end], axis=1).ravel()
    halves.corners[moved], halves.distances[moved] = splits[both], distances[both]
    halves.nearest[moved] = nearest[both]
    return halves
