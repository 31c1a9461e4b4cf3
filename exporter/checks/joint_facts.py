"""What the checks of joints share."""

from __future__ import annotations

import math

from ...engine import Generic, Hinge, Joint
from ...engine.joints.layout import LOOSE
from ...engine.values import Array, Vector
from ..rotations import rotation_matrix
from .subject import Subject

# A joint that starts out by less than these settles without anyone seeing it jump.
UNSEEN_OFFSET = 0.01  # m, for things of the world's length scale
UNSEEN_ANGLE = math.radians(3)
SQUARE = math.radians(80)  # axes this far apart were set at a right angle, by eye

Fault = tuple[str, str]  # a message and its remedy


def holds_nothing(joint: Joint) -> bool:
    return isinstance(joint, Generic) and joint.linear == joint.angular == LOOSE


def ends_of(joint: Joint) -> list[str]:
    return [end for end in (joint.body, joint.base) if isinstance(end, str)]


def pivot_of(joint: Joint, subject: Subject) -> Vector:
    return joint.position or subject.bodies[str(joint.body)].position


def axis_of(hinge: Hinge) -> Array:
    axis: Array = rotation_matrix(hinge.rotation) @ hinge.axis / math.hypot(*hinge.axis)
    return axis


def are_square(first: Array, second: Array) -> bool:
    return bool(abs(first @ second) < math.cos(SQUARE))
