"""A character controller that is in a world."""

from __future__ import annotations

from ..base import ControllerHandle
from .definition import Character
from .system import Characters


class CharacterHandle(ControllerHandle[Character, Characters]):
    system = Characters
