"""Finding a route: A* over a grid, whose edges are tried by scouts in batches.

From each place that is reached, a scout sets out for each cell around that holds none on that
floor. The first to stand in a cell makes a place there, exactly where it stands.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.maths import length, rows_where, unit
from ...engine.table import Table
from ...engine.values import Array
from .chart import Chart, Try
from .goal import Goal
from .ground import LOOSE, Ground, Kind, Scouts

# Lengths here are in radii of the walker, which is also a scout's stride.
STRIDES = 3  # enough to get to the middle of the farthest cell around
BLOCKED = 0.1  # a scout that gains less in a stride gives up
LONGEST_FALL = 100  # strides
VOID_FALL = 3  # strides, after which a scout with nothing straight below it is lost
BRINK_COST = 6  # a player keeps away from an edge, where there is room
PUSH_COST = 30  # and goes this far round a crate before pushing it

# A stride costs much the same for one scout as for twenty, so tries that are not the best go along.
# The longer a search takes, the less its ranks are worth, and the more of them go at once.
BATCH, BATCH_GROWTH = 12, 0.08  # scouts that set out in a stride; and more, for each place found
SLACK, SLACK_GROWTH = 3, 0.04  # how much worse than the best they may be; likewise

MOST_PLACES = 60_000  # a hectare, for a walker of human size
MOST_NIMBLE_PLACES = 10_000  # these only serve to explain a failure


@dataclass
class Errands(Table):
    """What each of n scouts is out for."""

    tries: Array  # (n,) objects
    heading: Array  # (3, n)
    strides: Array  # (n,) taken on the ground
    falls: Array  # (n,) taken in the air


class Search:
    def __init__(
        self, ground: Ground, goal: Goal, shunned: Sequence[Array], tick: Callable[[], None]
    ) -> None:
        """No place is made near those of `shunned`. `tick` is called now and then."""
        self._ground, self._goal, self._shunned, self._tick = ground, goal, shunned, tick
        self._walker, self._radius = ground.walker, ground.walker.radius
        self._chart = Chart(ground.walker, goal.place)
        self._arrival: int | None = None
        self.gave_up = False  # before it had been everywhere that the walker can go

    @property
    def has_arrived(self) -> bool:
        return self._arrival is not None

    def route(self) -> Array | None:
        """(n, 3) m: one that the walker can take, if what is loose gives way."""
        start = self._walker.start[:, None]
        scouts = Scouts(np.array([Kind.TRUE]), start, np.zeros(1), np.zeros(1, bool))
        for _ in range(LONGEST_FALL):
            scouts = self._ground.stride(scouts, 0 * start)
            if scouts.grounded[0]:
                self._chart.claim(scouts.position[:, 0], None, 0.0)
                self._open([0], scouts)
                break
        self._spread(MOST_PLACES)
        self.gave_up = self._arrival is None and bool(self._chart.tries)
        return None if self._arrival is None else self._chart.way_to(self._arrival)

    def best_try(self) -> Array:
        """After `route` found none: one that leads the walker up to what keeps it out.

        That is the route of a nimbler walker, or else straight on from the nearest place.
        """
        chart, way = self._chart, self._walker.start[None]
        if chart.places:
            positions = np.array([place.position for place in chart.places]).T
            way = chart.way_to(int(self._goal.distances(positions).argmin()))
        for kind in (Kind.NIMBLE, Kind.NIMBLER):
            chart.tries.clear()
            for row in range(len(chart.places)):
                chart.offer(row, kind)
            self._spread(MOST_NIMBLE_PLACES)
            if self._arrival is not None:
                return chart.way_to(self._arrival)
        return np.vstack([way, way[-1] + self._walker.level(self._goal.place - way[-1])])

    def _spread(self, most: int) -> None:
        chart, first = self._chart, len(self._chart.places)
        scouts, errands = self._set_out([])
        while self._arrival is None and (chart.tries or len(scouts)):
            if (found := len(chart.places) - first) > most:
                return
            self._tick()
            best = min((each.rank for each in (*errands.tries, *chart.tries[:1])), default=math.inf)
            worst = best + self._radius * (SLACK + SLACK_GROWTH * found)
            busy = {each.cell for each in errands.tries}
            new, tasks = self._set_out(chart.due(worst, int(BATCH + BATCH_GROWTH * found), busy))
            scouts, errands = Scouts.join([scouts, new]), Errands.join([errands, tasks])
            if len(scouts):
                scouts, errands = self._advance(scouts, errands)

    def _set_out(self, due: list[Try]) -> tuple[Scouts, Errands]:
        chart, none = self._chart, np.zeros(len(due), np.int64)
        start = np.array([chart.places[each.origin].position for each in due]).reshape(-1, 3)
        heading = unit(self._walker.level(chart.middles([each.cell for each in due]) - start).T)
        errands = Errands(np.fromiter(due, object, len(due)), heading, none, none)
        return Scouts.standing(np.array([each.kind for each in due], np.int64), start.T), errands

    def _advance(self, scouts: Scouts, errands: Errands) -> tuple[Scouts, Errands]:
        """One stride. Returns those that go on."""
        ground = self._ground
        moved = ground.stride(scouts, errands.heading * self._radius)
        errands.strides += moved.grounded
        errands.falls += ~moved.grounded
        going = length(moved.position - scouts.position) > BLOCKED * self._radius
        going &= (errands.strides < STRIDES) & (errands.falls < LONGEST_FALL)
        if len(falling := rows_where(~moved.grounded & (errands.falls >= VOID_FALL))):
            going[falling] &= ground.depths(moved.position[:, falling]) < np.inf

        allowed, firsts, places = moved.grounded.copy(), [], []
        for spot in self._shunned:
            allowed &= length(moved.position - spot[:, None]) > self._chart.size
        rows = rows_where(allowed)
        tolls = BRINK_COST * self._radius * ground.on_brink(moved.position[:, rows])
        for row, toll in zip(rows.tolist(), tolls.tolist(), strict=True):
            each = errands.tries[row]
            place = self._chart.claim(moved.position[:, row].copy(), each.origin, each.toll + toll)
            if place is not None:
                firsts.append(row)
                places.append(place)
        if firsts:
            self._open(places, moved.take(np.array(firsts)))
            going[firsts] = False
        return moved.take(rows_where(going)), errands.take(rows_where(going))

    def _open(self, places: list[int], scouts: Scouts) -> None:
        """Go on from new places, given the scouts that made them."""
        ground, chart = self._ground, self._chart
        if (reached := self._goal.reached(scouts.position)).any():
            self._arrival = places[int(reached.argmax())]
        beside = ground.meets(scouts.position, LOOSE, chart.size)
        inside = beside & (scouts.kind == Kind.BOLD)
        if inside.any():
            inside[inside] = ground.meets(scouts.position[:, inside], LOOSE)
        for k, (row, kind) in enumerate(zip(places, map(Kind, scouts.kind.tolist()), strict=True)):
            if inside[k] or kind > Kind.BOLD:
                chart.offer(row, kind)
                continue
            chart.offer(row, Kind.TRUE)
            if beside[k]:
                chart.offer(row, Kind.BOLD, PUSH_COST * self._radius)
