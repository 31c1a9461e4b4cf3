"""Plays keyframes. Each tick gives a body the velocity that takes it to its next pose.

Contacts and joints then see an ordinary kinematic body, and carry along what rests on it. After
the tick it is put on that pose exactly, so no error builds up.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .bodies import Bodies
from .collision.pieces import pieces_of
from .definitions import Body
from .maths import gather, rows_where, runs, starts_of
from .table import Table, put
from .tracks import Keys, Poses, Tracks, motion_between, tracks_of
from .values import Array

if TYPE_CHECKING:
    from .simulation import Simulation

# A body that is this close (m, rad) to its next pose is off by rounding alone, and stands still.
STILL = 1e-9

# A handover comes at the start of the tick that holds its time, which may be this many ticks short.
HANDOVER_ROUNDING = 1e-3


@dataclass
class Handovers(Table):
    tick: Array  # (H,) the number of ticks that have run when it comes
    body: Array  # (H,)
    time: Array  # (H,) s, on the keys' clock


def head_for(simulation: Simulation, rows: Array, target: Poses) -> Array:
    """Set the velocities that take kinematic bodies there in a tick. Returns (n,): who moves."""
    bodies = simulation.bodies
    present = bodies.origins(rows), gather(bodies.rotation, rows)
    step = motion_between(present, target, gather(bodies.local_center, rows))
    moving: Array = np.abs(step).max(axis=0) > STILL
    motion = step * (moving * simulation.settings.tick_rate)
    put(bodies.velocity, rows, motion[:3])
    put(bodies.spin, rows, motion[3:])
    if (started := moving > bodies.awake.take(rows)).any():
        simulation.stir(rows[started])
    return moving


class Animation:
    def __init__(self, tracks: Tracks, keys: Keys, handovers: Handovers, tick_rate: float) -> None:
        self._tracks, self.keys, self._handovers = tracks, keys, handovers
        self._rate = tick_rate
        self._next = 0.0  # before this tick there is nothing to do

    @classmethod
    def build(cls, definitions: Sequence[Body], tick_rate: float, now: int) -> Animation:
        """That of bodies which join after `now` ticks, and which it numbers from zero."""
        keyed = {row: body.keyframes for row, body in enumerate(definitions) if body.keyframes}
        tracks, keys = tracks_of(keyed, now)
        tracks.due[[definitions[row].motion == "dynamic" for row in keyed]] = np.inf
        times = np.array([time for own in keyed.values() for time in own.handovers])
        owners = np.repeat(tracks.body, [len(own.handovers) for own in keyed.values()])
        handovers = Handovers(now + np.floor(times * tick_rate + HANDOVER_ROUNDING), owners, times)
        return cls(tracks, keys, handovers, tick_rate)

    def start(self, bodies: Bodies) -> None:
        """Put those that begin by following their keys on the pose for time zero."""
        if len(tracks := self._tracks.take(rows_where(self._tracks.due < np.inf))):
            bodies.place(tracks.body, *self.keys.poses(tracks, tracks.phase(np.zeros(len(tracks)))))
            bodies.velocity[:, tracks.body] = bodies.spin[:, tracks.body] = 0

    def absorb(self, other: Animation, rows: Array) -> None:
        """Take in the tracks of `other`, whose bodies have been given `rows`."""
        if len(other._tracks):
            other._tracks.body = rows.take(other._tracks.body)
            other._handovers.body = rows.take(other._handovers.body)
            other._tracks.first += len(self.keys)
            self._handovers = Handovers.join([self._handovers, other._handovers])
            self._keep(
                Tracks.join([self._tracks, other._tracks]), Keys.join([self.keys, other.keys])
            )

    def drop(self, rows: Array) -> None:
        """Forget the bodies at `rows`."""
        if len(self._tracks) and (gone := np.isin(self._tracks.body, rows)).any():
            self._handovers = self._handovers.take(rows_where(~np.isin(self._handovers.body, rows)))
            self._keep(self._tracks.take(rows_where(~gone)), self.keys)

    def steer(self, simulation: Simulation) -> tuple[Array, Array, Array] | None:
        """Set this tick's velocities. Returns bodies, and the poses to put them on after it."""
        now = simulation.ticks
        if now < self._next:
            return None
        if (self._handovers.tick <= now).any():
            self._hand_over(simulation)
        due = rows_where(self._tracks.due <= now)
        targets = self._follow(simulation, due) if len(due) else None
        self._next = min(c.min(initial=math.inf) for c in (self._tracks.due, self._handovers.tick))
        return targets

    def _keep(self, tracks: Tracks, keys: Keys) -> None:
        self.keys = keys.take(runs(tracks.first, tracks.count))
        tracks.first = starts_of(tracks.count)
        self.keys.stamp.real = np.repeat(tracks.first, tracks.count)
        self._tracks, self._next = tracks, 0.0

    def _follow(self, simulation: Simulation, due: Array) -> tuple[Array, Array, Array]:
        tracks, now = self._tracks.take(due), simulation.ticks
        time = (now + 1 - tracks.born) / self._rate
        phase = tracks.phase(time)
        # A loop that does not end where it began jumps back. The jump is no motion.
        jumps = tracks.jumps & (time > phase) & (phase - 1 / self._rate < tracks.start)
        if jumps.any():
            rows = rows_where(jumps)
            self._jump(simulation, tracks.take(rows), phase.take(rows) - 1 / self._rate)

        rows, target = tracks.body, self.keys.poses(tracks, phase)
        moving = head_for(simulation, rows, target)
        if not moving.all():
            pause = self.keys.pause(tracks, np.where(tracks.loop, phase, time)) * self._rate
            self._tracks.due[due] = now + np.where(moving, 0, np.floor(pause))
        return rows[moving], target[0][:, moving], target[1][:, moving]

    def _jump(self, simulation: Simulation, tracks: Tracks, phase: Array) -> None:
        simulation.bodies.place(tracks.body, *self.keys.poses(tracks, phase))
        simulation.relocate(tracks.body)

    def _hand_over(self, simulation: Simulation) -> None:
        bodies, now = simulation.bodies, simulation.ticks
        come = self._handovers.tick <= now
        handovers = self._handovers.take(rows_where(come))
        self._handovers = self._handovers.take(rows_where(~come))
        # Two in one tick undo each other.
        odd = np.bincount(handovers.body, minlength=len(bodies)) % 2 > 0
        own = rows_where(odd.take(self._tracks.body))
        tracks, time = self._tracks.take(own), np.zeros(len(bodies))
        np.maximum.at(time, handovers.body, handovers.time)

        rows = tracks.body
        freed = ~bodies.dynamic.take(rows)
        simulation.stir(rows)
        motion = self.keys.arrival(tracks, time.take(rows), gather(bodies.local_center, rows))
        bodies.set_dynamic(rows, freed)
        motion *= gather(bodies.free, rows)
        bodies.velocity[:, rows], bodies.spin[:, rows] = motion[:3], motion[3:]
        self._tracks.due[own] = np.where(freed, np.inf, now)
        simulation.list_awake()
        simulation.wake(simulation.linkage.joined_to(rows))
        simulation.broad.forget(pieces_of(bodies, rows), simulation.active)
        if len(caught := tracks.take(rows_where(~freed))):
            self._jump(simulation, caught, caught.phase((now - caught.born) / self._rate))
