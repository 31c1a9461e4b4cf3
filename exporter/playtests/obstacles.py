"""Why a walker has stopped, measured where it stands."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...engine import Body, BodyHandle, World
from ...engine.controllers.character.surroundings import Surroundings
from ...engine.controllers.character.walkers import NOBODY
from ...engine.maths import unit
from ...engine.values import Array
from ..wording import length_text
from .goal import Goal
from .ground import Ground
from .walker import Walker

INSET = 0.05  # radii beyond a point that is touched, where the rays that measure it are cast
FACING = 0.02  # the cosine from which a surface is against the walker's way
WALL = math.radians(85)  # what is steeper is no slope


@dataclass(frozen=True)
class Stop:
    reason: str  # completes "It stops 2 m from Exit: "
    remedy: str
    bodies: tuple[str, ...] = ()  # that hold it
    may_pass: bool = False  # by itself, in time
    loose: Body | None = None  # the one that would not give way, as it lies


@dataclass(frozen=True)
class _Touch:
    body: BodyHandle
    point: Array  # (3,) m
    inward: Array  # (3,): level, and into the body


def fallen(platform: str) -> Stop:
    if not platform:
        return Stop(
            "it has no ground under it, and falls", "Put it on ground that it collides with."
        )
    remedy = "Close the gap in the ground. A playtest never jumps."
    return Stop(f"the ground ends, and it falls off {platform}", remedy, (platform,))


def obstacle(ground: Ground, world: World, goal: Goal, heading: Array | None) -> Stop:
    """`world` is the one that the walker is in. With no `heading` it is at its route's end."""
    walker = ground.walker
    center = walker.offset + world[walker.body.name].position
    touches = [] if heading is None else _touches(walker, world, heading)
    if heading is None or not touches:
        return out_of_reach(walker, goal, center)
    if loose := [touch.body for touch in touches if touch.body.motion != "static"]:
        return _unyielding(walker, loose[0])
    feet = center - walker.up * walker.half_height
    first, name = touches[0], touches[0].body.name
    return (
        _low_ceiling(ground, feet, first)
        or _narrow_gap(ground, touches, heading)
        or _rise(ground, feet, first)
        or Stop(f"{name} is in the way", f"Make an opening in {name}, or a way round it.", (name,))
    )


def _touches(walker: Walker, world: World, heading: Array) -> list[_Touch]:
    """What it touches that is no ground and is against its way, the most squarely first."""
    system, row = world[walker.body.name].controller._record()
    own, simulation = system.walkers.take(np.array([row])), world._current()
    planes = Surroundings(simulation, own, own.radius, own.radius).touching()
    found = []
    for body, point, normal in zip(
        planes.body[:, 0], planes.point[..., 0].T, planes.normal[..., 0].T, strict=True
    ):
        if body != NOBODY and normal @ walker.up < own.least_rise[0] and normal @ heading < -FACING:
            found.append(_Touch(simulation.bodies.handle[body], point, unit(-walker.level(normal))))
    return sorted(found, key=lambda touch: -float(touch.inward @ heading))


def out_of_reach(walker: Walker, goal: Goal, center: Array) -> Stop:
    rise = float((goal.place - center) @ walker.up) + walker.half_height
    if 0 <= rise <= 2 * walker.half_height:
        return Stop("it finds no way on", f"Widen the way, or move {goal.name} into the open.")
    where = f"{length_text(abs(rise))} {'above' if rise > 0 else 'below'} its feet"
    remedy = f"Add stairs or a ramp, or move {goal.name}. A playtest never jumps or rides a lift."
    return Stop(f"{goal.name} is {where}, and no way leads there", remedy)


def _unyielding(walker: Walker, body: BodyHandle) -> Stop:
    name = body.name
    lying = replace(body.definition, position=body.position, rotation=body.rotation)
    if body.motion == "kinematic":
        remedy = f"Move {name}, or animate it out of the way."
        return Stop(f"{name} stays in the way", remedy, (name,), may_pass=True, loose=lying)
    reason = f"{name} does not give way to its push of {walker.character.push_force:g} N"
    remedy = f"Make {name} lighter or free to move, or raise the character's Push Force."
    return Stop(reason, remedy, (name,), loose=lying)


