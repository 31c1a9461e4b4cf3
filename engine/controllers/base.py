"""What all controllers have: one body, which has no other controller."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

from ..definitions import WorldSettings
from ..handles import BodyHandle
from ..joints.handle import JointHandle
from ..maths import unit
from ..systems import AdditionHandle, System
from ..values import Array

if TYPE_CHECKING:
    from ..world import World


@dataclass(frozen=True)
class Controller:
    """`World.add` takes any of its subclasses."""

    body: BodyHandle | str  # in the world, or its name

    def __post_init__(self) -> None:
        try:
            if type(self) is Controller:
                raise ValueError("choose a kind of controller, such as Governor or Character")
            if not isinstance(self.body, BodyHandle | str) or self.body == "":
                raise ValueError(f"body must be a body in a world or its name, not {self.body!r}")
            self._check()
        except ValueError as error:
            raise ValueError(f"{called(self)}: {error}") from None

    def _check(self) -> None:
        """Check the fields that the kind adds."""

    @property
    def _other_bodies(self) -> tuple[BodyHandle | str, ...]:
        """Those that it refers to beside its own."""
        return ()


def called(controller: Controller) -> str:
    """How an error names it."""
    name = getattr(controller.body, "name", controller.body)
    kind = type(controller).__name__
    return f"{kind} of {name!r}" if name and isinstance(name, str) else kind


def up_of(settings: WorldSettings) -> Array:
    """(3,): against gravity, or +Z where there is none."""
    return unit(-np.array(settings.gravity)) if any(settings.gravity) else np.array([0.0, 0.0, 1.0])


C = TypeVar("C", bound=Controller)
S = TypeVar("S", bound=System[Any])


class ControllerHandle(AdditionHandle[C, S]):
    """Steers one controller, and reads its state. `World.add` makes it."""

    _dictates_poses: ClassVar[bool] = False  # of its bodies, which then cannot be set

    def __init__(self, world: World, definition: C) -> None:
        super().__init__(world, definition)
        self.body = world._roster.find_body(called(definition), definition.body)
        self._bodies: tuple[BodyHandle, ...] = (self.body,)  # all that can have no other controller

    @property
    def _needs(self) -> tuple[BodyHandle | JointHandle, ...]:
        return self._bodies

    def __repr__(self) -> str:
        return f"<{called(self.definition)}>"
