"""Bounding volume hierarchies, built and searched a level at a time.

A box is six float32 numbers: its low corner and its *negated* high corner. The union of boxes is
then their minimum, and an overlap test one comparison. A node has eight children, which keeps
trees shallow: a search costs a round of NumPy calls for each level.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..maths import gather, rows_where
from ..table import Table, put
from ..values import Array

FAN_OUT = 8
FEW = 48  # so many boxes make one wide node: to try them all is quicker than another level
REFITS = 12  # how often a tree is refitted to boxes that have moved, before it is sorted again

# Given the children's boxes at n nodes, (6, 8, n), and each one's query: which to enter, (8, n).
Test = Callable[[Array, Array], Array]


def boxes_between(low: Array, high: Array) -> Array:
    """(6, N), grown by float32's rounding so that they hold the float64 boxes."""
    boxes = np.concatenate([low, -high])
    return (boxes - 2e-7 * np.abs(boxes)).astype(np.float32)


def overlapping(boxes: Array) -> Test:
    """The test for queries that are boxes, (6, Q)."""
    limits = -np.concatenate([boxes[3:], boxes[:3]])

    def test(bounds: Array, query: Array) -> Array:
        return np.logical_and.reduce(bounds <= gather(limits, query)[:, None])

    return test


def pierced(origin: Array, direction: Array, reach: Array) -> Test:
    """The slab test for queries that are rays: (3, Q), (3, Q) and (Q,)."""
    inverse = 1 / np.where(np.abs(direction) < 1e-200, 1e-200, direction)

    def test(bounds: Array, query: Array) -> Array:
        start, scale = (gather(part, query)[:, None] for part in (origin, inverse))
        low, high = (bounds[:3] - start) * scale, (-bounds[3:] - start) * scale
        enter = np.maximum(np.minimum(low, high).max(axis=0), 0)
        leave = np.minimum(np.maximum(low, high).min(axis=0), reach.take(query))
        return (enter <= leave) & (bounds[0] < np.inf)

    return test


@dataclass
class Tree(Table):
    """The nodes of a tree whose root is the first, or of several trees end to end."""

    bounds: Array  # (6, 8, nodes): each child's box; infinite where there is none
    children: Array  # (8, nodes): a node's number, or ~item for a leaf

    @classmethod
    def build(cls, boxes: Array, items: Array, root: int = 0, order: Array | None = None) -> Tree:
        """A tree over `items` and their `boxes`, its nodes numbered from `root` on.

        An `order` that was found for these items when they were elsewhere saves most of the work.
        """
        order = spatial_order(boxes) if order is None else order
        bounds = gather(_padded(boxes, len(order), np.inf), order)
        leaves = ~_padded(items.astype(np.int64), len(order), 0).take(order)
        levels = [_in_nodes(bounds)]
        while levels[0].shape[-1] > 1:
            merged = levels[0].min(axis=1)
            levels.insert(0, _in_nodes(_padded(merged, FAN_OUT, np.inf)))
        children, first = [], root
        for level in levels[:-1]:
            first += level.shape[-1]
            children.append(_in_nodes(np.arange(first, first + level[0].size, dtype=np.int64)))
        children.append(_in_nodes(leaves))
        return cls(np.concatenate(levels, axis=-1), np.concatenate(children, axis=-1))

    def search(self, test: Test, roots: Array) -> tuple[Array, Array]:
        """Every (query, item) that passes `test`. Query i starts at the node `roots[i]`."""
        query, node = np.arange(len(roots)), roots
        if self.children.shape[1] == 1 and self.children.max(initial=-1) < 0:  # one node of leaves
            child, query = test(self.bounds, query).nonzero()
            return query, ~self.children.take(child)
        queries: list[Array] = []
        items: list[Array] = []
        while True:
            entered = rows_where(test(gather(self.bounds, node), query).ravel())
            query = query.take(entered % len(node))
            node = gather(self.children, node).take(entered)
            leaf = node < 0
            leaves = np.count_nonzero(leaf)
            if leaves == len(node):
                return np.concatenate([*queries, query]), np.concatenate([*items, ~node])
            if leaves:
                queries.append(query[leaf])
                items.append(~node[leaf])
                query, node = query[~leaf], node[~leaf]


def _padded(values: Array, count: int, filler: float) -> Array:
    if values.shape[-1] >= count:
        return values
    result = np.full((*values.shape[:-1], count), filler, values.dtype)
    result[..., : values.shape[-1]] = values
    return result


