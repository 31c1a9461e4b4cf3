"""The real walk: the level runs, and the walker is steered along a route as a player would."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...engine.maths import unit
from ...engine.values import Array
from .goal import Goal
from .ground import Ground
from .obstacles import Stop, fallen, obstacle
from .walker import Walker

# In radii of the walker.
PASSED = 0.3  # it makes for the next point from this near to one
LOOKAHEAD = 1.5  # it aims this far along its leg, which brings it back to the line
HEADWAY = 0.1  # to gain less is to be stuck

STUCK_SECONDS = 0.4  # without headway, after which it looks at what holds it
SIDESTEP_SECONDS = 0.4  # to each side in turn, to work a loose body free
SIDESTEP = math.radians(55)
PATIENCE = 2.4  # s without headway, after which it gives up pushing
LONG_PATIENCE = 15.0  # s, at a body that moves by itself, such as a sliding door
CREEP = 0.2  # the share of its speed at which it takes a hairpin, or steps off a ledge


@dataclass(frozen=True)
class Walk:
    centers: list[Array]  # m, at each tick up to its arrival or its stop
    stop: Stop | None  # None: it arrived


class Course:
    """A route, and how far along it the walker is."""

    def __init__(self, walker: Walker, route: Array, speed: float) -> None:
        self._walker, self._speed = walker, speed
        self._points = np.vstack([walker.start, route])
        legs = walker.level(np.diff(self._points, axis=0))
        self._lengths, self._headings = np.linalg.norm(legs, axis=1), unit(legs.T).T
        self._speeds = self._corner_speeds()
        self.leg = 0

    @property
    def is_done(self) -> bool:
        return self.leg == len(self._lengths)

    @property
    def heading(self) -> Array:
        heading: Array = self._headings[self.leg]
        return heading

    def advance(self, center: Array) -> float:
        """Returns the distance to the end of the leg that it is then on."""
        walker = self._walker
        while not self.is_done:
            rest = self._points[self.leg + 1] - center
            level = walker.level(rest)
            near = np.linalg.norm(level) / walker.radius
            beyond = level @ self.heading <= 0 and near < LOOKAHEAD
            is_last = self.leg + 1 == len(self._lengths)
            passed = beyond or (near < PASSED and not is_last)
            if not passed or abs(rest @ walker.up) > walker.half_height:
                return float(np.linalg.norm(rest))
            self.leg += 1
        return 0.0

    def velocity(self, center: Array) -> Array:
        walker = self._walker
        rest = walker.level(self._points[self.leg + 1] - center)
        along = max(float(rest @ self.heading), 0.0)
        aim = rest - self.heading * max(along - LOOKAHEAD * walker.radius, 0)
        braking = math.sqrt(self._speeds[self.leg] ** 2 + walker.character.acceleration * along)
        velocity: Array = unit(aim) * min(self._speed, braking)
        return velocity

    def is_under(self, center: Array) -> bool:
        """Whether it has fallen well below its leg."""
        lowest = (self._points[self.leg : self.leg + 2] @ self._walker.up).min()
        return bool(center @ self._walker.up < lowest - 2 * self._walker.half_height)

    def _corner_speeds(self) -> list[float]:
        """m/s at the end of each leg. It counts on half of its acceleration to brake and turn."""
        walker, grip = self._walker, self._walker.character.acceleration
        swerves = np.linalg.norm(np.diff(self._headings, axis=0), axis=1)
        drops = -np.diff(self._points @ walker.up) - walker.character.step_height > self._lengths
        # To change its velocity by v s takes it (v s)² / 2a off its line.
        fastest = math.sqrt(grip * PASSED * walker.radius) / np.maximum(swerves, 1e-6)
        speeds = [*np.where(drops[1:], 0, fastest), self._speed]
        speeds = [0.0 if drop else speed for speed, drop in zip(speeds, drops, strict=True)]
        creep = min(CREEP * self._speed, math.sqrt(grip * PASSED * walker.radius))
        for k in reversed(range(len(speeds))):
            speeds[k] = max(min(speeds[k], self._speed), creep)
            if k:
                ahead = math.sqrt(speeds[k] ** 2 + grip * self._lengths[k])
                speeds[k - 1] = min(speeds[k - 1], ahead)
        return speeds


def follow(
    ground: Ground, goal: Goal, route: Array, speed: float, tick: Callable[[], None]
) -> Walk:
    """From the level's start, until the walker arrives or can get no farther."""
    walker, world = ground.walker, ground.walker.scene.world()
    handle, course = world[walker.body.name], Course(walker, route, speed)
    centers, footing = [walker.start], (0, "")  # the last tick on the ground, and on what
    best, since, stop = (0, math.inf), 0, None  # its leg and the way left of it; at which tick
    stopped, rate = 0, world.settings.tick_rate
    while not goal.reached(centers[-1][:, None])[0]:
        tick()
        center, now = centers[-1], len(centers) - 1
        left = course.advance(center)
        if course.is_done:
            return Walk(centers, obstacle(ground, world, goal, None))
        if course.is_under(center):
            if stop:  # it sidestepped off a ledge
                return Walk(centers[: stopped + 1], stop)
            return Walk(centers[: footing[0] + 1], fallen(footing[1]))
        if course.leg > best[0] or left < best[1] - HEADWAY * walker.radius:
            best, since, stop = (course.leg, left), now, None
        velocity, stuck = course.velocity(center), (now - since) / rate
        if stuck > STUCK_SECONDS and now / rate > speed / walker.character.acceleration:
            if stop is None:
                stop, stopped = obstacle(ground, world, goal, course.heading), now
            if stuck > _patience(stop):
                return Walk(centers[: stopped + 1], stop)
            if stop.loose and not stop.may_pass:
                velocity = _sidestep(velocity, walker.up, stuck - STUCK_SECONDS)
        handle.controller.target = velocity
        world.step(1 / rate)
        centers.append(walker.offset + handle.position)
        if platform := handle.controller.platform:
            footing = now + 1, platform.name
    return Walk(centers, None)


def _patience(stop: Stop) -> float:
    return LONG_PATIENCE if stop.may_pass else PATIENCE if stop.loose else 2 * STUCK_SECONDS


def _sidestep(velocity: Array, up: Array, seconds: float) -> Array:
    """To the left, ahead, to the right and ahead again."""
    angle = SIDESTEP * (1, 0, -1, 0)[int(seconds / SIDESTEP_SECONDS) % 4]
    turned: Array = velocity * math.cos(angle) + np.cross(up, velocity) * math.sin(angle)
    return turned
