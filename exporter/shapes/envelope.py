"""The convex outside of a mesh, which is all that a primitive or a hull is fitted to."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine import Collider, TriangleMesh
from ...engine.facets import area_vectors, cross, dot, length, unit
from ...engine.hull import ROUNDING, convex_hull, hull_faces, rounding
from ...engine.mass import mass_properties
from ...engine.values import Array, Vector
from ..findings import Finding
from .cleaning import used_part
from .request import Surface
from .wording import distance_text

# What has no thickness gets this share of its diagonal, which is 1 % of a square's side: enough
# for contacts to tell front from back, and too little to show behind a wall.
THICKNESS = 0.007
THICKNESS_RANGE = (0.001, 0.05)  # m
POINT_SIZE = 0.01  # m
LEAST_EXTENT = 1e-6  # m; anything thinner is taken to have no thickness
NOISE_MARGIN = 8.0  # a real extent is at least this many times its coordinates' rounding
# The hull that guides a fit is cut to this many vertices. Sizes still come from every point.
GUIDE_VERTICES = 128
MAX_PRODUCTS = 2**21  # of points and directions, held at once


@dataclass(frozen=True, eq=False)
class Envelope:
    points: Array  # (N, 3); they fill three dimensions
    thickness: float = 0.0  # what was added to make them so
    # Of a flat mesh, the way that it faces. The first half of `points` is then its front.
    front: Array | None = None

    @cached_property
    def noise(self) -> float:
        return rounding(self.points)

    @cached_property
    def is_aligned_box(self) -> bool:
        """Whether the points take in every corner of their bounds, which are then their hull."""
        at_top = self.points == self.points.max(axis=0)
        is_corner = (at_top | (self.points == self.points.min(axis=0))).all(axis=1)
        return len(set((at_top[is_corner] @ (1, 2, 4)).tolist())) == 8

    @cached_property
    def hull(self) -> Surface:
        return used_part(Surface(self.points, convex_hull(self.points, GUIDE_VERTICES)))

    @cached_property
    def extremes(self) -> Array:
        """Points that have the same convex hull as all of them."""
        return self.hull.points if len(self.hull.points) < GUIDE_VERTICES else self.points

    @cached_property
    def faces(self) -> list[list[int]]:
        return hull_faces(self.hull.points, self.hull.triangles)

    @cached_property
    def face_areas(self) -> Array:
        """(F, 3): each face's normal times its area, the largest first."""
        points = self.hull.points - self.hull.points.mean(axis=0)
        areas = np.zeros((len(self.faces), 3))
        face, start, end = self._rims.T
        np.add.at(areas, face, cross(points[start], points[end]) / 2)
        return areas[np.argsort(-length(areas), kind="stable")]

    @cached_property
    def normals(self) -> Array:
        return unit(self.face_areas)

    @cached_property
    def volume(self) -> float:
        return signed_volume(self.hull)

    @cached_property
    def own_axes(self) -> Array:
        """Where a round shape's axis may lie: on a principal axis, or across the largest face.

        The face serves where the three moments are equal, as in a cylinder of the right height.
        """
        solid = TriangleMesh(self.hull.points, self.hull.triangles)  # a Hull would be built anew
        inertia = mass_properties([Collider(solid)]).inertia
        axes = np.vstack([self.normals[:1], np.linalg.eigh(inertia)[1].T])
        leading = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
        result: Array = axes * np.sign(leading)
        return result

    @cached_property
    def extents(self) -> Array:
        """(3,): the sides of the least box round the mesh, the longest first."""
        from .fitting import tightest

        return -np.sort(-2 * tightest("box", self).half)

    def rim_normals(self, axis: Array) -> Array:
        """Directions across `axis`. Among them, in one sense, are all the silhouette's normals."""
        _, start, end = self._rims[self._rims[:, 1] < self._rims[:, 2]].T
        normals = cross(self.hull.points[end] - self.hull.points[start], axis)
        return unit(normals[length(normals) > NOISE_MARGIN * self.noise])

    def support(self, directions: Array) -> Array:
        """How far the mesh reaches along each of `directions`, (D, 3)."""
        batches = math.ceil(len(self.extremes) * len(directions) / MAX_PRODUCTS)
        if batches == 1:
            return np.asarray((self.extremes @ directions.T).max(axis=0))
        reaches = [(p @ directions.T).max(axis=0) for p in np.array_split(self.extremes, batches)]
        result: Array = np.max(reaches, axis=0)
        return result

    @cached_property
    def _rims(self) -> Array:
        """A row of face, start and end for each edge of each face."""
        rims = [(f, c[i - 1], c[i]) for f, c in enumerate(self.faces) for i in range(len(c))]
        return np.array(rims)


