"""Joints that cannot hold as they start."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np

from ...engine import Distance, Joint, Path
from ...engine.definitions import is_ever_dynamic
from ...engine.joints.jointset import JointSet
from ...engine.joints.rows import Part
from ...engine.values import Array
from ..findings import Finding
from ..wording import length_text
from .jams import clashes_of
from .joint_facts import (
    UNSEEN_ANGLE,
    UNSEEN_OFFSET,
    Fault,
    ends_of,
    holds_nothing,
    pivot_of,
)
from .pivots import astray, near_pivots
from .subject import Subject

# The constraints that gave no joint. Each finding's `others` are the bodies that it leaves loose.
LEFT_OUT = frozenset(
    ("constraint-missing-end", "constraint-one-body", "constraint-end-not-body", "joint-incomplete")
)


def unless_let_go(
    found: Iterable[Finding], earlier: Iterable[Finding], subject: Subject
) -> list[Finding]:
    """Without the overlaps that a constraint would allow, had it not been left out."""
    ends = {name for each in earlier if each.code in LEFT_OUT for name in each.others}
    loose = {
        name for name in ends & subject.bodies.keys() if is_ever_dynamic(subject.bodies[name].body)
    }
    return [
        each
        for each in found
        if each.code != "starts-inside" or loose.isdisjoint((each.object, *each.others))
    ]


def broken_joints(subject: Subject) -> Iterator[Finding]:
    """One finding for a joint, at most. Ends that collide at the pivot are `starts-inside`."""
    joints = subject.scene.joints
    if not joints:
        return
    rows = subject.layout.rows
    pairs = np.array(
        [[rows[str(end)] if end else -1 for end in (one.body, one.base)] for one in joints]
    ).T
    strains, is_near = _strains(subject, pairs), near_pivots(subject, pairs)
    bulks, clashes = subject.bulks, clashes_of(subject)
    for row, joint in enumerate(joints):
        fault = (
            _idle(joint, subject)
            or strains.get(row)
            or (None if is_near[row] else astray(joint, subject, bulks))
            or clashes.get(row)
        )
        if fault is not None:
            place, ends = pivot_of(joint, subject), tuple(ends_of(joint))
            yield Finding("joint-broken", "warning", joint.name or ends[0], *fault, place, ends)


def _idle(joint: Joint, subject: Subject) -> Fault | None:
    ends = [subject.bodies[end] for end in ends_of(joint)]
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


def _strains(subject: Subject, pairs: Array) -> dict[int, Fault]:
    """By row: the joints that start beyond what they allow, as the engine measures them."""
    layout, joints = subject.layout, subject.scene.joints
    held = JointSet()
    held.add(joints, pairs, layout.bodies)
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
        faults[row] = _apart(joints[row], length_text(offsets[row]))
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
        "Widen the limits to hold the start pose. Angles and offsets are zero there.",
    )
