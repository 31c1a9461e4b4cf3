"""Ray-cast vehicles, for which glTF has no word: they stand on feet, and carry their wheels."""

from __future__ import annotations

from dataclasses import replace

from ....engine import Collider, Sphere, Tyre, Vehicle
from ....engine.controllers.vehicle.design import frame_of, tyre_material
from ....engine.mass import with_mass_properties
from ...scene import Scene
from ..carriers import hang, within
from ..controllers import ray_tyres
from ..glb import Glb

FOOT = 0.5  # of the tyre's radius: a ball of all of it would stick far out of the vehicle's side


def on_feet(scene: Scene) -> Scene:
    """Each chassis gains a last collider for each ray-cast tyre. Its mass stays as it was."""
    entries = {entry.name: entry for entry in scene.bodies}
    changed = {}
    for vehicle, tyre in ray_tyres(scene):
        name = str(vehicle.body)
        chassis = with_mass_properties(entries[name].body)
        chassis = replace(chassis, shape=(*chassis.colliders, _foot(vehicle, tyre)))
        changed[name] = entries[name] = replace(entries[name], body=chassis)
    return replace(scene, bodies=tuple(changed.get(entry.name, entry) for entry in scene.bodies))


def hang_wheels(glb: Glb, scene: Scene, nodes: dict[str, int]) -> None:
    bodies = {entry.name: entry.body for entry in scene.bodies}
    for vehicle, tyre in ray_tyres(scene):
        if tyre.body is not None:
            wheel, chassis = bodies[str(tyre.body)], bodies[str(vehicle.body)]
            pose = within((chassis.position, chassis.rotation), (wheel.position, wheel.rotation))
            hang(glb, nodes[wheel.name], nodes[chassis.name], pose)


def _foot(vehicle: Vehicle, tyre: Tyre) -> Collider:
    """It reaches as low as the tyre does."""
    x, y, z = (tyre.position - frame_of(vehicle)[:, 2] * (1 - FOOT) * tyre.radius).tolist()
    return Collider(Sphere(FOOT * tyre.radius), (x, y, z), material=tyre_material(vehicle.grip))
