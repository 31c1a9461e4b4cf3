"""The contacts' part in a tick: a sweep in each sub-step, then bounces, then a push out of overlap.

Many short steps of one sweep beat one step of many sweeps (Macklin et al., "Small Steps in Physics
Simulation", 2019). Each sub-step starts from the impulses of the last, so a resting stack carries
its load from the start, and the sweep only corrects what changed. What one sweep leaves undone, the
next makes up for, so under a change of load a stack gives like a very stiff spring.

Overlap is never turned into speed. It is pushed out by a separate solve whose result moves the
bodies and is then forgotten, so it adds no energy, and a stack does not sag under its load.

Velocities here are the *change* from free flight, flat, (6 x slots,), in the scaled units of
`Movers`. Values for each row are packed as `Sweeper` wants them.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from .. import constants
from ..definitions import WorldSettings
from ..maths import clamp, einsum, greatest, total
from ..values import Array
from .rows import Rows
from .sweep import NO_LOAD, Sweeper

_OPEN = 1e15  # as a gap or a speed: more than any tick can close


class ContactSolver:
    def __init__(self, rows: Rows, slot_count: int, settings: WorldSettings, substeps: int) -> None:
        self.rows, self._sweeper, self._settings = rows, Sweeper(rows), settings
        self._tick, self._substeps = np.float32(1 / settings.tick_rate), substeps
        self._h = np.float32(1 / settings.tick_rate / substeps)
        self._impulses = self._sweeper.pack(rows.impulses)
        self._speed = self._sweeper.pack(rows.speed)  # in free flight
        self._gain = self._sweeper.pack(rows.acceleration) * self._h
        self._zero, self._delivered = np.zeros((2, len(self._gain)), np.float32)

        # Each gap as the speed that would close it in one sub-step; friction rows never open.
        loaded = rows.impulses[: len(rows.gaps)] > NO_LOAD
        gaps = rows.gaps - loaded * (np.float32(constants.GRIP) * rows.size)
        self._slack = self._packed(gaps, -_OPEN) / self._h

        self._begun, self._stirred = False, False
        self._spare = self._affordable(constants.SWEEPS_MOST, substeps) - 1  # in each sub-step
        if not self._spare and (rows.gaps < np.float32(-constants.DEEP) * rows.size).any():
            self._spare = 1
        self._carried = np.zeros(6 * slot_count, np.float32)  # what the impulses do in a sub-step
        changes = einsum("rcm,rm->cm", rows.jacobian, rows.impulses)
        np.add.at(self._carried, rows.index.ravel(), changes.ravel())

    def take_up_load(self) -> None:
        """Find the impulses that hold the closed contacts still, before anything has moved.

        A stack that started with none would first sink into itself and shake.
        """
        rows = self.rows
        error = self._gain + self._packed(rows.gaps * (rows.gaps > rows.slop), 0) / self._h
        self._impulses = self._converge(
            self._carried, self._impulses, error, constants.LOADING_SWEEPS
        )
        rows.impulses = self._sweeper.unpack(self._impulses)

    def warm_start(self, velocities: Array) -> None:
        """Begin a sub-step with the impulses that ended the last."""
        if not self._begun:
            self._begun = True
            self._absorb_impacts(velocities)
        self._speed += self._gain
        velocities += self._carried

    def sweep(self, velocities: Array) -> None:
        """Correct the sub-step's impulses. An open gap may be closed, and no more."""
        before = velocities.copy()
        error = self._speed + np.maximum(self._slack, self._zero)
        self._impulses = self._sweeper.sweep(velocities, self._impulses, error)
        for _ in range(self._spare):
            if not self._sweeper.corrected(constants.STIRRED * self._settings.length_scale):
                break
            self._impulses = self._sweeper.sweep(velocities, self._impulses, error)
            self._stirred = True
        self._carried += velocities - before
        self._delivered += self._impulses
        self._slack += self._speed + self._sweeper.measured  # near enough, until `finish`

    def finish(self, velocities: Array, steps: Array, yielding: Array | None) -> None:
        """Add bounces to the tick's `velocities`, and the push to its shifts and turns, `steps`.

        The contacts that are `yielding`, (M,), keep what overlap they have.
        """
        rows, count = self.rows, len(self.rows.gaps)
        rows.impulses = self._sweeper.unpack(self._impulses)
        falling = rows.acceleration[:count] * (self._h * (self._substeps + 1) / 2)
        gaps = rows.gaps + (rows.speed[:count] + falling) * self._tick
        gaps += einsum("rcm,cm->rm", rows.jacobian[:count], steps.take(rows.index, mode="wrap"))
        if rows.restitution.any():
            self._bounce(velocities, gaps)
        if yielding is not None:
            gaps = np.where(yielding, np.maximum(gaps, 0), gaps)
        steps += self._push(gaps)
        rows.tally = partial(self._sweeper.unpack, self._delivered)

    def _absorb_impacts(self, velocities: Array) -> None:
        """Slow whatever would hit within the tick, so that it just arrives as the tick ends.

        Left to the sub-steps, a blow would be taken for a load and dealt again in the next, and
        what one sweep fails to take back of that would throw the body up.
        """
        rows, count = self.rows, len(self.rows.gaps)
        error = rows.speed.copy()
        error[:count] += np.maximum(rows.gaps, 0) / self._tick
        hit = (error[:count] * self._tick < -np.float32(constants.IMPACT) * rows.size).any(axis=0)
        if not hit.any():
            return
        error[count:] *= hit  # elsewhere, slip that was there before is the sub-steps' business
        load = self._impulses * np.float32(self._substeps)  # it may be eased, as well as added to
        sweeps = self._affordable(constants.IMPACT_SWEEPS_MOST, 1)
        packed, change = self._sweeper.pack(error), np.zeros_like(velocities)
        blow = self._converge(change, load, packed, sweeps) - load
        if sweeps > 2:
            # Momentum can run wild where a light body is wedged between heavy ones. Of the blow
            # that was found, take the share that leaves the least energy, which is never a gain.
            gain, square = total(blow * packed), total(change * change)
            share = np.float32(min(max(-gain / square, 0), 1) if square else 0)
            blow, change = blow * share, change * share
        velocities += change
        self._delivered += blow

    def _affordable(self, most: int, times: int) -> int:
        return min(max(constants.SPARE_WORK // (len(self.rows.size) * times), 1), most)

    def _converge(self, velocities: Array, impulses: Array, error: Array, sweeps: int) -> Array:
        """As `Sweeper.sweep`, many times, with momentum from each to the next (Nesterov, 1983).

        Plain sweeps would need the square of that number to pass a force through a stack.
        """
        last_impulses, last_velocities = impulses, velocities.copy()
        impulses = self._sweeper.sweep(velocities, impulses, error)
        first = least = greatest(np.abs(impulses - last_impulses)) if sweeps > 2 else 0
        run = 0  # sweeps since the momentum was last dropped
        for _ in range(1, sweeps):
            momentum = np.array(run / (run + 3), np.float32)
            start = impulses + momentum * (impulses - last_impulses)
            gained = momentum * (velocities - last_velocities)
            last_impulses, last_velocities = impulses, velocities.copy()
            velocities += gained
            impulses = self._sweeper.sweep(velocities, start, error)
            correction = greatest(np.abs(impulses - start))
            if correction < constants.CONVERGED * first:
                break
            run, least = (0 if correction > 2 * least else run + 1), min(least, correction)
        return impulses

    def _bounce(self, velocities: Array, gaps: Array) -> None:
        """The sub-steps stopped each hit at the surface. Send those that bounce back from there."""
        rows, count = self.rows, len(gaps)
        speed = rows.speed + rows.acceleration * self._tick
        start, falling = rows.speed[:count], rows.acceleration[:count]
        squared = start * start - 2 * falling * np.maximum(rows.gaps, 0)  # v² = v0² + 2 a s
        travel = speed[:count] * -self._tick
        hit = (travel > rows.gaps) & (gaps < rows.slop + np.float32(0.1) * travel) & (start < 0)
        hit &= (squared > (constants.BOUNCE_SPEED * self._settings.length_scale) ** 2) & (
            rows.restitution > 0
        )
        if not hit.any():
            return
        rebound = rows.restitution * np.sqrt(np.maximum(squared, 0))
        speed[:count] += np.where(hit, -rebound, (gaps > rows.slop) * np.float32(_OPEN))
        impulses, error = self._impulses, self._sweeper.pack(speed)
        for _ in range(constants.BOUNCE_SWEEPS):
            impulses = self._sweeper.sweep(velocities, impulses, error)
        self._delivered += impulses - self._impulses
        rows.impulses *= ~hit.any(axis=0)  # they are parting, and carry nothing on
        self._impulses = self._sweeper.pack(rows.impulses)

    def _push(self, gaps: Array) -> Array:
        """Shifts and turns that take a share out of every overlap, and of every gap under load.

        A loaded contact may pull by as much as its load would move it in a tick.
        """
        rows, steps = self.rows, np.zeros_like(self._carried)
        excess = gaps - clamp(gaps, rows.slop)
        matters = (gaps < 0) | (rows.impulses[: len(gaps)] > NO_LOAD)
        if (matters & (np.abs(excess) > rows.slop)).any():
            most = np.float32(constants.PUSH_SPEED * self._settings.length_scale) * self._tick
            wanted = np.maximum(excess * np.float32(self._settings.penetration_correction), -most)
            load = self._impulses * (self._tick * self._substeps)
            # An overshoot here would stay, and could drive a body deeper into its other neighbour.
            self._sweeper.shorten_steps(constants.OVER_RELAXATION)
            self._converge(steps, load, self._packed(wanted, 0), 1 + self._spare * self._stirred)
        return steps

    def _packed(self, normal: Array, friction: float) -> Array:
        """Values for the normal rows, (K, M), and one for all friction rows."""
        values = np.empty_like(self.rows.step)
        values[: len(normal)], values[len(normal) :] = normal, friction
        return self._sweeper.pack(values)
