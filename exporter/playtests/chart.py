"""The bookkeeping of a search for a route: the places reached, and the tries that wait."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.values import Array
from .ground import Kind
from .walker import Walker

CELL = 1.4  # radii. Its diagonal is under the walker's width, so none holds both sides of a wall
GREED = 1.5  # the weight of the way that is left: routes get a little longer, and found far sooner

_AROUND = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]

Cell = tuple[int, int]


@dataclass(frozen=True)
class Place:
    position: Array  # (3,) m
    cell: Cell
    height: float  # m
    cost: float  # m, from the start
    parent: int | None


class Try(NamedTuple):
    """To walk from a place into a cell beside its own."""

    rank: float  # m: what a route this way may cost
    origin: int
    cell: Cell
    kind: Kind
    toll: float  # m, added to the cost of its way


class Chart:
    """A grid about the walker's start. A cell holds one place for each floor."""

    def __init__(self, walker: Walker, goal: Array) -> None:
        self.places: list[Place] = []
        self.tries: list[Try] = []  # a heap
        self._walker, self.size = walker, CELL * walker.radius
        self._heights: dict[Cell, list[float]] = defaultdict(list)
        i, j = (goal - walker.start) @ walker.across / self.size
        self._goal = float(i), float(j), float(goal @ walker.up)

    def claim(self, position: Array, origin: int | None, toll: float) -> int | None:
        """The row of a new place at `position`, or None if its cell has one on that floor."""
        walker = self._walker
        i, j = ((position - walker.start) @ walker.across / self.size).tolist()
        cell, height = (round(i), round(j)), float(position @ walker.up)
        if self._is_taken(cell, height):
            return None
        if origin is not None:
            toll += self.places[origin].cost + math.dist(self.places[origin].position, position)
        self._heights[cell].append(height)
        self.places.append(Place(position, cell, height, toll, origin))
        return len(self.places) - 1

    def offer(self, row: int, kind: Kind, toll: float = 0.0) -> None:
        """Have scouts of this kind try each cell around a place, in their turn."""
        place, (x, y, height) = self.places[row], self._goal
        for i, j in _AROUND:
            cell = place.cell[0] + i, place.cell[1] + j
            if not self._is_taken(cell, place.height):
                left = math.hypot(cell[0] - x, cell[1] - y, (place.height - height) / self.size)
                rank = place.cost + toll + self.size * (math.hypot(i, j) + GREED * left)
                heapq.heappush(self.tries, Try(rank, row, cell, kind, toll))

    def due(self, worst: float, most: int, busy: set[Cell]) -> list[Try]:
        """The best tries that are still of use. Those into `busy` cells wait for the outcome."""
        due: list[Try] = []
        waiting = []
        while self.tries and len(due) < most and self.tries[0].rank <= worst:
            each = heapq.heappop(self.tries)
            if each.cell in busy:
                waiting.append(each)
            elif not self._is_taken(each.cell, self.places[each.origin].height):
                due.append(each)
                busy.add(each.cell)
        for each in waiting:
            heapq.heappush(self.tries, each)
        return due

    def middles(self, cells: list[Cell]) -> Array:
        """(n, 3) m, at the height of the start."""
        offsets = np.array(cells).reshape(-1, 2) * self.size @ self._walker.across.T
        middles: Array = offsets + self._walker.start
        return middles

    def way_to(self, row: int | None) -> Array:
        """(n, 3) m"""
        points = []
        while row is not None:
            points.append(self.places[row].position)
            row = self.places[row].parent
        return np.array(points[::-1])

    def _is_taken(self, cell: Cell, height: float) -> bool:
        """Two floors that the walker fits between are a whole height apart."""
        half = self._walker.half_height
        return any(abs(other - height) < half for other in self._heights.get(cell, ()))