def _in_nodes(values: Array) -> Array:
    """(..., 8 n) as (..., 8, n): each run of eight becomes one node's children."""
    return np.ascontiguousarray(values.reshape(*values.shape[:-1], -1, FAN_OUT).swapaxes(-1, -2))


def spatial_order(boxes: Array) -> Array:
    """The boxes, padded to a power of two, halved again and again across their longest spread.

    The order among equals is NumPy's own. It shapes the tree, but never what a search finds.
    """
    count = boxes.shape[1]
    size = max(FAN_OUT, 1 << (count - 1).bit_length())
    order = np.arange(size)
    if size == FAN_OUT:
        return order
    centers = gather(boxes[:3] - boxes[3:], np.minimum(order, count - 1))
    groups = 1
    while size > FAN_OUT:
        grouped = gather(centers, order).reshape(3, groups, size)
        sample = np.ascontiguousarray(grouped[:, :, :: size // 16].transpose(2, 0, 1))
        axis = (sample.max(axis=0) - sample.min(axis=0)).argmax(axis=0)
        group = np.arange(groups)
        halves = grouped[axis, group].argpartition(size // 2, axis=1)
        order = order.take((halves + group[:, None] * size).ravel())
        groups, size = groups * 2, size // 2
    return order


class BoxIndex:
    """Boxes of which few change at a time: one tree for those at rest, one for those that roam."""

    def __init__(self) -> None:
        self.boxes: Array = np.zeros((6, 0), np.float32)
        self._roaming: Array = np.zeros(0, bool)
        self._roamers: Array = np.zeros(0, np.int64)
        self._resting_tree = self._roaming_tree = self._tree_of(self._roamers)
        self._waste = 0  # how often a box at rest was built into the roaming tree
        self._order, self._age = self._roamers, REFITS  # the roamers' order, and its uses so far

    def extend(self, boxes: Array, active: Array) -> None:
        """Add items. `active` lists all, old and new, that are expected to change."""
        new = np.arange(boxes.shape[1]) + self.boxes.shape[1]
        self.boxes = np.concatenate([self.boxes, boxes], axis=1)
        if 8 * len(new) >= self.boxes.shape[1]:
            self._sort_out(active)
        else:  # a few that join many are not worth a new resting tree
            self._roaming = np.concatenate([self._roaming, np.zeros(len(new), bool)])
            self.update(new, boxes, active)

    def update(self, items: Array, boxes: Array, active: Array) -> None:
        """Change the boxes of `items`, which are among `active`."""
        put(self.boxes, items, boxes)
        newcomers = items[~self._roaming.take(items)]
        self._roaming[newcomers] = True
        self._roamers = np.concatenate([self._roamers, newcomers])
        self._waste += max(0, len(self._roamers) - len(active))
        if self._waste > len(self._roaming):  # by now a full rebuild would have been cheaper
            self._sort_out(active)
            return
        if len(self._roamers) <= FEW:
            self._roaming_tree, self._age = self._tree_of(self._roamers), REFITS
            return
        boxes = gather(self.boxes, self._roamers)
        self._age = 0 if len(newcomers) or self._age >= REFITS else self._age + 1
        if not self._age:
            self._order = spatial_order(boxes)
        self._roaming_tree = Tree.build(boxes, self._roamers, order=self._order)

    def search(self, test: Test, count: int) -> tuple[Array, Array]:
        """Every (query, item) that passes `test`, for `count` queries."""
        roots = np.zeros(count, np.int64)
        query, item = self._resting_tree.search(test, roots)
        current = ~self._roaming.take(item)
        more_queries, more_items = self._roaming_tree.search(test, roots)
        return (
            np.concatenate([query[current], more_queries]),
            np.concatenate([item[current], more_items]),
        )

    def _sort_out(self, active: Array) -> None:
        self._roaming = np.zeros(self.boxes.shape[1], bool)
        self._roaming[active] = True
        self._roamers, self._waste, self._age = active, 0, REFITS
        self._resting_tree = self._tree_of(rows_where(~self._roaming))
        self._roaming_tree = self._tree_of(active)

    def _tree_of(self, items: Array) -> Tree:
        boxes = gather(self.boxes, items)
        if len(items) <= FEW:
            return Tree(boxes[..., None], ~items[:, None])
        return Tree.build(boxes, items)
