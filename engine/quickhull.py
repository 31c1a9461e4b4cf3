"""Quickhull (Barber, Dobkin and Huhdanpaa, 1996) with exact decisions.

Points are snapped to a grid far finer than float32, and whether a point sees a face is settled in
Python's unbounded integers. Rounding therefore cannot tear or fold the surface, however flat the
input. Floats, in bulk, only choose which point to add next.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .values import Array

# The grid has 2**44 steps across the points. float64 then gives heights to a small part of a step,
# so a point that floats put CLEARANCE steps above a face truly is above it.
GRID_BITS = 44
CLEARANCE = 4.0

Triangle = tuple[int, int, int]


def quickhull(
    points: Array, tetrahedron: Sequence[int], tolerance: float, max_vertices: int | None
) -> list[Triangle]:
    """Grow a hull from four of `points`, (N, 3), always by the one that lies farthest out.

    The fourth lies behind the anticlockwise triangle of the first three. Heights within
    `tolerance` of each other count as a tie.
    """
    centered = points - (points.min(axis=0) + points.max(axis=0)) / 2
    shift = GRID_BITS - 1 - math.frexp(np.abs(centered).max())[1]
    grid = np.rint(np.ldexp(centered, shift))
    tie = math.ldexp(tolerance, shift)
    everything = np.arange(len(points))

    hull = _Polytope(grid)
    a, b, c, d = tetrahedron
    hull.add_faces([(a, b, c), (b, a, d), (c, b, d), (a, c, d)], everything)
    while hull.vertex_count != max_vertices and (face := hull.most_overtopped()):
        # A budget must go on corners alone, and the face's own points may hold none.
        candidates = everything if max_vertices else face.outside
        hull.add_vertex(hull.summit(face, candidates, tie), face)
    return [face.corners for edge, face in hull.faces.items() if edge == face.corners[:2]]


def extreme(heights: Array, points: Array, tie: float) -> int:
    """The index of the highest of `points`, which are centred.

    A whole edge or face may tie; its point farthest from the centre is one of its corners.
    """
    (tied,) = (heights >= heights.max() - tie).nonzero()
    if len(tied) == 1:
        return int(tied[0])
    rivals = points[tied]
    return int(tied[np.einsum("ni,ni->n", rivals, rivals).argmax()])


@dataclass(eq=False, slots=True)
class _Face:
    corners: Triangle
    exact: tuple[int, int, int, int]  # the plane n . p = d, as n and d
    plane: tuple[float, float, float, float]  # the same, with a unit normal
    outside: Array  # the points that this face answers for: all lie above it
    alive: bool = True

    def sees(self, point: Sequence[int]) -> bool:
        x, y, z, offset = self.exact
        return x * point[0] + y * point[1] + z * point[2] > offset

    def edges(self) -> tuple[tuple[int, int], ...]:
        a, b, c = self.corners
        return (a, b), (b, c), (c, a)


class _Polytope:
    """A closed, convex surface of triangles, and the points that are still outside it."""

    def __init__(self, grid: Array) -> None:
        self.faces: dict[tuple[int, int], _Face] = {}  # by each of their directed edges
        self._grid = grid
        self._integers = grid.astype(np.int64)
        self._homogeneous = np.vstack([grid.T, np.full(len(grid), -1.0)])  # (4, N)
        self._queue: list[tuple[float, int, _Face]] = []  # a heap, highest outside point first
        self._queued = 0
        self._nothing = np.empty(0, np.intp)

    @property
    def vertex_count(self) -> int:
        return len(self.faces) // 6 + 2  # Euler's formula, with three directed edges a face

    def most_overtopped(self) -> _Face | None:
        while self._queue:
            face = heapq.heappop(self._queue)[2]
            if face.alive:
                return face
        return None

    def summit(self, face: _Face, candidates: Array, tie: float) -> int:
        """The candidate that lies highest above `face`."""
        if len(candidates) == 1:
            return int(candidates[0])
        points = self._grid if len(candidates) == len(self._grid) else self._grid[candidates]
        heights = np.einsum("ni,i->n", points, face.plane[:3]) - face.plane[3]
        return int(candidates[extreme(heights, points, min(tie, heights.max() / 2))])

    def add_vertex(self, apex: int, start: _Face) -> None:
        """Replace the faces that `apex` sees, `start` among them, by a cone on their horizon."""
        point = self._integers[apex].tolist()
        start.alive = False
        seen, cone = [start], []
        for face in seen:
            for a, b in face.edges():
                neighbour = self.faces[b, a]
                if not neighbour.alive:
                    continue
                if neighbour.sees(point):
                    neighbour.alive = False
                    seen.append(neighbour)
                else:
                    cone.append((a, b, apex))
        for face in seen:
            for edge in face.edges():
                del self.faces[edge]
        self.add_faces(cone, np.concatenate([face.outside for face in seen]))

    def add_faces(self, triangles: list[Triangle], orphans: Array) -> None:
        """Add faces, and hand each of `orphans` to the one that it lies highest above, if any."""
        faces = [self._face(triangle) for triangle in triangles]
        for face in faces:
            for edge in face.edges():
                self.faces[edge] = face
        planes = np.array([face.plane for face in faces])
        heights = np.einsum("fi,in->fn", planes, self._homogeneous.take(orphans, axis=1))
        highest = heights.max(axis=0)
        (outside,) = (highest > CLEARANCE).nonzero()
        if not len(outside):
            return
        orphans, highest = orphans[outside], highest[outside]
        owners = heights.take(outside, axis=1).argmax(axis=0)
        for owner in np.bincount(owners).nonzero()[0].tolist():
            owned = owners == owner
            faces[owner].outside = orphans[owned]
            self._queued += 1
            heapq.heappush(self._queue, (-highest[owned].max(), self._queued, faces[owner]))

    def _face(self, corners: Triangle) -> _Face:
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = self._integers.take(corners, axis=0).tolist()
        ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        offset = x * ax + y * ay + z * az
        length = math.hypot(x, y, z)
        plane = (x / length, y / length, z / length, offset / length)
        return _Face(corners, (x, y, z, offset), plane, self._nothing)
