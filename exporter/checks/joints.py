"""Joints that cannot hold as they start."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...engine import Ball, ConeTwist, Distance, Fixed, Generic, Hinge, Joint, Path
from ...engine.definitions import is_ever_dynamic
from ...engine.facets import segment_distance
from ...engine.joints.jointset import JointSet
from ...engine.joints.layout import LOOSE
from ...engine.joints.rows import Part
from ...engine.values import ORIGIN, Array, Vector
from ..assembly.frames import rotation_matrix
from ..findings import Finding
from ..shapes.wording import distance_text
from .bulks import Bulk, Bulks
from .subject import Subject

# A joint that starts out by less than these settles without anyone seeing it jump.
UNSEEN_OFFSET = 0.01  # m, for things of the world's length scale
UNSEEN_ANGLE = math.radians(3)
# A pivot is astray if it lies this many of a body's lengths from both bodies, and not between them.
ASTRAY = 2
SQUARE = math.radians(80)  # axes this far apart were set at a right angle, by eye

Fault = tuple[str, str]  # a message and its remedy


def broken_joints(subject: Subject) -> Iterator[Finding]:
    """One finding for a joint, at most. Ends that collide at the pivot are `starts-inside`."""
    joints = subject.scene.joints
    if not joints:
        return
    bulks, strains, clashes = Bulks(subject.scene), _strains(subject), _clashes(subject)
    for row, joint in enumerate(joints):
        fault = (
            _idle(joint, subject)
            or strains.get(row)
            or _astray(joint, subject, bulks)
            or clashes.get(row)
        )
        if fault is not None:
            place, ends = _pivot(joint, subject), tuple(_ends(joint))
            yield Finding("joint-broken", "warning", joint.name or ends[0], *fault, place, ends)


def holds_nothing(joint: Joint) -> bool:
    return isinstance(joint, Generic) and joint.linear == joint.angular == LOOSE


def _ends(joint: Joint) -> list[str]:
    return [end for end in (joint.body, joint.base) if isinstance(end, str)]


def _pivot(joint: Joint, subject: Subject) -> Vector:
    return joint.position or subject.bodies[str(joint.body)].position


def _idle(joint: Joint, subject: Subject) -> Fault | None:
    ends = [subject.bodies[end] for end in _ends(joint)]
    if holds_nothing(joint):
        if len(ends) == 2 and not joint.collide:  # which is how two bodies are let through
            return None
        return (
            "It has no limit, spring or motor, so it holds nothing.",
            "Tick its limits or its motor, or choose another type.",
        )
    if any(is_ever_dynamic(end.body) or end.fracture for end in ends):
        return None
    names = " and ".join(f'"{end.name}"' for end in ends)
    return (
        f"It holds only {names}, which no force can move, so it does nothing.",
        "Make what should move Active and Dynamic, or delete the constraint.",
    )


def _strains(subject: Subject) -> dict[int, Fault]:
    """By row: the joints that start beyond what they allow, as the engine measures them."""
    layout, joints = subject.layout, subject.scene.joints
    ends = [
        [layout.rows[str(end)] if end else -1 for end in (one.body, one.base)] for one in joints
    ]
    held = JointSet()
    held.add(joints, np.array(ends, np.int64).T, layout.bodies)
    rows = held.rows
    over = held.state.values[rows.coordinate, rows.joint] - rows.terms[0]
    parts = [rows.part == part for part in (Part.LOCK, Part.UPPER, Part.LOWER)]
    squares = np.select(parts, [over, over.clip(min=0), over.clip(max=0)]) ** 2
    offsets, angles = (
        np.sqrt(np.bincount(rows.joint, squares * kind, len(joints)))
        for kind in (rows.coordinate < 3, rows.coordinate >= 3)
    )
    unseen = UNSEEN_OFFSET * subject.scene.settings.length_scale
    faults = {
        row: _beyond_limits(f"{math.degrees(angles[row]):.0f}°")
        for row in np.flatnonzero(angles > UNSEEN_ANGLE).tolist()
    }
    for row in np.flatnonzero(offsets > unseen).tolist():
        faults[row] = _apart(joints[row], distance_text(offsets[row]))
    return faults


def _apart(joint: Joint, gap: str) -> Fault:
    if isinstance(joint, Path):
        return (
            f'It starts {gap} off its path, so "{joint.body}" snaps onto it.',
            "Move the body and the constraint onto the curve.",
        )
    if joint.base_position is not None and not isinstance(joint, Distance):
        return (
            f"Its two ends start {gap} apart, so they snap together.",
            "Move the bodies so that the ends meet.",
        )
    return _beyond_limits(gap)


def _beyond_limits(excess: str) -> Fault:
    return (
        f"It starts {excess} outside its limits, so it snaps into them.",
        "Widen the limits to hold the start pose. All but a distance count from there, as zero.",
    )


def _astray(joint: Joint, subject: Subject, bulks: Bulks) -> Fault | None:
    """A pivot in thin air, unless a pendulum hangs from it or a motor carries something round."""
    names = _ends(joint)
    if not isinstance(joint, Hinge | Ball | ConeTwist) or any(end not in bulks for end in names):
        return None
    ends, pivot = [bulks[end] for end in names], np.array(_pivot(joint, subject))
    moving = [end for end in ends if is_ever_dynamic(end.entry.body)]
    axis = _axis(joint) if isinstance(joint, Hinge) else np.zeros(3)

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
        f'Its pivot is {distance_text(gap(nearest))} from "{nearest.name}", which will swing round '
        "that far point.",
        "Move the constraint's object to where the two should be joined.",
    )


def _can_swing(arm: Array, axis: Array, up: Array) -> bool:
    """As a pendulum does: about a level axis, from no higher than its pivot, or little more."""
    return _are_square(axis, up) and arm @ up < math.cos(SQUARE) * np.linalg.norm(arm)


def _clashes(subject: Subject) -> dict[int, Fault]:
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
        axis = _axis(other)
        if isinstance(joint, Hinge) and _is_lasting(joint):
            apart = np.cross(axis, np.subtract(_pivot(joint, subject), _pivot(other, subject)))
            unseen = UNSEEN_OFFSET * subject.scene.settings.length_scale
            if np.linalg.norm(apart) > unseen or abs(axis @ _axis(joint)) < math.cos(UNSEEN_ANGLE):
                return (
                    f'It is not in line with the hinge "{other.name}", so the two jam.',
                    "Put both on one axis, or delete one: a single hinge holds a door.",
                )
        elif _is_bare_motor(joint) and _are_square(rotation_matrix(joint.rotation)[:, 0], axis):
            return (
                f'It drives across the hinge "{other.name}", so it turns nothing.',
                "A motor turns about its X axis, and a hinge about its Z. Line those two up.",
            )
    return None


def _are_square(first: Array, second: Array) -> bool:
    return bool(abs(first @ second) < math.cos(SQUARE))


def _is_bare_motor(joint: Joint) -> bool:
    """Blender's Motor constraint, which turns about X and holds nothing."""
    if not isinstance(joint, Generic):
        return False
    turn = joint.angular[0]
    return bool(turn.motor and turn.motor.speed) and not any(
        freedom.limit for freedom in (*joint.linear, *joint.angular)
    )


def _axis(hinge: Hinge) -> Array:
    axis: Array = rotation_matrix(hinge.rotation) @ hinge.axis / math.hypot(*hinge.axis)
    return axis
