"""One tick's contacts of all particles."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...collision.pairs import places_in
from ...maths import gather, length, rows_where
from ...values import Array
from ..proxies import Proxies
from .crossings import REACH, Crossings
from .guard import hold_back
from .neighbours import SWERVE, Flight, carried, neighbours_of
from .planes import Planes
from .pressing import Layer, Tangle
from .surface import Surface
from .touches import Touches

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation

# Overlap is undone at this speed (m/s) at most. More would fling the cloth around it.
PUSH_SPEED = 1.0

_NO_ROWS = np.zeros(0, np.int64)


class Contacts:
    def __init__(
        self, simulation: Simulation, queries: Queries, surface: Surface, flight: Flight
    ) -> None:
        self.bodies: Array = _NO_ROWS  # (n,): those that may be touched, each any number of times
        self._simulation, self._queries = simulation, queries
        self._surface, self._flight = surface, flight
        self._layers: list[Layer] = []
        self._tangle: Tangle | None = None
        self._tangled: Array = _NO_ROWS  # its bodies
        self._free = np.ones(len(flight), bool)
        self._crowded: Array = _NO_ROWS  # particles that are near more than their planes tell of
        self._excused: Array = _NO_ROWS  # the keys of particles and pieces that do not collide
        self._share = 0.0

    @classmethod
    def gather(
        cls,
        simulation: Simulation,
        queries: Queries,
        surface: Surface,
        origin: Array,
        travel: Array,
        weight: Array,
    ) -> Contacts | None:
        """For particles at `origin` that expect to `travel`, both (3, P) m.

        Their `weight`, (P,) 1/kg, is zero where they are pinned. None if there are no bodies.
        """
        if not len(simulation.pieces) or not len(weight):
            return None
        flight = Flight(origin, travel.astype(np.float64), REACH * surface.span(origin))
        contacts = cls(simulation, queries, surface, flight)
        contacts._find(weight)
        return contacts

    def attach(self, proxies: Proxies) -> None:
        """`proxies` stand in for `self.bodies`, among others."""
        bodies = self._simulation.bodies
        if self._tangle is not None and (bodies.dynamic | bodies.awake)[self._tangled].any():
            self._tangle.attach(proxies)

    def project(self, moved: Array, last: Array, share: float) -> None:
        """Correct `moved`, (3, P) m since the tick began, after `share` of the tick.

        `last` is the same before this sub-step. What does not yield goes last, and has its way.
        """
        if not self._share:
            for layer in self._layers:
                layer.lift(moved, last)
        if self._tangle is not None:
            self._tangle.press(moved, last, share)
        for layer in reversed(self._layers):
            layer.press(moved, last, share, share - self._share)
        self._share = share

    def finish(self, moved: Array) -> None:
        """Look again at the particles that were pulled off their paths, or were hemmed in."""
        flight, radius = self._flight, self._surface.radius
        strayed = length(moved - flight.travel) > radius + SWERVE * length(flight.travel)
        strayed &= length(moved) > radius  # or it was only stopped
        strayed[self._crowded] = True
        if len(who := rows_where(strayed & self._free)):
            travel = gather(moved, who).astype(np.float64)
            real = Flight(gather(flight.origin, who), travel, np.zeros(len(who)))
            near = neighbours_of(self._simulation, self._queries, self._surface, real, who)
            colliding = places_in(self._excused, near.particle << 32 | near.piece) < 0
            hold_back(self._simulation, near.take(rows_where(colliding)), radius, moved)

    def _find(self, weight: Array) -> None:
        simulation, surface, origin = self._simulation, self._surface, self._flight.origin
        self._free = weight > 0
        everyone = np.arange(len(weight))
        near = neighbours_of(simulation, self._queries, surface, self._flight, everyone)
        if not len(near):
            surface.forget_sides()
            return
        planes = Planes(simulation, surface, near, origin, self._free)
        layers, yielding, self._crowded = planes.sort_out()
        self._excused = (near.particle << 32 | near.piece)[planes.excused]
        crossings = Crossings(simulation, surface, near, origin, planes.sunk).touches()
        tangled = Touches.join([yielding, *crossings]) if crossings else yielding

        owners = [simulation.pieces.body.take(touches.piece) for touches in (tangled, *layers)]
        self.bodies, self._tangled = np.concatenate(owners), owners[0]
        relief = PUSH_SPEED * simulation.settings.length_scale * simulation.tick_length
        for touches, body in zip(layers, owners[1:], strict=True):
            carry = carried(simulation, body, touches.point)
            self._layers.append(
                Layer(touches, touches.friction(simulation, surface), carry, relief)
            )
        if len(tangled):
            friction = tangled.friction(simulation, surface)
            self._tangle = Tangle(tangled, friction, weight, self._tangled, relief)
