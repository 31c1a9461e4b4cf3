"""A force field that is in a world."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from ...values import Array, Vector
from .definition import ForceField
from .mounts import MountedHandle
from .system import Fields


class ForceFieldHandle(MountedHandle[ForceField, Fields]):
    """`World.add` makes it. What sleeps wakes when the force on it changes."""

    _system = Fields

    @property
    def strength(self) -> float:
        """Setting it ends its keyed `strengths`."""
        return float(self._now()[6])

    @strength.setter
    def strength(self, strength: float) -> None:
        self._revise(strength=strength, strengths=())

    @property
    def position(self) -> Vector:
        """Of its origin, in the world."""
        x, y, z = self._now()[:3].tolist()
        return x, y, z

    def move(self, position: ArrayLike, rotation: ArrayLike | None = None) -> None:
        """Put it elsewhere: in its body's frame, if it has one. That ends its keyframes."""
        turned = {} if rotation is None else {"rotation": rotation}
        self._revise(position=position, keyframes=None, **turned)

    def _now(self) -> Array:
        (fields, row), simulation = self._record(), self._world._simulation
        return fields.state(simulation, simulation.ticks)[:, row]

    def _revise(self, **changes: Any) -> None:
        fields, row = self._record()
        fields.revise(row, replace(fields.fields[row], **changes))
