"""Each kind of joint as a choice of parts on the same six coordinates.

Coordinates 0 to 2 are offsets along the X, Y and Z of the base's frame, and 3 to 5 are angles about
them (see `gauge.py`). A joint's own axis is made X, whose angle has no bearing on the other two.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import IntEnum

from ..values import Vector
from . import definitions as kinds
from .parts import FREE, LOCKED, Freedom, Motor

Three = tuple[Freedom, Freedom, Freedom]
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
HELD: Three = (LOCKED, LOCKED, LOCKED)
LOOSE: Three = (FREE, FREE, FREE)


class Angles(IntEnum):
    """What coordinates 3 to 5 are."""

    EULER = 0
    CONE = 1  # the twist, the swing, and the way around the cone
    NONE = 2  # only their rates mean anything: the spin about the base's axes


@dataclass(frozen=True)
class Layout:
    linear: Three
    angular: Three
    names: dict[str, int]  # the coordinates that users can read and drive
    axes: tuple[Vector, Vector] = (X, Z)  # its X and Z in the definition's frame, of any length
    angles: Angles = Angles.EULER
    cone: tuple[float, float] = (1.0, 1.0)  # how much a swing about Y and about Z counts


def layout_of(joint: kinds.Joint) -> Layout:
    match joint:
        case kinds.Ball():
            brake = Freedom(motor=_brake(joint.friction))
            return Layout(HELD, (brake, brake, brake), {}, angles=Angles.NONE)
        case kinds.Hinge():
            return Layout(HELD, _only(_own(joint)), {"turn": 3}, _along(joint.axis))
        case kinds.Prismatic() | kinds.Suspension():
            return Layout(_only(_own(joint)), HELD, {"slide": 0}, _along(joint.axis))
        case kinds.Cylindrical():
            names = {"slide": 0, "turn": 3}
            return Layout(_only(joint.slide), _only(joint.turn), names, _along(joint.axis))
        case kinds.Distance():
            return Layout((_own(joint), FREE, FREE), LOOSE, {"slide": 0})
        case kinds.Path():
            return Layout(
                _only(_own(joint)), LOOSE if joint.turning == "free" else HELD, {"slide": 0}
            )
        case kinds.Wheel():
            linear, angular = (LOCKED, LOCKED, joint.travel), (joint.spin, LOCKED, joint.steer)
            names = {"travel": 2, "spin": 3, "steer": 5}
            return Layout(linear, angular, names, (joint.axle, joint.axis))
        case kinds.ConeTwist():
            return _cone_twist(joint)
        case kinds.Generic():
            return _generic(joint)
    return Layout(HELD, HELD, {})


def freedoms_of(joint: kinds.Joint) -> tuple[Freedom, ...]:
    """All six. A joint's friction is among them, as a motor at no speed."""
    layout = layout_of(joint)
    return *layout.linear, *layout.angular


def _own(
    joint: kinds.Hinge | kinds.Prismatic | kinds.Suspension | kinds.Distance | kinds.Path,
) -> Freedom:
    return Freedom(joint.limit, joint.motor, joint.spring)


def _only(freedom: Freedom) -> Three:
    return freedom, LOCKED, LOCKED


def _brake(friction: float) -> Motor | None:
    return Motor(0.0, friction) if friction else None


def _across(axis: Vector) -> tuple[Vector, Vector]:
    """Where the shortest turn from Z to `axis` takes X and Y."""
    size = math.sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2])
    x, y, z = (value / size for value in axis)
    if z < 1e-9 - 1:
        return X, (0.0, -1.0, 0.0)
    shear = -x * y / (1 + z)
    return (1 - x * x / (1 + z), shear, -x), (shear, 1 - y * y / (1 + z), -y)


def _along(axis: Vector) -> tuple[Vector, Vector]:
    return axis, _across(axis)[1]


def _cone_twist(joint: kinds.ConeTwist) -> Layout:
    assert isinstance(joint.swing, tuple)
    first, second = joint.swing
    widest, free = max(first, second), Freedom(motor=_brake(joint.friction))
    twist, names = replace(free, limit=joint.twist), {"twist": 3}
    if not min(first, second):  # the cone is flat: a hinge that also twists
        swing = replace(free, limit=(-widest, widest))
        axes = joint.axis, _across(joint.axis)[first == 0]
        return Layout(HELD, (twist, LOCKED, swing), names, axes)
    angular = twist, replace(free, limit=(-widest, widest)), free
    cone = widest / first, widest / second
    return Layout(HELD, angular, names, _along(joint.axis), Angles.CONE, cone)


def _generic(joint: kinds.Generic) -> Layout:
    """One that turns about a single axis is a hinge, whatever Euler angles would make of it."""
    turning = [axis for axis in range(3) if joint.angular[axis] != LOCKED]
    first = turning[0] if len(turning) == 1 else 0
    x, y, z = first, (first + 1) % 3, (first + 2) % 3
    names = {
        f"{group}_{letter}": start + (axis - first) % 3
        for group, start in (("linear", 0), ("angular", 3))
        for axis, letter in enumerate("xyz")
    }
    linear, angular = ((three[x], three[y], three[z]) for three in (joint.linear, joint.angular))
    return Layout(linear, angular, names, ((X, Y, Z)[x], (X, Y, Z)[z]))
