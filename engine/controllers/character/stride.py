"""One tick of the characters that have something to do, after all other bodies have moved.

Each rides its platform, gets clear of what has run into it, and walks. If a step is in the way, it
walks again from above that step. Then it falls, or steps down to the ground that it has left.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ... import constants
from ...forces import Loads
from ...maths import TINY, dot, length
from ...values import Array
from . import pushing
from .footing import LEAST_SUPPORT, Footing, footing_of, ledges
from .sightings import Sightings
from .surroundings import TOUCHING, Surroundings
from .sweeps import fall, get_clear, go_straight, sweep
from .walkers import Walkers
from .walking import Walk

if TYPE_CHECKING:
    from ...simulation import Simulation

FASTEST_FALL = 55.0  # m/s: a skydiver's. It bounds the search for obstacles
SNAP_SLOPE = 2.0  # beside a step, it keeps to ground that falls by this many times its stride
PATIENCE = 0.1  # s for which it pushes a low dynamic body in vain, before it steps onto it
CEILING = 0.7  # a jump ends at what overhangs by this sine, and slides along what is more upright


class Stride:
    def __init__(self, simulation: Simulation, walkers: Walkers, known: Sightings | None) -> None:
        self._simulation, self._walkers = simulation, walkers
        self._tick, self._scale = simulation.tick_length, simulation.settings.length_scale
        self._loads: list[Loads] = []
        self._around = self._look_around(known)

    def take(self) -> Loads | None:
        """Returns what the characters do to dynamic bodies in the next tick."""
        walkers, bodies = self._walkers, self._simulation.bodies
        before, platform = walkers.position, walkers.platform
        get_clear(walkers, self._around, bodies)
        if (
            walkers.position is not before
            and (length(walkers.position - before) > walkers.skin).any()
        ):
            self._around = self._look_around(self.sightings())

        footing, start = self._footing(), walkers.position
        grounded = footing.found > self._jump(footing.found)
        self._accelerate(grounded)
        wish = walkers.level(walkers.velocity) * self._tick
        if wish.any():
            self._walk(wish, grounded, footing)
        if not grounded.all():
            self._fall(~grounded)
        if walkers.position is not start or not grounded.all():
            footing = self._footing()
        if (left := grounded > footing.found).any():
            footing = self._step_down(left, length(wish)).where(left, footing)

        walkers.platform, walkers.crowded = footing.body, self._around.crowded
        level = walkers.level(walkers.velocity)
        walkers.velocity = np.where(footing.found & (walkers.gravity > 0), level, walkers.velocity)
        moved = (walkers.position != before).any(axis=0) | (footing.body != platform)
        return Loads.total([*self._loads, *pushing.weights(walkers, footing, moved, bodies)])

    def sightings(self) -> Sightings:
        return self._around.sightings()

    def _look_around(self, known: Sightings | None) -> Surroundings:
        walkers = self._walkers
        gain = (walkers.acceleration + walkers.gravity) * self._tick
        speed = length(walkers.velocity) + gain + walkers.jump_speed * (walkers.jump_wish > 0)
        stride = speed * self._tick
        reach = np.maximum(walkers.step_height, walkers.radius) + (1 + SNAP_SLOPE) * stride
        reach += 4 * walkers.skin
        return Surroundings(self._simulation, walkers, reach, stride, known=known)

    def _footing(self) -> Footing:
        walkers = self._walkers
        rising = walkers.height(walkers.velocity) * self._tick > 1e-6 * walkers.skin
        return footing_of(walkers, self._around, ~rising)

    def _jump(self, able: Array) -> Array:
        walkers = self._walkers
        jumps: Array = able & (walkers.jump_wish > 0) & (walkers.jump_speed > 0)
        walkers.jump_wish = np.maximum(walkers.jump_wish - self._tick, 0) * ~jumps
        launched = walkers.level(walkers.velocity) + walkers.up * walkers.jump_speed
        walkers.velocity = np.where(jumps, launched, walkers.velocity)
        return jumps

    def _accelerate(self, grounded: Array) -> None:
        walkers = self._walkers
        lack = walkers.steerable(walkers.target - walkers.velocity)
        control = np.where(grounded | (walkers.gravity == 0), 1, walkers.air_control)
        gain = walkers.acceleration * control * self._tick
        walkers.velocity = walkers.velocity + lack * np.minimum(gain / (length(lack) + TINY), 1)

    def _walk(self, wish: Array, grounded: Array, footing: Footing) -> None:
        walkers, around, bodies = self._walkers, self._around, self._simulation.bodies
        start, base = walkers.position, np.maximum(walkers.feet(), footing.level)
        walk = Walk(walkers, wish, grounded, bodies.dynamic)
        sweep(walkers, around, walk)
        planes = around.touching()
        met = walk.hindrances(planes)
        if not met.any():
            walkers.stalled = np.zeros(len(walkers))
            return

        self._loads += pushing.pushes(walkers, planes, met, self._simulation)
        firm = (walkers.stalled >= PATIENCE) | (walkers.push_force == 0)
        firm = firm | (planes.body == footing.body) | ~bodies.dynamic.take(planes.body)
        steps = met & firm & grounded & (walkers.height(planes.normal) > -LEAST_SUPPORT)
        stepped = self._step_up(wish, start, base, steps & (walkers.step_height > 0))
        if (bouncing := (met.any(axis=0) & walkers.bounces) > stepped).any():
            walkers.position = np.where(bouncing, start, walkers.position)
            self._bounce(wish * bouncing, grounded)

    def _step_up(self, wish: Array, start: Array, base: Array, steps: Array) -> Array:
        """Up, forward and down, from `start`. Returns who got farther that way, and stays there."""
        walkers, around, below = self._walkers, self._around, self._walkers.position
        tries: Array = steps.any(axis=0)
        if tries.any():
            top = ledges(walkers, around, steps, base).max(axis=0)
            tries = top > walkers.feet() + walkers.skin
        if not tries.any():
            return tries

        walkers.position = np.where(tries, start, below)
        lift = np.where(tries, np.maximum(top - walkers.feet(), 0) + walkers.skin, 0)
        go_straight(walkers, around, walkers.up * lift)
        sweep(walkers, around, Walk(walkers, wish * tries, ~tries, self._simulation.bodies.dynamic))
        go_straight(walkers, around, walkers.up * -(lift + walkers.skin * tries))
        landing = footing_of(walkers, around, tries)
        within = landing.level - base <= walkers.step_height + walkers.skin
        stepped: Array = landing.found & within & (dot(walkers.position - below, wish) > 0)
        walkers.position = np.where(stepped, walkers.position, below)
        return stepped

    def _bounce(self, wish: Array, grounded: Array) -> None:
        """What one tick's acceleration brings is no blow, or it would never rest against a wall."""
        walkers, tick = self._walkers, self._tick
        least = (constants.BOUNCE_SPEED * self._scale + walkers.acceleration * tick) * tick
        walk = Walk(walkers, wish, grounded, self._simulation.bodies.dynamic, least)
        sweep(walkers, self._around, walk)
        walkers.velocity = walkers.velocity + (walk.wish - wish) / tick

    def _fall(self, airborne: Array) -> None:
        """Along the exact parabola."""
        walkers, tick = self._walkers, self._tick
        before = walkers.height(walkers.velocity)
        after = np.maximum(before - walkers.gravity * tick * airborne, -FASTEST_FALL * self._scale)
        fall(walkers, self._around, walkers.up * ((before + after) / 2 * tick * airborne))
        overhang = -walkers.height(self._around.touching().normal).min(axis=0)
        after = np.where((after > 0) & (overhang > CEILING), -walkers.rebound * after, after)
        walkers.velocity = walkers.velocity + walkers.up * (after - before)

    def _step_down(self, left: Array, stride: Array) -> Footing:
        """Put those that `left` the ground back on it, if it is no more than a step below."""
        walkers, above = self._walkers, self._walkers.position
        depth = walkers.step_height + SNAP_SLOPE * stride + TOUCHING * walkers.skin
        left = left & (walkers.gravity > 0)
        go_straight(walkers, self._around, walkers.up * (-depth * left))
        below = footing_of(walkers, self._around, left)
        walkers.position = np.where(below.found, walkers.position, above)
        return below
