"""The soft bodies that are awake, laid out for the solver, and the order of their tick.

The solver works in float32 on how far each node has `moved` since the tick began. That is as exact
10 km from the origin as at it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..collision.ridges import Skeletons
from ..dynamics.runaways import top_speed
from ..maths import clamp, gather, length, rows_where
from ..values import Array
from .bending import Bending
from .chains import Chains
from .contacts import Contacts, Surface
from .medium import Medium
from .pinning import JUMP, Pinning
from .proxies import Proxies
from .stock import CLOTH, PARTICLES, ROPE, Stock, boxes_of
from .tethers import Tethers
from .weave import Weave

if TYPE_CHECKING:
    from ..queries import Queries
    from ..simulation import Simulation

F32 = np.float32

# Sub-steps a second. What one sweep leaves of a stretch falls with the square of this.
SUBSTEP_RATE = 480.0

# Bends cost cloth as much as its links do. Up to this stiffness they are stable if solved in every
# fourth sub-step only, four times as hard.
LIMP, LIMP_INTERVAL = 0.1, 4


class Batch:
    """It keeps nothing from one tick to the next, so it can be made anew at any time."""

    def __init__(self, stock: Stock, surface: Surface, simulation: Simulation) -> None:
        awake = stock.softs.awake
        self.softs, self._own = rows_where(awake), (own := stock.only(awake))
        self._node_rows = rows_where(stock.by_node(awake))
        self._link_rows = rows_where(awake.take(stock.links.owner))
        self._firsts = own.nodes.owner.searchsorted(np.arange(len(own.softs)))
        self._substeps = max(1, round(SUBSTEP_RATE * simulation.tick_length))
        self._substep = substep = simulation.tick_length / self._substeps

        self.pinning = Pinning(own, simulation.bodies)
        self._pin_rows = rows_where(awake.take(stock.pins.owner)).take(self.pinning.rows)
        weight, ends, links = self.pinning.weight, own.link_ends(), own.links
        self._medium = Medium(own, weight > 0, substep)
        self._weight = weight.astype(F32)  # for contacts, which leave pinned nodes alone
        self._weight[own.pinned()] = 0
        self._surface = surface
        roped = own.softs.kind.take(links.owner) == ROPE
        weave = Weave(links, rows_where(~roped & ~links.torn), ends, weight, substep)
        chains = Chains(
            links, rows_where(roped & ~links.torn), ends, weight, substep, self._substeps
        )
        tethers = Tethers(own, weight)
        self._linkers = [each for each in (weave, chains) if len(each.rows)]
        # Each with its interval. The later a solver comes, the better it is met.
        self._solvers: list[tuple[Bending | Tethers | Weave | Chains, int]] = [
            *_bendings(own, weight, substep),
            *[(tethers, 1)] * tethers.needed,
            *[(each, 1) for each in self._linkers],
        ]

    def tick(self, stock: Stock, simulation: Simulation, queries: Queries) -> tuple[Proxies, Array]:
        """Move its nodes in `stock`. Also returns the way, (s,) m, of each one's fastest node."""
        nodes, rows, pinning = stock.nodes, self._node_rows, self.pinning
        position, velocity = gather(nodes.position, rows), gather(nodes.velocity, rows)
        velocity = clamp(velocity, np.array(top_speed(simulation.settings)))
        self._medium.begin(position, velocity, simulation)
        for solver, _ in self._solvers:
            solver.begin(position)
        tick = simulation.tick_length
        travel = (velocity + self._medium.acceleration * tick) * tick
        contacts = Contacts.gather(
            simulation, queries, self._surface, position, travel, self._weight
        )
        bodies = pinning.bodies if contacts is None else np.append(pinning.bodies, contacts.bodies)
        proxies = Proxies(simulation, bodies, self._substeps)
        if contacts is not None:
            contacts.attach(proxies)
        if len(pinning.rows):
            aim, jump = (
                gather(stock.pins.aim, self._pin_rows),
                JUMP * simulation.settings.length_scale,
            )
            pinning.begin(proxies, simulation.bodies, position, aim, jump)

        stride = (velocity * self._substep).astype(F32)
        moved = self._sub_steps(stride, proxies, contacts, simulation.ticks * self._substeps)

        position += moved
        nodes.position[:, rows], nodes.velocity[:, rows] = (
            position,
            stride.astype(np.float64) / self._substep,
        )
        stock.softs.box[:, self.softs] = boxes_of(position, self._firsts, self._own.softs.radius)
        for linker in self._linkers:
            stock.links.tension[self._link_rows.take(linker.rows)] = linker.pulls() / self._substeps
        if len(pinning.rows):
            stock.pins.aim[:, self._pin_rows] = pinning.aims()
        return proxies, np.maximum.reduceat(length(moved), self._firsts)

    def _sub_steps(
        self, stride: Array, proxies: Proxies, contacts: Contacts | None, first: int
    ) -> Array:
        """Returns how far the nodes moved, and leaves their last `stride`."""
        moved, pinned, bodies = np.zeros_like(stride), len(self.pinning.rows), len(proxies.rows)
        for number in range(first, first + self._substeps):
            self._medium.apply(stride)
            last, moved = moved, moved + stride
            if bodies:
                proxies.advance()
            if pinned:
                self.pinning.lead(moved)
            for solver, interval in self._solvers:
                if number % interval == 0:
                    solver.solve(moved)
            if pinned:
                self.pinning.pull(moved)
            if contacts is not None:
                contacts.project(moved, last, (number + 1 - first) / self._substeps)
            np.subtract(moved, last, stride)
        if contacts is not None:
            contacts.finish(moved)
        return moved


def surface_of(stock: Stock, skeletons: Skeletons) -> Surface:
    softs, links, faces = stock.softs, stock.links, stock.faces
    solid = (softs.kind.take(links.owner) != PARTICLES) & ~links.torn
    pinned_to = np.full(len(stock.nodes), -1, np.int64)
    pinned_to[stock.pinned()] = stock.pins.body
    return Surface(
        radius=stock.by_node(softs.radius),
        friction=stock.by_node(softs.friction),
        group=stock.by_node(softs.group),
        mask=stock.by_node(softs.mask),
        edges=gather(stock.link_ends(), rows_where(solid)),
        faces=gather(stock.node_rows(faces.owner, faces.corners), rows_where(stock.whole_faces())),
        pinned_to=pinned_to,
        skeletons=skeletons,
    )


def _bendings(stock: Stock, weight: Array, substep: float) -> list[tuple[Bending, int]]:
    bends, whole = stock.bends, stock.whole_bends()
    limp = (bends.stiffness <= LIMP) & np.isinf(bends.most)
    limp &= stock.softs.kind.take(bends.owner) == CLOTH
    pace = substep * SUBSTEP_RATE  # so that the stiffness does not depend on the tick rate
    result = []
    for chosen, interval in (whole & limp, LIMP_INTERVAL), (whole & ~limp, 1):
        if len(own := bends.take(rows_where(chosen))):
            nodes = stock.node_rows(own.owner, own.nodes)
            result.append((Bending(own, nodes, weight, interval * pace * pace), interval))
    return result
