"""Ray-cast tires as VehicleWheel3D nodes, with the wheels that are seen under them.

Godot's ray runs from a radius R above the node to a rest length L and R below it, but the share of
the ray that is free is then taken as a share of L + R alone. So a spring that is pressed by x
counts as pressed by q x, with q = (L + R) / (L + 2 R), and the wheel is drawn that far up.

Our tire of radius r first touches the ground at S = r + sag below its hub, so L + R = S. For the
wheel to be drawn at its hub when it has sagged, L = q sag. Together those give R² = r S.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ....engine import Body, Tire, Vehicle
from ....engine.controllers.vehicle.design import frame_of
from ....engine.mass import with_mass_properties
from ....engine.values import ORIGIN
from ...findings import Finding
from ...rotations import quaternion
from ...scene import Scene
from ..axes import Pose
from ..carriers import hang, pose_for, within
from ..controllers import holding_force, ray_tires
from ..glb import Glb
from . import naming
from .animation import TICK
from .kinds import Kind
from .text import Fields, SceneText, real

# Times the vehicle's mass, in m/s²: the most that one spring pushes with. Ours have no such limit.
HARDEST = 200.0
# Godot's own `wheel_roll_influence` of 0.1, shared by four wheels. It also divides each wheel's
# grip on sideways speed, which more wheels would together overshoot.
ROLL_FOR_EACH = 0.025
# Godot works out a tire's speed as if the origin were the centre of mass. Further apart than this
# share of the way to the last hub, a vehicle steers amiss. At several times that it is flung away.
FARTHEST_ORIGIN = 0.5
LEAST_REACH = 0.1  # of the tire's radius, for a spring whose rest lies above the ground


@dataclass(frozen=True)
class Mount:
    """One VehicleWheel3D."""

    vehicle: Vehicle
    tire: Tire
    chassis: Body
    path: str


def mount_wheels(
    glb: Glb, scene: Scene, kinds: Mapping[str, Kind], paths: dict[str, str], nodes: dict[str, int]
) -> list[Mount]:
    """Puts them in the model, as only there can a wheel change its parent. `paths` follow."""
    bodies = {entry.name: entry.body for entry in scene.bodies}
    mounts = []
    for number, (vehicle, tire) in enumerate(ray_tires(scene)):
        chassis, name = bodies[str(vehicle.body)], naming.numbered(naming.WHEEL, number)
        hub, parent = _hub(vehicle, tire), nodes[chassis.name]
        node = glb.add_node({"name": name + naming.WHEEL_HINT, **pose_for(hub)}, parent)
        mounts.append(Mount(vehicle, tire, chassis, f"{paths[chassis.name]}/{name}"))
        if tire.body is None:
            continue
        wheel, above = bodies[str(tire.body)], paths[chassis.name]
        pose = within((chassis.position, chassis.rotation), (wheel.position, wheel.rotation))
        if kinds[wheel.name] is Kind.WHEEL:  # Godot mirrors it, which a body does not bear
            pose, parent, above = within(hub, pose), node, mounts[-1].path
        hang(glb, nodes[wheel.name], parent, pose)
        paths[wheel.name] = f"{above}/{paths[wheel.name]}"
    return mounts


def add_wheels(text: SceneText, mounts: list[Mount], gravity: float) -> None:
    for mount in mounts:
        vehicle, tire, chassis = mount.vehicle, mount.tire, mount.chassis
        weight = chassis.mass * gravity * chassis.gravity_scale
        fields: Fields = {
            "brake": real(holding_force(vehicle, tire, weight) * TICK),  # an impulse
            "use_as_traction": tire.drives,
            "use_as_steering": tire.steers,
            "wheel_roll_influence": real(ROLL_FOR_EACH * len(vehicle.tires)),
            "wheel_friction_slip": real(vehicle.grip),
        }
        text.change(mount.path, fields | _suspension(tire, chassis.mass))


def far_origins(mounts: list[Mount]) -> Iterator[Finding]:
    for mount in {mount.chassis.name: mount for mount in mounts}.values():
        center = with_mass_properties(mount.chassis).center_of_mass or ORIGIN
        reach = max(math.dist(center, tire.position) for tire in mount.vehicle.tires)
        if (gap := math.hypot(*center)) > FARTHEST_ORIGIN * reach:
            yield Finding(
                "godot-vehicle-origin",
                "warning",
                mount.chassis.name,
                f"Its origin is {gap:.3g} m from its centre of mass. Godot takes the one for the "
                "other, so it handles badly there, and may be flung away.",
                "Select the chassis, and use Object > Set Origin > Origin to Geometry.",
            )


def _hub(vehicle: Vehicle, tire: Tire) -> Pose:
    """In the chassis. Its -Y leads, which is Godot's Z."""
    forward, left, up = frame_of(vehicle).T
    return tire.position, quaternion(np.column_stack([left, -forward, up]))


def _suspension(tire: Tire, mass: float) -> Fields:
    """Godot's stiffness and damping are for each kilogram of the whole vehicle."""
    assert tire.spring is not None
    reach = max(tire.radius - (tire.spring.rest or 0.0), LEAST_REACH * tire.radius)
    radius = math.sqrt(tire.radius * reach)
    counted = reach / (reach + radius)
    return {
        "wheel_radius": real(radius),
        "wheel_rest_length": real(reach - radius),
        "suspension_travel": real(reach),  # it is no stop: past it the spring only pushes no harder
        "suspension_stiffness": real(tire.spring.stiffness / (mass * counted)),
        "suspension_max_force": real(HARDEST * mass),
        "damping_compression": real(tire.spring.damping / mass),
        "damping_relaxation": real(tire.spring.damping / mass),
    }
