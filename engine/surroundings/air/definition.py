"""The air, as a definition."""

from __future__ import annotations

from dataclasses import dataclass

from ... import values
from ...values import ORIGIN, Vector, settle
from ..base import Surrounding


@dataclass(frozen=True)
class Air(Surrounding):
    """Resists every dynamic body by its shape, and blows it along. A world has one at most."""

    density: float = 1.225  # kg/m³: at sea level and 15 °C
    wind: Vector = ORIGIN  # m/s, the same everywhere

    def __post_init__(self) -> None:
        settle(self, density=values.number("Air: density", self.density, least=0))
        settle(self, wind=values.vector("Air: wind", self.wind))
