"""One that is in a world."""

from __future__ import annotations

from ..systems import AdditionHandle
from .definition import SoftBody
from .system import SoftBodies


class SoftHandle(AdditionHandle[SoftBody, SoftBodies]):
    system = SoftBodies
