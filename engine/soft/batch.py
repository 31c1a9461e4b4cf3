"""The soft bodies that are awake, laid out for the solver, and the order of their tick.

The solver works in float32 on how far each node has `moved` since the tick began. That is as exact
10 km from the origin as at it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..bodies import Bodies
from ..collision.ridges import Skeletons
from ..dynamics.runaways import top_speed
from ..maths import clamp, gather, length, rows_where
from ..values import Array
from .bending import bendings_of
from .chains import Chains
from .contacts import Contacts, Surface
from .medium import Medium
from .pinning import JUMP, Pinning
from .proxies import Proxies
from .stock import PARTICLES, ROPE, Stock, boxes_of
from .tethers import Tethers
from .weave import Weave

if TYPE_CHECKING:
    from ..queries import Queries
    from ..simulation import Simulation

F32 = np.float32

# Sub-steps a second. What one sweep leaves of a stretch falls with the square of this.
SUBSTEP_RATE = 480.0


class Batch:
    """It keeps nothing from one tick to the next, so it can be made anew at any time."""

    def __init__(self, stock: Stock, surface: Surface, simulation: Simulation) -> None:
        awake = stock.softs.awake
        self.softs, self._own = rows_where(awake), (own := stock.only(awake))
        self._node_rows = _compact(rows_where(stock.by_node(awake)))
        self._firsts = own.nodes.owner.searchsorted(np.arange(len(own.softs)))
        self._substeps = max(1, round(SUBSTEP_RATE * simulation.tick_length))
        self._substep = substep = simulation.tick_length / self._substeps

        self.pinning = Pinning(own, simulation.bodies)
        self._pin_rows = rows_where(awake.take(stock.pins.owner)).take(self.pinning.rows)
        weight, ends, links = self.pinning.weight, own.link_ends(), own.links
        self._medium = Medium(own, weight > 0, substep, simulation.settings.gravity)
        self._weight = weight.astype(F32)  # for contacts, which leave pinned nodes alone
        self._weight[own.pinned()] = 0
        self._surface = surface
        roped = own.softs.kind.take(links.owner) == ROPE
        weave = Weave(links, rows_where(~roped & ~links.torn), ends, weight, substep)
        chains = Chains(
            links, rows_where(roped & ~links.torn), ends, weight, substep, self._substeps
        )
        tethers = Tethers(own, weight)
        self._chains = chains
        self._loads = _lightest_loads(own, simulation.bodies).take(links.owner.take(chains.rows))
        self._linkers = [each for each in (weave, chains) if len(each.rows)]
        link_rows = rows_where(awake.take(stock.links.owner))
        self._link_rows = [link_rows.take(each.rows) for each in self._linkers]
        self._bendings = bendings_of(own, weight, substep * SUBSTEP_RATE, self._substeps)
        # The later a solver comes, the better it is met.
        self._solvers: list[Tethers | Weave | Chains] = [tethers] if tethers.needed else []
        self._solvers += self._linkers

    def tick(
        self, stock: Stock, simulation: Simulation, queries: Queries
    ) -> tuple[Proxies | None, Array]:
        """Move its nodes in `stock`. Also returns how far each has `_wandered`."""
        nodes, rows, tick = stock.nodes, self._node_rows, simulation.tick_length
        position, velocity = nodes.position[:, rows], nodes.velocity[:, rows]
        velocity = clamp(velocity, np.array(top_speed(simulation.settings))).astype(F32, "C")
        position = np.ascontiguousarray(position)
        self._medium.begin(position, velocity, simulation)
        for bending in self._bendings:
            bending.begin(position)
        for solver in self._solvers:
            solver.begin(position)
        travel = (velocity + self._medium.acceleration * F32(tick)) * F32(tick)
        contacts = self._contacts(stock, simulation, queries, position, travel)
        aim = gather(stock.pins.aim, self._pin_rows)
        pinned = self.pinning.is_needed(simulation.bodies, aim)
        proxies = self._proxies(pinned, contacts, simulation)
        if proxies is not None and pinned:
            jump = JUMP * simulation.settings.length_scale
            self.pinning.begin(proxies, simulation.bodies, position, aim, jump)

        stride = velocity * F32(self._substep)
        moved = self._sub_steps(stride, pinned, proxies, contacts)
        if pinned:
            stock.pins.aim[:, self._pin_rows] = self.pinning.aims()
        self._store(stock, position + moved, stride / F32(self._substep))
        return proxies, self._wandered(stock, moved)

    def _wandered(self, stock: Stock, moved: Array) -> Array:
        """(s,) m: the farthest that any node of each has got since that one became still."""
        still = self._own.by_node(stock.softs.still_time.take(self.softs) > 0)
        self._surface.wander = self._surface.wander * still + moved
        return np.maximum.reduceat(length(self._surface.wander), self._firsts).astype(np.float64)

    def _proxies(
        self, pinned: bool, contacts: Contacts | None, simulation: Simulation
    ) -> Proxies | None:
        """For the moving bodies that hold or touch the nodes, if there are any."""
        bodies = self.pinning.bodies if pinned else self.pinning.bodies[:0]
        if contacts is not None:
            bodies = np.append(bodies, contacts.bodies)
        if not len(bodies):
            return None
        proxies = Proxies(simulation, bodies, self._substeps)
        if contacts is not None:
            contacts.attach(proxies)
        return proxies

    def _contacts(
        self, stock: Stock, simulation: Simulation, queries: Queries, position: Array, travel: Array
    ) -> Contacts | None:
        """This tick's. Ropes with a load take the ballast that those call for."""
        chains, surface, tug = self._chains, self._surface, None
        if self._loads.any():
            tension = stock.links.tension.take(self._link_rows[self._linkers.index(chains)])
            tug = chains.tugs(
                surface.tautness.foresee(tension, self._loads, simulation.tick_length)
            )
        contacts = Contacts.gather(
            simulation, queries, surface, position, travel, self._weight, tug
        )
        if tug is not None and contacts is not None:
            free, share = self._weight > 0, np.ones(len(tug))
            share[free] = contacts.weight[free] / self._weight[free]
            chains.take_ballast(share)
        return contacts

    def _sub_steps(
        self, stride: Array, pinned: bool, proxies: Proxies | None, contacts: Contacts | None
    ) -> Array:
        """Returns how far the nodes moved, and leaves their last `stride`."""
        moved, count = np.zeros_like(stride), self._substeps
        for done in range(count):
            self._medium.apply(stride)
            last, moved = moved, moved + stride
            if proxies is not None:
                proxies.advance()
            if pinned:
                self.pinning.lead(moved)
            for bending in self._bendings:
                if done in bending.due:
                    bending.solve(moved)
            for solver in self._solvers:
                solver.solve(moved)
            if pinned:
                self.pinning.pull(moved)
            if contacts is not None:
                contacts.project(moved, last, (done + 1) / count)
            np.subtract(moved, last, stride)
        if contacts is not None:
            contacts.finish(moved)
        return moved

    def _store(self, stock: Stock, position: Array, velocity: Array) -> None:
        rows = self._node_rows
        stock.nodes.position[:, rows], stock.nodes.velocity[:, rows] = position, velocity
        stock.softs.box[:, self.softs] = boxes_of(position, self._firsts, self._own.softs.radius)
        for linker, links in zip(self._linkers, self._link_rows, strict=True):
            stock.links.tension[links] = linker.pulls() / self._substeps


