"""Telling a change from the rounding that saving, parenting or another machine brings."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from ...engine import Box, Capsule, Collider, Cone, Cylinder, Hull, Sphere
from ...engine.maths import matrix_of, unit
from ...engine.values import Array

_LENGTH = 1e-5  # m: Blender shows no finer
_FAR = 5e-7  # of a coordinate: four steps of float32, in which Blender holds it
_SHARE = 1e-5  # of a value: what is worked out from a float32 mesh is no truer
_ZERO = 1e-7  # what float32 leaves where values near 1 should cancel
ANGLE = 2e-5  # rad: a thousandth of a degree
_MOST_CORNERS = 512  # each is measured against every other, so larger hulls go by their order
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])


def same_number(old: float, new: float) -> bool:
    return math.isclose(old, new, rel_tol=_SHARE, abs_tol=_ZERO)


def same_numbers(old: ArrayLike, new: ArrayLike, floor: float = 0.0) -> bool:
    """For the parts of one quantity, such as a tensor, which are as true as the greatest is."""
    before, after = np.asarray(old, float), np.asarray(new, float)
    noise = max(floor, _SHARE * np.abs(before).max(initial=0))
    return bool(np.abs(after - before).max(initial=0) <= noise)


def shift(old: ArrayLike, new: ArrayLike) -> float:
    """The farthest that any of these points, (..., 3), has moved; 0 if that is noise."""
    before, after = np.asarray(old, float), np.asarray(new, float)
    steps = np.abs(after - before)
    if (steps <= _LENGTH + _FAR * np.abs(before).max(axis=-1, keepdims=True)).all():
        return 0.0
    return float(np.linalg.norm(steps, axis=-1).max())


def turn(old: ArrayLike, new: ArrayLike) -> float:
    """The greatest angle between these quaternions, (..., 4); 0 if that is noise."""
    before, after = (unit(np.asarray(side, float).reshape(-1, 4).T) for side in (old, new))
    # q and -q are one rotation. The chord keeps the small angles that an arc cosine would lose.
    chords = [np.linalg.norm(after + sign * before, axis=0) for sign in (-1, 1)]
    angle = 4 * math.asin(np.minimum(*chords).max(initial=0) / 2)
    return angle if angle > ANGLE else 0.0


def same_solid(old: Collider, new: Collider) -> bool:
    """Whether they fill the same space. A fit may pick any of a box's 24 rotations."""
    if type(old.shape) is not type(new.shape):
        return False
    before, after = _landmarks(old), _landmarks(new)
    if before is None or after is None or before.shape != after.shape:
        return False
    gaps = np.linalg.norm(before[:, None] - after, axis=-1)
    noise = _LENGTH + _FAR * np.abs(before).max()
    return bool(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= noise)


def _landmarks(collider: Collider) -> Array | None:
    """(N, 4): points in the body's frame, each with a radius, that fix a shape of its kind."""
    shape, radii = collider.shape, np.zeros(1)
    if isinstance(shape, Box):
        points = _CORNERS * shape.size
    elif isinstance(shape, Hull) and len(shape.points) <= _MOST_CORNERS:
        points = shape.points.astype(float)
    elif isinstance(shape, Sphere):
        points, radii = np.zeros((1, 3)), np.array([shape.radius])
    elif isinstance(shape, Capsule | Cylinder | Cone):
        points = np.array([(0, 0, -0.5), (0, 0, 0.5)]) * shape.height
        radii = np.array([shape.radius, 0 if isinstance(shape, Cone) else shape.radius])
    else:
        return None
    matrix = matrix_of(unit(np.array([collider.rotation], float).T))[..., 0]
    placed = points @ matrix.T + collider.position
    return np.column_stack([placed, np.broadcast_to(radii, len(points))])
