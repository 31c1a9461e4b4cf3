"""Poses between two ticks."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array

Poses = tuple[Array, Array]  # (N, 3) positions and (N, 4) rotations


def blended(before: Poses, after: Poses, share: float) -> Poses:
    """Those that lie this share of the way, turning the short way round."""
    (start, first), (end, last) = before, after
    sides = np.copysign(1.0, (first * last).sum(axis=1, keepdims=True))
    rotations = last + (1 - share) * (first * sides - last)
    rotations /= np.linalg.norm(rotations, axis=1, keepdims=True)
    return end + (1 - share) * (start - end), rotations
