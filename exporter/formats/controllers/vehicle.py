"""A vehicle controller in a document."""

from __future__ import annotations

from ....engine import Tire
from ....engine.values import ORIGIN
from ..common import AMOUNT, FLAG, LENGTH, NUMBER, TEXT, VECTOR
from ..joints import SPRING
from ..kinds import ListOf, Nullable
from ..records import Field, Record
from ..scalars import Number

TIRE = Record(
    Tire,
    Field("radius", LENGTH),
    Field("position", VECTOR, ORIGIN),
    Field("steers", FLAG, False),
    Field("drives", FLAG, True),
    Field("brakes", FLAG, True),
    Field("travel", ListOf(NUMBER, 2), (-0.15, 0.1)),
    Field("spring", Nullable(SPRING), None),
    Field("body", Nullable(TEXT), None),
    Field("joint", Nullable(TEXT), None),
)

FIELDS: tuple[Field, ...] = (
    Field("tires", ListOf(TIRE)),
    Field("forward", VECTOR, (0.0, -1.0, 0.0)),
    Field("up", VECTOR, (0.0, 0.0, 1.0)),
    Field("torque", AMOUNT, 2000.0),
    Field("power", Nullable(AMOUNT), 100e3),
    Field("speed_limit", Nullable(AMOUNT), None),
    Field("reverse_speed", AMOUNT, 8.0),
    Field("brake_torque", AMOUNT, 6000.0),
    Field("steer_angle", AMOUNT, 0.6),
    Field("steer_time", AMOUNT, 0.25),
    Field("cornering", Nullable(AMOUNT), None),
    Field("grip", AMOUNT, 1.0),
    Field("rolling_resistance", AMOUNT, 0.015),
    Field("drag_coefficient", AMOUNT, 0.35),
    Field("frontal_area", AMOUNT, 2.2),
    Field("throttle", Number(-1, 1), 0.0),
    Field("brake", Number(0, 1), 0.0),
    Field("steering", Number(-1, 1), 0.0),
)
