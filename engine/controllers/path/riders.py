"""The bodies that followers move, and their poses at a distance along the curve.

A *carriage* is a frame that runs on the curve. Each rider is fixed to a carriage of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...curves import Curves
from ...definitions import Body
from ...maths import EYE, compose, cross, dot, length, rotate, unit, unrotate
from ...table import Table, columns_of
from ...tracks import Poses
from ...turns import CONJUGATE, quaternion_of_axes
from ...values import Array
from .definition import PathFollower, goes_round
from .timetable import Course, Progress, survey

# A rider this near (in laps) the seam of a loop has crossed it, so rounding cannot decide where it
# pauses.
_SEAM = 1e-9

# A carriage whose slope is within this (rad) of upright has no level direction of its own.
_UPRIGHT = 1e-3

_Z = EYE[:, 2:]


@dataclass
class Riders(Table):
    """R bodies, follower after follower: its own, then its wagons."""

    body: Array  # (R,) in `Bodies`
    follower: Array  # (R,) which also numbers its curve
    ahead: Array  # (R,) m along the curve from the follower's own body
    along: Array  # (R,) m: where on the curve it is now
    wraps: Array  # (R,) bool: past one end of the curve it is at the other
    turns: Array  # (R,) bool
    tilts: Array  # (R,) bool
    wheelbase: Array  # (R,) m
    offset: Array  # (3, R) m: its origin, in its carriage
    rotation: Array  # (4, R), likewise

    def places(self, curves: Curves, distance: Array, speed: Array) -> Array:
        """(R,) m along its curve, given the `distance` and `speed` of each one's follower."""
        along, lap = distance + self.ahead, curves.length.take(self.follower)
        return along - lap * self.wraps * np.floor(along / lap + np.copysign(_SEAM, speed))

    def poses(self, curves: Curves, along: Array) -> Poses:
        place, axes = self.carriages(curves, along)
        return place + rotate(axes, self.offset), compose(quaternion_of_axes(axes), self.rotation)

    def carriages(self, curves: Curves, along: Array) -> tuple[Array, Array]:
        """Their places, (3, R), and axes, (3, 3, R): forward, left and up."""
        if self.wheelbase.any():
            place, forward, left = self._on_bogies(curves, along)
        else:
            place, axes = curves.at(self.follower, along)
            forward, left = axes[:, 0], axes[:, 1]
        forward = np.where(self.tilts, forward, unit(cross(left, _Z)))
        up = unit(cross(forward, left))
        axes = np.stack([forward, cross(up, forward), up], axis=1)
        return place, np.where(self.turns, axes, EYE[:, :, None])

    def _on_bogies(self, curves: Curves, along: Array) -> tuple[Array, Array, Array]:
        """Place, forward and left of the chord between two points of the curve."""
        ends = along + self.wheelbase * np.array([[-0.5], [0.5]])
        places, axes = curves.at(np.tile(self.follower, 2), ends.ravel())
        (rear, front), (own, other) = np.split(places, 2, axis=-1), np.split(axes, 2, axis=-1)
        has_chord = length(front - rear) > 1e-9
        forward = np.where(has_chord, unit(front - rear), own[:, 0])
        level = cross(_Z, forward)
        # The curve knows which side is left where it runs upside down.
        left = unit(level) * np.copysign(1, dot(level, own[:, 1] + other[:, 1]))
        return (rear + front) / 2, forward, np.where(length(level) > _UPRIGHT, left, own[:, 1])


def start_poses(bodies: Sequence[Body]) -> Poses:
    origins = columns_of([body.position for body in bodies], 3)
    return origins, unit(columns_of([body.rotation for body in bodies], 4))


def board(follower: PathFollower, poses: Poses) -> tuple[Riders, Course, Progress]:
    """Put its body and wagons, which have these `poses`, on curve number zero."""
    origins, rotations = poses
    along, course, start = survey(follower, origins)
    count, turns = len(along), follower.turning != "fixed"
    riders = Riders(
        body=np.arange(count),
        follower=np.zeros(count, np.int64),
        ahead=along - along[0],
        along=along,
        wraps=np.full(count, goes_round(follower)),
        turns=np.full(count, turns),
        tilts=np.full(count, follower.turning == "follow"),
        wheelbase=np.full(count, follower.wheelbase * turns),
        offset=origins,
        rotation=rotations,
    )
    place, axes = riders.carriages(Curves([follower]), along)
    riders.offset = unrotate(axes, origins - place)
    riders.rotation = compose(quaternion_of_axes(axes) * CONJUGATE, rotations)
    return riders, course, start
