"""How far each joint goes.

A range belongs to the rest pose, and is then seen from the start pose. So a knee that starts bent
can still straighten, and go no farther.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...engine import Limb
from ...engine.joints.parts import Limit
from ...engine.values import Array, vector
from .anatomy import Anatomy, Part, normalised
from .rig import Limits

FOLD = math.radians(140)  # of a knee or an elbow, from straight
# A rest pose that is bent more than this shows which way the joint bends, as in a dog's legs. A
# slighter bend may be sideways: a knock knee.
CLEAR_BEND = math.radians(20)
MARGIN = math.radians(2)  # that a start pose keeps from the side of a cone


def _cone(bending: float, sideways: float, twist: float) -> Limits:
    return Limits("cone", (math.radians(bending), math.radians(sideways)), math.radians(twist))


# Somewhat less than a living body can do, as a limp one looks broken at the very limit.
_CONES: dict[Part, Limits] = {
    "trunk": _cone(25, 18, 18),
    "head": _cone(45, 30, 50),
    "thigh": _cone(60, 35, 25),
    "upper arm": _cone(80, 80, 50),
    "paw": _cone(35, 20, 15),
}
# A thigh goes much farther ahead than back, and farther out than in.
_THIGH_AHEAD, _THIGH_OUT = math.tan(math.radians(35)), math.tan(math.radians(12))
# An arm's cone lies between where it rests and straight out, and a little ahead.
_ARM_OUT, _ARM_AHEAD, _ARM_DOWN = 0.8, 0.6, 0.4


@dataclass(frozen=True, eq=False)
class Range:
    """A joint at rest."""

    limits: Limits
    direction: Array  # (3,) of the limb
    aim: Array  # the middle of its cone
    axis: Array  # that it bends about, by the right hand


def range_of(anatomy: Anatomy, limb: int, parent: int, stated: Limits | None) -> Range:
    part, direction = anatomy.parts[limb], anatomy.directions[limb]
    above = anatomy.directions[parent]
    axis = _bending_axis(anatomy, direction, backward=part == "shin")
    if part in _CONES:
        limits = _CONES[part]
    else:
        if above @ direction < math.cos(CLEAR_BEND):
            axis = normalised(np.cross(above, direction))
        bent = math.atan2(np.cross(above, direction) @ axis, above @ direction)
        limits = Limits("hinge", bend=(min(-bent, 0.0), max(FOLD - bent, 0.0)))
    limits = stated or limits
    axis = axis * math.cos(limits.roll) + np.cross(direction, axis) * math.sin(limits.roll)
    return Range(limits, direction, _aim(anatomy, limb), axis)


def jointed(limb: Limb, span: Range, turn: Array, base: Array) -> tuple[Limb, bool]:
    """The limb with its joint, and whether that was widened to take in the start pose.

    `turn` and `base`, (3, 3), take the limb and its parent from rest to that pose.
    """
    limits = span.limits
    if limits.kind == "fixed":
        return replace(limb, bend=(0.0, 0.0)), False
    axis = base @ span.axis
    if limits.kind == "hinge":
        angle = _angle_about(axis, base @ span.direction, turn @ span.direction)
        bend, is_wider = _seen_from(angle, limits.bend)
        return replace(limb, axis=vector("axis", axis), bend=bend), is_wider

    # The engine takes a limb to point at its middle, which is a little off its bone.
    along = normalised(np.subtract(limb.middle, limb.pivot or limb.start))
    at_rest = turn.T @ along
    aim = _swung(at_rest, span.direction, span.aim)
    side = normalised(span.axis - aim * (span.axis @ aim))
    own_side = turn @ _swung(side, aim, at_rest)
    aim, side = base @ aim, base @ side
    angle = _angle_about(along, _swung(side, aim, along), own_side)
    twist, is_twisted = _seen_from(angle, (-limits.twist, limits.twist))
    swing = _taking_in(limits.swing, along, aim, side)
    cone = replace(limb, axis=vector("axis", side), aim=vector("aim", aim))
    return replace(cone, swing=swing, twist=twist), is_twisted or swing != limits.swing


def _bending_axis(anatomy: Anatomy, direction: Array, backward: bool) -> Array:
    """About which a limb swings ahead; or up, if it points ahead already."""
    toward = anatomy.up if abs(direction @ anatomy.front) > 0.8 else anatomy.front
    return normalised(np.cross(direction, -toward if backward else toward))


def _aim(anatomy: Anatomy, limb: int) -> Array:
    part, direction = anatomy.parts[limb], anatomy.directions[limb]
    front, out = anatomy.front, anatomy.outward[limb]
    if part == "thigh":
        lead = max(_THIGH_AHEAD - direction @ front, 0)  # a dog's rests ahead already
        return normalised(direction + lead * front + _THIGH_OUT * out)
    if part == "upper arm":
        return normalised(direction + _ARM_OUT * out + _ARM_AHEAD * front - _ARM_DOWN * anatomy.up)
    return direction


def _swung(vector: Array, start: Array, end: Array) -> Array:
    """`vector` after the shortest turn from one unit vector to another (Rodrigues' formula)."""
    axis, cosine = np.cross(start, end), start @ end
    lean = axis * (axis @ vector) / max(1 + cosine, 1e-9)
    result: Array = vector * cosine + np.cross(axis, vector) + lean
    return result


def _angle_about(axis: Array, start: Array, end: Array) -> float:
    return math.atan2(np.cross(start, end) @ axis, start @ end - (start @ axis) * (end @ axis))


def _seen_from(angle: float, limit: Limit) -> tuple[Limit, bool]:
    lower, upper = limit[0] - angle, limit[1] - angle
    return (min(lower, 0.0), max(upper, 0.0)), lower > MARGIN or upper < -MARGIN


def _taking_in(swing: Limit, along: Array, aim: Array, side: Array) -> Limit:
    """The cone about `aim`, widened if need be to hold `along`."""
    turn = normalised(np.cross(aim, along)) * math.acos(np.clip(aim @ along, -1, 1))
    parts = np.abs([turn @ side, turn @ np.cross(aim, side)])
    if math.hypot(*(parts / np.maximum(swing, 1e-6))) <= 1:
        return swing
    wider = np.maximum(swing, parts + MARGIN)
    first, second = np.minimum(wider * max(math.hypot(*((parts + MARGIN) / wider)), 1), math.pi)
    return float(first), float(second)
