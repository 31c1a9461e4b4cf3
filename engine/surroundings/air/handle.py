"""One that is in a world."""

from __future__ import annotations

from ...systems import AdditionHandle
from .definition import Air
from .system import Atmosphere


class AirHandle(AdditionHandle[Air, Atmosphere]):
    system = Atmosphere
