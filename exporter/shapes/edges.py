"""The edges of triangles. Half-edge 3t + i runs from corner i of triangle t to its next."""

from __future__ import annotations

import numpy as np

from ...engine.facets import length
from ...engine.values import Array


def half_edges(triangles: Array) -> tuple[Array, Array]:
    """The vertices at which they start, (3T,), and those at which they end."""
    return triangles.ravel(), triangles[:, [1, 2, 0]].ravel()


def edge_keys(a: Array, b: Array) -> Array:
    """One number for an edge, whichever way it runs."""
    return (np.minimum(a, b).astype(np.int64, copy=False) << 32) | np.maximum(a, b)


def edge_ends(keys: Array) -> Array:
    """(2, E): the vertices of the edges with these keys, the lower first."""
    return np.stack([keys >> 32, keys & 0xFFFFFFFF])


def is_watertight(triangles: Array) -> bool:
    """Whether each edge is run as often one way as the other."""
    starts = triangles.astype(np.int64, copy=False)
    ends = starts.take([1, 2, 0], axis=1)
    forth, back = starts << 32 | ends, ends << 32 | starts
    return np.sort(forth, axis=None).tobytes() == np.sort(back, axis=None).tobytes()


def edge_lengths(corners: Array) -> Array:
    """(T, 3), from corners, (T, 3, 3)."""
    return length(corners - corners.take([1, 2, 0], axis=1))
