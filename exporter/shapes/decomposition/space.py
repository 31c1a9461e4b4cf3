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
from ..measuring.solid import Solid
from ..request import Surface
from .frame import directions, own_frame

LATTICE_POINTS = 2500  # spread through the mesh's bounds, to find its inside
BISECTIONS = 4  # place a missing face to a sixteenth of the lattice's step
LEVELS = 3  # of the octree, above its finest cells
MAX_CELLS = 10_000  # side by side on the surface; a finer tolerance is met by probes
MAX_STEP = 0.025  # of the diagonal, between balls, however loose the tolerance
RIDGE = 0.85  # the mean slope of the distance over a cell, under which a ridge runs through it
OFF_GRID = np.array([0.137, 0.291, 0.419])  # of a step, so that no face runs through the samples
HALF_DIAGONAL = np.sqrt(3) / 2  # of a unit cube
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Balls:
    centers: Array  # (B, 3)
    radii: Array  # (B,); a probe's is zero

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
        self.solid = solid
        self._extents = np.ptp(self.surface.points, axis=0)
        self._reach = np.array([(self.surface.points @ one).max() for one in self.directions])

        self._step = float(np.cbrt((self._extents + 0.02).prod() / LATTICE_POINTS))
        self._lattice = _lattice(self._extents + 2 * self._step, self._step)
        self._filled = self.contains(self._lattice.reshape(-1, 3)).reshape(self._lattice.shape[:3])
        self._lids = self._missing_faces()

    def contains(self, points: Array) -> Array:
        return self.solid.contains(self.frame.outward(points))

    def clearances(self, points: Array, tolerance: float) -> Array:
        """How far each point is from where parts may reach; below zero, it is that deep within.

        Parts may pass the mesh by the tolerance, and a missing face not at all.
        """
        to_mesh, to_lids = self._to_mesh(points), self._to_lids(points)
        inside = to_mesh > tolerance / 2  # nearer than that, the side makes little difference
        inside[inside] = self.contains(points[inside])
        outer, inner = to_mesh - tolerance, to_mesh + tolerance
        return np.where(inside, -np.minimum(inner, to_lids), np.minimum(outer, to_lids))

    def cubes(self) -> tuple[Array, Array]:
        """The centres, (C, 3), and half sides, (C,), of cubes that fill most of the inside."""
        centers = self._lattice[self._filled]
        depths = np.minimum(self._to_mesh(centers), self._to_lids(centers) - self._step)
        room = (self._reach - centers @ self.directions.T).min(axis=1)  # to the mesh's hull
        depths = np.minimum(depths, room)
        deep = depths > self._step / 8
        return centers[deep], np.minimum(depths[deep] / HALF_DIAGONAL, self._step) / 2

    def balls(self, tolerance: float) -> tuple[Balls, float]:
        """Balls along the surface that lies `tolerance` off the solid, and the step between them.

        Only cells that this surface crosses are divided, and only within the mesh's convex hull,
        which parts never leave. Where it has a crease, they are divided once more.
        """
        step = max(min(tolerance, MAX_STEP), float(np.sqrt(self.area / MAX_CELLS)))
        tolerance = max(tolerance, step / 2)
        side = step * 2**LEVELS
        cells = _lattice(self._extents + side, side).reshape(-1, 3)
        while side > 1.5 * step:
            cells = cells[self._in_hull(cells, side)]
            crossed = np.abs(self.clearances(cells, tolerance)) < HALF_DIAGONAL * side
            cells, side = _children(cells[crossed], side), side / 2
        clearances = self.clearances(cells, tolerance)

        # Distance has a slope of one, except across a ridge.
        slopes = length(clearances.reshape(-1, 8) @ CORNERS) / (4 * side)
        creased = (slopes < RIDGE).repeat(8) & (np.abs(clearances) < side / 2)
        finer = _children(cells[creased & self._in_hull(cells, 0.0)], side)
        cells = np.concatenate([cells, finer])
        clearances = np.concatenate([clearances, self.clearances(finer, tolerance)])
        free = (clearances > 0) & (clearances < 1.3 * side)
        free[free] = self._in_hull(cells[free], side)
        return Balls(cells[free], clearances[free]), step

    def probes(self, corners: Array, height: float) -> Balls:
        """Points of the air, `height` over the middles of the (T, 3, 3) triangles, as balls."""
        middles, normals = corners.mean(axis=1), unit(area_vectors(corners))
        points = np.concatenate([middles + height * normals, middles - height * normals])
        points = points[self._in_hull(points, 0.0)]
        points = points[~self.contains(points)]
        points = points[self._to_mesh(points) > 0.7 * height]
        return Balls(points, np.zeros(len(points)))

    def _to_mesh(self, points: Array) -> Array:
        return self.solid.distances(self.frame.outward(points)) / self.frame.scale

    def _to_lids(self, points: Array) -> Array:
        if not len(self._lids):
            return np.full(len(points), np.inf)
        squared = (dot(self._lids, self._lids) - 2 * points @ self._lids.T).min(axis=1)
        return np.sqrt(np.abs(squared + dot(points, points)))

    def _in_hull(self, cells: Array, side: float) -> Array:
        """Whether each cube, by its centre, may touch the mesh's convex hull."""
        reach = self._reach + side / 2 * np.abs(self.directions).sum(axis=1)
        facing = self.directions.astype(np.float32)
        return (cells.astype(np.float32) @ facing.T < reach.astype(np.float32)).all(axis=1)

    def _missing_faces(self) -> Array:
        """(M, 3): places where the solid ends although no triangle is there."""
        if not self.solid.closed_openings:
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


def _children(cells: Array, side: float) -> Array:
    return (cells[:, None] + CORNERS * side / 4).reshape(-1, 3)
