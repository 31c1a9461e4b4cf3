"""An old file's numbers, as Blender would store them."""

from __future__ import annotations

import numpy as np

MOST = 1e9  # what RigidKit's settings take at most


def within(value: float, least: float = 0.0, most: float = MOST) -> float:
    """The number that the artist typed, where the file has its float32. NaN gives `least`."""
    return float(str(np.float32(min(value, most) if value > least else least))) + 0.0
