"""An explosion in a document."""

from __future__ import annotations

from ..common import AMOUNT, FLAG, LENGTH, NUMBER, POSITION, TEXT
from ..kinds import Nullable
from ..records import Field

FIELDS: tuple[Field, ...] = (
    Field("name", TEXT, ""),
    Field("body", Nullable(TEXT), None),
    POSITION,
    Field("impulse", NUMBER, 2000.0, core=True),
    Field("radius", LENGTH, 5.0, core=True),
    Field("time", Nullable(AMOUNT), 0.0, core=True),
    Field("falloff", AMOUNT, 1.0),
    Field("max_speed", LENGTH, 25.0),
    Field("cover", FLAG, True),
)
