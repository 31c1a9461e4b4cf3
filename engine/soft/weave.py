"""The links of cloth and of particles: one Gauss-Seidel sweep in each sub-step.

A link of the length l and the rest length r moves its ends together by (l - r) w / (w + c / h²),
each by its share of their inverse mass w. Here c is its compliance and h the sub-step (Macklin et
al., "Small Steps in Physics Simulation", 2019).

Links of one colour share no node and are solved at once. Each colour has a copy of all nodes, with
its first ends in front and its second ends next. So one `take` leads from a colour to the next, and
nothing is scattered.
"""

from __future__ import annotations

import numpy as np

from ..maths import TINY, einsum, gather, groups_of, rows_where
from ..values import Array
from .stock import Links

F32 = np.float32


class Weave:
    def __init__(
        self, links: Links, rows: Array, ends: Array, weight: Array, substep: float
    ) -> None:
        """Solves the links at `rows`. `ends` is (2, E) for all, and `weight` (V,) in 1/kg."""
        rows = rows[weight.take(ends[:, rows]).any(axis=0)]
        groups = [rows.take(own) for _, own in groups_of(links.color.take(rows))]
        self.rows = np.concatenate([rows[:0], *groups])
        self._force = 1 / (weight.take(ends[:, self.rows]).sum(axis=0) * substep * substep)  # N/m
        self._strain, self._sum = np.zeros((2, len(rows)), F32)
        self._colors: list[_Color] = []

        count, first = len(weight), 0
        place = np.arange(3 * count)  # of each coordinate, in the last colour's copy
        for own in groups:
            part, first = slice(first, first + len(own)), first + len(own)
            a, b = pair = gather(ends, own)
            others = rows_where(np.bincount(pair.ravel(), minlength=count) == 0)
            cells = np.concatenate([_cells(nodes, count) for nodes in (a, b, others)])
            color = _Color(cells, place.take(cells), weight.take(pair), self._strain[part])
            color.measure(links.take(own), self._force[part], substep)
            self._colors.append(color)
            place[cells] = np.arange(3 * count)
        self._home = place

    def begin(self, position: Array) -> None:
        for color in self._colors:
            color.begin(position)
        self._sum[:] = 0

    def solve(self, moved: Array) -> None:
        copy = flat = moved.reshape(-1)
        for color in self._colors:
            copy = color.solve(copy)
        copy.take(self._home, None, flat, "wrap")
        self._sum += self._strain

    def pulls(self) -> Array:
        """N: the sum over this tick's sub-steps, for each of `rows`."""
        lengths = np.sqrt(np.concatenate([color.square for color in self._colors]))
        return np.asarray(self._sum * lengths * self._force)


class _Color:
    """m links that share no node. A link's *strain* is its correction over its length."""

    def __init__(self, cells: Array, order: Array, weight: Array, strain: Array) -> None:
        """Its copy holds `cells` of a (3, V) array, which lie at `order` in the last colour's."""
        count = len(strain)
        self._cells, self._order, self._strain = cells[: 6 * count].reshape(2, -1), order, strain
        self._copy = np.zeros(len(order), F32)
        self._ends = self._copy[: 6 * count].reshape(2, -1)
        self._first, self._second = self._ends
        self._shares = np.tile(weight * [[1], [-1]] / weight.sum(axis=0), 3).astype(F32)
        self._start, self._flat = np.zeros((2, 3 * count), F32)  # spans: as the tick began, and now
        self._span = self._flat.reshape(3, count)
        self.square = np.zeros(count, F32)  # of the lengths, before the last correction

    def measure(self, links: Links, force: Array, substep: float) -> None:
        self._rest, self._longest = links.rest.astype(F32), links.longest.astype(F32)
        self._rest_square = self._rest * self._rest
        self._firmness = (1 / (1 + links.compliance * force)).astype(F32)
        self._squeezed = np.minimum(np.square(links.rebound * substep), self._firmness).astype(F32)
        self._elastic = bool(links.compliance.any())

    def begin(self, position: Array) -> None:
        first, second = position.take(self._cells, None, None, "wrap")
        self._start[:] = second - first

    def solve(self, last: Array) -> Array:
        """From the last colour's copy to its own, solved."""
        flat, span, strain = self._flat, self._span, self._strain
        last.take(self._order, None, self._copy, "wrap")
        np.subtract(self._second, self._first, flat)
        flat += self._start
        square = einsum("in,in->n", span, span, out=self.square)
        if self._elastic:
            size = np.sqrt(square)
            excess = size - self._rest
            excess = np.maximum(excess * self._firmness, excess * self._squeezed)
            np.divide(np.maximum(excess, size - self._longest), size + F32(TINY), strain)
        else:  # (l - r) / l with no root, exact as l nears r (Jakobsen, 2001)
            np.divide(square - self._rest_square, square + self._rest_square, strain)
            np.maximum(strain, strain * self._squeezed, out=strain)
        span *= strain
        self._ends += self._shares * flat
        return self._copy


def _cells(columns: Array, count: int) -> Array:
    """Where these columns lie in a flattened (3, count) array."""
    return (np.arange(3)[:, None] * count + columns).ravel()
