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

from ..maths import TINY, einsum, gather, groups_of, length, rows_where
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
        self._ends = gather(ends, self.rows)
        self._strain = np.zeros(len(rows), F32)  # the last correction, as a share of the length
        self._sum = np.zeros(len(rows), F32)
        self._spans = np.zeros(3 * len(rows), F32)  # as the tick began, colour after colour
        self._force = 1 / (weight.take(self._ends).sum(axis=0) * substep * substep)  # N/m
        self._colors: list[_Color] = []

        count, first = len(weight), 0
        place = np.arange(3 * count)  # of each coordinate, in the last colour's copy
        cells = [np.zeros(0, np.int64)]
        for own in groups:
            part, first = slice(first, first + len(own)), first + len(own)
            a, b = pair = gather(ends, own)
            others = rows_where(np.bincount(pair.ravel(), minlength=count) == 0)
            order = np.concatenate([_cells(nodes, count) for nodes in (a, b, others)])
            spans = self._spans[3 * part.start : 3 * part.stop]
            color = _Color(place.take(order), weight.take(pair), spans, self._strain[part])
            color.measure(links.take(own), self._force[part])
            self._colors.append(color)
            place[order] = np.arange(3 * count)
            cells.append(_cells(np.arange(part.start, part.stop), len(rows)))
        self._home, self._span_cells = place, np.concatenate(cells)

    def begin(self, position: Array) -> None:
        span = gather(position, self._ends[1]) - gather(position, self._ends[0])
        self._spans[:] = span.take(self._span_cells)
        self._length = length(span)
        self._sum[:] = 0

    def solve(self, moved: Array) -> None:
        copy = flat = moved.reshape(-1)
        for color in self._colors:
            copy = color.solve(copy)
        copy.take(self._home, None, flat, "wrap")
        self._sum += self._strain

    def pulls(self) -> Array:
        """N: the sum over this tick's sub-steps, for each of `rows`."""
        return np.asarray(self._sum * self._length * self._force)


class _Color:
    """m links that share no node."""

    def __init__(self, order: Array, weight: Array, spans: Array, strain: Array) -> None:
        count = len(strain)
        self._order, self._spans, self._strain = order, spans, strain
        self._copy = np.zeros(len(order), F32)
        self._ends = self._copy[: 6 * count].reshape(2, -1)
        self._first, self._second = self._ends
        self._shares = np.tile(weight * [[1], [-1]] / weight.sum(axis=0), 3).astype(F32)
        self._flat = np.zeros(3 * count, F32)
        self._span = self._flat.reshape(3, count)

    def measure(self, links: Links, force: Array) -> None:
        self._rest, self._longest = links.rest.astype(F32), links.longest.astype(F32)
        self._square = self._rest * self._rest
        self._firmness = (1 / (1 + links.compliance * force)).astype(F32)
        self._elastic = bool(links.compliance.any())

    def solve(self, last: Array) -> Array:
        """From the last colour's copy to its own, solved."""
        flat, span, strain = self._flat, self._span, self._strain
        last.take(self._order, None, self._copy, "wrap")
        np.subtract(self._second, self._first, flat)
        flat += self._spans
        square = einsum("in,in->n", span, span)
        if self._elastic:
            size = np.sqrt(square)
            excess = np.maximum((size - self._rest) * self._firmness, size - self._longest)
            np.divide(excess, size + F32(TINY), strain)
        else:  # (l - r) / l with no root, exact as l nears r (Jakobsen, 2001)
            np.divide(square - self._square, square + self._square, strain)
        span *= strain
        self._ends += self._shares * flat
        return self._copy


def _cells(columns: Array, count: int) -> Array:
    """Where these columns lie in a flattened (3, count) array."""
    return (np.arange(3)[:, None] * count + columns).ravel()
