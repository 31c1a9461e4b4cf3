"""A character controller that is in a world."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from ... import values
from ...definitions import Body, WorldSettings
from ...dynamics.runaways import check_motion
from ...handles import BodyHandle
from ...maths import compose, dot, matrix_of, rotate, unit
from ...shapes import Capsule, Cylinder, Sphere
from ...table import columns_of
from ...values import ORIGIN, Vector
from ..base import ControllerHandle, called
from .definition import Character
from .system import Characters
from .walkers import NOBODY, up_of

if TYPE_CHECKING:
    from ...world import World

JUMP_WAIT = 0.1  # s: players press the key a moment before they land
MOST_LEAN = math.radians(0.5)  # a collider that leans more would dig in as it turns


class CharacterHandle(ControllerHandle[Character, Characters]):
    """To put the character elsewhere or to throw it, set its body's `position` or `velocity`."""

    system = Characters

    def __init__(self, world: World, definition: Character) -> None:
        super().__init__(world, definition)
        try:
            check_body(self.body.definition, definition.forward, world.settings)
            check_motion(definition.target, ORIGIN, world.settings)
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


def check_body(body: Body, forward: Vector, settings: WorldSettings) -> None:
    """Raises ValueError unless a character can walk it."""
    if body.motion != "kinematic" or body.keyframes or body.trigger:
        raise ValueError("its body must be kinematic, with no keyframes, and no trigger")
    shapes = [collider.shape for collider in body.colliders]
    if len(shapes) != 1 or not isinstance(shapes[0], Capsule | Cylinder | Sphere):
        raise ValueError("its body must have one collider: a capsule, a cylinder or a sphere")
    own, placed = (unit(columns_of([each.rotation], 4)) for each in (body, body.colliders[0]))
    up, upright = up_of(settings), math.cos(MOST_LEAN)
    axis = matrix_of(compose(own, placed))[:, 2, 0]
    if abs(dot(axis, up)) < upright and not isinstance(shapes[0], Sphere):
        raise ValueError("its collider must stand upright, with its axis along gravity")
    front = rotate(matrix_of(own), unit(columns_of([forward], 3)))[:, 0]
    if abs(dot(front, up)) > upright:
        raise ValueError("its forward axis points up or down: choose a level one")
