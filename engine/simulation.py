"""All of a world's arrays, and the order in which a tick runs the stages over them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .animation import Animation
from .bodies import Bodies
from .collision.broad import BroadPhase, Travel
from .collision.geometry import Geometry
from .collision.guard import hold_back
from .collision.narrow import Contacts, NarrowPhase
from .collision.pieces import Pieces, pieces_of
from .definitions import WorldSettings
from .dynamics import runaways, sleep
from .dynamics.gyroscope import Tumble
from .dynamics.movers import advance, slow_down
from .dynamics.stepper import Outcome, Stepper
from .forces import Forces, Loads
from .journal import Journal
from .linkage import Linkage
from .maths import gather, length, rows_where
from .systems import Systems
from .table import put
from .values import Array

if TYPE_CHECKING:
    from .queries import Queries

_NO_ROWS = np.zeros(0, np.int64)


class Simulation:
    def __init__(self, settings: WorldSettings, threads: int | None = None) -> None:
        self.settings, self.threads = settings, threads
        self.tick_length = 1 / settings.tick_rate
        self.ticks = 0
        self.geometry = Geometry()
        self.bodies = Bodies.build([], settings)
        self.pieces = Pieces.build([], self.bodies, self.geometry, 0)
        self.broad = BroadPhase(self.geometry, self.pieces)
        self.linkage = Linkage()
        self.joints = self.linkage.joints
        self.animation = Animation.build([], settings.tick_rate, 0)
        self.forces = Forces()
        self.systems = Systems()
        self.journal = Journal(settings)
        self.rest = sleep.Rest(settings)

        self.awake: Array = _NO_ROWS  # (n,) the bodies that the next tick moves, in order
        self.active: Array = _NO_ROWS  # their pieces
        self.moved: Array = np.zeros(0, bool)  # (P,): since queries last looked
        self.last_step: tuple[Array, Array] = _NO_ROWS, np.zeros((6, 0))  # bodies; shift and turn
        self._travel = Travel.at_rest(0)
        self._fall = np.array(settings.gravity)[:, None] * self.tick_length  # m/s gained in a tick
        self._stepper = Stepper(settings)
        self._damped = self._wobbly = self._glancing = False

    def tick(self, queries: Queries, loads: Loads | None = None) -> None:
        bodies = self.bodies
        if self._damped:
            slow_down(bodies, self.awake)
        if self.rest.due(self.ticks):
            self.wake(self.rest.approached(bodies))
        steered = self.animation.steer(self)
        if self.systems.running:
            loads = self.systems.before(self, queries, loads)
        if loads is not None:
            self.wake(loads.rows)
            loads.apply(bodies, self.settings)
        if len(self.awake):
            self._move(loads, steered)
        else:
            self.last_step = _NO_ROWS, self.last_step[1][:, :0]
        if loads is not None:
            loads.lift(bodies)
        self.systems.after(self, queries)
        self.ticks += 1

    def _move(self, loads: Loads | None, steered: tuple[Array, Array, Array] | None) -> None:
        bodies, time = self.bodies, (self.ticks + 1) * self.tick_length
        tumble = Tumble.begin(bodies, self.awake, self.tick_length) if self._wobbly else None
        contacts = self._collide(loads is not None)
        outcome = self._solve(contacts, loads)
        lost = runaways.restrain(self, outcome)
        if tumble is not None:
            tumble.finish(self.awake, outcome.motion, outcome.step)
        self._hold_back(outcome.step[:3])
        advance(bodies, self.awake, outcome.motion, outcome.step)
        if steered is not None:
            bodies.place(*steered)
        self.pieces.follow(bodies, self.active)
        self.moved[self.active] = True
        self.last_step = self.awake, outcome.step

        if lost is None:
            self.journal.watch(bodies, contacts, outcome.rows, time)
        if lost is None and outcome.rows is not None:
            self.systems.touched(self, contacts, outcome.rows)
        if len(outcome.broken):
            self.journal.note_breaks(bodies, self.linkage, outcome.broken, time)
            self.relink()
        if self.rest.settle(self, outcome, contacts.bodies, loads):
            self.list_awake()
            self.broad.park(bodies, self.pieces)
        if lost is not None:
            self.journal.note_bodies("runaway", bodies, lost, time)
            self.retire(lost, time)

    def _collide(self, loaded: bool) -> Contacts:
        """This tick's contacts. A sleeper that is touched wakes, and brings its own."""
        bodies = self.bodies
        narrow = NarrowPhase(self.geometry, self.tick_length, self.threads)
        while True:
            self._foresee_travel(loaded)
            self.broad.update(bodies, self.pieces, self.active, self._travel)
            contacts = narrow.contacts(bodies, self.pieces, self.broad.pairs, self._travel)
            asleep = bodies.dynamic.take(contacts.bodies) > bodies.awake.take(contacts.bodies)
            if not asleep.any():
                return contacts
            self.wake(contacts.bodies[asleep])

    def _foresee_travel(self, loaded: bool) -> None:
        bodies, rows, tick = self.bodies, self.awake, self.tick_length
        fall = self._fall * bodies.gravity_scale.take(rows)
        velocity = gather(bodies.velocity, rows) + gather(bodies.free[:3], rows) * fall
        spin = gather(bodies.spin, rows)
        if loaded:
            gained = gather(bodies.acceleration, rows) * tick
            velocity, spin = velocity + gained[:3], spin + gained[3:]
        shift = velocity * tick
        distance = length(shift)
        turn = np.minimum(length(spin) * tick, 2)  # a half turn's chord
        put(self._travel.shift, rows, shift)
        self._travel.distance[rows] = distance
        stray = turn * bodies.reach.take(rows)
        if self._glancing:  # a continuous body looks as far to every side, in case it glances off
            stray += distance * bodies.continuous.take(rows)
        self._travel.stray[rows] = stray

    def _solve(self, contacts: Contacts, loads: Loads | None) -> Outcome:
        if not self.ticks:
            self._stepper.take_up_load(self.bodies, self.awake, contacts, self.joints)
        if loads is not None:
            loads.recall_ballast(self.bodies, self.bodies.heft.take(loads.rows))
        return self._stepper.step(self.bodies, self.awake, contacts, self.joints)

    def _hold_back(self, shifts: Array) -> None:
        world = self.geometry, self.broad, self.bodies, self.pieces
        hold_back(*world, self.awake, self.active, self._travel, shifts)

    # --- What changes between ticks

    def wake(self, rows: Array) -> None:
        """Wake those at `rows` that sleep or wait, with their islands."""
        asleep = rows[self.bodies.dynamic.take(rows) > self.bodies.awake.take(rows)]
        if len(asleep):
            self.broad.outdate(pieces_of(self.bodies, sleep.wake(self.bodies, asleep)))
            self.list_awake()

    def stir(self, rows: Array) -> None:
        """Take note that the bodies at `rows` were pushed, or set going.

        One that is not dynamic is awake from now on, until `Rest` finds it standing still.
        """
        bodies = self.bodies
        self.wake(rows)
        bodies.still_time[rows] = 0
        started = rows[~bodies.awake.take(rows)]
        if len(started):
            bodies.awake[started] = True
            self.broad.outdate(pieces_of(bodies, started))
            self.list_awake()
            self.wake(self.linkage.joined_to(started))

    def relocate(self, rows: Array) -> None:
        """Take note that the bodies at `rows` were put elsewhere, and wake all that it concerns."""
        own = pieces_of(self.bodies, rows)
        self.pieces.follow(self.bodies, own)
        self.moved[own] = True
        stepped, step = self.last_step
        self.last_step = stepped, step * ~np.isin(stepped, rows)
        if self.bodies.enabled.take(rows).all():
            self.stir(rows)
            self.wake(self.broad.relocate(self.pieces, own, self.active))

    def relink(self) -> None:
        """Take note that joints came, broke or went."""
        self.linkage.refresh()
        self.broad.exclude(self.joints.excluded(), self.active)

    def retire(self, rows: Array, time: float) -> None:
        """Take the bodies at `rows` out of play, with their joints, and wake what they held."""
        self._let_go(rows)
        if len(joints := self.linkage.holding(rows)):
            self.linkage.remove(joints)
            self.relink()
        self._withdraw(rows, time)

    def suspend(self, rows: Array, time: float) -> None:
        """Likewise, but their joints wait for them."""
        self._let_go(rows)
        self.bodies.enabled[rows] = False
        stepped, step = self.last_step
        self.last_step = stepped, step * ~np.isin(stepped, rows)
        if self.joints.suspend(self.bodies.enabled):
            self.relink()
        self._withdraw(rows, time)

    def _let_go(self, rows: Array) -> None:
        self.systems.part(rows, self)
        neighbours = self.broad.relocate(self.pieces, pieces_of(self.bodies, rows), self.active)
        self.wake(np.concatenate([rows, neighbours, self.linkage.joined_to(rows)]))

    def _withdraw(self, rows: Array, time: float) -> None:
        self.journal.part(self.bodies, rows, time)
        self.animation.drop(rows)
        self.forces.drop(rows)
        self.bodies.retire(rows)
        self.list_awake()
        self.broad.forget(pieces_of(self.bodies, rows), self.active)

    def list_awake(self) -> None:
        """Note who is awake, and which stages any of them needs."""
        bodies, travel, before = self.bodies, self._travel, self.awake
        self.awake = rows = rows_where(bodies.awake)
        self.active = pieces_of(bodies, rows)
        self._damped = bool((gather(bodies.drag, rows) < 1).any())
        self._wobbly = bool(bodies.wobble.take(rows).any())
        self._glancing = bool(bodies.continuous.take(rows).any())
        self.journal.regroup()
        if len(travel.distance) != len(bodies):
            self._travel = Travel.at_rest(len(bodies))
        else:
            travel.shift[:, before] = travel.distance[before] = travel.stray[before] = 0
