"""Rooms that no one part closes, but several do together: the inside of a crate of six boards.

The mesh's connections say nothing of those, so air is let in along the lines of a lattice. A
pocket that it does not reach is a cavity, unless one of many rays from there finds a way out.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ....engine.dynamics.sleep import islands
from ....engine.facets import dot, length
from ....engine.values import Array
from ..convex.primitives import spiral
from .nearest import MAX_PAIRS, TriangleTree

NODES = 26  # along each side of the lattice, whose outermost lie beyond the mesh
ASIDE = np.array([0.5371, 0.4629, 0.5183])  # of a cell: off the planes that artists snap to
LEAST_NODES = 8  # a smaller pocket is a crevice, and saves a collider nothing
SPOT_CHECKS = 256  # nodes that tell which pockets are solid already
MAX_CAVITIES = 16  # the largest pockets are tried
RAYS = (64, 4096)  # a few first: they find the way out of most pockets
MAX_EYES = 512  # nodes that stand for the cavities


class Cavities:
    def __init__(self, tree: TriangleTree, is_solid: Callable[[Array], Array]) -> None:
        self._tree = tree
        low, high = tree.surface.points.min(axis=0), tree.surface.points.max(axis=0)
        self._cell = (high - low) / (NODES - 2)
        nodes = low + (np.indices((NODES,) * 3).reshape(3, -1).T - ASIDE) * self._cell
        pockets = _pockets(tree, nodes)
        sizes = np.bincount(pockets)
        shut_in = np.flatnonzero((pockets > 0) & (sizes[pockets] >= LEAST_NODES))
        checked = _some(shut_in, SPOT_CHECKS)
        hollow = np.unique(pockets[checked[~is_solid(nodes[checked])]])
        hollow = hollow[np.argsort(-sizes[hollow], kind="stable")[:MAX_CAVITIES]]
        sealed = [pocket for pocket in hollow if not self._leaks(nodes[pockets == pocket])]
        self._nodes = nodes[np.isin(pockets, sealed)]

    def contains(self, points: Array) -> Array:
        """(N,): whether each is in plain sight of the nearest node of a cavity."""
        inside = np.zeros(len(points), bool)
        if not len(self._nodes):
            return inside
        low, high = self._nodes.min(axis=0), self._nodes.max(axis=0)
        margin = 2 * length(self._cell)
        near = np.flatnonzero(((points > low - margin) & (points < high + margin)).all(axis=1))
        eyes = _some(self._nodes, MAX_EYES) - low
        for rows in np.array_split(near, 1 + len(near) // MAX_PAIRS):
            nearest = (dot(eyes, eyes) / 2 - (points[rows] - low) @ eyes.T).argmin(axis=1)
            inside[rows] = True
            inside[rows[self._tree.crossings(eyes[nearest] + low, points[rows])[0]]] = False
        return inside

    def _leaks(self, nodes: Array) -> bool:
        for count in RAYS:
            starts = nodes[np.arange(count) % len(nodes)]
            ends = starts + spiral(count) * NODES * length(self._cell)
            if len(np.unique(self._tree.crossings(starts, ends)[0])) < count:
                return True
        return False


def _pockets(tree: TriangleTree, nodes: Array) -> Array:
    """A label shared by the nodes that air can pass between. The outside's is zero."""
    numbers = np.arange(len(nodes)).reshape((NODES,) * 3)
    lines = np.vstack([np.moveaxis(numbers, axis, 2).reshape(-1, NODES) for axis in range(3)])
    line, share = tree.crossings(nodes[lines[:, 0]], nodes[lines[:, -1]])
    free = np.ones((len(lines), NODES - 1), bool)
    free[line, np.minimum(share * (NODES - 1), NODES - 2).astype(np.int64)] = False
    return islands(np.stack([lines[:, :-1][free], lines[:, 1:][free]]), len(nodes))


def _some(rows: Array, count: int) -> Array:
    """At most `count`, in golden steps, which never fall in with the lattice's rows."""
    if len(rows) <= count:
        return rows
    result: Array = rows[(np.arange(count) * (5**0.5 - 1) / 2 % 1 * len(rows)).astype(np.int64)]
    return result
