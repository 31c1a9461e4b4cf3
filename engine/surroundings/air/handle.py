"""The air of a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from ... import values
from ...systems import AdditionHandle
from ...values import Vector
from .definition import Air
from .system import Atmosphere

if TYPE_CHECKING:
    from ...world import World


class AirHandle(AdditionHandle[Air, Atmosphere]):
    """`World.add` makes it. What sleeps wakes when the force on it changes."""

    _system = Atmosphere

    def __init__(self, world: World, definition: Air) -> None:
        super().__init__(world, definition)
        if any(isinstance(each, AirHandle) for each in world._roster.additions):
            raise ValueError("this world has air already: change that, or remove it")

    def __repr__(self) -> str:
        return "<Air>"

    @property
    def density(self) -> float:
        return self._record()[0].density

    @density.setter
    def density(self, density: float) -> None:
        self._record()[0].revise(Air(density, self.wind))

    @property
    def wind(self) -> Vector:
        x, y, z = self._record()[0].wind[:, 0].tolist()
        return x, y, z

    @wind.setter
    def wind(self, wind: ArrayLike) -> None:
        self._record()[0].revise(Air(self.density, values.vector("Air: wind", wind)))
