"""A character controller in a document."""

from __future__ import annotations

import math
from typing import get_args

from ....engine.controllers.character.definition import STEEPEST, Rule
from ....engine.values import ORIGIN
from ..common import AMOUNT, VECTOR
from ..records import Field
from ..scalars import Choice, Number

FIELDS = (
    Field("target", VECTOR, ORIGIN),
    Field("speed", AMOUNT, 4.0),
    Field("acceleration", AMOUNT, 30.0),
    Field("air_control", Number(0, 1), 0.3),
    Field("forward", VECTOR, (0.0, -1.0, 0.0)),
    Field("turn_rate", AMOUNT, 4 * math.pi),
    Field("rule", Choice(get_args(Rule)), "deflect"),
    Field("absorption", Number(0, 1), 0.5),
    Field("step_height", AMOUNT, 0.3),
    Field("slope_limit", Number(0, STEEPEST), math.pi / 4),
    Field("jump_height", AMOUNT, 1.0),
    Field("push_force", AMOUNT, 500.0),
)
