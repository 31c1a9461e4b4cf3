"""A vehicle as the artist set it: the engine's Vehicle, its wheels' bodies and their joints."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...engine import Tire, Vehicle
from ...engine.controllers.vehicle import design
from ...engine.controllers.vehicle.definition import TRAVEL
from ...engine.definitions import Motion
from ...engine.facets import cross, unit
from ...engine.joints.parts import Limit
from ...engine.values import Array, Vector
from . import vehicle_remarks as remarks
from .control import Control
from .vehicle_stance import own_up
from .wheel import WheelControl, make_drawn, make_real, rounded, straightened, vector_of
from .wheel_discs import Disc, common_axle

if TYPE_CHECKING:
    from ..assembly.tree import Node
    from .rigging import Rig

# The chosen front is turned square to the axles, if that takes no more than 60°.
LEAST_AHEAD = 0.5
_FREE = (False, False, False)


@dataclass(frozen=True)
class VehicleControl(Control):
    """From `torque` on, its fields are the Vehicle's."""

    motion: ClassVar[Motion] = "dynamic"
    stretches: ClassVar[bool] = False

    jointed: bool = False  # real wheels, in place of rays
    front: Vector = Vehicle.forward  # in the object's coordinates
    frequency: float = design.FREQUENCY
    damping_ratio: float = design.DAMPING_RATIO
    travel: Limit = TRAVEL

    torque: float = Vehicle.torque
    power: float | None = Vehicle.power
    speed_limit: float | None = None
    reverse_speed: float = Vehicle.reverse_speed
    brake_torque: float = Vehicle.brake_torque
    steer_angle: float = Vehicle.steer_angle
    steer_time: float = Vehicle.steer_time
    cornering: float | None = None
    grip: float = Vehicle.grip
    rolling_resistance: float = Vehicle.rolling_resistance
    drag_coefficient: float = Vehicle.drag_coefficient
    frontal_area: float = Vehicle.frontal_area
    throttle: float = 0.0
    brake: float = 0.0
    steering: float = 0.0

    def rig(self, rig: Rig) -> Vehicle | None:
        wheels = _wheels_of(rig)
        if not wheels:
            rig.findings.append(remarks.no_wheels(rig.node))
            return None
        for node in (rig.node, *wheels):
            _set_free(rig, node)
        _drop_joints(rig, wheels, self.jointed)
        vehicle, discs = self._on_rays(rig, wheels)
        rig.findings.extend(remarks.on_vehicle(vehicle, rig.body))
        if self.jointed:
            return _on_joints(rig, vehicle, discs)
        for node, disc in discs.items():
            make_drawn(rig, node, disc)
        return vehicle

    def _on_rays(
        self, rig: Rig, wheels: dict[Node, WheelControl]
    ) -> tuple[Vehicle, dict[Node, Disc]]:
        """It stands on its springs just as it was modelled."""
        frame = rig.node.frame
        up, level = own_up(rig, list(wheels))
        front = unit(frame.axes @ frame.residue @ self.front)
        level = level[np.abs(level @ front).argsort()]  # the likely axle first
        discs = {node: wheel.disc(rig, node, level[0]) for node, wheel in wheels.items()}
        axle = common_axle(list(discs.values()), level)
        forward = _squared(front, cross(up, axle))
        discs = {node: straightened(rig, node, disc, axle) for node, disc in discs.items()}

        tires = [
            Tire(
                rounded(discs[node].radius),
                vector_of((discs[node].hub - frame.position) @ frame.axes),
                steers=wheel.steers,
                drives=wheel.drives,
                brakes=wheel.brakes,
                travel=self.travel,
                body=node.name,
            )
            for node, wheel in wheels.items()
        ]
        up = unit(up - (up @ axle) * axle)
        shared = {
            one.name: vars(self)[one.name] for one in fields(Vehicle) if one.name in vars(self)
        }
        shared.update(forward=vector_of(forward @ frame.axes), up=vector_of(up @ frame.axes))
        vehicle = Vehicle(rig.node.name, tires, **shared)
        springs = math.hypot(*rig.world.gravity), self.frequency, self.damping_ratio
        return design.with_springs(vehicle, rig.body, *springs), discs


def _wheels_of(rig: Rig) -> dict[Node, WheelControl]:
    wheels = {
        node: control
        for node, plan in rig.plans.items()
        if isinstance(control := node.game.control, WheelControl)
        and plan.root is node
        and control.chassis_of(rig, node) is rig.node
    }
    return dict(sorted(wheels.items(), key=lambda item: item[0].name))


def _squared(front: Array, rolling: Array) -> Array:
    """The end of the line that the wheels roll along which is nearer to `front`."""
    agreement = front @ unit(rolling)
    if abs(agreement) < LEAST_AHEAD:
        raise ValueError("its Front is not an axis that its wheels roll along")
    return np.asarray(np.sign(agreement) * unit(rolling))


def _set_free(rig: Rig, node: Node) -> None:
    """Only the vehicle's own forces may slow it: Blender's damping would halve its top speed."""
    rig.findings.extend(remarks.on_overruled(node, rig.bodies[node.name].body))
    rig.change(node.name, linear_damping=0.0, angular_damping=0.0, trigger=False)
    if node is rig.node:  # an Actor stands upright, but a chassis must lean
        rig.change(node.name, lock_rotation=node.source.lock_rotation)
    else:  # artists lock a wheel's transform so as not to move it by accident
        rig.change(node.name, lock_rotation=_FREE, lock_position=_FREE, asleep=False)
        rig.change(node.name, velocity=rig.body.velocity)
        rig.findings.extend(remarks.on_wheel(rig.plans[node]))


def _drop_joints(rig: Rig, wheels: dict[Node, WheelControl], jointed: bool) -> None:
    """A hinge from an earlier rig would fight the suspension, and a ray holds no joint at all."""
    names = {node.name for node in wheels}
    for joint in list(rig.joints):
        ends = {joint.body, joint.base}
        if ends & names and (rig.node.name in ends or not jointed):
            rig.joints.remove(joint)
            rig.findings.append(remarks.joint_left_out(joint.name, rig.node))


def _on_joints(rig: Rig, vehicle: Vehicle, discs: dict[Node, Disc]) -> Vehicle:
    for node, disc in discs.items():
        make_real(rig, node, disc, design.tire_material(vehicle.grip))
    # The other joints are named after their objects, and a wheel may hold a constraint itself.
    taken = {joint.name for joint in rig.joints}
    names = [f"{node.name} wheel" if node.name in taken else node.name for node in discs]
    vehicle, joints = design.with_joints(vehicle, rig.body, names)
    rig.joints.extend(joints)
    return vehicle
