"""Hulls that stand in for round shapes and for finer hulls, each with its error in metres."""

from __future__ import annotations

import math

import numpy as np

from ...engine import Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Sphere
from ...engine.facets import area_vectors, unit
from ...engine.hull import convex_hull
from ...engine.quickhull import distances_outside
from ...engine.values import Array
from ..shapes import Surface
from ..shapes.bounds import axes_of
from ..shapes.cleaning import used_part
from ..shapes.convex.hulls import budget_hull, straddling
from ..shapes.convex.primitives import spiral
from ..shapes.convex.thickening import envelop
from ..shapes.request import UP
from ..shapes.stretching import balls_of

_AXES = np.vstack([np.eye(3), -np.eye(3)])
_SAMPLES = spiral(600)  # points so far apart lie within 0.6 % of a ball's radius of its skin
_PROBES = spiral(4000)  # where the error is measured, beside the directions of the hull itself


def faceted(shape: Cylinder | Cone, most_vertices: int) -> tuple[Hull, float]:
    """A prism or a pyramid whose every face touches `shape`, so that it rests at the same height.

    Where the budget allows, sides come in fours and face the axes, which keeps the bounds too.
    """
    room = most_vertices - 1 if isinstance(shape, Cone) else most_vertices // 2
    sides = max(room // 4 * 4, 3)
    reach = shape.radius / math.cos(math.pi / sides)
    angles = (np.arange(sides) + 0.5) * (2 * math.pi / sides)
    ring = reach * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(sides)])
    top = np.array([0, 0, shape.height / 2])
    points = np.vstack([ring - top, top if isinstance(shape, Cone) else ring + top])
    return Hull(points), reach - shape.radius


def wrapped(collider: Collider, most_vertices: int) -> tuple[Hull, float]:
    """A sphere, a capsule or a multi-sphere as a hull in its body's frame, with the same bounds."""
    assert isinstance(collider.shape, Sphere | Capsule | MultiSphere)
    own, sizes = balls_of(collider.shape)
    centers, radii = own @ axes_of(collider).T + collider.position, np.array(sizes)
    directions = np.vstack([_SAMPLES, _AXES])
    leaders = (centers @ directions.T + radii[:, None]).argmax(axis=0)
    curves = centers[leaders] + radii[leaders, None] * directions
    # A rounded box lies on a flat, whose corners no single direction leads to.
    flats = np.vstack([_AXES, _flats(centers)])
    corners = (centers[:, None] + radii[:, None, None] * flats).reshape(-1, 3)
    skin = np.vstack([curves, corners])

    def error(points: Array) -> float:
        """Two convex bodies are as far apart as their reaches are, in the worst direction."""
        normals = unit(area_vectors(points[convex_hull(points)]))
        spokes = unit((points[:, None] - centers).reshape(-1, 3))
        probes = np.vstack([_PROBES, normals, spokes[spokes.any(axis=1)]]).T
        reaches = (centers @ probes + radii[:, None]).max(axis=0)
        return float(np.abs((points @ probes).max(axis=0) - reaches).max())

    best = min((_with_bounds_of(skin, each) for each in _cuts(skin, UP, most_vertices)), key=error)
    return Hull(best), error(best)


def cut(collider: Collider, most_vertices: int) -> tuple[Hull, float]:
    """A hull with fewer vertices, in its own frame. It keeps the base that its body stands on."""
    assert isinstance(collider.shape, Hull)
    whole = used_part(Surface(collider.shape.points.astype(np.float64), collider.shape.triangles))
    if len(whole.points) <= most_vertices:  # the others lay inside it
        return Hull(whole.points), 0.0

    def error(points: Array) -> float:
        sink = distances_outside(whole.points, points[convex_hull(points)]).max()
        return float(max(sink, distances_outside(points, whole.points[whole.triangles]).max()))

    x, y, z = axes_of(collider)[2]
    best = min(_cuts(whole.points, (x, y, z), most_vertices), key=error)
    return Hull(best), error(best)


def _cuts(points: Array, up: tuple[float, float, float], most_vertices: int) -> list[Array]:
    """The corners of a hull inside `points`, and of one that shares its error between both ways."""
    distinct = np.unique(points.astype(np.float32), axis=0).astype(np.float64)
    envelope, _ = envelop(Surface(distinct, np.empty((0, 3), np.int64)), up)
    inner, sink = budget_hull(envelope, most_vertices)
    if not sink or envelope.front is not None:
        return [inner.points]
    return [inner.points, straddling(envelope, inner).points]


def _with_bounds_of(model: Array, points: Array) -> Array:
    """`points`, stretched along each axis. Unlike moving a few, that keeps flats flat."""
    stretch = np.ptp(model, axis=0) / np.ptp(points, axis=0)
    result: Array = (points - points.min(axis=0)) * stretch + model.min(axis=0)
    return result


def _flats(centers: Array) -> Array:
    """(F, 3): the normals of the centres' hull."""
    try:
        normals = unit(area_vectors(centers[convex_hull(centers)]))
    except ValueError:  # they are a point or a row
        return centers[:0]
    return np.unique(normals.round(9), axis=0)
