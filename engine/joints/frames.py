"""The two frames of each joint, as they are glued to its bodies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies
from ..maths import EYE, cross, einsum, gather, matrix_of, rotate, runs, unit
from ..table import Table, columns_of
from ..values import Array
from .angles import matrix_of_turn
from .definitions import Distance, Joint, Path
from .layout import Layout
from .tracks import Segments


@dataclass
class Poses:
    """Where the ends of J joints are, in the world. An axis of 2 counts the body, then the base."""

    center: Array  # (3, 2, J) m, of mass
    frame: Array  # (3, 4, 2, J): the frame's three axes, then the arm from `center` to its origin

    def moved(self, step: Array) -> Poses:
        """After a shift and a turn, (6, 2, J)."""
        turn = matrix_of_turn(step[3:].reshape(3, -1))
        frame = rotate(turn, self.frame.reshape(3, 4, -1))
        return Poses(self.center + step[:3], frame.reshape(self.frame.shape))


@dataclass
class Frames(Table):
    """What never changes about J joints."""

    ends: Array  # (2, J) in `Bodies`: the body and the base; -1 is the world
    local: Array  # (3, 4, 2, J): as `Poses.frame`, on the axes of each end
    angles: Array  # (J,) `Angles`
    cone: Array  # (2, J): see `Layout`
    distance: Array  # (J,) bool: coordinate 0 is the distance between the frames
    track: Array  # (2, J): the first and last of its `Segments`; -1 unless it is a path
    length: Array  # (J,) m, of the track
    closed: Array  # (J,) bool
    follows: Array  # (J,) bool: its angles are measured from the track's axes
    collide: Array  # (J,) bool
    strength: Array  # (2, J) N and N m at which it breaks

    @classmethod
    def none(cls) -> Frames:
        pairs, flags = np.zeros((2, 0), np.int64), np.zeros(0, bool)
        local, reals = np.zeros((3, 4, 2, 0)), np.zeros((2, 0))
        return cls(
            pairs, local, pairs[0], reals, flags, pairs, reals[0], flags, flags, flags, reals
        )

    @classmethod
    def build(
        cls, joints: Sequence[Joint], layouts: Sequence[Layout], ends: Array, bodies: Bodies
    ) -> Frames:
        """Glue the frames to the bodies as they lie. `lay_track` completes a path."""
        center, axes = _bodies_at(bodies, ends)
        placed = _in_world(joints, layouts, ends, bodies)
        placed[:, 3] -= center
        strengths = [(joint.break_force, joint.break_torque) for joint in joints]
        return cls(
            ends=ends,
            local=einsum("jien,jken->iken", axes, placed),
            angles=columns_of([layout.angles for layout in layouts], dtype=np.int64),
            cone=columns_of([layout.cone for layout in layouts], 2),
            distance=columns_of([isinstance(joint, Distance) for joint in joints], dtype=bool),
            track=np.full((2, len(joints)), -1),
            length=np.zeros(len(joints)),
            closed=np.zeros(len(joints), bool),
            follows=np.zeros(len(joints), bool),
            collide=columns_of([joint.collide for joint in joints], dtype=bool),
            strength=columns_of(
                [[np.inf if s is None else s for s in two] for two in strengths], 2
            ),
        )

    def lay_track(
        self, row: int, path: Path, bodies: Bodies, segments: Segments
    ) -> tuple[Segments, float]:
        """Returns `segments` with the path's own, and where on them its body starts."""
        poses = self.take(np.array([row])).poses(bodies)
        origin, axes = poses.center[:, 1] + poses.frame[:, 3, 1], poses.frame[:, :3, 1, 0]
        points = einsum("ji,jn->in", axes, columns_of(path.points, 3) - origin)
        own = Segments.through(points, path.closed, path.smooth)
        start = own.nearest(np.zeros(3))  # the two frames start as one
        if path.turning == "follow":
            first = own.start[1:].searchsorted([start], "right")
            heading = own.at(first, start - own.start[first])[1]
            self.local[:, :3, 0, row, None] = rotate(self.local[:, :3, 0, row, None], heading)
        self.track[:, row] = len(segments), len(segments) + len(own) - 1
        self.length[row], self.closed[row] = own.end, path.closed
        self.follows[row] = path.turning == "follow"
        own.start += segments.end
        return Segments.join([segments, own]), start

    def keep_tracks(self, segments: Segments) -> Segments:
        """Those of `segments` that these joints use, which they then refer to."""
        paths = self.track[0] >= 0
        first, last = self.track[:, paths]
        kept = runs(first, last + 1 - first)
        self.track[:, paths] = kept.searchsorted([first, last])
        return segments.take(kept)

    def poses(self, bodies: Bodies) -> Poses:
        center, axes = _bodies_at(bodies, self.ends)
        return Poses(center, einsum("ijen,jken->iken", axes, self.local))


def _bodies_at(bodies: Bodies, ends: Array) -> tuple[Array, Array]:
    """The centre and axes of each end. The world is a body at the origin."""
    center, axes = gather(bodies.center, ends), gather(bodies.axes, ends)
    if np.count_nonzero(world := ends < 0):
        return np.where(world, 0, center), np.where(world, EYE[:, :, None, None], axes)
    return center, axes


def _in_world(
    joints: Sequence[Joint], layouts: Sequence[Layout], ends: Array, bodies: Bodies
) -> Array:
    """(3, 4, 2, J): each frame's axes and origin."""
    origins = bodies.origins(ends.ravel()).T.reshape(2, -1, 3).tolist()
    positions = []
    for joint, own, other in zip(joints, *origins, strict=True):
        first = joint.position or own
        second = joint.base_position or (other if isinstance(joint, Distance) else first)
        positions.append((first, second))
    rotations = [(joint.rotation, joint.base_rotation or joint.rotation) for joint in joints]
    x, z = columns_of([layout.axes for layout in layouts], 2, 3)
    x, y = unit(x), unit(cross(z, x))
    own_axes = np.stack([x, y, cross(x, y)], axis=1)
    frames = [
        np.concatenate([rotate(matrix_of(unit(rotation)), own_axes), position[:, None]], axis=1)
        for rotation, position in zip(
            columns_of(rotations, 2, 4), columns_of(positions, 2, 3), strict=True
        )
    ]
    return np.stack(frames, axis=2)
