"""A vehicle controller that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...definitions import is_ever_dynamic
from ...handles import BodyHandle
from ...joints.definitions import Wheel
from ...joints.handle import JointHandle
from ...maths import einsum
from ..base import ControllerHandle, called
from .definition import Tire, Vehicle, checked_input
from .records import BRAKE, STEERING, THROTTLE
from .system import Vehicles

if TYPE_CHECKING:
    from ...world import World

_ROWS = {"throttle": THROTTLE, "brake": BRAKE, "steering": STEERING}


class VehicleHandle(ControllerHandle[Vehicle, Vehicles]):
    """Drives one vehicle. An input stays until it is set again, and a change wakes the vehicle."""

    _system = Vehicles

    def __init__(self, world: World, definition: Vehicle) -> None:
        super().__init__(world, definition)
        self._called, tires = called(definition), definition.tires
        if not is_ever_dynamic(chassis := self.body.definition):
            raise ValueError(f"{self._called}: its chassis must be dynamic, not {chassis.motion}")
        if not chassis.colliders:
            raise ValueError(f"{self._called}: its chassis needs a shape")
        self._shown = [self._shown_by(tire) for tire in tires]
        self._joints = [self._joint_of(tire) for tire in tires if tire.joint is not None]
        parts = [part for part in (*self._shown, *self._joints) if part is not None]
        if len(set(parts)) < len(parts):
            raise ValueError(f"{self._called}: two of its tires share a body or a joint")
        self._bodies += tuple(body for body in self._shown if body is not None)

    @property
    def _needs(self) -> tuple[BodyHandle | JointHandle, ...]:
        return *self._bodies, *self._joints

    @property
    def throttle(self) -> float:
        """From -1, full reverse, to 1. Against the motion it first brakes."""
        return self._input("throttle")

    @throttle.setter
    def throttle(self, value: float) -> None:
        self._set_input("throttle", value)

    @property
    def brake(self) -> float:
        """From 0 to 1."""
        return self._input("brake")

    @brake.setter
    def brake(self, value: float) -> None:
        self._set_input("brake", value)

    @property
    def steering(self) -> float:
        """From -1, full right, to 1, full left. The wheels follow within `steer_time`."""
        return self._input("steering")

    @steering.setter
    def steering(self, value: float) -> None:
        self._set_input("steering", value)

    @property
    def speed(self) -> float:
        """m/s along its front, over the ground under it: parked on a ferry, it has none."""
        vehicles, row = self._record()
        bodies, own = self._world._simulation.bodies, self.body._row
        forward = vehicles.chassis.frame[:, 0, row]
        velocity = bodies.velocity[:, own] - vehicles.chassis.drift[:, row]
        return float(einsum("i,ij,j", velocity, bodies.axes[..., own], forward))

    def _input(self, name: str) -> float:
        vehicles, row = self._record()
        return float(vehicles.chassis.inputs[_ROWS[name], row])

    def _set_input(self, name: str, value: float) -> None:
        try:
            checked = checked_input(name, value)
        except ValueError as error:
            raise ValueError(f"{self._called}: {error}") from None
        vehicles, row = self._record()
        inputs = vehicles.chassis.inputs[_ROWS[name]]
        if checked != inputs[row]:
            inputs[row] = checked
            simulation, own = self._world._simulation, self.body._row
            simulation.bodies.still_time[own] = 0
            if not simulation.bodies.awake[own]:
                simulation.wake(np.array([own]))

    def _shown_by(self, tire: Tire) -> BodyHandle | None:
        if tire.body is None:
            return None
        handle = self._world._roster.find_body(self._called, tire.body)
        body = handle.definition
        if body.motion != "kinematic" or body.colliders or body.keyframes:
            raise ValueError(
                f"{self._called}: {handle!r} only shows a ray-cast wheel, so it must be kinematic,"
                " with no colliders and no keyframes"
            )
        return handle

    def _joint_of(self, tire: Tire) -> JointHandle:
        roster = self._world._roster
        handle = roster.named_joints.get(tire.joint) if isinstance(tire.joint, str) else tire.joint
        if handle is None or handle not in roster.joints:
            raise ValueError(
                f"{self._called}: this world has no joint {tire.joint!r}; add it first"
            )
        joint = handle.definition
        on_chassis = joint.base is self.body or joint.base == self.body.name
        if not isinstance(joint, Wheel) or not on_chassis or joint.body is None:
            raise ValueError(
                f"{self._called}: {handle!r} must be a Wheel joint whose base is the chassis"
            )
        for name in ("spin", "steer")[: 1 + tire.steers]:
            if getattr(joint, name).motor is None:
                raise ValueError(
                    f"{self._called}: {handle!r} needs {name}=Freedom(motor=Motor(0, 0)),"
                    " which the vehicle then works"
                )
        return handle
