"""A body of water in a document."""

from __future__ import annotations

from ....engine.values import ORIGIN
from ..common import AMOUNT, LENGTH, TEXT, VECTOR
from ..records import Field

FIELDS: tuple[Field, ...] = (
    Field("body", TEXT),
    Field("density", LENGTH, 1000.0, core=True),
    Field("current", VECTOR, ORIGIN),
    Field("drag", AMOUNT, 1.0),
    Field("angular_drag", AMOUNT, 1.0),
)
