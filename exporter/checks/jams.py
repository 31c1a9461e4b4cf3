"""Joints between the same two bodies that work against each other."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...engine import Fixed, Generic, Hinge, Joint
from ..rotations import rotation_matrix
from .joint_facts import (
    UNSEEN_ANGLE,
    UNSEEN_OFFSET,
    Fault,
    are_square,
    axis_of,
    holds_nothing,
    pivot_of,
)
from .subject import Subject


def clashes_of(subject: Subject) -> dict[int, Fault]:
    """By row: the joints that another between the same two bodies keeps from working."""
    joints = subject.scene.joints
    pairs = defaultdict(list)
    for row, joint in enumerate(joints):
        pairs[frozenset((joint.body, joint.base))].append(row)
    found = {}
    for rows in (rows for rows in pairs.values() if len(rows) > 1):
        # One that can break is a latch, which is meant to bind until it does.
        lasting = [joints[row] for row in rows if _is_lasting(joints[row])]
        welds, hinges = ([one for one in lasting if type(one) is kind] for kind in (Fixed, Hinge))
        for row in rows:
            if fault := _clash(joints[row], welds[:1] + hinges[:1], subject):
                found[row] = fault
    return found


def _is_lasting(joint: Joint) -> bool:
    return joint.break_force is None and joint.break_torque is None


def _clash(joint: Joint, others: Sequence[Joint], subject: Subject) -> Fault | None:
    for other in others:
        if isinstance(other, Fixed) and not (isinstance(joint, Fixed) or holds_nothing(joint)):
            return f'It cannot move, as "{other.name}" welds the same two.', "Delete one of them."
        if not isinstance(other, Hinge) or other is joint:
            continue
        axis = axis_of(other)
        if isinstance(joint, Hinge) and _is_lasting(joint):
            apart = np.cross(axis, np.subtract(pivot_of(joint, subject), pivot_of(other, subject)))
            unseen = UNSEEN_OFFSET * subject.scene.settings.length_scale
            if np.linalg.norm(apart) > unseen or abs(axis @ axis_of(joint)) < math.cos(
                UNSEEN_ANGLE
            ):
                return (
                    f'It is not in line with the hinge "{other.name}", so the two jam.',
                    "Put both on one axis, or delete one: a single hinge holds a door.",
                )
        elif _is_bare_motor(joint) and are_square(rotation_matrix(joint.rotation)[:, 0], axis):
            return (
                f'It drives across the hinge "{other.name}", so it turns nothing.',
                "A motor turns about its X axis, and a hinge about its Z. Line those two up.",
            )
    return None


def _is_bare_motor(joint: Joint) -> bool:
    """Blender's Motor constraint, which turns about X and holds nothing."""
    if not isinstance(joint, Generic):
        return False
    turn = joint.angular[0]
    return bool(turn.motor and turn.motor.speed) and not any(
        freedom.limit for freedom in (*joint.linear, *joint.angular)
    )
