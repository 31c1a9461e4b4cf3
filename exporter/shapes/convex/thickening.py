"""From a mesh to its envelope. A sheet, a line or a point is given thickness on the way."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ....engine.facets import area_vectors, cross, dot, length, unit, weld
from ....engine.hull import ROUNDING
from ....engine.values import Array, Vector
from ...findings import Finding
from ...wording import distance_text
from ..request import Surface
from .envelope import NOISE_MARGIN, Envelope
from .frames import frame_about

# What has no thickness gets this share of its diagonal, which is 1 % of a square's side: enough
# for contacts to tell front from back, and too little to show behind a wall.
THICKNESS = 0.007
THICKNESS_RANGE = (0.001, 0.05)  # m
POINT_SIZE = 0.01  # m
LEAST_EXTENT = 1e-6  # m; anything thinner is taken to have no thickness
PART_GUIDE_VERTICES = 72  # for one of many parts; a cylinder of 32 sides is still whole


def envelop(surface: Surface, up: Vector) -> tuple[Envelope, list[Finding]]:
    """The envelope of a clean surface. A sheet, a line or a point is thickened into a solid."""
    points = surface.points
    noise = ROUNDING * float(np.abs(points).max())
    least = max(NOISE_MARGIN * noise, LEAST_EXTENT)
    if _is_thicker(points, least):
        return Envelope(points, up=up), []
    axes = _spanning_axes(points)
    extents = np.ptp(points @ axes.T, axis=0)
    dimensions = int((extents > least).sum())
    if dimensions == 3:
        return Envelope(points, up=up), []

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
    envelope, _ = envelop(
        Surface(points[weld(points)[0]], np.empty((0, 3), np.int64)), (0.0, 0.0, 1.0)
    )
    return replace(envelope, guide=PART_GUIDE_VERTICES, up=None)


def _is_thicker(points: Array, least: float) -> bool:
    """True only if `points` span more than `least` in every direction.

    Along any direction, their mean square offset from the first is under the square of their span.
    The least such mean is an eigenvalue, and that is at least the determinant over (trace / 2)^2.
    """
    offsets = points - points[0]
    (xx, xy, xz), (_, yy, yz), (*_, zz) = (offsets.T @ offsets).tolist()
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - 2 * xz * yz) - yy * xz * xz
    return bool(determinant > len(points) * (least * (xx + yy + zz) / 2) ** 2)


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
