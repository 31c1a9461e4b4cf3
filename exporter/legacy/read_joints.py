"""An old object's Rigid Body Joint constraints."""

from __future__ import annotations

import math
from functools import partial
from typing import Literal

from ..blendfile.records import Record
from .game import GameJoint, Limit
from .stored import Stored, bit, link_to, words

_RIGID_BODY_JOINT = 17  # of bConstraint.type
_SWITCHED_OFF = 9  # bit of bConstraint.flag
_NO_COLLISION, _BREAKS = 7, 8  # bits of the joint's flag; the first six switch its limits on
# Each kind, and the axes whose limits it heeds: along X, Y and Z, then about them.
_KINDS: dict[int, tuple[Literal["ball", "hinge", "cone_twist", "generic"], range]] = {
    1: ("ball", range(0)),
    2: ("hinge", range(3, 4)),
    4: ("cone_twist", range(3, 6)),
    12: ("generic", range(6)),
}


def read_joints(stored: Stored, record: Record, owner: str) -> tuple[GameJoint, ...]:
    joints = []
    for constraint in stored.items(record, "constraints", "bConstraint"):
        if constraint.integer("type") != _RIGID_BODY_JOINT:
            continue
        name = words(constraint.text("name"))
        data = constraint.part("data", "bRigidBodyJointConstraint")
        if data is None or data.integer("type") not in _KINDS:
            stored.warn(owner, f"The joint {name!r} is of no known type, and is left out.")
            continue
        is_on = not bit(constraint.integer("flag"), _SWITCHED_OFF)
        joints.append(_joint(stored, data, name, owner, is_on))
    return tuple(joints)


def _joint(stored: Stored, data: Record, name: str, owner: str, is_on: bool) -> GameJoint:
    number = partial(stored.number, data, default=0.0, owner=owner)
    kind, axes = _KINDS[data.integer("type")]
    if stored.version < (250, 0) and kind != "generic":
        axes = range(0)  # it had no limits yet; any that are stored are left from another kind
    flags, target = data.integer("flag"), data.target("tar", b"OB")
    if target is None and data.address("tar"):
        stored.warn(owner, f"The target of the joint {name!r} is lost, so it holds to the world.")
    unit = math.radians(1) if stored.version < (250, 13) else 1.0
    limits: list[Limit] = [None] * 6
    ends = zip(data.numbers("minLimit", 6), data.numbers("maxLimit", 6), strict=True)
    for axis, pair in enumerate(ends):
        if axis in axes and bit(flags, axis):
            low, high = (stored.finite(end, 0.0, f"A limit of {name!r}", owner) for end in pair)
            # To Bullet, ends in the wrong order mean no limit. A cone heeds only its upper ones.
            limits[axis] = (low, high) if low <= high or kind == "cone_twist" else None
    return GameJoint(
        name=name,
        kind=kind,
        target=None if target is None else link_to(target),
        pivot=(number("pivX"), number("pivY"), number("pivZ")),
        pivot_scales=stored.version >= (275, 0),
        turn=(number("axX") * unit, number("axY") * unit, number("axZ") * unit),
        limits=tuple(limits),
        collide=not bit(flags, _NO_COLLISION),
        breaking=number("breaking") if "breaking" in data and bit(flags, _BREAKS) else None,
        enabled=is_on and not data.target("child", b"OB"),  # the engine ignored those with one
    )
