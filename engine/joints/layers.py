"""Which joints are solved together.

As a rule all of them are, exactly, as one *layer*. That would cost more than linear time for a big
wall or net. Such an island is dealt into spanning forests instead, each of which is solved exactly
in its turn: Gauss-Seidel over a few large blocks.
"""

from __future__ import annotations

from collections import defaultdict
from math import inf

import numpy as np

from ..dynamics.movers import Movers
from ..dynamics.sleep import islands
from ..maths import einsum, gather, rows_where
from ..values import Array
from .elimination import Elimination, Factors, schedule
from .frames import Frames
from .gauge import Gauge
from .rows import JointRows, Part
from .tracks import Segments

# For each `Part`: how far down, and how far up, the projection may move its coordinate.
_MENDS = np.array([[-inf, 0, -inf, 0, 0, -inf], [inf, inf, 0, 0, 0, inf]])


class Layer:
    """J joints with R rows among n bodies, and what their graph implies.

    Vectors over the bodies are flat, (6, n + 1), in the scaled units of `Movers`.
    """

    def __init__(
        self, joints: Array, movable: Array, frames: Frames, rows: JointRows, segments: Segments
    ) -> None:
        self.joints, self.frames = joints, frames.take(joints)
        self.bodies, self.nodes = _graph(self.frames.ends, gather(movable, joints))
        count = len(self.bodies)
        self._padded_bodies = np.append(self.bodies, np.iinfo(np.int64).max)
        self._elimination = Elimination(schedule(self.nodes, count)[0], self.nodes, count)
        self._entries = self._elimination.entries(self.nodes)  # (12, J)
        self._flat_entries, self._size = self._entries.ravel(), 6 * (count + 1)

        self.rows = rows_where(np.isin(rows.joint, joints))
        self.joint = joints.searchsorted(rows.joint.take(self.rows))  # (R,) among the J
        coordinate, self.part = rows.coordinate.take(self.rows), rows.part.take(self.rows)
        self.place = coordinate * len(joints) + self.joint  # (R,) in a flat (C, J)
        self.angular = coordinate >= 3
        self.gauge = Gauge(self.frames, segments, 6 if self.angular.any() else 3)
        self.shape = self.gauge.coordinates, len(joints)
        self.is_ = {part: self.part == part for part in Part}
        self.springs = rows_where(self.is_[Part.SPRING])
        self.sprung = self.by_coordinate(self.is_[Part.SPRING]) > 0  # (C, J)
        self.always_held = self.is_[Part.LOCK] | self.is_[Part.SPRING]
        self.mends = gather(_MENDS, self.part)

        self.shared: Array | None = None  # (R,) bool: another layer moves its bodies too
        self.breakable = bool(np.isfinite(self.frames.strength).any())
        self.only_locks = bool(self.is_[Part.LOCK].all()) and not self.breakable
        self.in_loops = self.bodies[_in_loops(self.nodes, count)]
        self.looped = len(self.in_loops) > 0

    def slots(self, movers: Movers) -> Array:
        """(n + 1,): each node's slot among the `movers`, which are in order."""
        return movers.rows.searchsorted(self._padded_bodies)

    def by_coordinate(self, values: Array) -> Array:
        """(C, J): the sums of the rows' `values`."""
        return np.bincount(self.place, values, self.shape[0] * self.shape[1]).reshape(self.shape)

    def at_ends(self, vector: Array) -> Array:
        """(12, J): the body's six entries, then the base's."""
        return gather(vector, self._entries)

    def rates(self, jacobian: Array, vector: Array, free: Array) -> Array:
        """(C, J): the coordinates' rates, which are `free` but for the velocities in `vector`."""
        return free + einsum("cin,in->cn", jacobian, self.at_ends(vector))

    def along_rows(self, jacobian: Array, vector: Array) -> Array:
        """(R,): J `vector`, for a `jacobian` of (C, 12, J)."""
        return einsum("cin,in->cn", jacobian, self.at_ends(vector)).take(self.place)

    def spread(self, jacobian: Array, impulses: Array) -> Array:
        """Jᵀ `impulses`: what they would do to bodies that nothing held."""
        changes = einsum("cin,cn->in", jacobian, self.by_coordinate(impulses))
        return np.bincount(self._flat_entries, changes.ravel(), self._size)

    def blocks(self, jacobian: Array, firmness: Array) -> Array:
        """(12, 12, J): each joint's share of Jᵀ D J, where D holds the rows' `firmness`."""
        return einsum("cin,cjn->ijn", jacobian * self.by_coordinate(firmness)[:, None], jacobian)

    def factor(self, blocks: Array) -> Factors:
        return self._elimination.factor(blocks)

    def respond(self, factors: Factors, jacobian: Array, impulses: Array) -> Array:
        """(1 + Jᵀ D J)⁻¹ Jᵀ `impulses`."""
        return self._elimination.solve(factors, self.spread(jacobian, impulses))


