"""Which bodies a character can walk."""

from __future__ import annotations

import math

from ...definitions import Body, WorldSettings
from ...dynamics.runaways import check_motion
from ...maths import compose, dot, matrix_of, rotate, unit
from ...shapes import Capsule, Cylinder, Sphere
from ...table import columns_of
from ...values import ORIGIN, Array
from ..base import up_of
from .definition import Character

UPRIGHT = math.cos(math.radians(0.5))  # a collider that leans more would wobble as it turns


def check_body(body: Body, character: Character, settings: WorldSettings) -> None:
    """Raises ValueError unless they suit each other."""
    if body.motion != "kinematic" or body.keyframes or body.trigger:
        raise ValueError("its body must be kinematic, with no keyframes, and no trigger")
    if not stands_upright(body, settings):
        raise ValueError(
            "its body must have one collider: a sphere, or a capsule or cylinder along gravity"
        )
    front = rotate(matrix_of(_rotation(body.rotation)), unit(columns_of([character.forward], 3)))
    if abs(dot(front[:, 0], up_of(settings))) > UPRIGHT:
        raise ValueError("its forward axis points up or down: choose a level one")
    check_motion(character.target, ORIGIN, settings)


def stands_upright(body: Body, settings: WorldSettings) -> bool:
    """Whether it has one collider, which a turn about up leaves as it is."""
    if len(body.colliders) != 1:
        return False
    (collider,) = body.colliders
    axis = matrix_of(compose(_rotation(body.rotation), _rotation(collider.rotation)))[:, 2, 0]
    upright = bool(abs(dot(axis, up_of(settings))) >= UPRIGHT)
    return isinstance(collider.shape, (Sphere | Capsule | Cylinder) if upright else Sphere)


def _rotation(quaternion: object) -> Array:
    return unit(columns_of([quaternion], 4))
