"""How fast each body is expected to get, and which way."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...engine import Body, World
from ...engine.definitions import is_ever_dynamic
from ...engine.facets import dot, length, unit
from ...engine.values import Array, Vector
from ..scene import SceneBody
from ..shapes.stretching import outline
from .frames import rotation_matrix


@dataclass(frozen=True, eq=False)
class Travel:
    speed: float  # m/s
    cause: str  # as the body's reason gives it
    direction: Array | None = None  # a unit vector in the body's frame, where it is known

    def sweep(self, body: Body, tick_rate: float) -> tuple[Array, Array]:
        """The ends of a tick's travel, in the body's frame.

        It trails behind, so that the front stays true. With no direction it is centred on the
        body's longest side.
        """
        reach = self.speed / tick_rate
        if self.direction is not None:
            return -reach * self.direction, np.zeros(3)
        half = reach / 2 * np.eye(3)[np.ptp(_points(body), axis=0).round(6).argmax()]
        return -half, half


@dataclass(frozen=True)
class Heights:
    """How far a fall can be. Both are measured along gravity, in metres."""

    top: float = math.inf  # of the highest free body, were its start velocity a fall too
    bottom: float = -math.inf  # of the lowest point of the ground

    def __or__(self, other: Heights) -> Heights:
        return Heights(min(self.top, other.top), max(self.bottom, other.bottom))

    def allow(self, speed: float, gravity: Vector) -> bool:
        """Whether any body might reach `speed` by falling."""
        return 2 * math.hypot(*gravity) * (self.bottom - self.top) >= speed**2


def heights_of(bodies: Sequence[Body], gravity: Vector) -> Heights:
    pull = math.hypot(*gravity)
    if not pull:
        return Heights()
    down = np.divide(gravity, pull)
    tops = (
        float(_release_point(body, down) @ down) - math.hypot(*body.velocity) ** 2 / (2 * pull)
        for body in _free(bodies, np.array(gravity))
    )
    return Heights(min(tops, default=math.inf), _bottom(_ground(bodies), down))


def fast_travels(
    entries: Sequence[SceneBody], gravity: Vector, fast: float, templates: Container[str] = ()
) -> dict[str, Travel]:
    """The fastest travel of each body that is a projectile or reaches `fast`, by its name.

    The `templates` neither fall from where they stand, nor stop a fall.
    """
    falls = _falls([e.body for e in entries if e.name not in templates], np.array(gravity), fast)
    found = {}
    for entry in entries:
        body = entry.body
        travels = list(_own_travels(body))
        if entry.role == "projectile" and body.motion != "static":
            aim = travels[0] if travels else Travel(0.0, "")
            travels.insert(0, Travel(max(aim.speed, fast), "a projectile", aim.direction))
        if body.name in falls:
            travels.append(falls[body.name])
        fastest = max(travels, key=lambda travel: travel.speed, default=None)
        if fastest is not None and fastest.speed >= fast:
            found[body.name] = fastest
    return found


def _own_travels(body: Body) -> Iterator[Travel]:
    keys = body.keyframes
    if any(body.velocity) and (keys is None or body.motion == "dynamic"):
        speed = math.hypot(*body.velocity)
        yield Travel(speed, f"starts at {speed:.3g} m/s", _within(body, np.array(body.velocity)))
    if keys is not None and len(keys.times) > 1 and body.colliders:
        moves, rotations = np.diff(keys.positions, axis=0), unit(keys.rotations.astype(np.float64))
        angles = 2 * np.arccos(np.abs(dot(rotations[1:], rotations[:-1])).clip(max=1))
        # The tip of a swinging blade is fast though its pivot stands still.
        swings = angles * length(_points(body)).max()
        speeds = (length(moves) + swings) / np.diff(keys.times)
        step = int(speeds.argmax())
        heading = moves[step] @ rotation_matrix(rotations[step].tolist())
        direction = unit(heading) if length(heading) > swings[step] else None
        yield Travel(float(speeds[step]), f"keyed at {speeds[step]:.3g} m/s", direction)


def _falls(bodies: Sequence[Body], gravity: Array, fast: float) -> dict[str, Travel]:
    """For the bodies that may get fast by falling: onto what lies below, or else past it all."""
    ground, free = _ground(bodies), _free(bodies, gravity)
    if not ground or not free:
        return {}
    pull, down = float(length(gravity)), unit(gravity)
    bottom = _bottom(ground, down)
    starts = np.array([_release_point(body, down) for body in free])
    squared_speeds = np.array([math.hypot(*body.velocity) ** 2 for body in free])
    drops = np.maximum(bottom - starts @ down, 0)
    # Most levels are too low for any fall to be fast, and need no rays.
    high = np.flatnonzero((drops > 0) & (squared_speeds + 2 * pull * drops >= fast**2))
    if not len(high):
        return {}
    world = World(threads=1)
    for body in ground:
        world.add(body)
    drops = np.minimum(drops[high], world.raycast_many(starts[high], down).distances)
    speeds = np.sqrt(squared_speeds[high] + 2 * pull * drops)
    return {
        free[index].name: Travel(speed, f"falls {drop:.3g} m", _within(free[index], down))
        for index, speed, drop in zip(high.tolist(), speeds.tolist(), drops.tolist(), strict=True)
        if 2 * pull * drop > squared_speeds[index] or squared_speeds[index] < fast**2
    }


def _ground(bodies: Sequence[Body]) -> list[Body]:
    return [b for b in bodies if b.motion == "static" and b.colliders and not b.trigger]


def _free(bodies: Sequence[Body], gravity: Array) -> list[Body]:
    pulled = np.flatnonzero(gravity).tolist()
    solid = (body for body in bodies if is_ever_dynamic(body) and body.colliders)
    return [body for body in solid if not all(body.lock_position[k] for k in pulled)]


def _bottom(ground: Sequence[Body], down: Array) -> float:
    points = cache(outline)  # a level has many copies of few colliders
    depths = (
        float((points(collider) @ (down @ rotation_matrix(b.rotation))).max() + down @ b.position)
        for b in ground
        for collider in b.colliders
    )
    return max(depths, default=-math.inf)


def _release_point(body: Body, down: Array) -> Array:
    """Its centre where it starts, or the highest place from which its keys may let it go."""
    places = _in_world(body, np.array([body.center_of_mass]))
    if body.keyframes is not None:
        places = np.vstack([places, body.keyframes.positions])
    result: Array = places[(places @ down).argmin()]
    return result


def _points(body: Body) -> Array:
    return np.vstack([outline(collider) for collider in body.colliders])


def _in_world(body: Body, points: Array) -> Array:
    result: Array = points @ rotation_matrix(body.rotation).T + body.position
    return result


def _within(body: Body, vector: Array) -> Array:
    return unit(vector @ rotation_matrix(body.rotation))
