"""One tick's contacts of all particles."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...collision.pairs import places_in
from ...maths import gather, length, rows_where, unrotate
from ...values import Array
from ..proxies import Proxies
from .ballast import ballasted
from .crossings import REACH, Crossings, exposed
from .guard import hold_back
from .motion import carried, drift, step_of
from .neighbours import SWERVE, Flight, Neighbours, neighbours_of, room_for
from .planes import Planes
from .pressing import Layer, Tangle
from .surface import Surface
from .touches import Touches

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation

# Overlap is undone at this speed (m/s) at most. More would fling the cloth around it.
PUSH_SPEED = 1.0

# Edges that pass a ridge fast soon touch it elsewhere. Their tick is cut into *legs*, each with
# contacts of its own, in which no particle near a ridge goes more than this share of its span.
LEG = 0.3

_NO_ROWS = np.zeros(0, np.int64)


class Contacts:
    def __init__(
        self,
        simulation: Simulation,
        queries: Queries,
        surface: Surface,
        flight: Flight,
        weight: Array,
    ) -> None:
        self.bodies: Array = _NO_ROWS  # (n,): those that need proxies, each any number of times
        self._simulation, self._queries = simulation, queries
        self.weight = weight  # (P,) 1/kg: with the ballast that ropes must be solved with too
        self._surface, self._flight, self._free = surface, flight, weight > 0
        self._relief = PUSH_SPEED * simulation.settings.length_scale * simulation.tick_length
        self._proxies: Proxies | None = None
        self._layers: list[Layer] = []  # particles on what does not yield
        self._yielding: Tangle | None = None  # particles on dynamic bodies
        self._crossing: Tangle | None = None  # edges and faces on ridges
        self._headroom = np.full(len(weight), np.inf)  # m: how far each can trust its planes
        self._excused: Array = _NO_ROWS  # the keys of particles and pieces that do not collide
        self._sunk: Array = _NO_ROWS  # those, and of the ones inside each other
        self._exposed: Neighbours  # the pairs that may meet ridges, if there are any
        self._share, self._leg, self._leg_began = 0.0, 1.0, 0.0  # shares of the tick

    @classmethod
    def gather(
        cls,
        simulation: Simulation,
        queries: Queries,
        surface: Surface,
        origin: Array,
        travel: Array,
        weight: Array,
        tug: Array | None = None,
    ) -> Contacts | None:
        """For particles at `origin` that expect to `travel`, both (3, P) m.

        Their `weight`, (P,) 1/kg, is zero where they are pinned. `tug`, (P,) kg m, is the net pull
        of a rope's links on each, times the squared sub-step. None if there are no bodies.
        """
        if not len(simulation.pieces) or not len(weight):
            return None
        flight = Flight(origin, travel.astype(np.float64), REACH * surface.span(origin))
        contacts = cls(simulation, queries, surface, flight, weight)
        contacts._find(tug)
        return contacts

    def attach(self, proxies: Proxies) -> None:
        """`proxies` stand in for `self.bodies`, among others."""
        if len(self.bodies):
            self._proxies, self._shifts = proxies, (proxies.shift.copy(), proxies.shift.copy())
            self._mount(self._yielding)
            self._mount(self._crossing)

    def project(self, moved: Array, last: Array, share: float) -> None:
        """Correct `moved`, (3, P) m since the tick began, after `share` of the tick.

        `last` is the same before this sub-step. What does not yield goes last, and has its way.
        """
        stride = share - self._share
        tangles = [each for each in (self._yielding, self._crossing) if each is not None]
        if not self._share:
            for tangle in tangles:
                tangle.lift(moved, last)
            for layer in self._layers:
                layer.lift(moved, last)
        for tangle in tangles:
            tangle.press(moved, last)
        for layer in reversed(self._layers):
            layer.press(moved, last, share, stride)
        self._share = share
        if self._proxies is not None:
            self._shifts = self._shifts[1], self._proxies.shift.copy()
        if share < 1 and share + stride > self._leg_began + self._leg + 1e-9:
            self._begin_leg(moved, last, stride)

    def finish(self, moved: Array) -> None:
        """After the last sub-step. It may still change `moved`."""
        rows, motion = _NO_ROWS, np.zeros((6, 0))
        if (proxies := self._proxies) is not None:
            rows, motion = proxies.rows, (self._shifts[1] - self._shifts[0]) / proxies.substep
        self._surface.bearing.expect(self._simulation.bodies, rows, motion)
        self._guard(moved)

    def _guard(self, moved: Array) -> None:
        """Look again at the particles that were pulled off their paths, or were hemmed in."""
        flight, radius = self._flight, self._surface.radius
        strayed = length(moved - flight.travel) > radius + SWERVE * length(flight.travel)
        strayed = length(moved) > np.minimum(np.where(strayed, radius, np.inf), self._headroom)
        if len(who := rows_where(strayed & self._free)):
            travel = gather(moved, who).astype(np.float64)
            real = Flight(gather(flight.origin, who), travel, np.zeros(len(who)))
            near = neighbours_of(self._simulation, self._queries, self._surface, real, who)
            colliding = places_in(self._excused, near.keys()) < 0
            hold_back(self._simulation, near.take(rows_where(colliding)), radius, moved)

    def _find(self, tug: Array | None) -> None:
        simulation, surface, origin = self._simulation, self._surface, self._flight.origin
        everyone = np.arange(len(self.weight), dtype=np.int64)
        near = neighbours_of(simulation, self._queries, surface, self._flight, everyone)
        if not len(near):
            surface.forget_sides()
            return
        body, bodies = simulation.pieces.body.take(near.piece), simulation.bodies
        if (bodies.dynamic.take(body) | bodies.awake.take(body)).any():
            self.bodies = body
        planes = Planes(simulation, surface, near, origin, self._free)
        layers, yielding = planes.sort_out(self._headroom)
        self._excused, self._sunk = near.keys()[planes.excused], near.keys()[planes.sunk]
        crossings = self._first_leg(near, planes.sunk)
        if tug is not None and (touches := [*layers, *yielding, *crossings]):
            self.weight = ballasted(self.weight, tug, surface.radius, touches)
        self._layers = [self._layer_of(each) for each in layers]
        self._yielding = self._tangle_of(yielding, 1.0)
        self._crossing = self._tangle_of(crossings, self._leg)

    def _first_leg(self, near: Neighbours, sunk: Array) -> list[Touches]:
        """The crossings as the tick begins. Also decides how long they will do."""
        simulation, surface, origin = self._simulation, self._surface, self._flight.origin
        if not len(rows := rows_where(exposed(simulation, surface, near, origin) > sunk)):
            surface.forget_sides()
            return []
        self._exposed = near = near.take(rows)
        crossings = Crossings(simulation, surface, near, origin, self._free)
        pace = length(near.way) / surface.span(origin).take(near.particle)
        self._leg = LEG / float(pace.take(crossings.seen.pair).max(initial=LEG))
        return crossings.touches(self._sunk)

    def _begin_leg(self, moved: Array, last: Array, stride: float) -> None:
        """Find the crossings anew, after a sub-step that took the share `stride` of the tick."""
        ahead = max(self._leg, stride)
        simulation, near, origin = self._simulation, self._exposed, self._flight.origin
        gone, way = gather(moved, near.particle), gather(moved - last, near.particle)
        if self._proxies is not None:
            slots = self._proxies.rows.searchsorted(simulation.pieces.body.take(near.piece))
            before, now = (gather(shift, slots) for shift in self._shifts)
            start = gather(origin, near.particle)
            gone = gone - drift(simulation, near.piece, start, now)
            way = way - drift(simulation, near.piece, start, now - before)
        axes = gather(simulation.pieces.axes, near.piece)
        way = unrotate(axes, way) * (ahead / stride)
        room = room_for(self._surface.radius.take(near.particle), way)
        near = replace(near, point=near.point + unrotate(axes, gone), way=way, room=room)
        crossings = Crossings(simulation, self._surface, near, origin + moved, self._free)
        self._crossing = self._tangle_of(crossings.touches(self._sunk), ahead)
        self._leg_began = self._share
        if self._crossing is not None:
            self._mount(self._crossing)
            self._crossing.begin(moved, last)

    def _layer_of(self, touches: Touches) -> Layer:
        simulation, carry = self._simulation, None
        if simulation.bodies.awake.take(body := simulation.pieces.body.take(touches.piece)).any():
            carry = carried(simulation, body, touches.point, step_of(simulation, body))
        return Layer(touches, touches.friction(simulation, self._surface), carry, self._relief)

    def _tangle_of(self, parts: list[Touches], leg: float) -> Tangle | None:
        """For the share `leg` of the tick. Where all is fast, so is the undoing of overlap."""
        if not parts:
            return None
        touches = Touches.join(parts) if len(parts) > 1 else parts[0]
        friction = touches.friction(self._simulation, self._surface)
        return Tangle(touches, friction, self.weight, self._surface.radius, self._relief / leg)

    def _mount(self, tangle: Tangle | None) -> None:
        if tangle is not None and self._proxies is not None:
            bodies, body = (
                self._simulation.bodies,
                self._simulation.pieces.body[tangle.touches.piece],
            )
            if (bodies.dynamic.take(body) | bodies.awake.take(body)).any():
                support = self._surface.bearing.support(bodies, body, tangle.touches.point)
                tangle.attach(self._proxies, body, support * self._simulation.tick_length)
