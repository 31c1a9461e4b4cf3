"""How fast each body is expected to get, and which way."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine import Body, World
from ...engine.definitions import is_ever_dynamic
from ...engine.facets import dot, length, unit
from ...engine.values import ORIGIN, Array, Vector
from ..rotations import rotation_matrix, turned, unturned
from ..scene import SceneBody
from ..shapes.stretching import outline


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
    down = gravity[0] / pull, gravity[1] / pull, gravity[2] / pull
    tops = (
        _along(_release_point(body, down), down) - math.hypot(*body.velocity) ** 2 / (2 * pull)
        for body in _free(bodies, gravity)
    )
    return Heights(min(tops, default=math.inf), _bottom(_ground(bodies), down))


def fast_travels(
    entries: Sequence[SceneBody], gravity: Vector, fast: float, templates: Container[str] = ()
) -> dict[str, Travel]:
    """The fastest travel of each body that is a projectile or reaches `fast`, by its name.

    The `templates` neither fall from where they stand, nor stop a fall.
    """
    falls = _falls([e.body for e in entries if e.body.name not in templates], gravity, fast)
    found = {}
    for entry in entries:
        body = entry.body
        if body.motion == "static":
            continue
        travels = list(_own_travels(body))
        if entry.role == "projectile":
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
        yield Travel(speed, f"starts at {speed:.3g} m/s", _within(body, body.velocity))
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


def _falls(bodies: Sequence[Body], gravity: Vector, fast: float) -> dict[str, Travel]:
    """For the bodies that may get fast by falling: onto what lies below, or else past it all."""
    ground, free = _ground(bodies), _free(bodies, gravity)
    if not ground or not free:
        return {}
    pull = math.hypot(*gravity)
    down = gravity[0] / pull, gravity[1] / pull, gravity[2] / pull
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


def _free(bodies: Sequence[Body], gravity: Vector) -> list[Body]:
    pulled = [k for k in range(3) if gravity[k]]
    solid = (body for body in bodies if is_ever_dynamic(body) and body.colliders)
    return [body for body in solid if not all(body.lock_position[k] for k in pulled)]


def _bottom(ground: Sequence[Body], down: Vector) -> float:
    """Twins share their colliders, and reach equally far down from their origins."""
    reaches: dict[tuple[int, Vector], float] = {}
    bottom = -math.inf
    for body in ground:
        way = unturned(down, body.rotation)
        if (key := (id(body.colliders), way)) not in reaches:
            reaches[key] = float((_points(body) @ way).max())
        bottom = max(bottom, reaches[key] + _along(body.position, down))
    return bottom


def _release_point(body: Body, down: Vector) -> Vector:
    """Its centre where it starts, or the highest place from which its keys may let it go."""
    (x, y, z), (dx, dy, dz) = body.position, turned(body.center_of_mass or ORIGIN, body.rotation)
    center = x + dx, y + dy, z + dz
    if body.keyframes is None:
        return center
    x, y, z = body.keyframes.positions[(body.keyframes.positions @ down).argmin()].tolist()
    return min(center, (x, y, z), key=lambda place: _along(place, down))


def _along(point: Vector, way: Vector) -> float:
    return point[0] * way[0] + point[1] * way[1] + point[2] * way[2]


def _points(body: Body) -> Array:
    return np.concatenate([outline(collider) for collider in body.colliders])


def _within(body: Body, vector: Vector) -> Array:
    return unit(np.array(vector) @ rotation_matrix(body.rotation))
