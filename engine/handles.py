"""A body that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import values
from .bodies import Bodies
from .definitions import Body
from .maths import matrix_of, rotate, unit
from .values import Array, Quaternion, Vector

if TYPE_CHECKING:
    from .world import World


class BodyHandle:
    """Reads and sets one body's state, which lives in its world's arrays. `World.add` makes it.

    Setting anything wakes the body, and those that it touches.
    """

    __slots__ = ("_row", "_world", "definition")

    def __init__(self, world: World, row: int, definition: Body) -> None:
        self._world, self._row = world, row
        self.definition = definition  # as it was added

    def __repr__(self) -> str:
        return f"<{self.definition.motion} body {self.name or self._row!r}>"

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def position(self) -> Vector:
        """Of the body's origin."""
        return _vector(self._bodies.origins(self._rows)[:, 0])

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._place(values.vector(self._called("position"), position))

    @property
    def rotation(self) -> Quaternion:
        x, y, z, w = self._bodies.rotation[:, self._row].tolist()
        return x, y, z, w

    @rotation.setter
    def rotation(self, rotation: ArrayLike) -> None:
        turned = unit(np.array(values.quaternion(self._called("rotation"), rotation))[:, None])
        bodies, position = self._bodies, self.position
        bodies.rotation[:, self._rows], bodies.axes[..., self._rows] = turned, matrix_of(turned)
        self._place(position)

    @property
    def velocity(self) -> Vector:
        """Of the centre of mass."""
        return _vector(self._bodies.velocity[:, self._row])

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._set_motion(self._bodies.velocity, "velocity", velocity, slice(0, 3))

    @property
    def angular_velocity(self) -> Vector:
        return _vector(self._bodies.spin[:, self._row])

    @angular_velocity.setter
    def angular_velocity(self, spin: ArrayLike) -> None:
        self._set_motion(self._bodies.spin, "angular_velocity", spin, slice(3, 6))

    @property
    def asleep(self) -> bool:
        """Only dynamic bodies sleep."""
        return bool(self._bodies.dynamic[self._row] and not self._bodies.awake[self._row])

    @property
    def overlaps(self) -> tuple[BodyHandle, ...]:
        """The bodies that reach into this one now: for a trigger, what is inside it."""
        self._world._current()
        rows = self._world._queries.overlaps(self._row)
        return tuple(self._world._handles[row] for row in rows)

    @property
    def _bodies(self) -> Bodies:
        return self._world._current().bodies

    @property
    def _rows(self) -> Array:
        return np.array([self._row])

    def _called(self, what: str) -> str:
        return f"the {what} of {self.name!r}" if self.name else what

    def _place(self, position: Vector) -> None:
        bodies, rows = self._bodies, self._rows
        offset = rotate(bodies.axes[..., rows], bodies.local_center[:, rows])
        bodies.center[:, rows] = np.array(position)[:, None] + offset
        self._world._current().relocate(rows)

    def _set_motion(self, column: Array, what: str, value: ArrayLike, axes: slice) -> None:
        motion = np.array(values.vector(self._called(what), value))
        if self.definition.motion == "static":
            raise ValueError(f"{self._called(what)} cannot be set: make the body kinematic")
        if self.definition.motion == "dynamic":
            motion *= self._bodies.free[axes, self._row]
        column[:, self._row] = motion
        self._world._current().stir(self._rows)


def _vector(column: Array) -> Vector:
    x, y, z = column.tolist()
    return x, y, z
