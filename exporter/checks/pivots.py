"""Pivots that were left far from what they join."""

from __future__ import annotations

import math

import numpy as np

from ...engine import Ball, ConeTwist, Hinge, Joint
from ...engine.definitions import is_ever_dynamic
from ...engine.facets import segment_distance
from ...engine.values import ORIGIN, Array
from ..wording import length_text
from .bulks import Bulk, Bulks
from .joint_facts import (
    SQUARE,
    Fault,
    are_square,
    axis_of,
    ends_of,
    pivot_of,
)
from .subject import Subject

# A pivot is astray if it lies this many of a body's lengths from both bodies, and not between them.
ASTRAY = 2


def near_pivots(subject: Subject, pairs: Array) -> Array:
    """(J,) bool: the pivot is within the reach of a dynamic end, as nearly all are."""
    layout = subject.layout
    pivots = np.array([pivot_of(joint, subject) for joint in subject.scene.joints]).T
    apart = np.linalg.norm(layout.bodies.center[:, pairs] - pivots[:, None], axis=0)
    near = (pairs >= 0) & layout.bodies.dynamic[pairs] & (apart <= ASTRAY * layout.sizes[pairs])
    return near[0] | near[1]


def astray(joint: Joint, subject: Subject, bulks: Bulks) -> Fault | None:
    """A pivot in thin air, unless a pendulum hangs from it or a motor carries something round."""
    names = ends_of(joint)
    if not isinstance(joint, Hinge | Ball | ConeTwist) or any(end not in bulks for end in names):
        return None
    ends, pivot = [bulks[end] for end in names], np.array(pivot_of(joint, subject))
    moving = [end for end in ends if is_ever_dynamic(end.entry.body)]
    axis = axis_of(joint) if isinstance(joint, Hinge) else np.zeros(3)

    def flat(vector: Array) -> Array:
        """It does not matter where along its axis a hinge is."""
        return vector - axis * (axis @ vector)

    def gap(end: Bulk) -> float:
        return float(np.linalg.norm(flat(end.offset_to(pivot + axis * (axis @ arm(end))))))

    def arm(end: Bulk) -> Array:
        return end.placed(end.entry.body.center_of_mass or ORIGIN) - pivot

    if not moving or (isinstance(joint, Hinge) and joint.motor):
        return None
    nearest = min(moving, key=gap)
    room = ASTRAY * max(end.size for end in moving)
    if gap(nearest) <= room:
        return None
    if len(moving) == 2:
        if segment_distance(np.zeros(3), *(flat(arm(end)) for end in moving)) <= room:
            return None
    elif _can_swing(flat(arm(nearest)), axis, subject.layout.up) and pivot.any():
        return None  # but one at the very origin was left where it was added
    return (
        f'Its pivot is {length_text(gap(nearest))} from "{nearest.name}", which will swing round '
        "that far point.",
        "Move the constraint's object to where the two should be joined.",
    )


def _can_swing(arm: Array, axis: Array, up: Array) -> bool:
    """As a pendulum does: about a level axis, from no higher than its pivot, or little more."""
    return are_square(axis, up) and bool(arm @ up < math.cos(SQUARE) * np.linalg.norm(arm))
