"""One that is in a world."""

from __future__ import annotations

from ...systems import AdditionHandle
from .definition import ForceField
from .system import Fields


class ForceFieldHandle(AdditionHandle[ForceField, Fields]):
    system = Fields
