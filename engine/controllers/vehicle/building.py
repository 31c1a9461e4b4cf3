"""From a vehicle's definition to its records."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...joints.definitions import Wheel
from ...mass import centers_and_inertias
from ...maths import TINY, compose, dot, einsum, gather, matrix_of, rotate, total, unit, unrotate
from ...table import columns_of
from ...turns import CONJUGATE
from ...values import LARGEST, Array
from .definition import Vehicle
from .design import carried_masses, frame_of, spring_for, tire_material
from .figures import drag_factor
from .records import Chassis, JointTires, RayTires, Tires
from .tread import FRONT_RELAXATION, REAR_RELAXATION, UNDERSTEER

if TYPE_CHECKING:
    from ...simulation import Simulation
    from .handle import VehicleHandle

# Unless told otherwise, steering asks for these shares of what would slide it, and tip it. The
# second leaves room for the body's lean, and for its swing when the steering is thrown over.
SLIDING_MARGIN = 0.85
TIPPING_MARGIN = 0.5


class Blueprint:
    """One vehicle's measurements, and the records that follow from them."""

    def __init__(self, handle: VehicleHandle, owner: int, simulation: Simulation) -> None:
        self._handle, self._owner, self._simulation = handle, owner, simulation
        self._vehicle: Vehicle = handle.definition
        body, tires = handle.body.definition, self._vehicle.tires
        self._gravity = math.hypot(*simulation.settings.gravity) * abs(body.gravity_scale)
        self._frame = frame_of(self._vehicle)
        self._radius = columns_of([tire.radius for tire in tires])
        self._steers = columns_of([tire.steers for tire in tires], dtype=bool)

        center = gather(simulation.bodies.local_center, [handle.body._row])
        self._joints = np.array([joint._row for joint in handle._joints], np.int64)
        if self.jointed:
            self._hub = gather(simulation.joints.frames.local[:, 3, 1], self._joints)
            self._wheel_masses = simulation.bodies.mass.take(
                simulation.joints.ends[0, self._joints]
            )
        else:
            self._hub = columns_of([tire.position for tire in tires], 3) - center
            self._wheel_masses = np.zeros(len(tires))
        self._carried = carried_masses(self._vehicle, body, self._hub + center)
        self._ahead, self._left, self._above = einsum("ij,in->jn", self._frame, self._hub)
        # It turns about the middle of the tires that do not steer, or of all if all do.
        fixed = ~self._steers | self._steers.all()
        self._lead = (self._ahead - _mean(self._ahead[fixed])) * self._steers

    @property
    def jointed(self) -> bool:
        return len(self._joints) > 0

    def chassis(self) -> Chassis:
        vehicle, lead = self._vehicle, np.abs(self._lead).max()
        cornering = self._safe_cornering() if vehicle.cornering is None else vehicle.cornering
        per_lead = 1 / lead if lead > 1e-6 else 0.0
        columns = {
            "body": np.int64(self._handle.body._row),
            "frame": self._frame,
            "mass": self._handle.body.definition.mass + total(self._wheel_masses),
            "torque": vehicle.torque,
            "power": _or_boundless(vehicle.power),
            "speed_limits": (_or_boundless(vehicle.speed_limit), vehicle.reverse_speed),
            "brake_torque": vehicle.brake_torque,
            "sharpest": math.tan(vehicle.steer_angle) * per_lead,
            "steer_rate": 1 / (vehicle.steer_time + TINY),
            "cornering": cornering,
            "understeer": 0.0 if self.jointed else UNDERSTEER * cornering * per_lead,
            "friction": tire_material(vehicle.grip).friction,
            "rolling": vehicle.rolling_resistance,
            "drag": drag_factor(vehicle),
            "inputs": (vehicle.throttle, vehicle.brake, vehicle.steering),
            "lock": vehicle.steering,
            "served": False,
            "drift": np.zeros(3),
            "support": np.zeros(6),
        }
        return Chassis(**{name: np.array(value)[..., None] for name, value in columns.items()})

    def ray_tires(self) -> RayTires:
        tires, count = self._vehicle.tires, len(self._radius)
        springs = []
        for tire, mass in zip(tires, self._carried.tolist(), strict=True):
            spring = tire.spring or spring_for(mass, self._gravity)
            springs.append((spring.stiffness, spring.damping, spring.rest or 0.0))
        shown_arm, shown_rotation = self._shown_poses()
        shown = [-1 if body is None else body._row for body in self._handle._shown]
        return RayTires(
            **vars(self._tires([tire.travel for tire in tires])),
            carried=self._carried,
            spring=columns_of(springs, 3),
            relaxation=np.where(self._ahead > 0, FRONT_RELAXATION, REAR_RELAXATION),
            shown=np.array(shown, np.int64),
            shown_arm=shown_arm,
            shown_rotation=shown_rotation,
            force=np.array([[0.0], [0.0], [self._gravity]]) * self._carried,
            damped=np.zeros(count),
            stretch=np.zeros((2, count)),
            expected=np.full((3, count), np.nan),
            unforeseen=np.zeros((3, count)),
            plane=np.zeros((4, count)),
            offset=np.zeros(count),
            angles=np.zeros((2, count)),
            spin=np.zeros(count),
        )

    def joint_tires(self) -> JointTires:
        """`axles.find_motors` completes them."""
        handles, count = self._handle._joints, len(self._radius)
        travels: list[Any] = []
        for handle, radius in zip(handles, self._radius.tolist(), strict=True):
            assert isinstance(handle.definition, Wheel)
            travels.append(handle.definition.travel.limit or (-radius, radius))
        axes = gather(self._simulation.joints.frames.local[:, :3, 1], self._joints)
        senses = [dot(axes[:, 2], self._frame[:, 2:]), dot(axes[:, 0], self._frame[:, 1:2])]
        return JointTires(
            **vars(self._tires(travels)),
            handle=np.array(handles, object),
            weight=self._wheel_masses * self._gravity,
            senses=np.copysign(1.0, senses),
            joint=self._joints,
            motors=np.full((2, count), -1, np.int64),
        )

    def _tires(self, travels: list[Any]) -> Tires:
        tires, count = self._vehicle.tires, len(self._radius)
        return Tires(
            owner=np.full(count, self._owner, np.int64),
            hub=self._hub,
            radius=self._radius,
            travel=columns_of(travels, 2),
            place=np.array([self._lead, self._left - _mean(self._left)]),
            drives=columns_of([tire.drives for tire in tires], dtype=bool),
            brakes=columns_of([tire.brakes for tire in tires], dtype=bool),
            load=self._carried * self._gravity,
            ground=np.full(count, -1, np.int64),
        )

    def _safe_cornering(self) -> float:
        """m/s². It tips when the turn's moment, a h, passes the weight's about its outer tires."""
        height = max(_mean(self._radius - self._above), TINY)
        half_track = total(self._carried * np.abs(self._left)) / total(self._carried)
        safe = min(SLIDING_MARGIN * self._vehicle.grip, TIPPING_MARGIN * half_track / height)
        return safe * self._gravity

    def _shown_poses(self) -> tuple[Array, Array]:
        """They go by the definitions, as either body may have been moved since."""
        chassis = self._handle.body.definition
        bodies = [chassis, *(body.definition if body else chassis for body in self._handle._shown)]
        rotation = unit(columns_of([body.rotation for body in bodies], 4))
        axes, center = matrix_of(rotation), columns_of([body.position for body in bodies], 3)
        center += rotate(axes, centers_and_inertias(bodies)[0])
        first = [0] * (len(bodies) - 1)
        arm = unrotate(gather(axes, first), center[:, 1:] - center[:, :1]) - self._hub
        return arm, compose(gather(rotation, first) * CONJUGATE, rotation[:, 1:])


def _mean(values: Array) -> float:
    return total(values) / len(values)


def _or_boundless(limit: float | None) -> float:
    return LARGEST if limit is None else limit
