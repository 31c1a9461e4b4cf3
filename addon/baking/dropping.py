"""Letting bodies fall onto the ground until they sleep."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ...engine import Body, BodyHandle, Collider, World, WorldSettings
from ...engine.values import Array, Quaternion, Vector
from ...exporter.shapes.request import Progress
from ...exporter.shapes.stretching import outline
from .easing import Easing, centers_of
from .things import Ground

LONGEST = 30.0  # s: a fall of 800 m, or a roll down any hill that an artist would wait for
STRIDE = 0.1  # s between looks at what is within reach, asleep or lost
# Ground is added from this many radii away, beside the travel of a stride at the greatest speed.
LOOKOUT = 2.0
# One that is wedged in is pushed about with no speed, and never sleeps. So all is also at rest once
# no point has been faster than this many of its body's radii a second, for this long (s).
SLOW, PATIENCE = 0.02, 1.0


@dataclass
class Landing:
    """By the bodies' names."""

    poses: dict[str, tuple[Vector, Quaternion]] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)  # these fell past everything, and have no pose
    restless: list[str] = field(default_factory=list)  # these were still moving at the end
    buried: dict[str, str] = field(default_factory=dict)  # these lie inside the mesh that is named


def drop(bodies: Sequence[Body], ground: Ground, gravity: Vector, progress: Progress) -> Landing:
    """A scene with no gravity gets the Earth's: things still have to be put down in it."""
    fall = _Fall(bodies, ground, gravity if any(gravity) else WorldSettings.gravity, progress)
    while (awake := fall.moving()) and fall.world.time < LONGEST:
        fall.stride(awake)
        # Most of the time goes into the first seconds, when all are awake.
        progress(max(1 - len(awake) / len(bodies), 1 - 1 / (1 + fall.world.time / 2)))
    poses = {name: (body.position, body.rotation) for name, body in fall.handles.items()}
    return Landing(poses, fall.lost, [body.name for body in awake], _buried(fall, ground))


def _buried(fall: _Fall, ground: Ground) -> dict[str, str]:
    """They are not lifted out, since a solid cannot be told from a room whose faces point out."""
    bodies = list(fall.handles.values())
    found = ground.enclosing(centers_of(bodies)) if bodies else {}
    return {bodies[row].name: found[row].name for row in sorted(found)}


class _Fall:
    def __init__(
        self, bodies: Sequence[Body], ground: Ground, gravity: Vector, progress: Progress
    ) -> None:
        radius = cache(_radius)
        radii = np.array([radius(body.colliders, body.center_of_mass) for body in bodies])
        self._radii = dict(zip((body.name for body in bodies), radii, strict=True))
        self._ground, self._pull = ground, float(np.linalg.norm(gravity))
        self._down = np.array(gravity) / self._pull
        self._depth = ground.depth(self._down)
        self.world = World(gravity=gravity, length_scale=min(1.0, 4 * float(np.median(radii))))
        easing = Easing(self.world, -self._down, self._reach, lambda: progress(0))
        self.handles = easing.add(bodies, radii)
        self.lost: list[str] = []
        self._stirred = 0.0  # when something last had speed

    def moving(self) -> list[BodyHandle]:
        """Those that are awake, unless all of them merely tremble."""
        awake = [body for body in self.handles.values() if not body.asleep]
        if any(map(self._has_speed, awake)):
            self._stirred = self.world.time
        return awake if self.world.time - self._stirred < PATIENCE else []

    def stride(self, awake: list[BodyHandle]) -> None:
        centers, radii = centers_of(awake), np.array([self._radii[body.name] for body in awake])
        # A blow can pass the fastest one's speed on to any other.
        speed = np.linalg.norm([body.velocity for body in awake], axis=1).max()
        self._reach(centers, LOOKOUT * radii + (speed + self._pull * STRIDE) * STRIDE)
        self.world.step(STRIDE)
        for body, past in zip(awake, centers @ self._down - radii > self._depth, strict=True):
            if past:
                self.world.remove(self.handles.pop(body.name))
                self.lost.append(body.name)

    def _has_speed(self, body: BodyHandle) -> bool:
        speed = math.hypot(*body.velocity) / self._radii[body.name]
        return bool(speed + math.hypot(*body.angular_velocity) > SLOW)

    def _reach(self, centers: Array, radii: Array) -> None:
        for body in self._ground.newly_within(centers, radii):
            self.world.add(body)


def _radius(colliders: tuple[Collider, ...], center: Vector) -> float:
    points = np.vstack([outline(collider) for collider in colliders])
    return float(np.linalg.norm(points - center, axis=1).max())
