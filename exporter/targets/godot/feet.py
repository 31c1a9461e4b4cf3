"""Feet: small hulls inside a body's own, on which Godot Physics can stand it still.

That back end keeps the four deepest contacts of a pair of shapes. On a face with more corners those
are all at one side, so a cone or a faceted barrel rocks and creeps for ever. A foot shares four
corners of such a face, far apart, and has four contacts of its own. It adds nothing to the outline.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ....engine import Collider, Hull
from ....engine.facets import area_vectors, length, unit
from ....engine.values import Array

CONTACTS = 4
MOST_FEET = 2  # on a body's largest faces: both ends of a barrel
FLAT = 1e-4  # of a hull's size: a corner this near to a face's plane lies in it
LEAST_SHARE = 0.02  # of a hull's area: it hardly stands on a smaller face, which may be a sliver
HEIGHT = 0.25  # of the way from the face to the hull's middle

_known: WeakKeyDictionary[Hull, list[tuple[float, Hull]]] = WeakKeyDictionary()


def feet_of(colliders: Sequence[Collider]) -> list[Collider]:
    feet = []
    for collider in colliders:
        if isinstance(hull := collider.shape, Hull):
            if hull not in _known:
                _known[hull] = _feet(hull)
            feet += [(area, collider, foot) for area, foot in _known[hull]]
    feet.sort(key=lambda each: -each[0])
    return [replace(collider, shape=foot) for _, collider, foot in feet[:MOST_FEET]]


def _feet(hull: Hull) -> list[tuple[float, Hull]]:
    """For its largest faces of many corners, each with that face's area."""
    points = hull.points[np.unique(hull.triangles)].astype(np.float64)
    triangles = hull.points[hull.triangles].astype(np.float64)
    vectors = area_vectors(triangles)
    normals = unit(vectors)
    heights = normals @ points.T - (normals * triangles[:, 0]).sum(axis=1, keepdims=True)
    on_plane = np.abs(heights) <= FLAT * np.ptp(points, axis=0).max()  # (T, V)
    areas: dict[tuple[int, ...], float] = {}
    for row, area in zip(on_plane, length(vectors).tolist(), strict=True):
        if CONTACTS < len(corners := tuple(np.flatnonzero(row).tolist())) < len(points):
            areas[corners] = areas.get(corners, 0.0) + area
    least = LEAST_SHARE * length(vectors).sum()
    largest = sorted((face for face in areas if areas[face] > least), key=areas.__getitem__)
    return [
        (areas[face], _foot(points[list(face)], points.mean(axis=0)))
        for face in largest[-MOST_FEET:]
    ]


def _foot(corners: Array, middle: Array) -> Hull:
    """On the two corners that are farthest apart, and the farthest to each side of their line."""
    gaps = length(corners[:, None] - corners)
    first, second = divmod(int(gaps.argmax()), len(corners))
    center = corners.mean(axis=0)
    sides = corners @ np.cross(corners[second] - corners[first], middle - center)
    chosen = sorted({first, second, int(sides.argmin()), int(sides.argmax())})
    return Hull(np.vstack([corners[chosen], center + HEIGHT * (middle - center)]))
