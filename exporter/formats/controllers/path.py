"""A path follower in a document."""

from __future__ import annotations

from typing import get_args

from ....engine.controllers.path.definition import Repeat, Turning
from ..common import AMOUNT, FLAG, LENGTH, NUMBER, TEXT, VECTOR
from ..kinds import ListOf, Nullable
from ..records import Field
from ..scalars import Choice

FIELDS: tuple[Field, ...] = (
    Field("points", ListOf(VECTOR)),
    Field("closed", FLAG, False),
    Field("smooth", FLAG, False),
    Field("speed", NUMBER, 1.0),
    Field("acceleration", Nullable(LENGTH), None),
    Field("repeat", Nullable(Choice(get_args(Repeat))), None),
    Field("pause", AMOUNT, 0.0),
    Field("turning", Choice(get_args(Turning)), "fixed"),
    Field("wheelbase", AMOUNT, 0.0),
    Field("wagons", ListOf(TEXT), ()),
)
