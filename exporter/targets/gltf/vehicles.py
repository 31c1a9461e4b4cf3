"""Ray-cast vehicles, for which glTF has no word: they stand on feet, and carry their wheels."""

from __future__ import annotations

from dataclasses import replace

from ....engine import Collider, Sphere, Tire, Vehicle
from ....engine.controllers.vehicle.design import frame_of, tire_material
from ....engine.mass import with_mass_properties
from ...scene import Scene
from ..carriers import hang, within
from ..controllers import ray_tires
from ..glb import Glb

FOOT = 0.5  # of the tire's radius: a ball of all of it would stick far out of the vehicle's side


def on_feet(scene: Scene) -> Scene:
    """Each chassis gains a last collider for each ray-cast tire. Its mass stays as it was."""
    entries = {entry.name: entry for entry in scene.bodies}
    changed = {}
    for vehicle, tire in ray_tires(scene):
        name = str(vehicle.body)
        chassis = with_mass_properties(entries[name].body)
        chassis = replace(chassis, shape=(*chassis.colliders, _foot(vehicle, tire)))
        changed[name] = entries[name] = replace(entries[name], body=chassis)
    return replace(scene, bodies=tuple(changed.get(entry.name, entry) for entry in scene.bodies))


def hang_wheels(glb: Glb, scene: Scene, nodes: dict[str, int]) -> None:
    bodies = {entry.name: entry.body for entry in scene.bodies}
    for vehicle, tire in ray_tires(scene):
        if tire.body is not None:
            wheel, chassis = bodies[str(tire.body)], bodies[str(vehicle.body)]
            pose = within((chassis.position, chassis.rotation), (wheel.position, wheel.rotation))
            hang(glb, nodes[wheel.name], nodes[chassis.name], pose)


def _foot(vehicle: Vehicle, tire: Tire) -> Collider:
    """It reaches as low as the tire does."""
    x, y, z = (tire.position - frame_of(vehicle)[:, 2] * (1 - FOOT) * tire.radius).tolist()
    return Collider(Sphere(FOOT * tire.radius), (x, y, z), material=tire_material(vehicle.grip))
