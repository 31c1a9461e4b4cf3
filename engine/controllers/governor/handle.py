"""A governor controller that is in a world."""

from __future__ import annotations

from ..base import ControllerHandle
from .definition import Governor
from .system import Governors


class GovernorHandle(ControllerHandle[Governor, Governors]):
    system = Governors
