"""All of a world's soft bodies: who comes and goes, who is awake, and what tears."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import events
from ..bodies import Bodies
from ..collision.ridges import Skeletons
from ..forces import Loads
from ..maths import gather, rows_where
from ..queries import Queries
from ..simulation import Simulation
from ..surroundings.explosions.system import blast_at, blasting
from ..systems import System
from ..values import Array
from . import resting
from .batch import Batch, surface_of
from .contacts import Surface
from .making import stock_of
from .pinning import follow_jumps, places_of
from .proxies import Proxies
from .stock import Stock
from .tethers import tether

if TYPE_CHECKING:
    from .handle import SoftBodyHandle

# Cloth on a body trembles by some tenths of a millimetre, and gets nowhere. So its speed is judged
# by how far it has got since it became still, and over no less than this time (s).
TREMOR = 0.1


class SoftBodies(System["SoftBodyHandle"]):
    order = 70  # after the surroundings, which it asks

    def __init__(self) -> None:
        super().__init__()
        self.stock: Stock
        self._watched: Array = np.zeros(
            (2, 0), np.int64
        )  # sleepers, and bodies that would wake them
        self._skeletons = Skeletons()
        self._surface: Surface | None = None  # of those awake; None once they have changed
        self._batch: Batch | None = None  # made with that

    def __getstate__(self) -> dict[str, Any]:
        """A snapshot leaves out the batch, whose arrays are views of each other."""
        return {**vars(self), "_batch": None}

    def append(self, newcomers: Sequence[SoftBodyHandle], simulation: Simulation) -> None:
        stocks = [self.stock] if self.handles else []
        for each in newcomers:
            holders = [-1 if body is None else body._row for body in each._holders]
            stocks.append(stock_of(each.definition, holders, simulation.bodies))
        self.stock, self._surface = Stock.join(stocks), None

    def keep(self, rows: Array, simulation: Simulation) -> None:
        kept = np.isin(np.arange(len(self.handles)), rows)
        soft, body = self._watched
        simulation.wake(body[~kept.take(soft)])
        self._watched = np.array([rows.searchsorted(soft), body])[:, kept.take(soft)]
        self.stock, self._surface = self.stock.only(kept), None

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        self.wake(self._watched[0, np.isin(self._watched[1], bodies)])
        self.unpin(self.stock.pinned()[np.isin(self.stock.pins.body, bodies)])
        return np.zeros(len(self.handles), bool)

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        stock, bodies = self.stock, simulation.bodies
        if blasting(simulation):
            self._take_blast(simulation, queries)
        if not stock.softs.awake.all():
            self._rouse(simulation)
        if not stock.softs.awake.any():
            return None
        batch = self._current_batch(simulation)
        if len(batch.pinning.rows):
            follow_jumps(stock, bodies, simulation.settings.length_scale)
        proxies, way = batch.tick(stock, simulation, queries)
        self._count_stillness(batch.softs, way, simulation)
        self._tear_overloaded(simulation)
        return None if proxies is None else self._loads(proxies, simulation)

    def after(self, simulation: Simulation, queries: Queries) -> None:
        if simulation.rest.due(simulation.ticks) and self.stock.softs.awake.any():
            self._settle(simulation)

    # --- What handles ask for

    def positions(self, row: int, bodies: Bodies) -> Array:
        """(3, V), with the pinned nodes just where their bodies have come to be."""
        stock = self.stock
        position = stock.nodes.position[:, stock.nodes_of(row)].copy()
        pins = stock.pins.take(rows_where(stock.pins.owner == row))
        position[:, pins.node] = places_of(pins, bodies)
        return position

    def wake(self, rows: Array) -> None:
        softs = self.stock.softs
        softs.still_time[rows] = 0
        if not softs.awake.take(rows).all():
            softs.awake[rows], softs.waiting[rows], self._surface = True, False, None
            self._watched = self._watched[:, ~softs.awake.take(self._watched[0])]

    def unpin(self, nodes: Array) -> None:
        stock = self.stock
        loose = np.isin(stock.pinned(), nodes)
        self._change(stock.pins.owner[loose])
        stock.pins = stock.pins.take(rows_where(~loose))

    def tear(self, rows: Array, simulation: Simulation, time: float) -> None:
        """Tear the links at `rows`, unless they are torn."""
        stock, links = self.stock, self.stock.links
        rows = rows[~links.torn.take(rows)]
        if len(rows):
            owner = links.owner.take(rows)
            ends = gather(stock.nodes.position, stock.node_rows(owner, gather(links.ends, rows)))
            handles = [self.handles[row] for row in owner.tolist()]
            nobody, middle = np.full((2, len(rows)), None), (ends[:, 0] + ends[:, 1]) / 2
            batch = events.Batch("tear", time, nobody, middle, soft_bodies=handles)
            simulation.journal.batches.append(batch)
            links.torn[rows], links.tension[rows] = True, 0
            self._change(owner)

    # --- A tick's parts

    def _change(self, rows: Array) -> None:
        """Take note that these have lost pins or links."""
        if len(rows):
            self.wake(rows)
            self.stock.softs.untethered[rows], self._surface = True, None

    def _current_batch(self, simulation: Simulation) -> Batch:
        if self._surface is None:
            tether(self.stock, simulation.bodies)
            self._surface = surface_of(self.stock.only(self.stock.softs.awake), self._skeletons)
            self._batch = None
        if self._batch is None or self._batch.pinning.is_outdated(simulation.bodies):
            self._batch = Batch(self.stock, self._surface, simulation)
        return self._batch

    def _take_blast(self, simulation: Simulation, queries: Queries) -> None:
        nodes = self.stock.nodes
        gained = blast_at(simulation, queries, nodes.position, nodes.area / nodes.mass)
        if gained is not None:
            nodes.velocity += gained
            self.wake(nodes.owner[gained.any(axis=0)])

    def _tear_overloaded(self, simulation: Simulation) -> None:
        """Those beside a tear go first, and few in a tick: so a rip runs, and cloth does not burst.

        A soft body loses one link for each time that the first of them bears its strength.
        """
        links = self.stock.links
        if len(rows := rows_where(links.tension > links.strength)):
            load = links.tension.take(rows) / links.strength.take(rows)
            owner = links.owner.take(rows)  # in order, so sorting leaves it as it is
            ends = self.stock.link_ends()
            frayed = np.bincount(ends[:, links.torn].ravel(), minlength=len(self.stock.nodes))
            urgency = load * (1 + frayed.take(gather(ends, rows)).sum(axis=0))
            order, first = np.lexsort([-urgency, owner]), owner.searchsorted(owner)
            worst = np.arange(len(rows)) - first < load.take(order.take(first))
            time = (simulation.ticks + 1) * simulation.tick_length
            self.tear(rows.take(order[worst]), simulation, time)

    def _loads(self, proxies: Proxies, simulation: Simulation) -> Loads | None:
        """Those of a soft body that has come to rest are passive, and its bodies sleep as one."""
        if not len(slots := proxies.pushed()):
            return None
        rows, softs = proxies.rows.take(slots), self.stock.softs
        simulation.wake(rows)
        loads = Loads(rows, proxies.hand_over(slots))
        if simulation.rest.due(simulation.ticks):
            soft, body = self._company(rows_where(softs.awake), simulation.active, simulation)
            soft, body = soft[np.isin(body, rows)], body[np.isin(body, rows)]
            loads.passive = ~np.isin(rows, body[~self._would_stop(simulation).take(soft)])
            _, first, own = np.unique(soft, return_index=True, return_inverse=True)
            loads.links = np.array([body, body.take(first).take(own)])
        return loads

    # --- Sleep

    def _count_stillness(self, rows: Array, way: Array, simulation: Simulation) -> None:
        settings, tick, softs = simulation.settings, simulation.tick_length, self.stock.softs
        time = np.maximum(softs.still_time.take(rows) + tick, TREMOR)
        slow = (way <= settings.sleep_speed * settings.length_scale * time) & settings.sleep
        softs.still_time[rows] = (softs.still_time.take(rows) + tick) * (
            slow & softs.can_sleep.take(rows)
        )

    def _are_still(self, simulation: Simulation) -> Array:
        return self.stock.softs.still_time >= max(
            simulation.settings.sleep_time, simulation.tick_length / 2
        )

    def _would_stop(self, simulation: Simulation) -> Array:
        return np.asarray(self._are_still(simulation) | resting.are_far(self.stock, simulation))

    def _company(self, rows: Array, pieces: Array, simulation: Simulation) -> Array:
        """(2, m): those at `rows`, each with its holders and its neighbours among `pieces`."""
        held = resting.holders(self.stock)
        near = resting.neighbours(self.stock, rows, pieces, simulation)
        return np.hstack([held[:, np.isin(held[0], rows)], near])

    def _settle(self, simulation: Simulation) -> None:
        stock, softs = self.stock, self.stock.softs
        stops = softs.awake & self._would_stop(simulation)
        if stops.any():
            soft, body = self._company(rows_where(stops), simulation.active, simulation)
            stops[soft[simulation.bodies.awake.take(body)]] = False
        if stops.any():
            company = self._company(
                rows_where(stops), np.arange(len(simulation.pieces)), simulation
            )
            self._watched, self._surface = np.hstack([self._watched, company]), None
            sleeps = stops & self._are_still(simulation)
            softs.awake[stops], softs.waiting[stops & ~sleeps] = False, True
            stock.nodes.velocity[:, stock.by_node(sleeps)] = 0
            stock.nodes.felt[:, stock.by_node(stops)] = resting.felt_by(
                stock.only(stops), simulation
            )

    def _rouse(self, simulation: Simulation) -> None:
        stock, softs = self.stock, self.stock.softs
        if len(simulation.awake):
            soft, body = self._watched
            self.wake(soft[simulation.bodies.awake.take(body)])
            self.wake(
                resting.neighbours(stock, rows_where(~softs.awake), simulation.active, simulation)[
                    0
                ]
            )
        if simulation.rest.due(simulation.ticks):
            self.wake(rows_where(softs.waiting & ~resting.are_far(stock, simulation)))
            sleepers = ~softs.awake & ~softs.waiting
            if sleepers.any() and (len(simulation.systems.running) > 1 or stock.nodes.felt.any()):
                self.wake(resting.notice_a_change(stock, sleepers, simulation))
