"""Ground, rooms and whole levels as convex parts: a thin slab behind each flat stretch of faces.

Unlike a decomposition, this keeps every opening and takes time in step with the triangles.
"""

from __future__ import annotations

import numpy as np

from ...engine import Hull
from ...engine.facets import area_vectors, length, unit
from ...engine.values import Array
from ..shapes import Surface

THICKNESS_SHARE = 0.5  # of the tolerance: a slab's back may stand in the open
MOST_THICKNESS = 0.02  # m
FLATNESS_SHARE = 0.125  # of the tolerance: how far a corner may lie off its slab's plane
SAME_FACING = 0.9  # cosine; across a sharper fold, even a narrow face starts a slab of its own
STRAIGHT = 1e-5  # the sine of a bend that is only rounding


def slabs(surface: Surface, tolerance: float, most_vertices: int) -> tuple[list[Hull], float]:
    """The hulls, and the most that they stand off `surface`, on either side of it."""
    thickness = min(THICKNESS_SHARE * tolerance, MOST_THICKNESS)
    faces = _Faces(surface, FLATNESS_SHARE * tolerance, max(most_vertices // 2, 3))
    hulls, warp = [], 0.0
    for polygon, normal in faces.polygons():
        front = surface.points[polygon]
        hulls.append(Hull(np.vstack([front, front - thickness * normal])))
        warp = max(warp, float(np.ptp(front @ normal)))
    return hulls, thickness + warp


def clumps(surface: Surface, count: int) -> list[Array]:
    """The triangles, (T, 3) each, in at most `count` groups that lie close together."""
    groups = [surface.triangles]
    while len(groups) * 2 <= count:
        halves: list[Array] = []
        for group in groups:
            centers = surface.points[group].mean(axis=1)
            along = centers[:, np.ptp(centers, axis=0).argmax()]
            halves += np.array_split(group[np.argsort(along, kind="stable")], 2)
        groups = [half for half in halves if len(half)]
        if len(groups) == len(surface.triangles):
            break
    return groups


class _Faces:
    """Joins triangles into polygons that are convex and nearly flat."""

    def __init__(self, surface: Surface, flatness: float, most_corners: int) -> None:
        self._points, self._flatness, self._most_corners = surface.points, flatness, most_corners
        areas = area_vectors(surface.points[surface.triangles])
        self._sizes, self._normals = length(areas), unit(areas)
        self._rows: list[list[int]] = surface.triangles.tolist()
        self._free: list[bool] = (self._sizes > 0).tolist()
        # By each edge as its neighbour runs it: the triangle, and its third corner.
        self._across = {
            (row[i - 1], row[i - 2]): (triangle, row[i])
            for triangle, row in enumerate(self._rows)
            for i in range(3)
        }

    def polygons(self) -> list[tuple[list[int], Array]]:
        """Each one's corners, anticlockwise, and its normal."""
        seeds = np.argsort(-self._sizes, kind="stable").tolist()
        return [(self._grown(seed), self._normals[seed]) for seed in seeds if self._free[seed]]

    def _grown(self, seed: int) -> list[int]:
        polygon, edge = list(self._rows[seed]), 0
        self._free[seed] = False
        while edge < len(polygon) < self._most_corners:
            ends = polygon[edge], polygon[(edge + 1) % len(polygon)]
            triangle, corner = self._across.get(ends, (seed, 0))
            wider = [*polygon[: edge + 1], corner, *polygon[edge + 1 :]]
            if self._free[triangle] and corner not in polygon and self._fits(wider, seed, triangle):
                polygon, self._free[triangle] = wider, False
            else:
                edge += 1
        return polygon

    def _fits(self, polygon: list[int], seed: int, added: int) -> bool:
        normal = self._normals[seed]
        corners = self._points[polygon]
        off = np.abs((corners - corners[0]) @ normal).max()
        if off > self._flatness or normal @ self._normals[added] < SAME_FACING:
            return False
        sides = unit(np.roll(corners, -1, axis=0) - corners)
        return bool((np.cross(sides, np.roll(sides, -1, axis=0)) @ normal > -STRAIGHT).all())
