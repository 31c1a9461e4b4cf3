"""Quickhull (Barber, Dobkin and Huhdanpaa, 1996) with exact decisions.

Points are snapped to a grid far finer than float32, and whether a point sees a face is settled in
Python's unbounded integers. Rounding therefore cannot tear or fold the surface, however flat the
input. Floats only choose which point to add next.
"""

from __future__ import annotations

import heapq
import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .facets import area_vectors, dot, triangle_distance, unit
from .maths import einsum
from .values import Array

# The grid has 2**44 steps across the points. float64 then gives heights to a small part of a step,
# so a point that floats put CLEARANCE steps above a face truly is above it.
GRID_BITS = 44
CLEARANCE = 4.0
# Up to this many heights of a point over a face, a plain loop costs less than calling NumPy.
FEW_HEIGHTS = 100
FEW_RIVALS = 24  # likewise, points among which to find the highest
FEW_OWNED = 200  # and points to hand to their faces
MAX_HEIGHTS = 2**21  # held at once

Triangle = tuple[int, int, int]


def quickhull(
    points: Array,
    tetrahedron: Sequence[int],
    tolerance: float,
    max_vertices: int | None,
    slack: float,
) -> list[Triangle]:
    """Grow a hull from four of `points`, (N, 3), always by the one that lies farthest out.

    The fourth lies behind the anticlockwise triangle of the first three. Heights within
    `tolerance` of each other count as a tie. Points within `slack` of the hull are left out.
    """
    centered = points - (points.min(axis=0) + points.max(axis=0)) / 2
    shift = GRID_BITS - 1 - math.frexp(np.abs(centered).max())[1]
    grid = np.rint(np.ldexp(centered, shift))
    tie, near = math.ldexp(tolerance, shift), math.ldexp(max(tolerance, slack), shift)

    hull = _Polytope(grid)
    a, b, c, d = tetrahedron
    hull.add_faces([(a, b, c), (b, a, d), (c, b, d), (a, c, d)], _indices(np.arange(len(points))))
    sifted = False
    while hull.vertex_count != max_vertices and (face := hull.most_overtopped()):
        if face.top <= near and not sifted:
            # Even with no slack, most of what is left is in faces and edges, but for rounding.
            sifted = True
            hull.forget_within(near)
            continue
        # A budget must go on corners alone, and the face's own points may hold none.
        hull.add_vertex(hull.summit(face, tie, of_all=bool(max_vertices or slack)), face)
    return [face.corners for face in hull.each_face()]


def distances_outside(points: Array, corners: Array) -> Array:
    """How far each of `points`, (N, 3), lies outside the hull of these triangles, (T, 3, 3)."""
    normals = unit(area_vectors(corners))
    offsets = dot(normals, corners[:, 0])
    distances, unsure = np.full(len(points), np.inf), 1e-8 * np.abs(corners).max()
    batch = 1 + MAX_HEIGHTS // len(corners)
    for start in range(0, len(points), batch):
        heights = einsum("fi,ni->fn", normals, points[start : start + batch]) - offsets[:, None]
        # The nearest place is on a face that the point sees, or would see but for rounding.
        faces, rows = ((heights > -unsure) & (heights > 0).any(axis=0)).nonzero()
        rows = rows + start
        found = triangle_distance(points[rows], *corners[faces].swapaxes(0, 1))
        np.minimum.at(distances, rows, found)
    return np.where(np.isfinite(distances), distances, 0.0)


def extreme(heights: Array, points: Array, tie: float) -> int:
    """The index of the highest of `points`, which are centred.

    A whole edge or face may tie; its point farthest from the centre is one of its corners.
    """
    (tied,) = (heights >= heights[heights.argmax()] - tie).nonzero()
    if len(tied) == 1:
        return int(tied[0])
    rivals = points[tied]
    return int(tied[einsum("ni,ni->n", rivals, rivals).argmax()])


def _indices(values: Array) -> array[int]:
    """`values` in a form that is cheap both one at a time and, through NumPy, in bulk."""
    return array("q", values.astype(np.int64).tobytes())


class _Exact(dict[int, list[int]]):
    """The points as Python's integers, converted on demand: most of a dense mesh never is."""

    def __init__(self, grid: Array) -> None:
        self._rows = grid.astype(np.int64)

    def __missing__(self, index: int) -> list[int]:
        point: list[int] = self._rows[index].tolist()
        self[index] = point
        return point


@dataclass(eq=False, slots=True)
class _Face:
    corners: Triangle
    exact: tuple[int, int, int, int]  # the plane n . p = d, as n and d
    plane: tuple[float, float, float, float]  # the same, with a unit normal
    outside: array[int]  # the points that this face answers for: all lie above it
    top: float = 0.0  # the height of the highest of them
    alive: bool = True

    def take(self, point: int, height: float) -> None:
        self.outside.append(point)
        if height > self.top:
            self.top = height


