"""Finding a route: A* over a grid, whose edges are tried by scouts in batches.

From each place that is reached, a scout sets out for each cell around that holds none at that
height. The first to stand in a cell makes a place there, exactly where it stands.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.maths import length, rows_where, unit
from ...engine.table import Table
from ...engine.values import Array
from .goal import Goal
from .ground import LOOSE, Ground, Kind, Scouts

# Lengths here are in radii of the walker, which is also a scout's stride.
CELL = 1.4  # its diagonal is under the walker's width, so none holds both sides of a wall
STRIDES = 3  # enough to get to the middle of the farthest cell around
BLOCKED = 0.1  # a scout that gains less in a stride gives up
LONGEST_FALL = 100  # strides
VOID_FALL = 3  # strides, after which a scout with nothing straight below it is lost
GREED = 1.3  # the weight of the way that is left: routes get a little longer, and found far sooner
BRINK_COST = 6  # a player keeps away from an edge, where there is room
PUSH_COST = 30  # and goes this far round a crate before pushing it
SLACK = 6  # places that are this much worse than the best set out along with it
BATCH = 12  # places that set out in one stride. It and the slack grow as the search spreads
MOST_PLACES = 60_000  # in one spread: a hectare for a walker of human size

_AROUND = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]

Cell = tuple[int, int]


@dataclass(frozen=True)
class Place:
    position: Array  # (3,) m
    cell: Cell
    height: float  # m
    cost: float  # m, from the start
    left: float  # m, straight to the goal
    parent: int | None


@dataclass
class Errands(Table):
    """What each of n scouts is out for."""

    origin: Array  # (n,) its place
    heading: Array  # (3, n)
    toll: Array  # (n,) m, added to the cost of its way
    rank: Array  # (n,) m: its origin's in the queue
    strides: Array  # (n,) taken on the ground
    falls: Array  # (n,) taken in the air


class Search:
    def __init__(
        self, ground: Ground, goal: Goal, shunned: Sequence[Array], tick: Callable[[], None]
    ) -> None:
        """No place is made near those of `shunned`. `tick` is called now and then."""
        self._ground, self._goal, self._shunned, self._tick = ground, goal, shunned, tick
        self._walker, self._radius = ground.walker, ground.walker.radius
        self._places: list[Place] = []
        self._heights: dict[Cell, list[float]] = defaultdict(list)
        self._queue: list[tuple[float, int, Kind, float]] = []  # rank, place, kind and toll
        self._arrival: int | None = None
        self.gave_up = False  # before it had been everywhere that the walker can go

    def route(self) -> Array | None:
        """(n, 3) m: one that the walker can take, if what is loose gives way."""
        start = self._walker.start[:, None]
        scouts = Scouts(np.array([Kind.TRUE]), start, np.zeros(1), np.zeros(1, bool))
        for _ in range(LONGEST_FALL):
            scouts = self._ground.stride(scouts, 0 * start)
            if scouts.grounded[0]:
                self._settle(scouts, [None], np.zeros(1))
                break
        self._spread()
        self.gave_up = self._arrival is None and bool(self._queue)
        return None if self._arrival is None else self._way_to(self._arrival)

    def best_try(self) -> Array:
        """After `route` found none: one that leads the walker up to what keeps it out.

        That is the route of a nimbler walker, or else straight on from the nearest place.
        """
        reachable = range(len(self._places))
        for kind in (Kind.NIMBLE, Kind.NIMBLER):
            self._queue = []
            for row in range(len(self._places)):
                self._enqueue(row, kind)
            self._spread()
            if self._arrival is not None:
                return self._way_to(self._arrival)
        nearest = min(reachable, key=lambda row: self._places[row].left, default=None)
        way = self._walker.start[None] if nearest is None else self._way_to(nearest)
        return np.vstack([way, way[-1] + self._walker.level(self._goal.place - way[-1])])

    def _spread(self) -> None:
        first = len(self._places)
        scouts, errands = self._set_out([])
        while self._arrival is None and (self._queue or len(scouts)):
            if (found := len(self._places) - first) > MOST_PLACES:
                return
            self._tick()
            new, tasks = self._set_out(list(self._due(errands.rank, found)))
            scouts, errands = Scouts.join([scouts, new]), Errands.join([errands, tasks])
            if len(scouts):
                scouts, errands = self._advance(scouts, errands)

    def _due(self, abroad: Array, found: int) -> Iterator[tuple[float, int, Kind, float, Cell]]:
        """The queue's best entries, each with every cell around that it has yet to try."""
        best = min(abroad.min(initial=math.inf), self._queue[0][0] if self._queue else math.inf)
        worst, room = best + self._radius * (SLACK + found / 40), BATCH + found // 10
        while self._queue and room and self._queue[0][0] <= worst:
            entry = heapq.heappop(self._queue)
            place = self._places[entry[1]]
            around = ((place.cell[0] + i, place.cell[1] + j) for i, j in _AROUND)
            cells = [cell for cell in around if not self._is_taken(cell, place.height)]
            room -= bool(cells)
            yield from ((*entry, cell) for cell in cells)

    def _set_out(self, due: list[tuple[float, int, Kind, float, Cell]]) -> tuple[Scouts, Errands]:
        rank, toll = (np.array([each[k] for each in due], float) for k in (0, 3))
        origin, kind = (np.array([each[k] for each in due], np.int64) for k in (1, 2))
        start = np.array([self._places[row].position for row in origin]).reshape(-1, 3)
        cells = np.array([each[4] for each in due]).reshape(-1, 2)
        middles = cells * (CELL * self._radius) @ self._walker.across.T + self._walker.start
        heading = unit(self._walker.level(middles - start).T)
        errands = Errands(origin, heading, toll, rank, 0 * origin, 0 * origin)
        return Scouts.standing(kind, start.T), errands

    def _advance(self, scouts: Scouts, errands: Errands) -> tuple[Scouts, Errands]:
        """One stride. Returns those that go on."""
        moved = self._ground.stride(scouts, errands.heading * self._radius)
        errands.strides += moved.grounded
        errands.falls += ~moved.grounded
        going = length(moved.position - scouts.position) > BLOCKED * self._radius
        going &= (errands.strides < STRIDES) & (errands.falls < LONGEST_FALL)
        if len(falling := rows_where(~moved.grounded & (errands.falls >= VOID_FALL))):
            going[falling] &= self._ground.depths(moved.position[:, falling]) < np.inf
        rows = rows_where(moved.grounded)
        origins, tolls = errands.origin.take(rows).tolist(), errands.toll.take(rows)
        going[rows.take(self._settle(moved.take(rows), origins, tolls))] = False
        return moved.take(rows_where(going)), errands.take(rows_where(going))

    def _settle(self, scouts: Scouts, origins: Sequence[int | None], tolls: Array) -> Array:
        """Make places where these are the first to stand. Returns the rows of those that are."""
        walker, ground, points = self._walker, self._ground, scouts.position.T
        cells = ((points - walker.start) @ walker.across / (CELL * self._radius)).round()
        heights = (points @ walker.up).tolist()
        allowed = np.ones(len(points), bool)
        for spot in self._shunned:
            allowed &= np.linalg.norm(points - spot, axis=1) > CELL * self._radius
        costs = tolls + [self._cost(*pair) for pair in zip(origins, points, strict=True)]
        keys, firsts = [(int(i), int(j)) for i, j in cells.tolist()], []
        for row in np.argsort(costs, kind="stable").tolist():
            if allowed[row] and not self._is_taken(keys[row], heights[row]):
                self._heights[keys[row]].append(heights[row])
                firsts.append(row)
        if not firsts:
            return np.zeros(0, np.int64)

        new = scouts.position[:, firsts]
        costs[firsts] += BRINK_COST * self._radius * ground.on_brink(new)
        left, reached = self._goal.distances(new), self._goal.reached(new)
        beside = ground.meets(new, LOOSE, CELL * self._radius)
        inside = beside & (scouts.kind.take(firsts) == Kind.BOLD)
        if inside.any():
            inside[inside] = ground.meets(new[:, inside], LOOSE)
        for k, row in enumerate(firsts):
            index = len(self._places)
            place = Place(points[row], keys[row], heights[row], costs[row], left[k], origins[row])
            self._places.append(place)
            if reached[k] and self._arrival is None:
                self._arrival = index
            if inside[k] or scouts.kind[row] > Kind.BOLD:
                self._enqueue(index, Kind(scouts.kind[row]))
                continue
            self._enqueue(index, Kind.TRUE)
            if beside[k]:
                self._enqueue(index, Kind.BOLD, PUSH_COST * self._radius)
        return np.array(firsts)

    def _cost(self, origin: int | None, position: Array) -> float:
        if origin is None:
            return 0.0
        return self._places[origin].cost + math.dist(self._places[origin].position, position)

    def _enqueue(self, row: int, kind: Kind, toll: float = 0.0) -> None:
        place = self._places[row]
        heapq.heappush(self._queue, (place.cost + toll + GREED * place.left, row, kind, toll))

    def _is_taken(self, cell: Cell, height: float) -> bool:
        """Two floors that the walker fits between are a whole height apart."""
        half = self._walker.half_height
        return any(abs(other - height) < half for other in self._heights.get(cell, ()))

    def _way_to(self, row: int | None) -> Array:
        points = []
        while row is not None:
            points.append(self._places[row].position)
            row = self._places[row].parent
        return np.array(points[::-1])
