"""A force field in a document."""

from __future__ import annotations

from typing import get_args

from ....engine.surroundings.fields.definition import Falloff, FieldKind, FieldShape, Side, Volume
from ....engine.values import ALL_BITS
from ..common import AMOUNT, FLAG, LENGTH, NUMBER, POSITION, ROTATION, TEXT
from ..kinds import ListOf, Nullable
from ..records import Field, Record
from ..scalars import Choice, Index, Integer

_FALLOFF = Record(
    Falloff,
    Field("power", AMOUNT, 0.0, core=True),
    Field("start", AMOUNT, 0.0),
    Field("end", Nullable(AMOUNT), None),
    Field("scale", LENGTH, 1.0),
)

FIELDS: tuple[Field, ...] = (
    Field("name", TEXT, ""),
    Field("kind", Choice(get_args(FieldKind))),
    Field("strength", NUMBER, 1.0, core=True),
    Field("body", Nullable(TEXT), None),
    POSITION,
    ROTATION,
    Field("shape", Choice(get_args(FieldShape)), "point"),
    Field("side", Choice(get_args(Side)), "both"),
    Field("volume", Choice(get_args(Volume)), "sphere"),
    Field("falloff", _FALLOFF, Falloff()),
    Field("radial_falloff", _FALLOFF, Falloff()),
    Field("drag", NUMBER, 0.0),
    Field("even_drag", NUMBER, 0.0),
    Field("noise", AMOUNT, 0.0),
    Field("seed", Integer(0, ALL_BITS), 0),
    Field("inverse_square", FLAG, False),
    Field("inflow", NUMBER, 0.0),
    Field("size", LENGTH, 1.0),
    Field("world_pattern", FLAG, False),
    Field("keyframes", Nullable(Index("keyframes")), None),
    Field("strengths", ListOf(ListOf(NUMBER, 2)), ()),
    Field("loop", FLAG, False),
)