class _Polytope:
    """A closed, convex surface of triangles, and the points that are still outside it."""

    def __init__(self, grid: Array) -> None:
        self.faces: dict[tuple[int, int], _Face] = {}  # by each of their directed edges
        self._grid = grid
        self._integers = _Exact(grid)
        self._homogeneous = np.vstack([grid.T, np.full(len(grid), -1.0)])  # (4, N)
        self._queue: list[tuple[float, int, _Face]] = []  # a heap, highest outside point first
        self._queued = 0

    @property
    def vertex_count(self) -> int:
        return len(self.faces) // 6 + 2  # Euler's formula, with three directed edges a face

    def each_face(self) -> list[_Face]:
        return [face for edge, face in self.faces.items() if edge == face.corners[:2]]

    def most_overtopped(self) -> _Face | None:
        while self._queue:
            face = self._queue[0][2]
            if face.alive and face.outside:
                return face
            heapq.heappop(self._queue)
        return None

    def forget_within(self, distance: float) -> None:
        """Give up the outside points that are this near.

        Their height does not tell: off a thin wedge, a point may be far away and yet low.
        """
        faces = self.each_face()
        rows = np.concatenate([face.outside for face in faces if face.outside])
        corners = self._grid[np.array([face.corners for face in faces])]
        far = set(rows[distances_outside(self._grid[rows], corners) > distance].tolist())
        for face in faces:
            face.outside = array("q", (row for row in face.outside if row in far))

    def summit(self, face: _Face, tie: float, of_all: bool) -> int:
        """The point that lies highest above `face`: of its own, or of all."""
        if not of_all and len(face.outside) <= FEW_RIVALS:
            x, y, z, _ = face.plane
            rivals = map(self._integers.__getitem__, face.outside)
            reaches = [x * px + y * py + z * pz for px, py, pz in rivals]
            near = max(reaches) - tie - CLEARANCE
            leaders = [i for i, reach in zip(face.outside, reaches, strict=True) if reach >= near]
            if len(leaders) == 1:
                return leaders[0]
        points = self._grid if of_all else self._grid.take(face.outside, axis=0)
        columns = self._homogeneous if of_all else self._homogeneous.take(face.outside, axis=1)
        heights = einsum("i,in->n", face.plane, columns)
        best = extreme(heights, points, min(tie, heights[heights.argmax()] / 2))
        return best if of_all else face.outside[best]

    def add_vertex(self, apex: int, start: _Face) -> None:
        """Replace the faces that `apex` sees, `start` among them, by a cone on their horizon."""
        px, py, pz = self._integers[apex]
        start.alive = False
        seen, cone, orphans = [start], [], array("q")
        for face in seen:
            i, j, k = face.corners
            for a, b in (i, j), (j, k), (k, i):
                neighbour = self.faces[b, a]
                if not neighbour.alive:
                    continue
                x, y, z, offset = neighbour.exact
                if x * px + y * py + z * pz > offset:
                    neighbour.alive = False
                    seen.append(neighbour)
                else:
                    cone.append((a, b, apex))
        for face in seen:
            i, j, k = face.corners
            del self.faces[i, j], self.faces[j, k], self.faces[k, i]
            orphans += face.outside
        self.add_faces(cone, orphans)

    def add_faces(self, triangles: list[Triangle], orphans: array[int]) -> None:
        """Add faces, and hand each of `orphans` to the one that it lies highest above, if any."""
        faces = [self._face(triangle) for triangle in triangles]
        for face in faces:
            a, b, c = face.corners
            self.faces[a, b] = self.faces[b, c] = self.faces[c, a] = face
        if len(faces) * len(orphans) <= FEW_HEIGHTS:
            self._share_few(faces, orphans)
        else:
            self._share_many(faces, orphans)
        for face in faces:
            if face.outside:
                self._queued += 1
                heapq.heappush(self._queue, (-face.top, self._queued, face))

    def _share_many(self, faces: list[_Face], orphans: array[int]) -> None:
        rows = np.asarray(orphans)
        planes = np.array([face.plane for face in faces])
        heights = einsum("fi,in->fn", planes, self._homogeneous.take(rows, axis=1))
        highest = np.maximum.reduce(heights)
        (outside,) = (highest > CLEARANCE).nonzero()
        rows, highest = rows[outside], highest[outside]
        owners = heights.take(outside, axis=1).argmax(axis=0)
        if len(rows) <= FEW_OWNED:
            for row, owner, top in zip(
                rows.tolist(), owners.tolist(), highest.tolist(), strict=True
            ):
                faces[owner].take(row, top)
            return
        for owner in np.bincount(owners).nonzero()[0].tolist():
            owned = owners == owner
            faces[owner].outside, faces[owner].top = _indices(rows[owned]), highest[owned].max()

    def _share_few(self, faces: list[_Face], orphans: array[int]) -> None:
        """As `_share_many`, to the bit."""
        planes = [(face, *face.plane) for face in faces]
        for orphan in orphans:
            px, py, pz = map(float, self._integers[orphan])
            highest, owner = CLEARANCE, None
            for face, x, y, z, offset in planes:
                if (height := x * px + y * py + z * pz - offset) > highest:
                    highest, owner = height, face
            if owner:
                owner.take(orphan, highest)

    def _face(self, corners: Triangle) -> _Face:
        (a, b, c), points = corners, self._integers
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = points[a], points[b], points[c]
        ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        offset = x * ax + y * ay + z * az
        length = math.hypot(x, y, z)
        plane = (x / length, y / length, z / length, offset / length)
        return _Face(corners, (x, y, z, offset), plane, array("q"))
