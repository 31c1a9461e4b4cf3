"""All of a world's joints."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies
from ..maths import rows_where
from ..table import Table
from ..values import Array
from .definitions import Joint, Path
from .frames import Frames
from .gauge import Gauge
from .layers import Layer, deal
from .layout import Angles, Layout, layout_of
from .parts import Motor
from .rows import JointRows, Part, Terms
from .tracks import Segments

# Layers take long to plan, so broken joints stay in them, idle, up to this share.
_IDLE_SHARE = 0.25

# A servo this near its target (m or rad) has arrived, and lets its bodies sleep.
_ARRIVED = 1e-3


@dataclass
class JointState(Table):
    """What a tick changes about J joints."""

    values: Array  # (6, J) m and rad: about where the coordinates are, with whole turns and laps
    load: Array  # (6, J) N and N m on the body, in the world: the mean of the last tick
    heft: Array  # (2, 2, J): by mass and inertia, then by end (see `tension.py`)
    intact: Array  # (J,) bool: not broken, removed or suspended
    removed: Array  # (J,) bool
    suspended: Array  # (J,) bool: whole, but one of its bodies is disabled

    @classmethod
    def starting_at(cls, values: Array) -> JointState:
        count = values.shape[1]
        intact = np.ones(count, bool)
        return cls(values, np.zeros((6, count)), np.ones((2, 2, count)), intact, ~intact, ~intact)


class JointSet:
    """J joints, in the order in which they were added."""

    def __init__(self) -> None:
        self.frames = Frames.none()
        self.state = JointState.starting_at(np.zeros((6, 0)))
        self.rows = JointRows.build([], self.frames, self.state.values)
        self._segments = Segments.none()
        self._reindex()

    def _reindex(self) -> None:
        self._motors = rows_where(self.rows.part == Part.MOTOR)
        self._layers: list[Layer] = []
        self._movable, self._planned = np.zeros((2, len(self)), bool), 0  # as the layers have them

    def __len__(self) -> int:
        return len(self.state.intact)

    @property
    def ends(self) -> Array:
        """(2, J) in `Bodies`: the body and the base; -1 is the world."""
        return self.frames.ends

    @property
    def intact(self) -> Array:
        return self.state.intact

    @property
    def removed(self) -> Array:
        return self.state.removed

    def add(self, definitions: Sequence[Joint], ends: Array, bodies: Bodies) -> None:
        """Join the bodies at `ends`, (2, J), as they lie."""
        layouts = [layout_of(joint) for joint in definitions]
        frames, near = Frames.build(definitions, layouts, ends, bodies), _expected(layouts)
        for row, joint in enumerate(definitions):
            if isinstance(joint, Path):
                self._segments, near[0, row] = frames.lay_track(row, joint, bodies, self._segments)
        start = Gauge(frames, self._segments).read(frames.poses(bodies), near).values
        rows = JointRows.build(layouts, frames, start)
        rows.joint += len(self)
        self.frames = Frames.join([self.frames, frames])
        self.state = JointState.join([self.state, JointState.starting_at(start)])
        self.rows = JointRows.join([self.rows, rows])
        self._reindex()

    def remove(self, rows: Array) -> None:
        self.state.intact[rows], self.state.removed[rows] = False, True

    def suspend(self, enabled: Array) -> bool:
        """Let only joints between `enabled` bodies, (N,), hold. Returns whether any changed."""
        state = self.state
        whole = (state.intact | state.suspended) & ~state.removed
        suspended = whole & ((self.ends >= 0) > enabled.take(self.ends)).any(axis=0)
        changed = suspended != state.suspended
        if changed.any():
            state.intact[:], state.suspended[:] = whole & ~suspended, suspended
            state.load[:, changed], state.heft[..., changed] = 0, 1
            self.rows.force[..., changed.take(self.rows.joint)] = 0
            self._reindex()
        return bool(changed.any())

    def compact(self) -> Array:
        """Drop the joints that were removed. Returns the old rows of those that stay."""
        kept, rows = rows_where(~self.removed), self.rows
        self.rows = rows.take(rows_where(~self.removed.take(rows.joint)))
        self.rows.joint = kept.searchsorted(self.rows.joint)
        self.frames, self.state = self.frames.take(kept), self.state.take(kept)
        self._segments = self.frames.keep_tracks(self._segments)
        self._reindex()
        return kept

    def forget_impulses(self) -> None:
        """Start the next tick afresh, as a runaway body may have left anything behind."""
        self.rows.force[:], self.state.load[:], self.state.heft[:] = 0, 0, 1
        self.state.values[~np.isfinite(self.state.values)] = 0

    def links(self) -> Array:
        """(2, m): the bodies that are joined to each other."""
        return self.ends[:, self.intact & (self.ends >= 0).all(axis=0)]

    def excluded(self) -> Array:
        """(2, m): those of them that do not collide."""
        return self.ends[:, self.intact & ~self.frames.collide & (self.ends >= 0).all(axis=0)]

    def limbs(self) -> Array:
        """The bodies at either end of a cone-twist joint, as a ragdoll's are."""
        ends = self.ends[:, self.intact & (self.frames.angles == Angles.CONE)]
        result: Array = ends[ends >= 0]
        return result

    def driven(self) -> Array:
        """The bodies that a motor is trying to move."""
        if not len(self._motors):
            return self._motors
        rows = self.rows.take(self._motors)
        goal, slowest, fastest, _, most = rows.terms[:5]
        away = np.abs(goal - self.state.values[rows.coordinate, rows.joint]) > _ARRIVED
        running = (fastest != 0) & (most > 0) & (away | (slowest == fastest))
        ends = self.ends.take(rows.joint[running & self.intact.take(rows.joint)], axis=1)
        return ends[ends >= 0]

    def measure(self, row: int, bodies: Bodies) -> list[float]:
        """One joint's six coordinates."""
        frames = self.frames.take(np.array([row]))
        reading = Gauge(frames, self._segments).read(
            frames.poses(bodies), self.state.values[:, [row]]
        )
        return [float(value) for value in reading.values[:, 0]]

    def measure_all(self, bodies: Bodies) -> Array:
        """(6, J): every joint's."""
        gauge = Gauge(self.frames, self._segments)
        return gauge.read(self.frames.poses(bodies), self.state.values).values

    def set_motor(self, row: int, coordinate: int, motor: Motor) -> bool:
        """Returns whether there was a motor to replace."""
        rows = self.rows
        own = np.arange(*rows.joint.searchsorted([row, row + 1]))
        own = own[(rows.coordinate[own] == coordinate) & (rows.part[own] == Part.MOTOR)]
        rows.terms[:, own] = np.array(Terms.of(motor))[:, None]
        return len(own) > 0

    def layers(self, bodies: Bodies) -> list[Layer]:
        """The joints that have a body to move, in the order in which they are solved."""
        if not len(self):
            return []
        ends = self.ends
        movable = bodies.dynamic.take(ends) & bodies.awake.take(ends) & (ends >= 0) & ~self.removed
        wanted = (movable[0] | movable[1]) & self.intact
        decayed = np.count_nonzero(wanted) < (1 - _IDLE_SHARE) * self._planned
        if decayed or np.count_nonzero(movable != self._movable):
            joints = rows_where(wanted & (np.bincount(self.rows.joint, minlength=len(self)) > 0))
            dealt = deal(ends[:, joints], movable[:, joints]) if len(joints) else []
            parts = movable, self.frames, self.rows, self._segments
            self._layers = [Layer(joints.take(own), *parts) for own in dealt]
            if len(self._layers) > 1:
                shared = np.concatenate([layer.bodies for layer in self._layers[:-1]])
                for layer in self._layers:
                    layer.shared = np.isin(layer.frames.ends, shared).any(axis=0).take(layer.joint)
            self._movable, self._planned = movable, int(np.count_nonzero(wanted))
        return self._layers


def _expected(layouts: Sequence[Layout]) -> Array:
    """(6, J): a joint starts within half a turn of these angles, so inside its limits if it can."""
    near = np.zeros((6, len(layouts)))
    for joint, layout in enumerate(layouts):
        for axis, freedom in enumerate(layout.angular):
            if freedom.limit:
                lower, upper = freedom.limit
                half = min((upper - lower) / 2, math.pi)
                near[3 + axis, joint] = min(max(0.0, lower + half), upper - half)
    return near
