"""The few planes that a character touches, and the motion that they allow."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...maths import cross, dot, length, pick, unit
from ...values import Array

MOST_PLANES = 6  # a floor, a ceiling and four walls
ALONG = 1e-6  # a motion goes along a plane, and not into it, while their cosine is under this

# For each number of planes, every two of them.
_TWOS = [
    np.array([(0, 0), *combinations(range(count), 2)], np.int64).T
    for count in range(MOST_PLANES + 1)
]


@dataclass
class Planes:
    """K for each of n characters, the nearest first. A place that is unused has no normal."""

    normal: Array  # (3, K, n): toward the character
    point: Array  # (3, K, n) m: on the obstacle
    gap: Array  # (K, n) m, or infinity
    body: Array  # (K, n), or NOBODY


def closes(normals: Array, motion: Array) -> Array:
    """(K, n): whether each motion, (3, n), goes into each of its planes, (3, K, n)."""
    return dot(normals, motion[:, None]) < -ALONG * length(motion)


def allowed(normals: Array, motion: Array) -> Array:
    """(3, n): the motion nearest to `motion` that goes into none of the unit `normals`, (3, K, n).

    The motions that are allowed form a cone, so the nearest is the longest of the allowed
    projections: on one plane, on the crease between two, or on the apex, which is no motion.
    """
    blocked = closes(normals, motion).any(axis=0)
    if not blocked.any():
        return motion
    first, second = _TWOS[normals.shape[1]]  # the first crease, of a plane with itself, is the apex
    creases = cross(normals.take(first, axis=1), normals.take(second, axis=1))
    creases = unit(creases * (length(creases) > ALONG))
    wish = motion[:, None]
    options = np.hstack([creases * dot(creases, wish), wish - normals * dot(normals, wish)])
    worst = dot(normals[:, :, None], options[:, None]).min(axis=0)
    merit = dot(options, options) * (worst >= -ALONG * length(motion))
    return np.where(blocked, pick(options, merit.argmax(axis=0)), motion)
