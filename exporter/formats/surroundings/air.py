"""The air in a document."""

from __future__ import annotations

from ....engine.values import ORIGIN
from ..common import AMOUNT, VECTOR
from ..records import Field

FIELDS: tuple[Field, ...] = (
    Field("density", AMOUNT, 1.225, core=True),
    Field("wind", VECTOR, ORIGIN, core=True),
)
