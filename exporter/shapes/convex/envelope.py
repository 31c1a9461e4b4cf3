"""The convex outside of a mesh, which is all that a primitive or a hull is fitted to."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....engine.facets import area_vectors, cross, dot, length, unit
from ....engine.hull import PLANE_SLACK, SAME_FACING, hull_faces, rounding
from ....engine.values import Array, Vector
from ..edges import half_edges
from ..measuring.forms import heights_over
from ..request import Surface
from .boxes import least_box
from .drums import Drum, drum_of
from .optima import TIE
from .primitives import Primitive
from .symmetry import OwnFrame
from .wrapping import hull_of

NOISE_MARGIN = 8.0  # a real extent is at least this many times its coordinates' rounding
# The hull that guides a fit is cut to this many vertices. Sizes still come from every point.
GUIDE_VERTICES = 128
SHARP = 0.94  # the cosine between two faces under which their edge is sharp: 20 degrees
MAX_PRODUCTS = 2**21  # of points and directions, held at once


class Edges(NamedTuple):
    """Those of a hull, but for the diagonals of its flat faces."""

    spans: Array  # (E, 3): from one end to the other
    left: Array  # (E, 3): the unit normals of the faces on either side
    right: Array


@dataclass(frozen=True, eq=False)
class Envelope:
    points: Array  # (N, 3); they fill three dimensions
    thickness: float = 0.0  # what was added to make them so
    # Of a flat mesh, the way that it faces. The first half of `points` is then its front.
    front: Array | None = None
    guide: int = GUIDE_VERTICES  # the most vertices in `hull`
    up: Vector | None = None  # tells which face it stands on

    @cached_property
    def noise(self) -> float:
        return rounding(self._columns.T)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The least of each coordinate, (3,), and the greatest."""
        return self._columns.min(axis=1), self._columns.max(axis=1)

    @cached_property
    def is_aligned_box(self) -> bool:
        """Whether the points take in every corner of their bounds, which are then their hull."""
        at_bottom, at_top = (self._columns == end[:, None] for end in self.bounds)
        corners = at_top.compress((at_bottom | at_top).all(axis=0), axis=1)
        return len(set(zip(*corners.tolist(), strict=True))) == 8

    @cached_property
    def drum(self) -> Drum | None:
        """The cylinder that the mesh was modelled as, if that lies on one of its own axes."""
        return None if self.thickness else drum_of(self)

    @cached_property
    def hull(self) -> Surface:
        return hull_of(self.points, self.guide)

    @cached_property
    def extremes(self) -> Array:
        """Points that have the same convex hull as all of them; the guiding hull's come first."""
        # A hull that met its limit may since have lost some blunt corners.
        if len(self.hull.points) < 0.75 * self.guide:
            return self.hull.points
        outside = heights_above(self.hull, self.points) > PLANE_SLACK * self.noise
        return np.vstack([self.hull.points, self.points[outside]])

    @cached_property
    def faces(self) -> list[list[int]]:
        return hull_faces(self.hull.points, self.hull.triangles)

    @cached_property
    def face_areas(self) -> Array:
        """(F, 3): each face's normal times its area, the largest first."""
        areas = np.zeros((len(self._face_of), 3))
        np.add.at(areas, self._face_of, self._triangle_areas)
        areas = areas[self._face_of == np.arange(len(areas))]
        return areas[_largest_first(length(areas))]

    @cached_property
    def normals(self) -> Array:
        return unit(self.face_areas)

    @cached_property
    def edges(self) -> Edges:
        points, triangles = self.hull.points, self.hull.triangles
        starts, ends = half_edges(triangles)
        faces = np.empty((len(points), len(points)), np.int64)  # by directed edge
        faces[starts, ends] = self._face_of.repeat(3)
        starts, ends = np.divmod(np.sort((starts * len(points) + ends)[starts < ends]), len(points))
        left, right = faces[starts, ends], faces[ends, starts]
        real, normals = left != right, unit(self._triangle_areas)
        spans = points[ends] - points[starts]
        return Edges(spans[real], normals[left[real]], normals[right[real]])

    @cached_property
    def probes(self) -> tuple[Array, Array]:
        """The directions, (D, 3), in which the mesh's reach has a sharp dip, and that reach, (D,).

        They are the faces' normals, in their order, and then some across each sharp edge.
        """
        _, left, right = self.edges
        sharp = dot(left, right) < SHARP
        left, right = left[sharp], right[sharp]
        middle = unit(left + right)
        directions = np.vstack([self.normals, middle, unit(left + middle), unit(right + middle)])
        directions = directions[length(directions) > 0.5]  # a knife's edge has no middle
        return directions, self.support(directions)

    @cached_property
    def volume(self) -> float:
        return float(self._pyramids[1].sum())

    @cached_property
    def center(self) -> Array:
        """The hull's centre of mass."""
        corners, volumes = self._pyramids
        shift = volumes @ corners.sum(axis=1) / (4 * self.volume or 1)
        result: Array = self.hull.points.mean(axis=0) + shift
        return result

    @cached_property
    def principal_axes(self) -> Array:
        """(3, 3): the hull's, as rows, from the shortest to the longest."""
        corners, volumes = self._pyramids
        # A pyramid's second moment is a twentieth of its volume times the sum of these squares.
        terms = np.concatenate([corners, corners.sum(axis=1, keepdims=True)], axis=1)
        moments = (terms * volumes[:, None, None]).reshape(-1, 3).T @ terms.reshape(-1, 3) / 20
        shift = self.center - self.hull.points.mean(axis=0)
        return np.linalg.eigh(moments - self.volume * np.outer(shift, shift))[1].T

    @cached_property
    def own_frame(self) -> OwnFrame:
        return OwnFrame.of(self.points)

    @cached_property
    def box(self) -> Primitive:
        """The least box round the mesh, with no favour for the object's axes."""
        return least_box(self)

    @cached_property
    def extents(self) -> Array:
        """(3,): the sides of the least box, the longest first."""
        return -np.sort(-2 * self.box.half)

    def outlines(self, axes: Array) -> tuple[Array, Array]:
        """The edges of the hull's outline as seen along each of `axes`, (A, 3).

        For each, the index of its axis, and its unit normal in one sense or the other.
        """
        spans, left, right = self.edges
        owners, edges = ((axes @ left.T) * (axes @ right.T) <= TIE).nonzero()
        normals = cross(spans[edges], axes[owners])
        seen = length(normals) > 1e-9 * length(spans[edges])
        return owners[seen], unit(normals[seen])

    def support(self, directions: Array) -> Array:
        """How far the mesh reaches along each of `directions`, (D, 3)."""
        batches = math.ceil(len(self.extremes) * len(directions) / MAX_PRODUCTS)
        if batches <= 1:
            return np.asarray((self.extremes @ directions.T).max(axis=0))
        reaches = [(p @ directions.T).max(axis=0) for p in np.array_split(self.extremes, batches)]
        result: Array = np.max(reaches, axis=0)
        return result

    @cached_property
    def _columns(self) -> Array:
        """(3, N): NumPy runs along these several times as fast as down `points`."""
        return np.ascontiguousarray(self.points.T)

    @cached_property
    def _triangle_areas(self) -> Array:
        return area_vectors(self.hull.points[self.hull.triangles])

    @cached_property
    def _face_of(self) -> Array:
        """(T,): for each of the hull's triangles, the largest one in whose plane it lies."""
        points, triangles = self.hull.points, self.hull.triangles
        order = _largest_first(length(self._triangle_areas))
        normals = unit(self._triangle_areas)
        heights = points @ normals[order].T - dot(normals, points[triangles[:, 0]])[order]
        in_plane = (heights >= -PLANE_SLACK * self.noise)[triangles].all(axis=1)
        same = in_plane & (normals @ normals[order].T > SAME_FACING)
        same[order, np.arange(len(order))] = True
        leaders: Array = order[same.argmax(axis=1)]
        while (leaders[leaders] != leaders).any():
            leaders = leaders[leaders]
        return leaders

    @cached_property
    def _pyramids(self) -> tuple[Array, Array]:
        """From the mean of the hull's vertices to each triangle: corners (T, 3, 3) and volumes."""
        corners = (self.hull.points - self.hull.points.mean(axis=0))[self.hull.triangles]
        return corners, dot(corners[:, 0], self._triangle_areas) / 3


def heights_above(hull: Surface, points: Array) -> Array:
    """Each point's greatest height over the hull's planes: inside it, minus the depth."""
    corners = hull.points[hull.triangles]
    normals = unit(area_vectors(corners))
    return heights_over(normals, dot(normals, corners[:, 0]), points)


def _largest_first(sizes: Array) -> Array:
    """The order of `sizes`; those that are all but equal keep theirs."""
    order = np.argsort(-sizes, kind="stable")
    ranks = np.cumsum(np.concatenate([[0], sizes[order[1:]] < (1 - TIE) * sizes[order[:-1]]]))
    result: Array = order[np.lexsort([order, ranks])]
    return result
