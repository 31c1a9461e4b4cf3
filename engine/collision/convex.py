"""Any convex shape or triangle against any convex shape.

A search finds the normal (closest.py), each shape shows the face or edge that looks along it
(features.py), and the overlap of those two gives the points (clipping.py).
"""

from __future__ import annotations

import numpy as np

from .. import constants
from ..maths import (
    cross,
    dot,
    gather,
    rotate,
    rows_where,
    side_by_side,
    unit,
    unrotate,
)
from ..table import put
from ..values import Array
from .clipping import REJECTED, best_four, clip
from .closest import closest_cores, core_of_b
from .features import Features, Views, features_of, triangle_normal
from .forms import Kind
from .geometry import Geometry
from .manifolds import UNUSED, Couples, Manifolds, graze_of
from .meshes import on_inner_edge
from .search import Closest

# How well a feature must look along the normal (a cosine) to serve as the window. An edge's
# counts for less, since it has to be given a width, which is a share of the pair's size.
LEAST_FACING = 0.05
EDGE_DISCOUNT = 0.3
EDGE_WIDTH = 0.02

# The search's own point is used only if it lies deeper than the clipped ones by this share of the
# pair's size: on a face it may be anywhere, but on a rim it is the only exact one.
SEARCH_POINT_HANDICAP = 0.01

_SNAP_COSINE = 1 - constants.FACE_SNAP**2 / 2


def convex_convex(
    geometry: Geometry, couples: Couples, single: Array | np.bool_ = np.False_
) -> Manifolds:
    """`single`, (M,), marks the couples that one point will do for, as it does for a sphere."""
    closest = closest_cores(geometry, couples)
    rounding_a, rounding_b = (geometry.shapes.rounding.take(s) for s in (couples.a, couples.b))
    gap = closest.gap - rounding_a - rounding_b
    near = gap < couples.margin
    buried = _drop_inner_edges(geometry, couples, closest, gap, near)

    point = closest.on_b - closest.normal * rounding_b
    manifolds = Manifolds.of_one_point(gap, closest.normal, point).in_full()
    manifolds.gaps[0] = np.where(near, gap, UNUSED)
    single = single | buried | (geometry.shapes.kind.take(couples.b) == Kind.SPHERE)
    broad = rows_where(near & ~single)
    if len(broad):
        manifolds.put(broad, _between_features(geometry, couples.take(broad), closest.take(broad)))
    return manifolds


def _drop_inner_edges(
    geometry: Geometry, couples: Couples, closest: Closest, gap: Array, near: Array
) -> Array:
    """Clear `near` for the ghosts of a mesh's inner edges, and level the normals that remain.

    What is really stuck through level ground is no ghost, though its nearest way out of one
    triangle is sideways. It gets the face's normal and keeps its one point; those are returned.
    """
    buried = np.zeros(len(near), bool)
    rows = rows_where(near & (geometry.shapes.kind.take(couples.a) == Kind.MESH))
    if not len(rows):
        return buried
    triangle, normal = couples.triangle.take(rows), gather(closest.normal, rows)
    corners = geometry.triangle_corners(triangle)
    wings = gather(geometry.vertices[:3], gather(geometry.triangles.wings, triangle))
    face = triangle_normal(corners)
    facing = dot(face, normal)
    face *= np.copysign(1.0, facing)
    level, point = np.abs(facing) > _SNAP_COSINE, gather(closest.on_a, rows)
    ghost, ground = on_inner_edge(corners, wings, point, normal, face)
    stuck = ghost & ground & ~level & (gap < -graze_of(couples.size)).take(rows)
    upward = face * np.copysign(1.0, dot(face, gather(core_of_b(geometry, couples), rows) - point))
    near[rows], buried[rows] = level | stuck | ~ghost, stuck
    put(closest.normal, rows, np.where(stuck, upward, np.where(level, face, normal)))
    return buried


