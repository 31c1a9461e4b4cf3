"""Drawings for what has no collider to outline: ray-cast wheels and dummies."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...engine import Body, Tire, Vehicle
from ...engine.controllers.vehicle.design import frame_of
from ...engine.values import ORIGIN, Array
from ..rotations import rotation_matrix
from .curves import arc, joined, lines, polyline
from .glyphs import stop

DUMMY_SIZE = 0.15  # m from its middle to a tip
ARROW = 0.3  # of a wheel's radius: the barbs of the arrow on one that steers

_TIPS = np.concatenate([np.eye(3), -np.eye(3)])
_OCTAHEDRON = np.array([pair for pair in combinations(_TIPS, 2) if not pair[0] @ pair[1]])


def dummy_mark(body: Body) -> Array:
    """In its frame."""
    return np.asarray(DUMMY_SIZE * _OCTAHEDRON + (body.center_of_mass or ORIGIN))


def chassis_marks(vehicle: Vehicle) -> Array:
    """In the chassis' frame: each ray's travel, an arrow to the front, and wheels with no body."""
    axes = frame_of(vehicle).T

    def drawings() -> Iterator[Array]:
        for tire in (tire for tire in vehicle.tires if tire.joint is None):
            ends = np.outer(tire.travel, axes[2]) + tire.position
            yield from (polyline(ends), *(stop(end, axes[2], tire.radius) for end in ends))
            if tire.steers:
                yield tire.radius * _arrow(*axes[:2]) + tire.position
            if tire.body is None:
                yield _rim(tire, axes)

    return joined(drawings())


def wheel_mark(vehicle: Vehicle, tire: Tire, chassis: Body, wheel: Body) -> Array:
    """In the frame of `wheel`, which shows the ray-cast `tire`."""
    placed = _rim(tire, frame_of(vehicle).T) @ rotation_matrix(chassis.rotation).T
    offset = np.subtract(chassis.position, wheel.position)
    return np.asarray((placed + offset) @ rotation_matrix(wheel.rotation))


def _rim(tire: Tire, axes: Array) -> Array:
    """With one spoke, which shows its spin."""
    forward, _, up = tire.radius * axes
    return np.asarray(joined([polyline(arc(forward, up)), lines(ORIGIN, -up)]) + tire.position)


def _arrow(forward: Array, left: Array) -> Array:
    barbs = (1 - ARROW) * forward + ARROW / 2 * np.array([left, -left])
    return lines(forward, np.array([ORIGIN, *barbs]))
