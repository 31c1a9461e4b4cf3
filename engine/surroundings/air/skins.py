"""A body's outside as flat patches, for the air and for blasts to press on.

A skin is (3, 4, Q): the corners of Q quads, anticlockwise from outside. A triangle repeats one.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...definitions import Body
from ...hull import convex_hull
from ...maths import TINY, cross, einsum, length, matrix_of, total, unit
from ...shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere
from ...values import Array, Quaternion, Vector

SIDES = 12  # of a round shape: its width is then within 2.4 % from every side
_STEP = math.pi / SIDES
_SWELL = math.sqrt(2 * _STEP / math.sin(2 * _STEP))  # gives the polygon its circle's area

_BOX_FACES = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
_BOX_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]).T / 2


def skin_of(body: Body) -> Array:
    """In its frame. Do not change it."""
    return _skin(tuple((each.shape, each.position, each.rotation) for each in body.colliders))


def measure(skin: Array) -> tuple[Array, Array]:
    """Each quad's centroid, and its normal times its area: both (3, Q)."""
    a, b, c, d = skin.swapaxes(0, 1)
    first, second = cross(b - a, c - a) / 2, cross(c - a, d - a) / 2
    share = length(first) / (length(first) + length(second) + TINY)
    return (a + c + b * share + d * (1 - share)) / 3, first + second


def quartered(skin: Array) -> Array:
    """(3, 4, 4 Q): first one quarter of each quad, then the next."""
    ahead = (skin + np.roll(skin, -1, axis=1)) / 2
    middle = np.broadcast_to((ahead[:, :1] + ahead[:, 2:3]) / 2, skin.shape)
    return np.stack([skin, ahead, middle, np.roll(ahead, 1, axis=1)], axis=1).reshape(3, 4, -1)


@lru_cache(maxsize=4096)
def _skin(parts: tuple[tuple[Shape, Vector, Quaternion], ...]) -> Array:
    """Parts that lie close together shelter each other. Their hull is smaller, and stands in."""
    skins = [np.zeros((3, 4, 0))]
    for shape, position, rotation in parts:
        axes = matrix_of(unit(np.array([rotation]).T))[..., 0]
        skins.append(
            einsum("ij,jkq->ikq", axes, _of_shape(shape)) + np.reshape(position, (3, 1, 1))
        )
    skin = np.concatenate(skins, axis=2)
    if len(parts) < 2:
        return skin
    return min(skin, _wrapped(skin.reshape(3, -1).T), key=_area)


def _area(skin: Array) -> float:
    return total(length(measure(skin)[1])) if skin.size else math.inf


def _of_shape(shape: Shape) -> Array:
    if isinstance(shape, Box):
        corners = _BOX_CORNERS * np.array(shape.size)[:, None]
        return quartered(corners[:, np.array(_BOX_FACES).T])
    if isinstance(shape, Sphere):
        return _pill(shape.radius, 0.0)
    if isinstance(shape, Capsule):
        return _pill(shape.radius, shape.height / 2)
    if isinstance(shape, Cylinder | Cone):
        r, h = shape.radius * _SWELL, shape.height / 2
        side = [(r, 0), (r, h)] if isinstance(shape, Cylinder) else [(r / 2, 0)]
        return _turned([(0, -h), (r, -h), *side, (0, h)])
    if isinstance(shape, MultiSphere):
        balls = zip(shape.centers, shape.radii, strict=True)
        return _wrapped(np.vstack([_pill(r, 0.0).reshape(3, -1).T + at for at, r in balls]))
    if isinstance(shape, Hull):
        return _quads(shape.points, shape.triangles)
    return _wrapped(shape.points)


def _pill(radius: float, half: float) -> Array:
    r = radius * _SWELL
    cap = [(r * math.cos(k * math.pi / 6), half + r * math.sin(k * math.pi / 6)) for k in range(3)]
    upper = [*cap, (0.0, half + r)]
    waist = [(r, 0.0)] if half else []
    lower = [(x, -z) for x, z in reversed(upper)]
    return _turned([*lower, *waist, *upper[not half :]])


def _turned(profile: Sequence[tuple[float, float]]) -> Array:
    """What a profile of (radius, height), from the bottom up, sweeps about Z."""
    angles = [(2 * k + 1) * _STEP for k in range(SIDES)]
    rings = np.array([[(r * math.cos(a), r * math.sin(a), z) for a in angles] for r, z in profile])
    onward = np.roll(rings, -1, axis=1)
    return (
        np.array([rings[:-1], onward[:-1], onward[1:], rings[1:]])
        .reshape(4, -1, 3)
        .transpose(2, 0, 1)
    )


def _wrapped(points: Array) -> Array:
    """The skin of their hull; none if they lie on a line."""
    distinct = np.unique(points.astype(np.float32), axis=0)
    try:
        return _quads(distinct, convex_hull(distinct))
    except ValueError:
        return np.zeros((3, 4, 0))


def _quads(points: Array, triangles: Array) -> Array:
    result: Array = points.astype(np.float64)[triangles[:, [0, 1, 2, 2]]].T
    return result
