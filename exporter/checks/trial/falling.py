"""Which bodies have fallen out of the world."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

import numpy as np

from ....engine import Body, Character
from ....engine.values import ORIGIN, Array, Quaternion, Vector
from ...rotations import unturned
from ...scene import Scene
from ...shapes.bounds import reaches_along
from ...targets.controllers import ray_tires


class Underside:
    """The level below which nothing is left to land on, "below" being the way of gravity.

    That is the lowest point of the bodies that stay up by themselves, or, where there is no such
    body, of all bodies as they start.
    """

    def __init__(
        self, bodies: Sequence[Body], gravity: Vector, loose: Container[object] = ()
    ) -> None:
        """`loose` names kinematic bodies that can fall."""
        self.down = np.array(gravity) / (np.linalg.norm(gravity) or 1.0)
        solid = (body for body in bodies if not body.trigger and body.name not in loose)
        ground = [body for body in solid if body.motion != "dynamic"]
        self.depth = max(
            (reach(body, body.position, body.rotation, self.down) for body in ground or bodies),
            default=0.0,
        )

    def lower_to(self, body: Body, position: Vector, rotation: Quaternion) -> None:
        """Take in a carrier, such as a lift, where it has got to."""
        self.depth = max(self.depth, reach(body, position, rotation, self.down))

    def has_lost(
        self, body: Body, position: Vector, rotation: Quaternion, velocity: Vector
    ) -> bool:
        """Whether `body`, which can fall, is wholly below it, and still going down."""
        if self.down @ velocity <= 0:
            return False
        return -reach(body, position, rotation, -self.down) > self.depth


def walkers_of(scene: Scene) -> set[object]:
    """The names of its characters."""
    return {each.body for each in scene.controllers if isinstance(each, Character)}


def loose_in(scene: Scene) -> set[object]:
    """The names of the bodies that are kinematic, but that nothing holds up."""
    return walkers_of(scene) | {tire.body for _, tire in ray_tires(scene)}


def held_by(anchors: Iterable[object], links: Iterable[tuple[object, object]]) -> set[object]:
    """`anchors`, and all that hangs from them through any number of `links`."""
    neighbours = defaultdict(list)
    for one, other in links:
        neighbours[one].append(other)
        neighbours[other].append(one)
    held = set(anchors)
    unvisited = list(held)
    while unvisited:
        fresh = set(neighbours[unvisited.pop()]) - held
        held |= fresh
        unvisited += fresh
    return held


def reach(body: Body, position: Vector, rotation: Quaternion, direction: Array) -> float:
    """How far along the unit vector `direction` the body's farthest point lies."""
    local = np.array(unturned(direction.tolist(), rotation))[:, None]
    farthest = reaches_along(body.colliders, local)[0] if body.colliders else 0.0
    return float(direction @ position + farthest)


def extent(body: Body, rotation: Quaternion, direction: Array) -> float:
    """How thick the body is along the unit vector `direction`."""
    return reach(body, ORIGIN, rotation, direction) + reach(body, ORIGIN, rotation, -direction)
