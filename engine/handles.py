"""A body that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import forces, standby, values
from .bodies import Bodies
from .definitions import Body
from .dynamics.runaways import check_motion
from .maths import unit
from .values import ORIGIN, Array, Quaternion, Vector

if TYPE_CHECKING:
    from .world import World


class BodyHandle:
    """Reads and sets one body's state, which lives in its world's arrays. `World.add` makes it.

    Setting anything wakes the body, and those that it touches. Forces, impulses and their points
    are given in the world, and move only a dynamic body.
    """

    __slots__ = ("_row", "_world", "definition")

    def __init__(self, world: World, definition: Body) -> None:
        self._world, self._row = world, -1  # while it is not in the simulation
        self.definition = definition  # as it was added

    def __repr__(self) -> str:
        return f"<{self.definition.motion} body{f' {self.name!r}' if self.name else ''}>"

    def __deepcopy__(self, _: object) -> Self:
        """A snapshot shares handles with its world."""
        return self

    @property
    def controller(self) -> Any:
        """The handle of its governor, character, vehicle or path follower, or None."""
        return self._world._roster.controllers.get(self)

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def position(self) -> Vector:
        """Of the body's origin."""
        return _vector(self._bodies.origins(self._rows)[:, 0])

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._place(values.vector(self._called("position"), position), self.rotation)

    @property
    def rotation(self) -> Quaternion:
        x, y, z, w = self._bodies.rotation[:, self._row].tolist()
        return x, y, z, w

    @rotation.setter
    def rotation(self, rotation: ArrayLike) -> None:
        self._place(self.position, values.quaternion(self._called("rotation"), rotation))

    @property
    def velocity(self) -> Vector:
        """Of the centre of mass."""
        return _vector(self._bodies.velocity[:, self._row])

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._set_motion(values.vector(self._called("velocity"), velocity), self.angular_velocity)

    @property
    def angular_velocity(self) -> Vector:
        return _vector(self._bodies.spin[:, self._row])

    @angular_velocity.setter
    def angular_velocity(self, spin: ArrayLike) -> None:
        self._set_motion(self.velocity, values.vector(self._called("angular_velocity"), spin))

    @property
    def motion(self) -> str:
        """What it is now: a handover changes that, and a runaway ends as "static"."""
        bodies, row = self._bodies, self._row
        if not bodies.enabled[row]:
            return self.definition.motion
        return "dynamic" if bodies.dynamic[row] else "static" if bodies.static[row] else "kinematic"

    @property
    def enabled(self) -> bool:
        """A disabled body meets nothing and stands still. It can be put elsewhere.

        Once enabled, it starts there as its definition says, and so does what waited with it.
        """
        return bool(self._bodies.enabled[self._row])

    @enabled.setter
    def enabled(self, wanted: bool) -> None:
        if wanted and not self.enabled:
            standby.enable_body(self._world, self)
        elif self.enabled and not wanted:
            if not self.in_play:
                raise ValueError(f"{self!r} cannot be disabled: it is not in play")
            standby.disable_body(self._world, self)

    @property
    def in_play(self) -> bool:
        """False if it is disabled, has broken or run away, or is a piece of an unbroken whole."""
        return bool(self._bodies.in_play[self._row])

    @property
    def asleep(self) -> bool:
        """Only dynamic bodies sleep."""
        bodies, row = self._bodies, self._row
        return bool(bodies.dynamic[row] and not bodies.awake[row] and not bodies.waiting[row])

    @property
    def waiting(self) -> bool:
        """Whether it is beyond the world's `simulation_distance`, and holds its velocity."""
        return bool(self._bodies.waiting[self._row])

    @property
    def overlaps(self) -> tuple[BodyHandle, ...]:
        """The bodies that reach into this one now: for a trigger, what is inside it."""
        return tuple(self._bodies.handle.take(self._world._queries.overlaps(self._row)))

    def apply_force(self, force: ArrayLike, point: ArrayLike | None = None) -> None:
        """Push with `force`, in N, at `point` or the centre of mass, for the next `step`."""
        self._load(self._with_moment("force", force, point))

    def apply_torque(self, torque: ArrayLike) -> None:
        """Turn with `torque`, in N m, for the next `step`."""
        self._load(np.array([*ORIGIN, *values.vector(self._called("torque"), torque)]))

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Add `impulse`, in N s, at `point` or the centre of mass, at once."""
        self._kick(self._with_moment("impulse", impulse, point))

    def apply_angular_impulse(self, impulse: ArrayLike) -> None:
        """Add `impulse`, in N m s, to the angular momentum, at once."""
        self._kick(np.array([*ORIGIN, *values.vector(self._called("angular impulse"), impulse)]))

    @property
    def _bodies(self) -> Bodies:
        """Read this before `_row`, which it brings up to date."""
        bodies = self._world._current().bodies
        if self._row < 0:
            raise ValueError(f"{self!r} is no longer in its world: add its definition again")
        return bodies

    @property
    def _rows(self) -> Array:
        return np.array([self._row])

    def _called(self, what: str) -> str:
        return f"the {what} of {self.name!r}" if self.name else what

    def _with_moment(self, what: str, vector: ArrayLike, point: ArrayLike | None) -> Array:
        """(6,): `vector`, and its moment about the centre of mass."""
        fx, fy, fz = values.vector(self._called(what), vector)
        x = y = z = 0.0
        if point is not None:
            center = self._bodies.center[:, self._row]
            x, y, z = (values.vector(self._called(f"{what}'s point"), point) - center).tolist()
        return np.array([fx, fy, fz, y * fz - z * fy, z * fx - x * fz, x * fy - y * fx])

    def _load(self, wrench: Array) -> None:
        if self._bodies.dynamic[self._row] and wrench.any():
            self._world._simulation.forces.add(self._row, wrench)
            if not self._bodies.awake[self._row]:
                self._world._simulation.wake(self._rows)

    def _kick(self, impulse: Array) -> None:
        if self._bodies.dynamic[self._row] and impulse.any():
            forces.kick(self._bodies, self._rows, impulse[:, None], self._world.settings)
            self._world._simulation.stir(self._rows)

    def _refuse_if_animated(self, what: str) -> None:
        if self.definition.keyframes and self.motion == "kinematic":
            raise ValueError(f"{self._called(what)} cannot be set while it follows its keyframes")
        if (controller := self.controller) and controller._dictates_poses:
            raise ValueError(f"{self._called(what)} cannot be set while {controller!r} moves it")

    def _place(self, position: Vector, rotation: Quaternion) -> None:
        self._refuse_if_animated("pose")
        turned = unit(np.array(rotation)[:, None])
        self._bodies.place(self._rows, np.array(position)[:, None], turned)
        self._world._simulation.relocate(self._rows)

    def _set_motion(self, velocity: Vector, spin: Vector) -> None:
        self._refuse_if_animated("velocity")
        if self.motion == "static" or not self.in_play:
            why = "make the body kinematic" if self.in_play else "the body is not in play"
            why = why if self.enabled else "enable the body first"
            raise ValueError(f"{self._called('velocity')} cannot be set: {why}")
        try:
            check_motion(velocity, spin, self._world.settings)
        except ValueError as error:
            raise ValueError(f"body {self.name!r}: {error}") from None
        bodies, row, motion = self._bodies, self._row, np.array([*velocity, *spin])
        if bodies.dynamic[row]:
            motion *= bodies.free[:, row]
        bodies.velocity[:, row], bodies.spin[:, row] = motion[:3], motion[3:]
        if bodies.dynamic[row] or motion.any():
            self._world._simulation.stir(self._rows)


def _vector(column: Array) -> Vector:
    x, y, z = column.tolist()
    return x, y, z
