"""Colliders as the meshes from which Unreal's importer recovers them.

It is told only a shape's kind, by a prefix, and works out the rest from the vertices:

UBX_  the planes of the triangles, which must come in three parallel pairs
USP_  the bounding box
UCP_  the two vertices that are farthest apart, and the one farthest from the line through them
UCX_  the hull
"""

from __future__ import annotations

import itertools

import numpy as np

from ....engine import Box, Capsule, Collider, Hull, Sphere
from ....engine.facets import length
from ....engine.values import Array
from ...shapes import Surface
from ...shapes.bounds import axes_of
from ...shapes.cleaning import used_part
from ...shapes.convex.thickening import envelope_of

SEGMENTS = 16  # round a ball; a multiple of four, so that vertices lie on its bounding box
RINGS = 4  # from its equator to a pole
PLANE_TOLERANCE = 1e-5  # m: Unreal drops a box whose face is not this flat, in float32
FLOAT32_STEP = 2.0**-23
LEAST_BOX_SIDE = 0.002  # m: Unreal finds no normal for a much smaller triangle
LEAST_CAPSULE = 1e-4  # of the radius: with a shorter middle, rounding would choose the axis

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
# Face by face: once Unreal has met a face's opposite, it takes the first for a third plane.
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_BOX_TRIANGLES = np.array(_FACES, np.int32)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def collision_mesh(collider: Collider) -> tuple[str, Surface]:
    """The prefix, and a closed mesh in the body's frame."""
    axes, center = axes_of(collider), np.array(collider.position)
    match collider.shape:
        case Box(size):
            corners = _CORNERS * size @ axes.T + center
            return "UBX" if _is_safe(corners, size) else "UCX", Surface(corners, _BOX_TRIANGLES)
        case Capsule(radius, height) if height > LEAST_CAPSULE * radius:
            pill = _pill(radius, height)
            return "UCP", Surface(pill.points @ axes.T + center, pill.triangles)
        case Sphere(radius) | Capsule(radius):
            ball = _pill(radius, 0.0)  # never turned, or its bounding box would shrink
            return "USP", Surface(ball.points + center, ball.triangles)
        case Hull() as hull:
            solid = _solid(hull)
            return "UCX", Surface(solid.points @ axes.T + center, solid.triangles)
        case other:
            raise TypeError(f"{other!r} was not adapted to Unreal")


def _is_safe(corners: Array, size: tuple[float, float, float]) -> bool:
    """Whether the box outlives rounding. If not, the hull of its corners is the same shape."""
    if min(size) < LEAST_BOX_SIDE:
        return False
    if all(len(set(column)) == 2 for column in corners.astype(np.float32).T.tolist()):
        return True  # along the axes, a face's corners round alike
    # Rounding tilts a narrow face's normal, and the face's length makes that a distance.
    leverage = 2 + max(size) / min(size)
    return bool(FLOAT32_STEP * length(corners).max() * leverage < PLANE_TOLERANCE / 2)


def _pill(radius: float, height: float) -> Surface:
    """A capsule along Z, or with no height a ball, with a vertex at each pole."""
    latitudes = np.arange(RINGS) * (np.pi / 2 / RINGS)
    upper = np.column_stack([radius * np.cos(latitudes), radius * np.sin(latitudes) + height / 2])
    lower = (upper if height else upper[1:])[::-1] * (1, -1)
    turns = np.arange(SEGMENTS) * (2 * np.pi / SEGMENTS)
    circle = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(SEGMENTS)])
    rings = np.vstack([reach * circle + (0, 0, z) for reach, z in (*lower, *upper)])
    pole = np.array([0, 0, radius + height / 2])

    here = np.arange(len(rings)).reshape(-1, SEGMENTS)
    ahead = np.roll(here, -1, axis=1)
    south, north = np.full(SEGMENTS, len(rings)), np.full(SEGMENTS, len(rings) + 1)
    strips = [
        (south, ahead[0], here[0]),
        (here[:-1], ahead[:-1], ahead[1:]),
        (here[:-1], ahead[1:], here[1:]),
        (north, here[-1], ahead[-1]),
    ]
    triangles = np.vstack([np.stack(strip, axis=-1).reshape(-1, 3) for strip in strips])
    return Surface(np.vstack([rings, -pole, pole]), triangles)


def _solid(hull: Hull) -> Surface:
    """Unreal cannot cook a flat hull, which gets the thickness that a flat mesh would."""
    points = hull.points.astype(np.float64)
    envelope = envelope_of(points)
    return envelope.hull if envelope.thickness else used_part(Surface(points, hull.triangles))