def _compact(rows: Array) -> Array | slice:
    """A slice if that does the same, as it is several times quicker."""
    return slice(int(rows[0]), int(rows[-1]) + 1) if rows[-1] - rows[0] < len(rows) else rows


def surface_of(stock: Stock, skeletons: Skeletons) -> Surface:
    softs, links, faces = stock.softs, stock.links, stock.faces
    solid = (softs.kind.take(links.owner) != PARTICLES) & ~links.torn
    return Surface(
        radius=stock.by_node(softs.radius),
        friction=stock.by_node(softs.friction),
        group=stock.by_node(softs.group),
        mask=stock.by_node(softs.mask),
        edges=gather(stock.link_ends(), rows_where(solid)),
        faces=gather(stock.node_rows(faces.owner, faces.corners), rows_where(stock.whole_faces())),
        skeletons=skeletons,
    )


def _lightest_loads(stock: Stock, bodies: Bodies) -> Array:
    """(S,) kg: the lightest dynamic body that each is pinned to, or zero."""
    pins = stock.pins.take(rows_where(stock.pins.body >= 0))
    pins = pins.take(rows_where(bodies.dynamic.take(pins.body)))
    loads = np.full(len(stock.softs), np.inf)
    np.minimum.at(loads, pins.owner, bodies.mass.take(pins.body))
    return np.where(loads < np.inf, loads, 0)
