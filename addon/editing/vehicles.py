"""Rigging a vehicle from its objects, and tuning one to a preset."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine import Vehicle
from ...engine.facets import unit
from ...exporter.assembly import assemble, hints
from ...exporter.assembly.frames import split
from ...exporter.assembly.tree import node_of
from ...exporter.controls.vehicle import VehicleControl
from ...exporter.controls.wheel import WheelControl
from ...exporter.pipeline import settings_for
from ...exporter.scene import SceneBody
from ...exporter.source import RigidBody, Source, SourceObject
from ..read import read
from ..read.baked import is_baked
from ..read.layout import object_names
from ..settings.controls import set_type, type_of
from ..units import metres_per_unit
from .access import assign, is_editable, stored
from .bodies import ancestors, is_helper
from .vehicles_presets import PRESETS, Build, Preset
from .vehicles_survey import Survey, lineage, no_vehicle, pieces_under, survey

WHEEL_DENSITY = 250.0  # kg/m³: a car's wheel of 20 kg, or a truck's of 70, over its cylinder


def rig(scene: Any, objects: Sequence[Any], *, flip: bool = False) -> Survey:
    """Make a vehicle of `objects` and their children. Returns what they were found to be.

    One that is a vehicle already keeps its tuning. Raises RigidKitError before any change.
    """
    source, names = read(scene), object_names()
    named = {name: obj for obj, name in names.items()}
    pieces = pieces_under(source.objects, {names[obj] for obj in objects})
    found = survey([p for p in pieces if not is_helper(named[p.name])], source.gravity, flip=flip)
    for piece in (found.chassis, *found.wheels):
        _check(named[piece.name], piece.name)
        _check_instances(piece.source, source)

    chassis = named[found.chassis.name]
    is_new = type_of(chassis) != "VEHICLE"
    _set_controller(scene, chassis, "VEHICLE", forward=_front(found))
    if is_new and chassis.rigid_body is None and stored(chassis, "shape", "AUTO") == "AUTO":
        assign(chassis, shape="HULL")  # it slides along a wall, where convex parts would catch
    steered = max(len(found.axles) // 2, 1)  # with four axles, two steer
    for number, axle in enumerate(found.axles):
        for wheel in (named[piece.name] for piece in axle):
            _set_controller(scene, wheel, "WHEEL", chassis=chassis, steers=number < steered)
            _attach(wheel, chassis)
            if not _states_mass(wheel):
                assign(wheel, use_density=True, density=WHEEL_DENSITY)
    for part, carrier in found.parts.items():
        _attach(named[part.name], named[carrier.name])
    if is_new:
        vehicle, entry = _assembled(read(scene), found.chassis.name)
        _tune(scene, chassis, vehicle, entry, PRESETS["CAR"], keep_stated=True)
    return found


def apply_preset(scene: Any, objects: Sequence[Any], kind: str) -> None:
    """To each vehicle that one of `objects` belongs to. Raises RigidKitError before any change."""
    source, names, assembled = read(scene), object_names(), {}
    for chassis in filter(None, dict.fromkeys(map(_chassis_of, objects))):
        _check(chassis, names[chassis])
        assembled[chassis] = _assembled(source, names[chassis])
    if not assembled:
        raise no_vehicle(None, "The selection holds no vehicle.", "Press Rig Vehicle first.")
    for chassis, (vehicle, entry) in assembled.items():
        _tune(scene, chassis, vehicle, entry, PRESETS[kind], keep_stated=False)


def _chassis_of(obj: Any) -> Any:
    """The vehicle that the object is, carries or is a part of; or None."""
    if type_of(obj) == "WHEEL":
        obj = obj.rigidkit.controller.wheel.chassis or obj
    return next((one for one in (obj, *ancestors(obj)) if type_of(one) == "VEHICLE"), None)


def _tune(
    scene: Any, chassis: Any, vehicle: Vehicle, entry: SceneBody, preset: Preset, keep_stated: bool
) -> None:
    """With `keep_stated`, a mass and a centre of mass that the artist gave are spared."""
    build, mass = Build.of(vehicle, entry.body), entry.body.mass
    if not (keep_stated and _states_mass(chassis)):
        mass = build.mass(preset)
        _weigh(chassis, mass, build.volume)
    if not (keep_stated and chassis.rigidkit.center_of_mass_mode != "SHAPE"):
        residue = split(entry.sources[0].matrix).residue
        center = np.linalg.lstsq(residue, build.center_of_mass(preset), rcond=None)[0]
        assign(chassis, center_of_mass_mode="CUSTOM", center_of_mass=center.tolist())
    _set_controller(
        scene, chassis, "VEHICLE", **build.settings(preset, mass, metres_per_unit(scene))
    )


def _check(obj: Any, name: str) -> None:
    if not is_editable(obj):
        raise no_vehicle(name, "It is linked.", "Rig it in its library, or override it.")
    if is_baked(obj):
        raise no_vehicle(name, "It is baked.", "Clear the bake first.")


def _check_instances(item: SourceObject, source: Source) -> None:
    """A controller makes one body only of an instanced collection that holds none."""
    if item.mesh is not None:
        return
    by_name = {each.name: each for each in source.objects}
    instances = (each for each in source.objects if each.instancer)
    inner = (each for each in instances if item.name in lineage(each.name, by_name))
    if not item.empty_display or any(node_of(each, []).asks_to_be_a_body for each in inner):
        raise no_vehicle(
            item.name,
            "Its instances are bodies of their own, so it can be neither a chassis nor a wheel.",
            "Use Object > Apply > Make Instances Real. A whole vehicle can be instanced.",
        )


def _set_controller(scene: Any, obj: Any, kind: str, **values: Any) -> None:
    set_type(obj, kind, metres_per_unit(scene))
    for name, value in values.items():
        setattr(getattr(obj.rigidkit.controller, kind.lower()), name, value)
    obj.update_tag()


def _front(found: Survey) -> str:
    """The item of the Front setting."""
    ahead = unit(found.chassis.source.matrix[:3, :3].T) @ found.forward
    axis = np.abs(ahead).argmax()
    return f"{'POS' if ahead[axis] > 0 else 'NEG'}_{'XYZ'[axis]}"


def _attach(obj: Any, carrier: Any) -> None:
    """Parent it where it stands, unless it goes with `carrier` already, or physics moves it."""
    if carrier in ancestors(obj) or obj in ancestors(carrier):
        return
    if obj.rigid_body is None and is_editable(obj):
        # Its channels stay as they are, and with them its keys, and any shear from its parents.
        holding = obj.matrix_world @ obj.matrix_basis.inverted_safe()
        obj.parent, obj.parent_type = carrier, "OBJECT"
        obj.matrix_parent_inverse = carrier.matrix_world.inverted_safe() @ holding


def _states_mass(obj: Any) -> bool:
    body = obj.rigid_body
    return bool(stored(obj, "use_density") or (body and body.mass != RigidBody.mass))


def _weigh(obj: Any, mass: float, volume: float) -> None:
    """A new rigid body would make Blender's own playback drop the vehicle through the level."""
    if obj.rigid_body:
        obj.rigid_body.mass = mass
        assign(obj, use_density=False)
    elif volume > 0:
        assign(obj, use_density=True, density=mass / volume)


