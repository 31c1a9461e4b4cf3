"""Drops the keys of a motion that interpolation gives anyway."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from ...engine.values import Array
from ..tidying import NOISE

# How far the thinned motion may stray from a frame's pose. Neither shows, even 1 m from the origin.
POSITION_TOLERANCE = 1e-5  # m, beside float32's own noise
ANGLE_TOLERANCE = 1e-5  # rad
# Keys stay well under half a turn apart, where the short way round would be in doubt.
WIDEST_TURN = 2 * math.pi / 3


def needed_keys(positions: Array, rotations: Array) -> Array:
    """The frames to keep, of evenly spaced poses: (F, 3), and (F, 4) of unit length.

    This is Ramer, Douglas and Peucker's method (1972, 1973), with the error taken at equal times.
    A body that never moves keeps one key.
    """
    slack = POSITION_TOLERANCE + NOISE * float(np.abs(positions).max())
    last = len(positions) - 1
    kept = {0, last, *_corners(positions, rotations, slack).tolist()}
    pending = list(pairwise(sorted(kept)))
    while pending:
        start, end = pending.pop()
        if end - start < 2:
            continue
        span = slice(start, end + 1)
        errors = _errors(positions[span], rotations[span], slack)[1:-1]
        if errors.max() > 1:
            worst = start + 1 + int(errors.argmax())
        elif _angle(rotations[start], rotations[end]) > WIDEST_TURN:
            worst = (start + end) // 2
        else:
            continue
        kept.add(worst)
        pending += [(start, worst), (worst, end)]
    moved = np.linalg.norm(positions[last] - positions[0]) > slack
    if len(kept) == 2 and not moved and _angle(rotations[0], rotations[last]) <= ANGLE_TOLERANCE:
        kept = {0}
    return np.array(sorted(kept))


def _corners(positions: Array, rotations: Array, slack: float) -> Array:
    """The frames that not even their two neighbours give. In an eased motion that is nearly all."""
    before, after = rotations[:-2], rotations[2:]
    between = before + np.copysign(1, (before * after).sum(axis=1, keepdims=True)) * after
    turned = _angle(between / np.linalg.norm(between, axis=1, keepdims=True), rotations[1:-1])
    moved = np.linalg.norm((positions[:-2] + positions[2:]) / 2 - positions[1:-1], axis=1)
    return np.flatnonzero((moved > slack) | (turned > ANGLE_TOLERANCE)) + 1


def _errors(positions: Array, rotations: Array, slack: float) -> Array:
    """Of each pose against the even motion from the first to the last, in tolerances."""
    share = np.linspace(0, 1, len(positions))[:, None]
    line = positions[0] + share * (positions[-1] - positions[0])
    first, last = rotations[0], rotations[-1] * math.copysign(1, rotations[0] @ rotations[-1])
    arc = float(_angle(first, last)) / (2 * math.pi)  # half the turn, in NumPy's sinc's units
    slerp = (1 - share) * np.sinc((1 - share) * arc) * first + share * np.sinc(share * arc) * last
    turned = _angle(slerp / np.sinc(arc), rotations) / ANGLE_TOLERANCE
    errors: Array = np.maximum(np.linalg.norm(line - positions, axis=1) / slack, turned)
    return errors


def _angle(a: Array, b: Array) -> Array:
    """Between unit quaternions. By their chord, since a cosine hides small angles."""
    chord = np.minimum(np.linalg.norm(a - b, axis=-1), np.linalg.norm(a + b, axis=-1))
    angle: Array = 4 * np.arcsin(chord / 2)
    return angle