def envelop(surface: Surface, up: Vector) -> tuple[Envelope, list[Finding]]:
    """The envelope of a clean surface. A sheet, a line or a point is thickened into a solid."""
    points = surface.points
    axes = _spanning_axes(points)
    noise = ROUNDING * float(np.abs(points).max())
    extents = np.ptp(points @ axes.T, axis=0)
    dimensions = int((extents > max(NOISE_MARGIN * noise, LEAST_EXTENT)).sum())
    if dimensions == 3:
        return Envelope(points), []

    wanted = np.clip(THICKNESS * extents[0], *THICKNESS_RANGE) if dimensions else POINT_SIZE
    thickness = float(f"{max(wanted, 2 * NOISE_MARGIN * noise):.1g}")
    if dimensions == 2:
        front = _front(surface, axes[2], up)
        slab = np.vstack([points, points - thickness * front])
        return Envelope(_rounded(slab), thickness, front), [_flat_mesh(thickness)]
    for axis in axes[1:] if dimensions else np.eye(3):
        points = np.vstack([points + axis * thickness / 2, points - axis * thickness / 2])
    return Envelope(_rounded(points), thickness), [_collapsed_mesh(dimensions, thickness)]


def envelope_of(points: Array) -> Envelope:
    """The envelope of bare `points`, (N, 3), which may repeat or lie in a plane."""
    return envelop(Surface(points, np.empty((0, 3), np.int64)), (0.0, 0.0, 1.0))[0]


def frame_about(axis: Array) -> Array:
    """Rows X, Y and Z of the least turn that takes Z to the unit vector `axis`."""
    x, y, z = axis
    if z < 0:  # the formula fails straight down, so go by way of a half turn about X
        result: Array = frame_about(-axis) * np.array([[1], [-1], [-1]])
        return result
    k = 1 / (1 + z)
    return np.array([[1 - k * x * x, -k * x * y, -x], [-k * x * y, 1 - k * y * y, -y], [x, y, z]])


def signed_volume(surface: Surface) -> float:
    """What a closed surface holds; negative if it is inside out."""
    corners = (surface.points - surface.points.mean(axis=0))[surface.triangles]
    return float(dot(corners[:, 0], area_vectors(corners)).sum()) / 3


def _spanning_axes(points: Array) -> Array:
    """Rows: along the points' length, along their width, and across both."""
    offsets = points - points[length(points - points[0]).argmax()]
    span = offsets[length(offsets).argmax()]
    if not span.any():
        return np.eye(3)
    across = frame_about(unit(span))[:2]
    sideways = offsets @ across.T
    x, y = sideways[dot(sideways, sideways).argmax()]
    width = unit(x * across[0] + y * across[1]) if math.hypot(x, y) > 1e-9 else across[0]
    return np.array([unit(span), width, cross(unit(span), width)])


def _front(surface: Surface, normal: Array, up: Vector) -> Array:
    """`normal` or its opposite: the side that the faces look to, or else the upper one."""
    facing = area_vectors(surface.points[surface.triangles]) @ normal
    undecided = abs(facing.sum()) <= 1e-3 * np.abs(facing).sum()
    side = normal @ up if undecided else facing.sum()
    return unit(np.round(normal if side >= 0 else -normal, 12))


def _rounded(points: Array) -> Array:
    return points.astype(np.float32).astype(np.float64)


def _flat_mesh(thickness: float) -> Finding:
    return Finding(
        "flat-mesh",
        "note",
        None,
        f"The mesh is flat, so it was taken to be {distance_text(thickness)} thick, behind its "
        "faces.",
        "To choose the thickness, extrude the mesh.",
    )


def _collapsed_mesh(dimensions: int, thickness: float) -> Finding:
    return Finding(
        "collapsed-mesh",
        "warning",
        None,
        f"The mesh is only a {'line' if dimensions else 'point'}, so it was taken to be "
        f"{distance_text(thickness)} thick.",
        "Check the object for a scale of zero, or give it a mesh with some volume.",
    )