def _between_features(geometry: Geometry, couples: Couples, closest: Closest) -> Manifolds:
    """Up to four points. From here on, positions are measured from B's centre."""
    feature_a, feature_b = _facing_features(geometry, couples, closest)
    facing_a = dot(feature_a.normal, closest.normal) * np.where(feature_a.flat, 1, EDGE_DISCOUNT)
    facing_b = -dot(feature_b.normal, closest.normal) * np.where(feature_b.flat, 1, EDGE_DISCOUNT)
    from_b = facing_b > facing_a + 1e-6
    facing, side = np.maximum(facing_a, facing_b), np.where(from_b, -1.0, 1.0)
    window, incident = _either(from_b, feature_b, feature_a), _either(from_b, feature_a, feature_b)
    up = np.where(facing > _SNAP_COSINE, window.normal, closest.normal * side)
    if not window.flat.all():
        _give_width(window, couples.size)
    frame, candidates, grazing = clip(window, incident, up, couples.size)
    rounding_b = geometry.shapes.rounding.take(couples.b)
    rounding = geometry.shapes.rounding.take(couples.a) + rounding_b
    grazing &= (facing > _SNAP_COSINE) & incident.flat
    # A triangle's normal is not the shortest way out, so a graze there may seem deep.
    shallow = closest.gap - rounding > -graze_of(couples.size)
    grazing &= shallow | (geometry.shapes.kind.take(couples.a) == Kind.MESH)
    candidates[3, :, grazing] = REJECTED
    candidates[3, :, facing < LEAST_FACING] = REJECTED

    handicap = SEARCH_POINT_HANDICAP * couples.size
    found = unrotate(frame, np.where(from_b, closest.on_a, closest.on_b) - couples.position)
    deeper = (closest.gap + handicap < candidates[3].min(axis=0)) & ~grazing
    found_gap = np.where(deeper, closest.gap, REJECTED)
    extra = np.concatenate([found, found_gap[None]]).astype(np.float32)
    candidates = np.concatenate([candidates, extra[:, None]], axis=1)

    limit = couples.margin + rounding + constants.REUSE_FLAT * couples.size + handicap
    points, gaps = best_four(candidates, limit, couples.size)
    points = points.astype(np.float64)
    points[2] -= gaps * (from_b & (gaps < UNUSED)) + rounding_b * side  # on to B's surface
    points = rotate(frame, points) + couples.position[:, None]
    return Manifolds(closest.gap - rounding, up * side, points, gaps - rounding)


def _facing_features(
    geometry: Geometry, couples: Couples, closest: Closest
) -> tuple[Features, Features]:
    """Both features, with equally many corners, on A's axes and from B's centre."""
    view_a = Views(couples.a, couples.triangle, closest.normal, closest.on_a, couples.position)
    seen = side_by_side(-closest.normal, closest.on_b - couples.position, -couples.position)
    view_b = Views(couples.b, couples.triangle, *unrotate(couples.axes, seen).transpose(1, 0, 2))
    a, b = features_of(geometry, view_a), features_of(geometry, view_b)
    a.corners = a.corners - couples.position[:, None]
    b.corners, b.normal = rotate(couples.axes, b.corners), rotate(couples.axes, b.normal)
    width = max(a.corners.shape[1], b.corners.shape[1])
    return a.widened_to(width), b.widened_to(width)


def _either(condition: Array, first: Features, second: Features) -> Features:
    columns = zip(vars(first).values(), vars(second).values(), strict=True)
    return Features(*[np.where(condition, one, other) for one, other in columns])


def _give_width(window: Features, size: Array) -> None:
    """Make each edge a thin rectangle, so that an edge which lies along it falls inside."""
    along = unit(window.corners[:, 1] - window.corners[:, 0])
    aside = cross(window.normal, along) * (EDGE_WIDTH * size * ~window.flat)
    window.corners[:, :2] -= aside[:, None]
    window.corners[:, 2:] += aside[:, None]
