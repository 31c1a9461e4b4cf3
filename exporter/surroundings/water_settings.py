"""What the artist sets on water."""

from __future__ import annotations

from dataclasses import dataclass

from ...engine.values import ORIGIN, Vector

DEFAULT_DEPTH = 10.0  # m under a plane: enough for a harbour, and for a big boat to capsize


@dataclass(frozen=True)
class WaterSettings:
    """Named as the engine's `Water`."""

    density: float = 1000.0  # kg/m³
    current: Vector = ORIGIN  # m/s, on the object's axes
    drag: float = 1.0
    angular_drag: float = 1.0
    depth: float | None = None  # m, under a mesh that is only a surface; None: DEFAULT_DEPTH
