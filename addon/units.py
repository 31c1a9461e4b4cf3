"""From Blender's numbers to metres."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from bpy.types import Scene

from ..engine.values import Vector


@lru_cache(maxsize=4096)
def decimal(value: float) -> float:
    """The number that the artist typed: 0.1, where Blender's float32 gives 0.10000000149."""
    return float(str(np.float32(value))) + 0.0


def scaled(value: float, factor: float) -> float:
    """Twelve digits hold the product of two typed numbers, and not its rounding error."""
    return decimal(value) if factor == 1 else float(f"{decimal(value) * factor:.12g}") + 0.0


def scaled_vector(values: Iterable[float], factor: float = 1.0) -> Vector:
    x, y, z = (scaled(value, factor) for value in values)
    return x, y, z


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / decimal(scene.render.fps_base)


def metres_per_unit(scene: Scene) -> float:
    """Blender ignores Unit Scale while the unit system is None."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else decimal(units.scale_length)
