"""A character controller that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from ... import values
from ...dynamics.runaways import check_motion
from ...handles import BodyHandle
from ...values import ORIGIN, Vector
from ..base import ControllerHandle, called
from .definition import Character
from .suitability import check_body
from .system import Characters
from .walkers import NOBODY

if TYPE_CHECKING:
    from ...world import World

JUMP_WAIT = 0.1  # s: players press the key a moment before they land


class CharacterHandle(ControllerHandle[Character, Characters]):
    """To put the character elsewhere or to throw it, set its body's `position` or `velocity`."""

    _system = Characters

    def __init__(self, world: World, definition: Character) -> None:
        super().__init__(world, definition)
        try:
            check_body(self.body.definition, definition, world.settings)
        except ValueError as error:
            raise ValueError(f"{called(definition)}: {error}") from None

    @property
    def target(self) -> Vector:
        """The velocity that it wants to walk at, on its platform. The upward part is ignored."""
        system, row = self._record()
        x, y, z = system.walkers.target[:, row].tolist()
        return x, y, z

    @target.setter
    def target(self, velocity: ArrayLike) -> None:
        try:
            target = values.vector("target", velocity)
            check_motion(target, ORIGIN, self._world.settings)
        except ValueError as error:
            raise ValueError(f"{called(self.definition)}: {error}") from None
        system, row = self._record()
        system.walkers.target[:, row] = target
        system.walkers.busy[row] |= any(target)

    def jump(self) -> None:
        """Jump in the next tick if it is grounded, or if it lands within a tenth of a second."""
        system, row = self._record()
        system.walkers.jump_wish[row], system.walkers.busy[row] = JUMP_WAIT, True

    @property
    def grounded(self) -> bool:
        """Whether the last tick left it standing on something."""
        return self.platform is not None

    @property
    def platform(self) -> BodyHandle | None:
        """The body that it stands on, static or not."""
        system, row = self._record()
        body = system.walkers.platform[row]
        return None if body == NOBODY else self._world._current().bodies.handle[body]
