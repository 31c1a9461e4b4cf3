"""Measuring joints: their six coordinates, and how the bodies' motion changes them.

A coordinate has a *wrench*: the force f and torque t that a unit impulse on it gives the body, at
the origin of the body's frame. The base gets the opposite at the same place, so that momentum and
angular momentum are kept even while the joint gapes. With r the arms to that place, its rate is

    f·(v_body - v_base) + (t + r_body x f)·w_body - (t + r_base x f)·w_base
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..maths import EYE, einsum, gather, length, rotate, rows_where, unit_or_x, unrotate
from ..values import Array
from .angles import LEVI_CIVITA, euler, twist_and_swing
from .frames import Frames, Poses
from .layout import Angles
from .tracks import Segments

_SIGNS = np.array([[1.0], [-1.0]])  # the body's and the base's


@dataclass
class Reading:
    """J joints at one moment, in C coordinates: six, or three if none has a part on an angle."""

    values: Array  # (C, J) m and rad
    wrench: Array  # (6, C, J)
    arms: Array  # (3, 2, J) m: from each end's centre of mass to where the wrench acts

    @cached_property
    def jacobian(self) -> Array:
        """(6, C, 2, J): the factors of each end's velocity and spin in the rate."""
        jacobian: Array = self.wrench[:, :, None] * _SIGNS
        levers = einsum("ijk,ien->jken", LEVI_CIVITA, self.arms)
        jacobian[3:] += einsum("jken,jcen->kcen", levers, jacobian[:3])
        return jacobian

    def rates(self, motion: Array) -> Array:
        """(C, J), given each end's velocity and spin, (6, 2, J)."""
        return einsum("icen,ien->cn", self.jacobian, motion)


class Gauge:
    def __init__(self, frames: Frames, segments: Segments, coordinates: int = 6) -> None:
        self.coordinates, self._segments = coordinates, segments
        self._distances = rows_where(frames.distance)
        self._cones = rows_where(frames.angles == Angles.CONE)
        self._balls = rows_where(frames.angles == Angles.NONE)
        self._weights = gather(frames.cone, self._cones)
        self.paths = rows_where(frames.track[0] >= 0)
        self._tracks = frames.take(self.paths)

    def read(self, poses: Poses, near: Array) -> Reading:
        """`near`, (C, J), are about the values to expect. They settle whole turns and laps."""
        arm, axes = poses.frame[:, 3], poses.frame[:, :3, 1]
        reach = poses.center[:, 0] - poses.center[:, 1] + arm[:, 0]
        gap = reach - arm[:, 1]
        values, wrench = np.empty_like(near), np.zeros((6, *near.shape))
        values[:3], wrench[:3, :3] = unrotate(axes, gap), axes
        if len(rows := self._distances):
            own = gather(gap, rows)
            values[0, rows], wrench[:3, 0, rows] = length(own), unit_or_x(own)
        if len(rows := self.paths):
            axes, bend = self._read_paths(axes, near[0].take(rows), values, wrench)
        if self.coordinates == 6:
            angles, gradients = self._read_angles(unrotate(axes, poses.frame[:, :3, 0]))
            values[3:] = angles + math.tau * np.rint((near[3:] - angles) / math.tau)
            wrench[3:, 3:] = rotate(axes, gradients)
            if len(rows):  # to slide along a bend is to turn against the track
                turning = unrotate(gather(gradients, rows), bend)
                wrench[:3, 3:, rows] = -turning * wrench[:3, :1, rows]

        arms = arm.copy()
        arms[:, 1] = reach
        return Reading(values, wrench, arms)

    def _read_paths(
        self, axes: Array, along: Array, values: Array, wrench: Array
    ) -> tuple[Array, Array]:
        """Measure the offsets anew, from the place `along` each track and on its axes there.

        Returns the axes from which all joints' angles count, and the paths' turn for each metre.
        """
        rows, tracks, starts = self.paths, self._tracks, self._segments.start
        first, last = tracks.track
        within = np.where(tracks.closed, along % tracks.length, along)
        scale = within + starts.take(first)
        segment = np.clip(starts.searchsorted(scale, "right") - 1, first, last)
        place, heading, bend = self._segments.at(segment, scale - starts.take(segment))
        values[:3, rows] = unrotate(heading, gather(values[:3], rows) - place)
        values[0, rows] += along
        base, axes = gather(axes, rows), axes.copy()
        wrench[:3, :3, rows] = ahead = rotate(base, heading)
        axes[..., rows] = np.where(tracks.follows, ahead, base)
        return axes, unrotate(heading, bend) * tracks.follows

    def _read_angles(self, turned: Array) -> tuple[Array, Array]:
        angles, gradients = euler(turned)
        if len(rows := self._cones):
            own = twist_and_swing(gather(turned, rows), self._weights)
            angles[:, rows], gradients[..., rows] = own
        if len(rows := self._balls):
            gradients[..., rows] = EYE[:, :, None]
        return angles, gradients
