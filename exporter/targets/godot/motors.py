"""Blender's Motor constraints, moved into the hinges that they drive.

In Blender a motor is a constraint of its own, beside a hinge on the same two bodies. In Godot a
hinge has its motor, and that is the only kind that both back ends run.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....engine import Freedom, Generic, Hinge, Joint, Motor
from ....engine.joints.layout import LOOSE
from ....engine.joints.parts import FREE
from ....engine.values import Array
from ...rotations import rotation_matrix

PARALLEL = 0.9999  # the cosine of the angle, under 1°, within which two axes are one


def with_motors_in_hinges(joints: Sequence[Joint]) -> list[Joint]:
    result = dict(enumerate(joints))
    hinges: dict[frozenset[object], list[int]] = defaultdict(list)
    for index, joint in enumerate(joints):
        if isinstance(joint, Hinge):
            hinges[frozenset((joint.body, joint.base))].append(index)
    for index, joint in enumerate(joints):
        for other in hinges.get(frozenset((joint.body, joint.base)), ()):
            if driven := _driven(result[other], joint):
                result[other] = driven
                del result[index]
                break
    return list(result.values())


def _driven(hinge: Joint, drive: Joint) -> Hinge | None:
    if not isinstance(hinge, Hinge) or hinge.motor or hinge.spring or not (own := _motor(drive)):
        return None
    motor, axis = own
    turned = rotation_matrix(hinge.rotation) @ hinge.axis
    cosine = float(axis @ turned / np.linalg.norm(turned))
    if abs(cosine) < PARALLEL:
        return None
    same_way = (cosine > 0) == (hinge.body == drive.body)
    motor = replace(motor, speed=motor.speed if same_way else -motor.speed)
    return replace(hinge, motor=motor, collide=hinge.collide and drive.collide)


def _motor(joint: Joint) -> tuple[Motor, Array] | None:
    """With its axis in the world, if the joint does nothing but turn the body at a speed."""
    if not isinstance(joint, Generic) or joint.linear != LOOSE or joint.angular.count(FREE) != 2:
        return None
    for freedom, axis in zip(joint.angular, rotation_matrix(joint.rotation).T, strict=True):
        if (motor := freedom.motor) and motor.target is None and freedom == Freedom(motor=motor):
            return motor, axis
    return None
