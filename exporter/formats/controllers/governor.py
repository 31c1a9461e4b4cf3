"""A governor in a document."""

from __future__ import annotations

from typing import get_args

from ....engine.controllers.governor.definition import Follow, Form, Patrol
from ....engine.values import ORIGIN
from ..common import AMOUNT, FLAG, TEXT, VECTOR
from ..kinds import ListOf, Nullable
from ..records import Field, Record, Tagged
from ..scalars import Choice, Number

_PATROL = Record(
    Patrol,
    Field("points", ListOf(VECTOR)),
    Field("closed", FLAG, False),
    Field("smooth", FLAG, False),
)
_FOLLOW = Record(
    Follow,
    Field("leader", Nullable(TEXT)),
    Field("distance", AMOUNT, 2.0, core=True),
    Field("point", VECTOR, ORIGIN),
)

FIELDS: tuple[Field, ...] = (
    Field("target", VECTOR, ORIGIN, core=True),
    Field("scale", Number(0, 1), 0.5, core=True),
    Field("form", Choice(get_args(Form)), "plain", core=True),
    Field("gain", AMOUNT, 20.0),
    Field("max_correction", AMOUNT, 15.0),
    Field("max_force", Nullable(AMOUNT), None),
    Field("axes", ListOf(FLAG, 3), (True, True, True)),
    Field("turn_rate", AMOUNT, 0.0),
    Field("forward", VECTOR, (0.0, -1.0, 0.0)),
    Field("speed", AMOUNT, 2.0),
    Field("route", Nullable(Tagged(patrol=(Patrol, _PATROL), follow=(Follow, _FOLLOW))), None),
)
