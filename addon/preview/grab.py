"""Holding a body by a point, and pulling that point about.

The hand is a joint with three motors, so the solver weighs it against the body's own joints and
contacts. Each tick asks the motors for a velocity, not a force, so mass does not change the feel.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...engine import BodyHandle, Freedom, Generic, JointHandle, Motor, World
from ...engine.definitions import is_ever_dynamic
from ...engine.values import Array, Vector
from ...exporter.rotations import rotation_matrix

LAG = 0.06  # s by which the body trails the pointer; less would pass the hand's tremor to a throw
STRENGTH = 300.0  # m/s² at a length scale of 1: enough for a flick of the wrist, or 30 g
SWING_DECAY = 6.0  # 1/s: a body that hangs from one point would swing for ever


@dataclass(frozen=True)
class Pull:
    """What the hand wants in one tick."""

    body: str
    grip: Vector  # m, in the body's frame
    target: Vector  # m, in the world

    @classmethod
    def at(cls, body: BodyHandle, point: Vector) -> Pull:
        offset = np.subtract(point, body.position)
        return cls(body.name, vector(rotation_matrix(body.rotation).T @ offset), point)

    def point(self, world: World) -> Vector:
        """Where the grip is now."""
        body = world[self.body]
        return vector(rotation_matrix(body.rotation) @ self.grip + body.position)


@dataclass(frozen=True)
class Hold:
    """A hand that is in a world."""

    pull: Pull  # the first
    joint: JointHandle
    force: float  # N along each axis


def apply(world: World, hold: Hold | None, pull: Pull | None) -> Hold | None:
    """Take hold, pull or let go, before a tick. A body that is let go keeps its velocity."""
    if hold and (pull is None or (pull.body, pull.grip) != (hold.pull.body, hold.pull.grip)):
        if hold.joint in world:
            world.remove(hold.joint)
        hold = None
    if pull is None or world[pull.body].motion != "dynamic":  # its keyframes may take it back
        return hold
    if not world[pull.body].in_play:  # it broke in the hand
        return hold
    hold = hold or _take(world, pull)
    wanted = _velocity(world, pull)
    for axis, speed in zip("xyz", wanted, strict=True):
        hold.joint.set_motor(Motor(speed, hold.force), f"linear_{axis}")
    body, left = world[pull.body], math.exp(-SWING_DECAY / world.settings.tick_rate)
    body.velocity = np.subtract(body.velocity, wanted) * left + wanted
    body.angular_velocity = np.multiply(body.angular_velocity, left)
    return hold


def _take(world: World, pull: Pull) -> Hold:
    idle = Freedom(motor=Motor(0, 0))
    joint = Generic(pull.body, position=pull.point(world), linear=(idle, idle, idle))
    force = _joined_mass(world, pull.body) * _strength(world)
    return Hold(pull, world.add(joint), force)


def _velocity(world: World, pull: Pull) -> Vector:
    """Toward the target, and no faster than half of the hand's strength can stop in time."""
    gap = np.subtract(pull.target, pull.point(world))
    distance = math.hypot(*gap)
    lag = max(LAG, 2 / world.settings.tick_rate)
    speed = min(distance / lag, math.sqrt(_strength(world) * distance))
    return vector(gap * (speed / distance if distance else 0))


def _strength(world: World) -> float:
    settings = world.settings
    return max(STRENGTH * settings.length_scale, 5 * math.hypot(*settings.gravity))


def _joined_mass(world: World, name: str) -> float:
    """Of the body and all that hangs on it: a doll is lifted by its hand."""
    neighbours = defaultdict(list)
    for joint in world.joints:
        ends = joint.definition.body, joint.definition.base
        names = [end for end in ends if isinstance(end, str)]
        if len(names) == 2 and all(is_ever_dynamic(world[end].definition) for end in names):
            neighbours[names[0]].append(names[1])
            neighbours[names[1]].append(names[0])
    found, waiting = {name: None}, [name]
    while waiting:
        fresh = [other for other in neighbours[waiting.pop()] if other not in found]
        found.update(dict.fromkeys(fresh))
        waiting += fresh
    return sum(world[each].definition.mass for each in found)


def vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z
