"""A joint that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

import numpy as np

from ..values import Vector
from .definitions import Joint
from .layout import layout_of
from .parts import Motor

if TYPE_CHECKING:
    from ..simulation import Simulation
    from ..world import World


class JointHandle:
    """Reads one joint's state, and drives it. `World.add` makes it.

    A joint's *freedoms* have names: "turn" and "slide"; a cone's "twist"; a wheel's "travel",
    "steer" and "spin"; a generic joint's "linear_x" to "angular_z".
    """

    __slots__ = ("_row", "_world", "definition")

    def __init__(self, world: World, row: int, definition: Joint) -> None:
        self._world, self._row = world, row
        self.definition = definition  # as it was added

    def __repr__(self) -> str:
        return f"<{type(self.definition).__name__} joint {self.name or self._row!r}>"

    def __deepcopy__(self, _: object) -> Self:
        """A snapshot shares handles with its world."""
        return self

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def angle(self) -> float:
        """Its turn, twist or spin, with whole turns counted."""
        return self.value(self._among("turn", "twist", "spin"))

    @property
    def offset(self) -> float:
        """Its slide or travel. That of a distance joint is its length."""
        return self.value(self._among("slide", "travel"))

    def value(self, freedom: str) -> float:
        """Where the named freedom is, in metres or radians."""
        coordinate, simulation = self._coordinate(freedom), self._simulation
        return simulation.joints.measure(self._row, simulation.bodies)[coordinate]

    @property
    def force(self) -> Vector:
        """On the body, in the world's frame: the mean over the last tick that it was awake for."""
        x, y, z = self._simulation.joints.state.load[:3, self._row].tolist()
        return x, y, z

    @property
    def torque(self) -> Vector:
        """Likewise, about the origin of the body's frame."""
        x, y, z = self._simulation.joints.state.load[3:, self._row].tolist()
        return x, y, z

    @property
    def broken(self) -> bool:
        state = self._simulation.joints.state
        return not (state.intact[self._row] or state.suspended[self._row])

    def set_motor(self, motor: Motor, freedom: str | None = None) -> None:
        """Replace the motor of the named freedom, or of the only one, and wake the bodies."""
        if not isinstance(motor, Motor):
            raise TypeError(f"{self!r} takes a Motor, not {motor!r}")
        simulation = self._simulation
        if not simulation.joints.set_motor(self._row, self._coordinate(freedom), motor):
            raise ValueError(f"{self!r} has no motor there; add it with Motor(0, 0), which is idle")
        ends = simulation.joints.ends[:, self._row]
        simulation.wake(np.compress(ends >= 0, ends))

    @property
    def _simulation(self) -> Simulation:
        simulation = self._world._current()
        if self._row < 0 or simulation.joints.removed[self._row]:
            raise ValueError(f"{self!r} is not in its world any more")
        return simulation

    def _among(self, *freedoms: str) -> str:
        names = layout_of(self.definition).names
        return next((name for name in freedoms if name in names), freedoms[0])

    def _coordinate(self, freedom: str | None) -> int:
        names = layout_of(self.definition).names
        if freedom is None and len(names) == 1:
            (freedom,) = names
        if freedom not in names:
            known = ", ".join(names) or "it has none"
            raise ValueError(f"{self!r} needs one of its freedoms ({known}), not {freedom!r}")
        return names[freedom]
