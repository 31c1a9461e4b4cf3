"""What the keys do to a character, a governed body, a vehicle or a plain Actor."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine import BodyHandle, Character, Governor, Sphere, Vehicle, World
from ...engine.controllers.base import up_of
from ...engine.values import ORIGIN, Array, Vector
from ...exporter.rotations import rotation_matrix
from .grab import vector
from .playables import Playable, vertical_of

HURRY = 2.0  # times its speed
CRAWL = 0.5  # m/s at a length scale of 1: a vehicle that rolls any slower is parked
JUMP = 0.7  # of its height: how high a governed body jumps
SOLE = 0.12  # of its height: the radius within which it feels for ground

# A plain Actor has no settings, so it moves as an animal of its size would.
EARTH = 9.81  # m/s²; it jogs at sqrt(g * size), which is 4 m/s for a person
STRENGTH = 3 * EARTH  # m/s²: up to speed in a blink, and yet a heavy crate stops it
TURN_RATE = 2 * math.tau  # rad/s


@dataclass(frozen=True)
class Steer:
    """What the keys want in one tick."""

    body: str
    ahead: int = 0  # -1, 0 or 1
    right: int = 0
    facing: Vector = (0.0, 1.0, 0.0)  # where the view looks: level, and of unit length
    hurry: bool = False
    action: bool = False  # jump, brake or rise
    sink: bool = False

    @property
    def is_idle(self) -> bool:
        return not (self.ahead or self.right or self.action or self.sink)


def apply(world: World, playable: Playable, steer: Steer) -> None:
    """Steer it, before a tick. A plain Actor is lent a governor."""
    body = world[playable.name]
    if not body.in_play:  # it has broken
        return
    if body.controller is None and playable.controller is None and body.motion == "dynamic":
        world.add(_governor_for(world, playable))
    if (handle := body.controller) is None:  # it ran away, and the engine took it out of play
        return
    if isinstance(handle.definition, Vehicle):
        _drive(world, handle, steer)
    else:
        _walk(world, playable, handle, steer)


def hand_back(world: World, playable: Playable) -> None:
    """Let it do again what it does with nobody at the keys. A vehicle that did nothing parks."""
    handle, own = world[playable.name].controller, playable.controller
    if handle is None:
        return
    if own is None:
        world.remove(handle)
    elif isinstance(own, Vehicle):
        brake = own.brake if own.throttle else 1.0
        _set(handle, throttle=own.throttle, steering=own.steering, brake=brake)
    elif isinstance(own, Character) or own.route is None:
        _set(handle, target=own.target)
    else:
        handle.route = own.route


def _governor_for(world: World, playable: Playable) -> Governor:
    falls_along = None if playable.flies else vertical_of(world.settings)
    return Governor(
        playable.name,
        form="adaptive",
        axes=(falls_along != 0, falls_along != 1, falls_along != 2),
        speed=math.sqrt(EARTH * playable.size),
        max_force=STRENGTH * playable.entry.body.mass,
        turn_rate=TURN_RATE,
    )


def _wish(world: World, steer: Steer) -> Array:
    """The velocity that a walker wants, as a share of its speed. A diagonal is no faster."""
    facing = np.array(steer.facing)
    way = steer.ahead * facing + steer.right * np.cross(facing, up_of(world.settings))
    return way * (HURRY if steer.hurry else 1) / (math.hypot(steer.ahead, steer.right) or 1)


def _walk(world: World, playable: Playable, handle: Any, steer: Steer) -> None:
    wish, up = _wish(world, steer), up_of(world.settings)
    is_governed = isinstance(handle.definition, Governor)
    if playable.flies:
        wish = wish + up * (steer.action - steer.sink)
    elif steer.action and is_governed:
        _jump(world, playable, handle.body, up)
    elif steer.action:
        handle.jump()
    if is_governed and handle.route is not None:
        handle.target = ORIGIN  # which takes over from the route
    _set(handle, target=vector(wish * handle.definition.speed))


def _jump(world: World, playable: Playable, body: BodyHandle, up: Array) -> None:
    """A governor knows no ground, so this feels for some under the body's lowest point."""
    axes = rotation_matrix(body.rotation)
    heights = (playable.points - playable.center) @ axes.T @ up
    if not (height := float(np.ptp(heights))):
        return
    sole = axes @ playable.center + body.position + up * heights.min()
    near = world.overlap(Sphere(SOLE * height), sole)
    if ground := next((other for other in near if other is not body), None):
        speed = math.sqrt(2 * math.hypot(*world.settings.gravity) * JUMP * height)
        rising = float(np.subtract(body.velocity, ground.velocity) @ up)
        if rising < speed / 2:  # or else it has just jumped, and is still within reach
            body.velocity = np.add(body.velocity, up * (speed - rising))


def _drive(world: World, handle: Any, steer: Steer) -> None:
    """With no key it rolls out, and then parks, so that it does not creep off down a slope."""
    parks = not steer.ahead and abs(handle.speed) < CRAWL * world.settings.length_scale
    brakes = steer.action or parks
    throttle = 0 if brakes else steer.ahead
    _set(handle, throttle=float(throttle), brake=float(brakes), steering=float(-steer.right))


def _set(handle: Any, **inputs: object) -> None:
    """Only those that differ, since setting one wakes the body."""
    for name, value in inputs.items():
        if getattr(handle, name) != value:
            setattr(handle, name, value)
