"""One that is in a world."""

from __future__ import annotations

from ...systems import AdditionHandle
from .definition import Water
from .system import Waters


class WaterHandle(AdditionHandle[Water, Waters]):
    system = Waters