def _assembled(source: Source, name: str) -> tuple[Vehicle, SceneBody]:
    """That vehicle, on rays. The rest of the level is left out, as it may take long to fit."""
    by_name = {item.name: item for item in source.objects}
    roots = {name} | {item.name for item in source.objects if _serves(item, name)}
    members = [
        _on_rays(item)
        for item in source.objects
        if not roots.isdisjoint(lineage(item.name, by_name))
    ]
    scene, _ = assemble(replace(source, objects=tuple(members)), settings_for(source))
    vehicle = next((each for each in scene.controllers if each.body == name), None)
    entry = next((each for each in scene.bodies if each.name == name), None)
    if not isinstance(vehicle, Vehicle) or entry is None or not entry.body.colliders:
        message = "It has no wheels or no collider, so no preset can be scaled to it."
        raise no_vehicle(name, message, "Select it with its wheels, and press Rig Vehicle.")
    return vehicle, entry


def _serves(item: SourceObject, chassis: str) -> bool:
    """Whether it is one of its wheels, or a collider that is named after it."""
    control, hint = item.game.control, hints.parse(item.name)
    if isinstance(control, WheelControl):
        return control.chassis == chassis
    return hint is not None and hint.helper and chassis in hint.subjects


def _on_rays(item: SourceObject) -> SourceObject:
    if not isinstance(control := item.game.control, VehicleControl):
        return item
    return replace(item, game=replace(item.game, control=replace(control, jointed=False)))
