"""Fewer triangles for a mesh that moves, by merging vertices into their neighbours.

No vertex gets a new place, so those that are left follow the bake exactly, with their own UVs.
A wedge is the corners at one vertex that agree in part, UVs, colours and smoothing. The outline
is the borders, and the seams at which wedges meet. A vertex on it may only slide along it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...engine.facets import area_vectors, dot, length
from ...engine.values import Array
from ..shapes.edges import edge_ends, edge_keys, half_edges
from ..shapes.request import Progress
from .quadrics import Quadrics
from .shading import following, twins

ROUND_SHARE = 0.2  # of the moves, the cheapest are tried in one round; more spoils their order
LEAST_COSINE = 0.2  # a triangle that turns further than this has been folded over
LEAST_AREA = 0.01  # one that keeps less of its area has become a line


def collapse(
    poses: Array, triangles: Array, wedges: Array, pinned: Array, budget: int, progress: Progress
) -> Array:
    """(N, 3): triangles, as indices of the given ones' corners. At most `budget`, if it can be.

    `poses` is (K, V, 3), the first at rest; `wedges` is (T, 3), and `pinned` (V,).
    """
    mesh = _Shrinking(poses, triangles, wedges, pinned)
    # In a tight fold almost any move turns a triangle over. The budget matters more than that.
    for guarded in poses, poses[:1]:
        refused = np.empty(0, np.int64)
        while (excess := len(mesh.corners) - budget) > 0:
            moves = mesh.cheapest(refused)
            if not len(moves):
                break
            refused = np.append(refused, mesh.attempt(moves, excess, guarded))
            progress(1 - max(len(mesh.corners) - budget, 0) / (len(triangles) - budget))
    return mesh.corners


class _Shrinking:
    """A move is one number: the vertex that goes in its high half, and its goal in the low."""

    def __init__(self, poses: Array, triangles: Array, wedges: Array, pinned: Array) -> None:
        self.corners = np.arange(triangles.size, dtype=np.int64).reshape(-1, 3)
        self._vertices, self._wedges = triangles.ravel().astype(np.int64), wedges.ravel()
        self._pinned = pinned
        self._quadrics = Quadrics(poses, triangles, np.flatnonzero(np.any(self._outline(), axis=0)))

    @property
    def _triangles(self) -> Array:
        triangles: Array = self._vertices[self.corners]
        return triangles

    def cheapest(self, refused: Array) -> Array:
        moves = np.setdiff1d(self._allowed(), refused)
        order = np.argsort(self._quadrics.costs(*edge_ends(moves)), kind="stable")
        return moves[order[: 1 + int(ROUND_SHARE * len(moves))]]

    def attempt(self, moves: Array, excess: int, guarded: Array) -> Array:
        """Makes those moves that do not meet, and returns those that proved unsound."""
        tearing: list[int] = []
        chosen = np.fromiter(_apart(moves, self._triangles, excess, tearing), np.int64)
        folding = self._folding(chosen, guarded)
        self._make(chosen[~folding])
        return np.append(chosen[folding], np.array(tearing, np.int64))

    def _outline(self) -> tuple[Array, Array]:
        """(3T,) each: the half-edges on a border, and those on a seam."""
        wedges = self._wedges[self.corners].ravel()
        first, second = twins(self._triangles)
        border, seam = np.ones(len(wedges), bool), np.zeros(len(wedges), bool)
        border[first] = border[second] = False
        at_start = wedges[first] != wedges[following(second)]
        seam[first] = seam[second] = at_start | (wedges[second] != wedges[following(first)])
        return border, seam

    def _allowed(self) -> Array:
        starts, ends = half_edges(self._triangles)
        movers, goals = np.append(starts, ends), np.append(ends, starts)
        border, seam = (np.tile(each, 2) for each in self._outline())
        pinned, count = self._pinned, len(self._pinned)
        firsts = np.unique(self._wedges[self.corners], return_index=True)[1]
        wedges = np.bincount(starts[firsts], minlength=count)
        borders = np.bincount(movers[border], minlength=count)
        seams = np.bincount(movers[seam], minlength=count) // 2  # each has two half-edges

        # Where lines of the outline end or meet, a vertex stays.
        inner = (borders == 0) & (seams == 0) & (wedges == 1)
        on_border = (borders == 2) & (seams == 0) & (wedges == 1)
        on_seam = (borders == 0) & (seams == 2) & (wedges == 2)
        allowed = inner[movers] | (on_border[movers] & border) | (on_seam[movers] & seam)

        # A pin goes only to another, and the pin at the end of a row stays.
        moves = movers << 32 | goals
        between_pins = pinned[movers] & pinned[goals]
        amid_pins = np.bincount(np.unique(moves[between_pins]) >> 32, minlength=count) > 1
        result: Array = moves[allowed & (~pinned[movers] | (between_pins & amid_pins[movers]))]
        return result

    def _moved(self, moves: Array) -> tuple[Array, Array]:
        """(T, 3): the triangles after these moves; and (T,): those that are left with no area."""
        movers, goals = edge_ends(moves)
        places = np.arange(len(self._pinned))
        places[movers] = goals
        before = self._triangles
        after = places[before]
        pinched = (after == np.roll(after, 1, axis=1)).any(axis=1)
        return after, pinched & (after != before).any(axis=1)

    def _folding(self, moves: Array, poses: Array) -> Array:
        """(N,): the moves that spoil a triangle in one of these poses."""
        before, (after, gone) = self._triangles, self._moved(moves)
        changed = (before != after).any(axis=1) & ~gone
        before, after = before[changed], after[changed]
        spoilt = np.zeros(len(before), bool)
        for pose in poses:
            old, new = area_vectors(pose[before]), area_vectors(pose[after])
            least = np.maximum(LEAST_COSINE * length(new), LEAST_AREA * length(old))
            spoilt |= dot(old, new) < least * length(old)
        return np.isin(moves >> 32, before[spoilt])

    def _make(self, moves: Array) -> None:
        """A triangle that goes tells which of the goal's corners replaces the mover's wedge."""
        before, (after, gone) = self._triangles, self._moved(moves)
        moving = before != after
        is_goal = before[gone] == after[gone][moving[gone]][:, None]
        heirs = np.zeros(self._wedges.max() + 1, np.int64)
        lost = self.corners[gone]
        heirs[self._wedges[lost[moving[gone]]]] = lost[np.arange(len(lost)), is_goal.argmax(axis=1)]
        self.corners = np.where(moving, heirs[self._wedges[self.corners]], self.corners)[~gone]
        self._quadrics.merge(*edge_ends(moves))


def _apart(moves: Array, triangles: Array, excess: int, tearing: list[int]) -> Iterator[int]:
    """In order, moves that leave each other's triangles alone, until `excess` of those would go.

    A move would tear or pinch the surface if its ends share a neighbour but no triangle with it
    (Dey and others, "Topology Preserving Edge Contraction", 1999), or if it ends a whole piece.
    """
    keys, sharing = np.unique(edge_keys(*half_edges(triangles)), return_counts=True)
    losses = sharing[np.searchsorted(keys, edge_keys(*edge_ends(moves)))]
    neighbours, touched = _neighbours(keys), set[int]()
    for move, mover, goal, lost in np.column_stack([moves, *edge_ends(moves), losses]).tolist():
        if mover in touched or goal in touched:
            continue
        ours, theirs = set(neighbours[mover]), set(neighbours[goal])
        if len(ours & theirs) != lost or len(ours | theirs) == lost + 2:
            tearing.append(move)
            continue
        touched |= ours | {mover}
        yield move
        if (excess := excess - lost) <= 0:
            return


def _neighbours(edges: Array) -> list[list[int]]:
    """Each vertex's, from the keys of distinct edges."""
    ends = edge_ends(edges)
    others = ends[::-1].ravel()[np.argsort(ends.ravel(), kind="stable")].tolist()
    bounds = [0, *np.bincount(ends.ravel()).cumsum().tolist()]
    return [others[start:end] for start, end in pairwise(bounds)]
