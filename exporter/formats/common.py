"""The kinds and fields that many records share."""

from __future__ import annotations

from ...engine.values import IDENTITY, LARGEST, ORIGIN
from .kinds import ListOf, Nullable
from .records import Field
from .scalars import Boolean, Number, Text

FLAG = Boolean()
TEXT = Text()
NUMBER = Number()
AMOUNT = Number(least=0)
LENGTH = Number(least=1 / LARGEST)
VECTOR = ListOf(NUMBER, 3)
QUATERNION = ListOf(NUMBER, 4)

POSITION = Field("position", VECTOR, ORIGIN, core=True)
ROTATION = Field("rotation", QUATERNION, IDENTITY, core=True)
ENABLED = Field("enabled", FLAG, True)
SPAWNS_WITH = Field("spawns_with", Nullable(TEXT), None)
