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
from .dynamics.stepper import Stepper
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
        self._stepper = Stepper(settings)
        self._sleep_ticks = max(1, round(constants.SLEEP_INTERVAL * settings.tick_rate))
        self._broad = BroadPhase(self.geometry, self.pieces)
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
        if self.ticks == 1:
            self._stepper.take_up_load(self.bodies, self.awake, contacts)
        outcome = self._stepper.step(self.bodies, self.awake, contacts)
        advance(self.bodies, self.awake, outcome.motion, outcome.step)
        self.pieces.follow(self.bodies, self.active)
        self.moved[self.active] = True
        if self.settings.sleep:
            self._rest(outcome.movers, contacts, outcome.step)

    def _collide(self) -> Contacts:
        """This tick's contacts. A sleeper that is touched wakes, and brings its own."""
        bodies = self.bodies
        while True:
            self._foresee_travel()
            self._broad.update(bodies, self.pieces, self.active, self._travel)
            contacts = find_contacts(
                self.geometry, self.pieces, self._broad.pairs, self._travel, bodies.trigger
            )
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
