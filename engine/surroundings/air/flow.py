"""The air and the fields as ropes, cloth and particles meet them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...values import Array
from ..fields.system import Fields
from .system import Atmosphere

if TYPE_CHECKING:
    from ...simulation import Simulation


@dataclass
class Flow:
    """At n points. A field gives each square metre what it gives a whole rigid body.

    So a square metre that moves at v gets `push - drag * v`, and the air's resistance to
    `v - wind`.
    """

    density: float  # kg/m³ of the air; 0 in a world without
    wind: Array  # (3, 1) m/s
    push: Array  # (3, n) N/m²
    drag: Array  # (n,) N s/m³


def flow_at(simulation: Simulation, points: Array, velocities: Array) -> Flow | None:
    """For this tick, at `points`, (3, n). None if the world has neither air nor fields."""
    air, fields = simulation.systems.of(Atmosphere), simulation.systems.of(Fields)
    if air is None and fields is None:
        return None
    density, wind = (0.0, np.zeros((3, 1))) if air is None else (air.density, air.wind)
    if fields is None:
        return Flow(density, wind, np.zeros(points.shape), np.zeros(points.shape[1]))
    return Flow(density, wind, *fields.at(simulation, points, velocities))
