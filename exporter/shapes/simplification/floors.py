"""Wide level ground. Tilting it within the tolerance would still set a ball rolling."""

from __future__ import annotations

import numpy as np

from ....engine.facets import area_vectors, length
from ....engine.values import Array, Vector
from ..request import Surface

WIDTH = 25  # times the allowed error: a narrower ledge is detail


class Floors:
    def __init__(self, surface: Surface, up: Vector, noise: float) -> None:
        self._heights, self._noise = surface.points @ np.array(up), noise
        self._areas = np.zeros(len(surface.points))  # (V,) of all that is level at its height
        level = surface.triangles[self._is_level(surface.triangles)]
        if len(level):
            level = level[np.argsort(self._heights[level[:, 0]], kind="stable")]
            storeys = np.cumsum(np.diff(self._heights[level[:, 0]], prepend=-np.inf) > 4 * noise)
            areas = np.bincount(storeys, length(area_vectors(surface.points[level])))
            self._areas[level] = areas[storeys, None]

    def __bool__(self) -> bool:
        return bool(self._areas.any())

    def among(self, triangles: Array, limit: float) -> Array:
        """(T,) which are part of a floor, where an error of `limit` is allowed."""
        return (self._areas[triangles.T].max(axis=0) > (WIDTH * limit) ** 2) & self._is_level(
            triangles
        )

    def give_up(self) -> None:
        self._areas[:] = 0

    def _is_level(self, triangles: Array) -> Array:
        return np.ptp(self._heights[triangles.T], axis=0) <= 2 * self._noise
