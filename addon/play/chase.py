"""Where a view that follows a body should be. All is in metres."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...engine.maths import frame_around
from ...engine.values import Array
from ...exporter.rotations import rotation_matrix
from ..preview.playables import Playable
from ..preview.run import Moment
from .walls import Walls

# In the body's longest side:
WALKING_DISTANCE, DRIVING_DISTANCE = 3.5, 2.0
LIFT = 0.3  # the view looks at a point above its middle, to show more of the way ahead
LEASH = 0.5  # the most by which that point trails, however fast the body is
MARGIN = 0.15  # between the eye and a wall

# Down, at first. A walker must see over itself, and a driver far ahead.
WALKING_PITCH, DRIVING_PITCH = math.radians(24), math.radians(15)
PITCHES = math.radians(-30), math.radians(85)
ZOOMS = 0.3, 8.0

# Seconds in which a gap shrinks to 1/e:
LAG = 0.12  # behind the body: this hides steps and bumps
SWING = 0.4  # round to the back of a vehicle that goes at least its own length in a second
RECOVERY = 0.3  # back out after a wall. The way in takes no time, or the wall would be seen through


class Shot(NamedTuple):
    pivot: Array  # (3,): the point that it looks at
    axes: Array  # (3, 3), as columns: right, up and back, as Blender's views have them
    distance: float  # from the pivot to the eye


class Chase:
    def __init__(self, playable: Playable, up: Array) -> None:
        self._playable, self._up = playable, up
        self._level = frame_around(up[:, None])[:, :2, 0]  # (3, 2): yaw is from the first axis
        self._yaw = self._heading(rotation_matrix(playable.entry.rotation) @ playable.forward)
        self._pitch, self._zoom = DRIVING_PITCH if playable.drives else WALKING_PITCH, 1.0
        self._focus: Array | None = None
        self._time = 0.0  # s, of the moment that it last followed
        self._share = 1.0  # of its distance, that the walls have left it
        self.is_held = False  # by the mouse
        self.is_settled = False  # whether another shot of the same moment would be the same

    @property
    def facing(self) -> Array:
        """Where it looks, on the level."""
        return self._level @ (math.cos(self._yaw), math.sin(self._yaw))

    def orbit(self, left: float, down: float) -> None:
        """Turn the view by these angles."""
        self._yaw += left
        self._pitch = min(max(self._pitch + down, PITCHES[0]), PITCHES[1])
        self.is_settled = False

    def look_along(self, direction: Array) -> None:
        pitch = math.asin(min(max(-direction @ self._up, -1), 1))
        self.orbit(self._heading(direction, self._yaw) - self._yaw, pitch - self._pitch)

    def get_behind(self, moment: Moment) -> None:
        turn = rotation_matrix(moment.rotations[self._playable.row])
        self._yaw = self._heading(turn @ self._playable.forward, self._yaw)

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, ZOOMS[0]), ZOOMS[1])
        self.is_settled = False

    def shot(self, moment: Moment, seconds: float, walls: Walls | None) -> Shot:
        """The next one, so many real `seconds` after the last.

        It trails the body by the simulation's time: by the clock's, the body would seem to shake.
        """
        playable, size = self._playable, self._playable.size
        turn = rotation_matrix(moment.rotations[playable.row])
        center = moment.positions[playable.row] + turn @ playable.center
        elapsed, self._time = abs(moment.time - self._time), moment.time
        if playable.drives and not self.is_held:
            pace = min(float(np.linalg.norm(moment.velocities[playable.row])) / size, 1)
            gap = math.remainder(
                self._heading(turn @ playable.forward, self._yaw) - self._yaw, math.tau
            )
            self._yaw += gap * _eased(elapsed * pace, SWING)
        axes = self._axes()
        distance = size * self._zoom * (DRIVING_DISTANCE if playable.drives else WALKING_DISTANCE)
        pivot = self._trail(center, elapsed) + LIFT * size * self._up
        # All of the shot shrinks toward the body's middle, the one place that is sure to be free.
        eye = pivot + distance * axes[:, 2]
        free = walls.clear_share(center, eye, MARGIN * size) if walls else 1.0
        share = self._share = min(
            free, self._share + (free - self._share) * _eased(seconds, RECOVERY)
        )
        self.is_settled = free - share < 1e-3
        return Shot(center + share * (pivot - center), axes, share * distance)

    def _trail(self, center: Array, elapsed: float) -> Array:
        behind = np.zeros(3) if self._focus is None else self._focus - center
        behind *= 1 - _eased(elapsed, LAG)
        leash = LEASH * self._playable.size
        self._focus = center + behind * leash / max(float(np.linalg.norm(behind)), leash)
        return self._focus

    def _axes(self) -> Array:
        back = self._up * math.sin(self._pitch) - self.facing * math.cos(self._pitch)
        right = np.cross(self.facing, self._up)
        return np.column_stack([right, np.cross(back, right), back])

    def _heading(self, direction: Array, otherwise: float = 0.0) -> float:
        """Its yaw, unless it is too near to upright to have one."""
        x, y = direction @ self._level
        return math.atan2(y, x) if math.hypot(x, y) > 0.05 else otherwise


def _eased(seconds: float, time_constant: float) -> float:
    return -math.expm1(-seconds / time_constant)
