"""Who walks: a character of the level, or an actor that is made one for the playtest."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...engine import Body, Capsule, Character, Cylinder, Sphere
from ...engine.controllers.base import up_of
from ...engine.maths import frame_around
from ...engine.values import ORIGIN, Array
from ..controls.character import upright_collider
from ..rotations import rotation_matrix
from ..scene import Scene, SceneBody
from .outcome import Incomplete


@dataclass(frozen=True)
class Walker:
    scene: Scene  # in which it is a character that waits to be steered
    body: Body
    character: Character

    @cached_property
    def up(self) -> Array:
        up: Array = up_of(self.scene.settings) * np.sign(self.body.gravity_scale)
        return up

    @cached_property
    def across(self) -> Array:
        """(3, 2): two level axes."""
        return frame_around(self.up[:, None])[:, :2, 0]

    @cached_property
    def offset(self) -> Array:
        """(3,) m: from its origin to its centre, which stays so as it never turns."""
        offset: Array = rotation_matrix(self.body.rotation) @ self.body.colliders[0].position
        return offset

    @property
    def start(self) -> Array:
        """(3,) m: its centre, which is what all routes are of."""
        start: Array = self.offset + self.body.position
        return start

    @property
    def shape(self) -> Capsule | Cylinder | Sphere:
        shape = self.body.colliders[0].shape
        assert isinstance(shape, Capsule | Cylinder | Sphere)
        return shape

    @property
    def radius(self) -> float:
        return self.shape.radius

    @property
    def half_height(self) -> float:
        shape = self.shape
        straight = 0.0 if isinstance(shape, Sphere) else shape.height / 2
        return straight + (0.0 if isinstance(shape, Cylinder) else shape.radius)

    def level(self, vectors: Array) -> Array:
        """What is left of vectors, (3,) or (n, 3), without their upward parts."""
        level: Array = vectors - np.multiply.outer(vectors @ self.up, self.up)
        return level


def walker_of(scene: Scene, entry: SceneBody) -> Walker:
    """Raises Incomplete.

    It slides along walls whatever its rule at obstacles, as a player would steer it along them.
    """
    body, name = entry.body, entry.name
    own = next((each for each in scene.controllers if each.body == name), None)
    if isinstance(own, Character):
        character = own
    elif entry.role == "actor":
        body, character = _as_character(body, scene)
    else:
        remedy = "Give it the role Actor, or a Character in the Controller panel."
        raise Incomplete(f"{name} is no actor, and cannot walk.", remedy)
    if not (any(scene.settings.gravity) and body.gravity_scale):
        remedy = "Give the scene and the character some gravity."
        raise Incomplete(f"{name} has no weight, so it flies and never walks.", remedy)
    if not (character.speed and character.acceleration):
        remedy = "Give it a Speed and an Acceleration in the Controller panel."
        raise Incomplete(f"{name} cannot start to walk.", remedy)

    body = replace(body, velocity=ORIGIN)
    character = replace(character, target=ORIGIN, rule="deflect", turn_rate=0.0)
    stand_in = replace(entry, body=body, fracture=None)
    scene = replace(
        scene,
        bodies=tuple(stand_in if each is entry else each for each in scene.bodies),
        controllers=(*(each for each in scene.controllers if each is not own), character),
    )
    return Walker(scene, body, character)


def _as_character(body: Body, scene: Scene) -> tuple[Body, Character]:
    collider = upright_collider(body, scene.settings, "capsule")
    ahead = frame_around(up_of(scene.settings)[:, None])[:, 0, 0] @ rotation_matrix(body.rotation)
    body = replace(
        body,
        shape=(collider,),
        motion="kinematic",
        keyframes=None,
        trigger=False,
        angular_velocity=ORIGIN,
        center_of_mass=collider.position,
    )
    return body, Character(body.name, forward=tuple(ahead))
