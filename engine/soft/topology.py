"""What follows from which particles are linked."""

from __future__ import annotations

import numpy as np

from ..values import Array


def edges_of(triangles: Array) -> tuple[Array, Array]:
    """The distinct edges, (E, 2), of triangles, (T, 3); and the three of each triangle, (T, 3)."""
    first, second = triangles.astype(np.int64), np.roll(triangles, -1, axis=1).astype(np.int64)
    keys = np.minimum(first, second) << 32 | np.maximum(first, second)
    distinct, sides = np.unique(keys.ravel(), return_inverse=True)
    return np.stack([distinct >> 32, distinct & 0xFFFFFFFF], axis=1), sides.reshape(-1, 3)
