"""Joints in a document. Their ends are the names of bodies."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, get_args

from ...engine.joints import definitions as joints
from ...engine.joints.parts import FREE, LOCKED, Freedom, Motor, Spring
from .common import AMOUNT, FLAG, NUMBER, QUATERNION, ROTATION, TEXT, VECTOR
from .kinds import Kind, ListOf, Nullable, Reader, Schema, Writer
from .records import Field, Record, Tagged
from .scalars import Choice, Number


@dataclass(frozen=True)
class Part(Kind):
    """A record that many kinds of joint hold, and so the schema spells once, under `name`."""

    name: str
    kind: Record

    def write(self, value: Any, writer: Writer) -> Any:
        return self.kind.write(value, writer)

    def read(self, data: Any, reader: Reader) -> Any:
        return self.kind.read(data, reader)

    def schema(self) -> Schema:
        return {"$ref": f"#/$defs/{self.name}"}


MOTOR = Part(
    "motor",
    Record(
        Motor,
        Field("speed", NUMBER),
        Field("max_force", AMOUNT),
        Field("target", Nullable(NUMBER), None),
    ),
)

SPRING = Part(
    "spring",
    Record(
        Spring,
        Field("stiffness", AMOUNT),
        Field("damping", AMOUNT, 0.0),
        Field("rest", Nullable(NUMBER), None),
    ),
)

_LIMIT = Nullable(ListOf(NUMBER, 2))
_ONE_FREEDOM = (
    Field("limit", _LIMIT, None),
    Field("motor", Nullable(MOTOR), None),
    Field("spring", Nullable(SPRING), None),
)
FREEDOM = Part("freedom", Record(Freedom, *_ONE_FREEDOM))

COMMON = (
    Field("name", TEXT, "", core=True),
    Field("body", Nullable(TEXT)),
    Field("base", Nullable(TEXT), None, core=True),
    Field("position", Nullable(VECTOR), None, core=True),
    ROTATION,
    Field("base_position", Nullable(VECTOR), None),
    Field("base_rotation", Nullable(QUATERNION), None),
    Field("collide", FLAG, False),
    Field("break_force", Nullable(AMOUNT), None),
    Field("break_torque", Nullable(AMOUNT), None),
)
_AXIS = Field("axis", VECTOR, (0.0, 0.0, 1.0))
_FRICTION = Field("friction", AMOUNT, 0.0)


def _kind(cls: type[joints.Joint], *fields: Field) -> tuple[type, Record]:
    return cls, Record(cls, *COMMON, *fields)


JOINT = Tagged(
    fixed=_kind(joints.Fixed),
    ball=_kind(joints.Ball, _FRICTION),
    hinge=_kind(joints.Hinge, _AXIS, *_ONE_FREEDOM),
    prismatic=_kind(joints.Prismatic, _AXIS, *_ONE_FREEDOM),
    suspension=_kind(joints.Suspension, _AXIS, *_ONE_FREEDOM),
    cylindrical=_kind(
        joints.Cylindrical, _AXIS, Field("slide", FREEDOM, FREE), Field("turn", FREEDOM, FREE)
    ),
    distance=_kind(joints.Distance, *_ONE_FREEDOM),
    cone_twist=_kind(
        joints.ConeTwist,
        _AXIS,
        Field("swing", ListOf(Number(0, math.pi), 2)),
        Field("twist", _LIMIT, None),
        _FRICTION,
    ),
    generic=_kind(
        joints.Generic,
        Field("linear", ListOf(FREEDOM, 3), (FREE, FREE, FREE)),
        Field("angular", ListOf(FREEDOM, 3), (FREE, FREE, FREE)),
    ),
    wheel=_kind(
        joints.Wheel,
        _AXIS,
        Field("axle", VECTOR, (1.0, 0.0, 0.0)),
        Field("travel", FREEDOM, LOCKED),
        Field("steer", FREEDOM, LOCKED),
        Field("spin", FREEDOM, FREE),
    ),
    path=_kind(
        joints.Path,
        Field("points", ListOf(VECTOR)),
        Field("closed", FLAG, False),
        Field("smooth", FLAG, False),
        Field("turning", Choice(get_args(joints.Turning)), "free"),
        *_ONE_FREEDOM,
    ),
)