def deal(ends: Array, movable: Array) -> list[Array]:
    """The joints of each layer, given their `ends`, (2, J), and which of those are `movable`."""
    bodies, nodes = _graph(ends, movable)
    count = len(bodies)
    inner = nodes.max(axis=0) < count
    crowded = schedule(nodes, count)[1]
    if not crowded:
        return [np.arange(len(inner))]
    label = islands(nodes[:, inner], count)
    left = inner & np.isin(label.take(nodes.min(axis=0)), label.take(crowded))
    anchored = nodes.min(axis=0)[~inner].tolist()
    layers: list[Array] = []
    while left.any():
        chosen, parents = _forest(nodes, rows_where(left), anchored)
        if not layers:  # a net's lines of tension run whole, if trees are joined where they meet
            seams = left & ~np.isin(nodes, parents).any(axis=0)
            if not schedule(nodes[:, chosen | seams], count)[1]:
                chosen |= seams
        layers.append(chosen if layers else chosen | ~left)
        left, anchored = left & ~chosen, []
    return [rows_where(layer) for layer in reversed(layers)]  # the fullest has the last word


def _graph(ends: Array, movable: Array) -> tuple[Array, Array]:
    """The n bodies that can move, and the ends as nodes: n for those that cannot."""
    bodies = np.unique(ends[movable])
    return bodies, np.where(movable, bodies.searchsorted(ends), len(bodies))


def _in_loops(nodes: Array, count: int) -> Array:
    """Marks the nodes of islands that have more joints than a tree, which may hang from one."""
    inner, first = nodes.max(axis=0) < count, nodes.min(axis=0)
    label = islands(nodes[:, inner], count)
    joints = np.bincount(label.take(first), minlength=count)
    anchored = np.bincount(label.take(first[~inner]), minlength=count) > 0
    looped: Array = joints >= np.bincount(label, minlength=count) + anchored
    return looped.take(label)


def _forest(nodes: Array, joints: Array, roots: list[int]) -> tuple[Array, list[int]]:
    """Marks those of `joints` that span their bodies, by the shortest ways from `roots`.

    Also returns the nodes that have children.
    """
    graph: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for joint, (a, b) in zip(joints.tolist(), nodes[:, joints].T.tolist(), strict=True):
        graph[a].append((b, joint))
        graph[b].append((a, joint))
    chosen, parent = np.zeros(nodes.shape[1], bool), dict[int, int]()
    for starts in [roots, *([node] for node in graph)]:
        queue = [node for node in dict.fromkeys(starts) if node not in parent]
        parent.update(dict.fromkeys(queue, -1))
        for node in queue:
            for other, joint in graph.get(node, ()):
                if other not in parent:
                    parent[other] = node
                    queue.append(other)
                chosen[joint] |= parent[other] == node
    return chosen, list(parent.values())
