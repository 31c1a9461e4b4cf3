"""The capsule that lies nearest to a limb's flesh.

It runs through the skin rather than around it, so that a figure neither hovers over the floor nor
is held up by a tuft of hair.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...engine.values import Array
from .skeleton import distances_to_segments

WISPS = 0.01  # the share of the points that may lie beyond each end
# A cap's centre comes this many radii from a joint. At 1 two limbs would only touch, and leave a
# notch for the edge of a stair.
JOINT_INSET = 0.5
LEAST_RADIUS = 0.012  # of the figure's size: anything thinner is pressed through the floor
OWN_AXIS_BONUS = 0.85  # the bone's direction wins unless another has less than this of its error
_ROUNDS = 4  # of choosing the radius and the ends in turn; more change neither by 1 %


@dataclass(frozen=True, eq=False)
class Rod:
    start: Array  # (3,) each: the centres of its caps
    end: Array
    radius: float

    def distances(self, points: Array) -> Array:
        """From its axis."""
        return distances_to_segments(points, self.start, self.end)

    def misfit(self, points: Array) -> float:
        return float(np.abs(self.distances(points) - self.radius).mean())


def fit_capsule(points: Array, direction: Array, joints: Array, size: float) -> Rod:
    """To `points`, (N, 3). It reaches for those of its `joints`, (J, 3), that lie past its ends."""
    offsets = points - points.mean(axis=0)
    widest = np.linalg.eigh(offsets.T @ offsets)[1][:, -1]
    own, other = _along(points, direction), _along(points, widest)
    is_other = other.misfit(points) < OWN_AXIS_BONUS * own.misfit(points)
    rod, axis = (other, widest) if is_other else (own, direction)
    return _reaching(replace(rod, radius=max(rod.radius, LEAST_RADIUS * size)), axis, joints)


def _along(points: Array, axis: Array) -> Rod:
    heights = points @ axis
    low, high = np.quantile(heights, (WISPS, 1 - WISPS))
    across: Array = points - np.outer(heights, axis)
    middle, half = across.mean(axis=0) + axis * (low + high) / 2, (high - low) / 2
    radius = float(np.median(np.linalg.norm(across - across.mean(axis=0), axis=1)))
    for _ in range(_ROUNDS):
        reach = axis * max(half - radius, 0)
        radius = float(np.median(distances_to_segments(points, middle - reach, middle + reach)))
    return Rod(middle - reach, middle + reach, radius)


def _reaching(rod: Rod, axis: Array, joints: Array) -> Rod:
    offsets = joints - rod.start
    heights = offsets @ axis
    heights = heights[np.linalg.norm(offsets - np.outer(heights, axis), axis=1) < rod.radius]
    length, inset = float((rod.end - rod.start) @ axis), JOINT_INSET * rod.radius
    if length < rod.radius:  # a head or a pelvis, which would only swell
        return rod
    low, high = (heights + inset).min(initial=0), (heights - inset).max(initial=length)
    return Rod(rod.start + axis * low, rod.start + axis * high, rod.radius)
