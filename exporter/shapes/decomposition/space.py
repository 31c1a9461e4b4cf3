"""The solid in its own frame, and the room round it that no part may enter.

That room is a set of balls. If a point of the air is `d` from the solid, a part that comes closer
to it than `d - tolerance` stands more than the tolerance off the solid. Sealed cavities count as
solid, so they hold no balls; a doorway or the inside of a cup does.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from ....engine.facets import area_vectors, dot, length, unit
from ....engine.values import Array
from ..request import Surface
from ..solid import Solid
from .frame import directions, own_frame

LATTICE_POINTS = 2500  # spread through the mesh's bounds, to find its inside
BISECTIONS = 4  # place a missing face to a sixteenth of the lattice's step
LEVELS = 3  # of the octree, above its finest cells
MAX_CELLS = 24_000  # on one level; a finer tolerance is met by probes
OFF_GRID = np.array([0.137, 0.291, 0.419])  # of a step, so that no face runs through the samples
HALF_DIAGONAL = np.sqrt(3) / 2  # of a unit cube
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Balls:
    centers: Array  # (B, 3)
    radii: Array  # (B,); below zero, a part may pass the centre by that much

    def __add__(self, other: Balls) -> Balls:
        centers = np.concatenate([self.centers, other.centers])
        return Balls(centers, np.concatenate([self.radii, other.radii]))


class Space:
    """All points and lengths here are in `frame`."""

    def __init__(self, solid: Solid) -> None:
        self.frame = own_frame(solid.surface)
        self.surface = Surface(self.frame.inward(solid.surface.points), solid.surface.triangles)
        self.directions = directions(self.surface)
        self.area = float(length(area_vectors(self.surface.points[self.surface.triangles])).sum())
        self._solid = solid
        self._extents = np.ptp(self.surface.points, axis=0)
        self._reach = np.array([(self.surface.points @ one).max() for one in self.directions])

        self._step = float(np.cbrt((self._extents + 0.02).prod() / LATTICE_POINTS))
        self._lattice = _lattice(self._extents + 2 * self._step, self._step)
        self._filled = self.contains(self._lattice.reshape(-1, 3)).reshape(self._lattice.shape[:3])
        self._lids = self._missing_faces()

    def contains(self, points: Array) -> Array:
        return self._solid.contains(self.frame.outward(points))

    def distances(self, points: Array) -> Array:
        """To the solid's boundary: the mesh, and the missing faces that were taken as closed."""
        nearest = self._to_mesh(points)
        if len(self._lids):
            squared = (dot(self._lids, self._lids) - 2 * points @ self._lids.T).min(axis=1)
            nearest = np.minimum(nearest, np.sqrt(np.abs(squared + dot(points, points))))
        return nearest

    def cubes(self) -> tuple[Array, Array]:
        """The centres, (C, 3), and half sides, (C,), of cubes that fill most of the inside."""
        centers = self._lattice[self._filled]
        return centers, np.minimum(self.distances(centers) / HALF_DIAGONAL, self._step) / 2

    def balls(self, tolerance: float) -> tuple[Balls, float]:
        """Balls along the surface that lies `tolerance` off the solid, and the step between them.

        Only cells that this surface crosses are divided, and only within the mesh's convex hull,
        which parts never leave.
        """
        step = max(tolerance, float(np.sqrt(self.area / MAX_CELLS)) * 1.5)
        tolerance = max(tolerance, step / 2)
        side = step * 2**LEVELS
        cells = self._within_hull(_lattice(self._extents + side, side).reshape(-1, 3), side)
        for _ in range(LEVELS):
            gaps, radius = self.distances(cells), HALF_DIAGONAL * side
            crossed = np.abs(gaps - tolerance) < radius
            deep = crossed & (gaps > radius - tolerance) & (gaps > side / 4)
            crossed[deep] = ~self.contains(cells[deep])
            side /= 2
            children = (cells[crossed][:, None] + CORNERS * side / 2).reshape(-1, 3)
            cells = self._within_hull(children, side)
        gaps = self.distances(cells)
        free = gaps > tolerance
        free[free] = ~self.contains(cells[free])
        return Balls(cells[free], gaps[free] - tolerance), step

    def probes(self, corners: Array, height: float) -> Balls:
        """Points of the air, `height` over the middles of the (T, 3, 3) triangles, as balls."""
        middles, normals = corners.mean(axis=1), unit(area_vectors(corners))
        points = np.concatenate([middles + height * normals, middles - height * normals])
        points = self._within_hull(points, 0.0)
        points = points[~self.contains(points)]
        points = points[self.distances(points) > 0.7 * height]
        return Balls(points, np.zeros(len(points)))

    def _to_mesh(self, points: Array) -> Array:
        return self._solid.distances(self.frame.outward(points)) / self.frame.scale

    def _within_hull(self, cells: Array, side: float) -> Array:
        reach = self._reach + side / 2 * np.abs(self.directions).sum(axis=1)
        cells = cells[(np.abs(cells) < (self._extents + side) / 2).all(axis=1)]
        facing = self.directions.astype(np.float32)
        return cells[(cells.astype(np.float32) @ facing.T < reach.astype(np.float32)).all(axis=1)]

    def _missing_faces(self) -> Array:
        """(M, 3): places where the solid ends although no triangle is there."""
        if not self._solid.closed_openings:
            return np.empty((0, 3))
        pairs = []
        for axis in range(3):
            points, filled = (np.moveaxis(each, axis, 0) for each in (self._lattice, self._filled))
            leaving, entering = filled[:-1] & ~filled[1:], ~filled[:-1] & filled[1:]
            pairs += [(points[:-1][leaving], points[1:][leaving])]
            pairs += [(points[1:][entering], points[:-1][entering])]
        inner, outer = (np.concatenate(ends) for ends in zip(*pairs, strict=True))
        clear = self._to_mesh(inner) + self._to_mesh(outer) > 1.01 * self._step
        inner, outer = inner[clear], outer[clear]
        for _ in range(BISECTIONS):
            middle = (inner + outer) / 2
            within = self.contains(middle)[:, None]
            inner, outer = np.where(within, middle, inner), np.where(within, outer, middle)
        return outer


def _lattice(extents: Array, step: float) -> Array:
    """(X, Y, Z, 3): points a step apart, about the origin."""
    counts = np.ceil(extents / step + 1e-3).astype(np.int64)
    places = np.moveaxis(np.indices(counts.tolist()), 0, -1)
    return (places - (counts - 1) / 2 + OFF_GRID / 8) * step
