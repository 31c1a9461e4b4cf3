"""A sparse direct solver for systems of 6 x 6 blocks: one for each body, and each joined pair.

It is block LDLᵀ. Nodes that are not neighbours can be eliminated at once, so they are sorted into
*levels*, and each level is a few calls on a batch (Saad, "ILUM: A Multi-Elimination ILU
Preconditioner for General Sparse Matrices", 1996; here nothing is dropped). A chain of n bodies has
log n levels, and a thousand ragdolls have as many as one.

The order and all indices depend on the graph alone, and are worked out when that changes. A vector
is flat, (6, n + 1). Its last node pads what is short, and stands for all that cannot move.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..maths import einsum
from ..values import Array

# Eliminating a node joins its neighbours to each other, and costs the square of their number. A
# graph that would need more than this is not solved whole (see `layers.py`).
MOST_NEIGHBOURS = 14

Schedule = list[list[tuple[int, list[int]]]]  # by level: each node, with its neighbours by then
_SIX = np.arange(6)


def schedule(edges: Array, count: int) -> tuple[Schedule, list[int]]:
    """An order, by least degree, for `count` nodes joined by `edges`, (2, m).

    Also returns the nodes that were left, as they had too many neighbours.
    """
    graph: dict[int, set[int]] = {node: set() for node in range(count)}
    for a, b in edges.T.tolist():
        if max(a, b) < count:
            graph[a].add(b)
            graph[b].add(a)
    levels: Schedule = []
    while graph:
        order = sorted(graph, key=lambda node: len(graph[node]))
        allowed = min(2 * len(graph[order[0]]) + 2, MOST_NEIGHBOURS)
        level, touched = [], set[int]()
        for node in order:
            if node not in touched and len(graph[node]) <= allowed:
                neighbours = graph.pop(node)
                for other in neighbours:
                    graph[other] |= neighbours
                    graph[other] -= {node, other}
                touched |= neighbours
                level.append((node, sorted(neighbours)))
        if not level:
            break
        levels.append(level)
    return levels, list(graph)


class _Level(NamedTuple):
    """m nodes with K neighbours each. With A a node's own block and B those toward them:"""

    front: Array  # (6, m, 12 + 6K): where [A, B, -1] lies in the matrix. m is often short
    fill: Array  # (6K x 6K x m,): and the blocks among the neighbours; m is first unless `wide`
    wide: bool  # m > 6K > 0. NumPy's inner loop should run along the longer of them
    own: Array  # (6, m): where the nodes lie in a vector
    others: Array  # (6K x m,): their neighbours
    both: Array  # (6K + 6, m): the neighbours, then the nodes


Factors = list[tuple[Array, Array]]  # by level: -A⁻¹B, and [-A⁻¹B, A⁻¹]


class Elimination:
    def __init__(self, levels: Schedule, edges: Array, count: int) -> None:
        self._count = count
        fronts = [_padded(level, count) for level in levels]  # (K + 1, m): the node comes last
        pairs = [self._keys_of(front[:, None], front).ravel() for front in fronts]
        self._keys = np.unique(np.concatenate([*pairs, [-1]]))  # block 0 is all zero
        minus_one = 36 * len(self._keys) + np.arange(36).reshape(6, 6, 1)
        self._levels = [self._level(front, minus_one) for front in fronts]
        self._edge_places = self._places(edges, edges).ravel()
        nodes = np.arange(count)[None]
        self._blank = np.zeros(36 * len(self._keys) + 36)
        self._blank[self._places(nodes, nodes)[_SIX, _SIX]] = 1
        self._blank[minus_one[_SIX, _SIX]] = -1

    def factor(self, blocks: Array) -> Factors:
        """Of the identity plus each edge's positive semidefinite `blocks`, (12, 12, m)."""
        matrix = self._blank + np.bincount(self._edge_places, blocks.ravel(), len(self._blank))
        factors = []
        for level in self._levels:
            front = matrix.take(level.front, mode="wrap")
            reduced = _reduced(front)
            solved = np.negative(reduced[..., 6:].transpose(0, 2, 1), order="C")
            passed = solved[:, :-6]
            if level.wide:
                coupling = front[..., 6:-6].transpose(0, 2, 1).copy()
                np.add.at(matrix, level.fill, einsum("kim,kjm->ijm", coupling, passed).ravel())
            elif len(level.fill):
                lost = einsum("kmi,kmj->mij", front[..., 6:-6], reduced[..., 6:-6])
                np.subtract.at(matrix, level.fill, lost.ravel())
            factors.append((passed, solved))
        return factors

    def solve(self, factors: Factors, vector: Array) -> Array:
        """Multiply `vector` by the matrix's inverse, in place."""
        for level, (passed, _) in zip(self._levels[:-1], factors, strict=False):
            np.add.at(vector, level.others, einsum("kim,km->im", passed, vector[level.own]).ravel())
        for level, (_, solved) in zip(self._levels[::-1], factors[::-1], strict=True):
            vector[level.own] = einsum("kim,im->km", solved, vector[level.both])
        return vector

    def entries(self, nodes: Array) -> Array:
        """(6K, m): where `nodes`, (K, m), lie in a vector."""
        return (nodes[:, None] + _SIX[:, None] * (self._count + 1)).reshape(-1, nodes.shape[1])

    def _level(self, front: Array, minus_one: Array) -> _Level:
        others, own = front[:-1], front[-1:]
        parts = [self._places(own, own), self._places(own, others)]
        parts.append(np.broadcast_to(minus_one, parts[0].shape))
        both = self.entries(front)
        fill, wide = self._places(others, others), own.size > 6 * len(others) > 0
        fill = (fill if wide else fill.transpose(2, 0, 1)).ravel()
        places = np.concatenate(parts, axis=1).transpose(0, 2, 1).copy()
        return _Level(places, fill, wide, both[-6:], both[:-6].ravel(), both)

    def _keys_of(self, rows: Array, columns: Array) -> Array:
        keys = rows.astype(np.int64, copy=False) * self._count + columns
        return np.where(np.maximum(rows, columns) < self._count, keys, -1)

    def _places(self, rows: Array, columns: Array) -> Array:
        """(6R, 6C, m): where the blocks between `rows`, (R, m), and `columns`, (C, m), lie."""
        blocks = self._keys.searchsorted(self._keys_of(rows[:, None], columns))
        places: Array = 36 * blocks[:, None, :, None] + np.arange(36).reshape(6, 1, 6, 1)
        return places.reshape(6 * len(rows), 6 * len(columns), rows.shape[1])


def _reduced(front: Array) -> Array:
    """A⁻¹ `front`, whose first six columns are A, by Gauss-Jordan.

    A is positive definite, so no pivot is searched for. Each pivot's row goes to the back of a
    queue of six, which leaves the other five in one slice.
    """
    queue = np.empty((12, *front.shape[1:]))
    queue[:6] = front
    for pivot in range(6):
        row, others = queue[pivot], queue[pivot + 1 : pivot + 6]
        row = np.divide(row, row[:, pivot, None], queue[pivot + 6])
        others -= einsum("km,mj->kmj", others[..., pivot], row)
    return queue[6:]


def _padded(level: list[tuple[int, list[int]]], padding: int) -> Array:
    width = max(len(others) for _, others in level)
    return np.array(
        [[*others, *[padding] * (width - len(others)), node] for node, others in level]
    ).T
