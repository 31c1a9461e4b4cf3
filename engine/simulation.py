"""All of a world's arrays, and the order in which a tick runs the stages over them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from . import constants
from .bodies import Bodies
from .collision.broad import BroadPhase, Travel
from .collision.geometry import Geometry
from .collision.narrow import Contacts, find_contacts
from .collision.pieces import Pieces, pieces_of
from .definitions import Body, WorldSettings
from .dynamics import sleep
from .dynamics.movers import Movers, advance, slow_down
from .dynamics.rows import rows_of
from .dynamics.solver import solve
from .maths import length, rows_where
from .table import put
from .values import Array


class Simulation:
    def __init__(self, settings: WorldSettings) -> None:
        self.settings = settings
        self.tick_length = 1 / settings.tick_rate
        self.ticks = 0
        self.geometry = Geometry()
        self.bodies = Bodies.build([], 0, self.tick_length)
        self.pieces = Pieces.build([], self.bodies, self.geometry, 0)
        self.moved: Array = np.zeros(0, bool)  # (P,): since queries last looked
        self._gravity = np.array(settings.gravity)
        self._substeps = max(1, round(constants.SUBSTEP_RATE * self.tick_length))
        self._sleep_ticks = max(1, round(constants.SLEEP_INTERVAL * settings.tick_rate))
        self._broad = BroadPhase(self.geometry, self.pieces)
        self._travel = Travel.at_rest(0)
        self._list_awake()

    def add(self, definitions: Sequence[Body]) -> None:
        bodies = Bodies.build(definitions, len(self.bodies), self.tick_length)
        pieces = Pieces.build(definitions, bodies, self.geometry, len(self.pieces))
        pieces.body += len(self.bodies)
        self.bodies = Bodies.join([self.bodies, bodies])
        self.pieces = Pieces.join([self.pieces, pieces])
        self.moved = np.concatenate([self.moved, np.ones(len(pieces), bool)])
        self._list_awake()
        self._broad.extend(self.pieces, self.active)

    def relocate(self, rows: Array) -> None:
        """Take note that the bodies at `rows` were put elsewhere, and wake all that it concerns."""
        own = pieces_of(self.bodies, rows)
        self.pieces.follow(self.bodies, own)
        self.moved[own] = True
        self.wake(np.concatenate([rows, self._broad.relocate(self.pieces, own, self.active)]))

    def stir(self, rows: Array) -> None:
        """Take note that the bodies at `rows` were given another velocity."""
        bodies = self.bodies
        self.wake(rows)
        bodies.still_time[rows] = 0
        motion = np.concatenate([bodies.velocity[:, rows], bodies.spin[:, rows]])
        awake = bodies.dynamic.take(rows) | motion.any(axis=0)
        if (awake != bodies.awake.take(rows)).any():  # a kinematic body starts or stops
            bodies.awake[rows] = awake
            self._list_awake()
            self._broad.outdate(pieces_of(bodies, rows[awake]))
            self._broad.park(bodies, self.pieces)

    def wake(self, rows: Array) -> None:
        """Wake those at `rows` that sleep, with their islands."""
        asleep = rows[self.bodies.dynamic.take(rows) & ~self.bodies.awake.take(rows)]
        if len(asleep):
            self._broad.outdate(pieces_of(self.bodies, sleep.wake(self.bodies, asleep)))
            self._list_awake()

    def tick(self) -> None:
        self.ticks += 1
        if not len(self.awake):
            return
        slow_down(self.bodies, self.awake)
        contacts = self._collide()
        movers = Movers.gather(self.bodies, self.awake, self._gravity)
        motion, step = self._move(movers, contacts)
        advance(self.bodies, self.awake, motion, step)
        self.pieces.follow(self.bodies, self.active)
        self.moved[self.active] = True
        if self.settings.sleep:
            self._rest(movers, contacts, step)

    def _collide(self) -> Contacts:
        """This tick's contacts. A sleeper that is touched wakes, and brings its own."""
        bodies = self.bodies
        while True:
            self._foresee_travel()
            self._broad.update(bodies, self.pieces, self.active, self._travel)
            contacts = find_contacts(self.geometry, self.pieces, self._broad.pairs, self._travel)
            asleep = bodies.dynamic.take(contacts.bodies) & ~bodies.awake.take(contacts.bodies)
            if not asleep.any():
                return contacts
            self.wake(contacts.bodies[asleep])

    def _foresee_travel(self) -> None:
        bodies, rows, tick = self.bodies, self.awake, self.tick_length
        falling = bodies.free[:3].take(rows, axis=1) * (self._gravity[:, None] * tick)
        shift = (bodies.velocity.take(rows, axis=1) + falling) * tick
        distance = length(shift)
        turn = np.minimum(length(bodies.spin.take(rows, axis=1)) * tick, 2)  # a half turn's chord
        put(self._travel.shift, rows, shift)
        self._travel.distance[rows] = distance
        # A continuous body looks as far to every side, in case it glances off something.
        glancing = distance * bodies.continuous.take(rows)
        self._travel.stray[rows] = turn * bodies.reach.take(rows) + glancing

    def _move(self, movers: Movers, contacts: Contacts) -> tuple[Array, Array]:
        """The movers' new velocity and spin, and their shift and turn: (6, n) each."""
        bodies, rows, tick = self.bodies, movers.rows, self.tick_length
        motion = np.concatenate(
            [bodies.velocity.take(rows, axis=1), bodies.spin.take(rows, axis=1)]
        )
        step = motion * tick
        # Free flight, summed over the sub-steps, each of which first gains speed and then moves.
        gained = movers.acceleration[:, :-1] * tick
        motion[:3] += gained
        step[:3] += gained * (tick * (self._substeps + 1) / (2 * self._substeps))
        if len(contacts):
            pairs = self._broad.pairs
            constraints = rows_of(contacts, pairs, self.pieces, bodies, movers)
            response = solve(constraints, movers.fixed_slot + 1, tick, self._substeps)
            constraints.remember(pairs)
            motion += movers.unscaled(response.velocities)
            step += movers.unscaled(response.steps)
        return motion, step

    def _rest(self, movers: Movers, contacts: Contacts, step: Array) -> None:
        sleep.count_stillness(self.bodies, movers.rows, step, self.tick_length)
        due = self.ticks % self._sleep_ticks == 0
        if due and sleep.fall_asleep(self.bodies, movers, contacts.bodies):
            self._list_awake()
            self._broad.park(self.bodies, self.pieces)

    def _list_awake(self) -> None:
        self.awake = rows_where(self.bodies.awake)
        self.active = pieces_of(self.bodies, self.awake)
        self._travel = Travel.at_rest(len(self.bodies))
