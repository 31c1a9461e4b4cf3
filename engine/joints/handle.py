"""A joint that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .definitions import Joint

if TYPE_CHECKING:
    from ..world import World


class JointHandle:
    __slots__ = ("_row", "_world", "definition")

    def __init__(self, world: World, row: int, definition: Joint) -> None:
        self._world, self._row, self.definition = world, row, definition

    @property
    def name(self) -> str:
        return self.definition.name
