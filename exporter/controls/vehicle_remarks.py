"""Findings on a vehicle that will not drive as the artist may expect."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...engine import Body, Vehicle
from ...engine.controllers.vehicle import design
from ...engine.values import ORIGIN, Array
from ..findings import Finding
from ..source import RigidBody
from ..wires.outlines import outline_of

if TYPE_CHECKING:
    from ..assembly.plans import BodyPlan
    from ..assembly.tree import Node

LEAST_MARGIN = 0.1  # radii, by which the wheels must reach beyond the centre of mass


def no_wheels(chassis: Node) -> Finding:
    return Finding(
        "vehicle-no-wheels",
        "warning",
        chassis.name,
        "No wheel belongs to this vehicle, so it is a plain body.",
        "Select it with its wheels, and press Rig Vehicle.",
    )


def joint_left_out(name: str, chassis: Node) -> Finding:
    return Finding(
        "wheel-joint-left-out",
        "warning",
        name,
        f'It holds a wheel of "{chassis.name}", which that vehicle holds itself. It is left out.',
        "Delete it. A jointed wheel may be joined to any body but its chassis.",
    )


def on_overruled(node: Node, body: Body) -> Iterator[Finding]:
    """For a chassis or a wheel."""
    rigid = node.source.rigid_body or RigidBody()
    dampings = {rigid.linear_damping, rigid.angular_damping}
    usual = {0.0, RigidBody.linear_damping, RigidBody.angular_damping}
    settings = {"Ghost": body.trigger, "damping": dampings - usual}
    if lost := [name for name, is_set in settings.items() if is_set]:
        yield Finding(
            "vehicle-overrules",
            "warning",
            node.name,
            f"A vehicle is solid and moves by its own forces, so this is not applied: "
            f"{', '.join(lost)}.",
            "Clear that. To slow a vehicle, raise its Drag or its Rolling Resistance.",
        )


def on_wheel(plan: BodyPlan) -> Iterator[Finding]:
    if plan.parts or plan.root.game.shape not in (None, "cylinder"):
        yield Finding(
            "vehicle-overrules",
            "warning",
            plan.root.name,
            "A wheel is a ray or a cylinder, so the collider that was chosen for it is not used.",
            "Set its Shape to Automatic, and delete its collider objects. Its Radius can be set.",
        )


def on_vehicle(vehicle: Vehicle, chassis: Body) -> Iterator[Finding]:
    """For one on rays."""
    for cause, remedy in _hindrances(vehicle, chassis):
        yield Finding("vehicle-hindered", "warning", chassis.name, cause, remedy)


def _hindrances(vehicle: Vehicle, chassis: Body) -> Iterator[tuple[str, str]]:
    axes = design.frame_of(vehicle)
    hubs = np.array([tire.position for tire in vehicle.tires]) @ axes
    radii = np.array([tire.radius for tire in vehicle.tires])
    if vehicle.torque and not any(tire.drives for tire in vehicle.tires):
        yield (
            "None of its wheels drives.",
            "Tick Drives on a wheel; for a trailer, set Torque to 0.",
        )
    center = (np.array(chassis.center_of_mass or ORIGIN) @ axes)[:2]
    if not _stands(hubs[:, :2] - center, LEAST_MARGIN * radii.min()):
        yield (
            "Its centre of mass is not between its wheels, so it tips over unless it is held.",
            "Move its Centre of Mass, or add a wheel.",
        )
    belly = (outline_of(chassis.colliders) @ axes[:, 2]).min(initial=np.inf)
    if belly <= (hubs[:, 2] - radii).min():
        yield (
            "Its collider reaches as low as its wheels, so it drags on the ground.",
            "Raise the chassis, or give it a collider that leaves the wheels out.",
        )
    if any((*chassis.lock_position, *chassis.lock_rotation)):
        yield "Its location or rotation is locked, also while it drives.", "Unlock its transform."


def _stands(spokes: Array, margin: float) -> bool:
    """Whether hubs at `spokes`, (T, 2) from the centre of mass, reach beyond it on every side."""
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    return bool((spokes @ [np.cos(angles), np.sin(angles)]).max(axis=0).min() > margin)