def _beyond(walker: Walker, feet: Array, touch: _Touch, height: float, side: int = 1) -> Array:
    """(3,) m: just past the point that is touched, or short of it, at `height` above `feet`."""
    way = walker.level(touch.point - feet) + touch.inward * (side * INSET * walker.radius)
    point: Array = feet + way + walker.up * height
    return point


def _is_clear(ground: Ground, start: Array, end: Array) -> bool:
    return ground.cast(start[None], end - start, math.dist(start, end))[0] is None


def _low_ceiling(ground: Ground, feet: Array, touch: _Touch) -> Stop | None:
    walker = ground.walker
    knee = min(walker.character.step_height + INSET * walker.radius, walker.half_height)
    under = _beyond(walker, feet, touch, knee)
    hits = ground.cast(np.array([under, under]), np.array([walker.up, -walker.up]))
    ceiling, room, height = hits.bodies[0], hits.distances.sum(), 2 * walker.half_height
    if ceiling is None or room > 1.02 * height:
        return None
    if not _is_clear(ground, feet + walker.up * knee, under):
        return None
    reason = (
        f"there is {length_text(room)} of headroom under {ceiling.name}, "
        f"and it is {length_text(height)} tall"
    )
    return Stop(reason, f"Raise {ceiling.name}, or make the character shorter.", (ceiling.name,))


def _narrow_gap(ground: Ground, touches: list[_Touch], heading: Array) -> Stop | None:
    """Two things hold it from either side, and a thinner walker could go on between them."""
    walker, one = ground.walker, touches[0]
    other = min(touches, key=lambda touch: float(touch.inward @ one.inward))
    across, middle = walker.level(other.point - one.point), (one.point + other.point) / 2
    if (width := float(np.linalg.norm(across))) < INSET * walker.radius:
        return None
    onward = np.cross(walker.up, across / width)
    onward *= np.sign(onward @ (one.inward + other.inward + FACING * heading))
    if not _is_clear(ground, middle, middle + onward * 2 * walker.radius):
        return None
    names = tuple(dict.fromkeys((one.body.name, other.body.name)))
    where = f"in {names[0]}" if len(names) == 1 else "between {} and {}".format(*sorted(names))
    reason = (
        f"the gap {where} is {length_text(width)} wide, "
        f"and it is {length_text(2 * walker.radius)} wide"
    )
    return Stop(reason, "Widen the gap, or make the character thinner.", tuple(sorted(names)))


def _rise(ground: Ground, feet: Array, touch: _Touch) -> Stop | None:
    """A step that is too high or a slope that is too steep, if its top is below the head."""
    walker, character, name = ground.walker, ground.walker.character, touch.body.name
    head = 2 * walker.half_height
    past, short = (_beyond(walker, feet, touch, head, side) for side in (1, -1))
    hits = ground.cast(np.array([past, short]), -walker.up)
    if hits.bodies[0] is None or not _is_clear(ground, feet + walker.up * head, past):
        return None
    slope = math.acos(min(hits.normals[0] @ walker.up, 1))
    if character.slope_limit < slope < WALL:
        reason = (
            f"{name} slopes by {math.degrees(slope):.0f}°, "
            f"and its Slope Limit is {math.degrees(character.slope_limit):.0f}°"
        )
        return Stop(reason, f"Flatten {name}, or raise the character's Slope Limit.", (name,))
    step = min(hits.distances[1], head + character.step_height) - hits.distances[0]
    if step <= character.step_height:
        step = head - hits.distances[0]  # the edge is bevelled, and the second ray met that
    if step <= character.step_height:
        return None
    reason = (
        f"the step onto {name} is {length_text(step)} high, "
        f"{length_text(step - character.step_height)} more than its Step Height"
    )
    return Stop(
        reason, "Lower the step, add a ramp, or raise the character's Step Height.", (name,)
    )
