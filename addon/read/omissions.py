"""Findings for what a scene holds that an export does not carry."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator, Sequence
from typing import Any

import bpy

from ...exporter.assembly.roles import collection_role
from ...exporter.findings import Finding
from ...exporter.source import SourceObject
from ..settings import soft
from ..units import decimal, metres_per_unit
from . import modifiers
from .animation import HANDOVER_PATHS, animated_paths
from .borrowing import borrowing_findings
from .cloth.settings import simulation_of
from .fields import STRENGTH_PATHS, has_field
from .layout import Layout
from .physics import GRAVITY_PATHS, read_game_settings
from .text import is_damaged, listed, name_of

_NO_SURFACE = {
    "CURVES": "hair curves",
    "POINTCLOUD": "a point cloud",
    "VOLUME": "a volume",
    "GPENCIL": "a Grease Pencil drawing",
    "GREASEPENCIL": "a Grease Pencil drawing",
}
# What a driver's expression may name while scripts are off, beside its own variables.
_SAFE_NAMES = frozenset(
    {*dir(math), "frame", "abs", "min", "max", "round", "int", "float", "bool", "sum", "all", "any"}
    | {"clamp", "lerp", "smoothstep"}
)


def object_findings(obj: Any, name: str, depsgraph: Any) -> Iterator[Finding]:
    if is_damaged(name):
        message = "The object's name is not UTF-8; those bytes became U+FFFD."
        yield Finding("text-not-utf8", "warning", name, message, "Rename the object.")
    if obj.animation_data:
        yield from _keyed_settings(obj, name)
    if obj.modifiers or obj.parent:
        yield from borrowing_findings(obj, name)
    if (body := obj.rigid_body) and body.use_deform and body.collision_shape == "MESH":
        message = "Its collider is set to Deforming, but keeps the shape of the start frame."
        remedy = "Split it into Animated bodies, each of which moves as a whole."
        yield Finding("deforming-ignored", "note", name, message, remedy)
    if obj.field and obj.field.type != "NONE" and not has_field(obj):
        yield _field_finding(obj, name)
    if obj.type in _NO_SURFACE:
        message = f"The object is {_NO_SURFACE[obj.type]}, of which only meshes are exported."
        remedy = "Convert it to a mesh if the game needs it."
        yield Finding("geometry-not-exported", "note", name, message, remedy)
    if obj.modifiers:
        yield from _simulation_findings(obj, name)
    yield from _driver_findings(obj, name, depsgraph)


def scene_findings(layout: Layout, objects: Sequence[SourceObject]) -> Iterator[Finding]:
    scene, unit = layout.scene, metres_per_unit(layout.scene)
    world = scene.rigidbody_world
    if world and world.time_scale != 1:
        message = f"The rigid body world's Speed of {decimal(world.time_scale):g} is not applied."
        remedy = "Scale the time that the game passes to the simulation."
        yield Finding("time-scale-ignored", "note", None, message, remedy)
    has_active = any(item.rigid_body and item.rigid_body.active for item in objects)
    if has_active and GRAVITY_PATHS & animated_paths(scene):
        message = "The scene's gravity is animated, but is exported as a constant."
        remedy = "Change the gravity from the game's code."
        yield Finding("setting-keyframed", "warning", None, message, remedy)
    if has_active and unit != 1:
        message = (
            f"At a Unit Scale of {unit:g}, Blender shows masses multiplied by {unit**3:g}. They "
            "are exported as Blender stores and simulates them: a new body has 1 kg."
        )
        remedy = "Check the masses with `rigidkit inspect`, or give the bodies a density."
        yield Finding("mass-not-scaled", "note", None, message, remedy)
    if scene.background_set:
        message = f"The background scene '{name_of(scene.background_set)}' is not exported."
        remedy = "Export it on its own, or instance its collections in this scene."
        yield Finding("background-not-exported", "warning", None, message, remedy)
    if len(bpy.data.scenes) > 1 and not _has_physics(layout):
        others = [name_of(other) for other in bpy.data.scenes if _has_physics(Layout(other))]
        if others:
            message = f"The scene '{name_of(scene)}' has no physics, unlike {listed(others)}."
            remedy = "Switch to that scene, or name it with --scene."
            yield Finding("physics-in-other-scene", "warning", None, message, remedy)


def _field_finding(obj: Any, name: str) -> Finding:
    kind = obj.field.bl_rna.properties["type"].enum_items[obj.field.type].name
    remedy = "Use Wind, Force, Vortex, Drag or Turbulence, or apply the force in the game."
    if any(map(modifiers.is_played, bpy.data.objects)):
        message = f"A {kind} field shapes the clips of Blender's cloth, but pushes nothing else."
        return Finding("force-field-not-exported", "note", name, message, remedy)
    message = f"A {kind} field is neither exported nor simulated."
    return Finding("force-field-not-exported", "warning", name, message, remedy)


def _has_physics(layout: Layout) -> bool:
    """By rigid bodies, the panel's roles and the usual collection names."""
    objects = layout.objects()
    around = {one for member in layout.members.values() for one in member.collections}
    roles = {collection_role(collection, {}) for collection in around}
    roles.update(read_game_settings(obj, 1).role for obj in objects)
    return bool(roles - {None, "none"}) or any(obj.rigid_body for obj in objects)


def _keyed_settings(obj: Any, name: str) -> Iterator[Finding]:
    if not (obj.rigid_body or obj.rigid_body_constraint or has_field(obj)):
        return
    paths = animated_paths(obj) - HANDOVER_PATHS - STRENGTH_PATHS
    owners = ("rigid_body", "field.") if has_field(obj) else "rigid_body"
    keyed = sorted(path.partition(".")[2] for path in paths if path.startswith(owners))
    if keyed:
        message = f"Its keys on {listed(keyed)} are not exported: the start frame's values hold."
        remedy = "Change those settings from the game's code."
        yield Finding("setting-keyframed", "warning", name, message, remedy)


def _simulation_findings(obj: Any, name: str) -> Iterator[Finding]:
    others = (
        one for one in obj.modifiers if one.show_viewport and not modifiers.is_simulation(one)
    )
    if modifiers.is_simulated(obj) and any(
        one.type in ("NODES", "PARTICLE_SYSTEM") for one in others
    ):
        message = "The object has a simulation, so any instances that it scatters are not exported."
        remedy = (
            "Turn the simulation's modifier off in the viewport, or scatter from another object."
        )
        yield Finding("simulation-not-exported", "warning", name, message, remedy)
    for modifier in filter(modifiers.is_simulation, obj.modifiers):
        if modifier == simulation_of(obj):
            if not modifiers.is_played(obj) and soft.group_of(obj) is None:
                fault = "is turned off" if obj.type == "MESH" else "is not on a mesh"
                message = f"'{name_of(modifier)}' {fault}, so the object is exported at rest."
                remedy = "For a clip, simulate a mesh, with the modifier on."
                yield Finding("cloth-not-exported", "warning", name, message, remedy)
        elif modifier.show_viewport:
            message = f"The simulation '{name_of(modifier)}' is not exported."
            remedy = "Make its result real, or recreate the effect in the game."
            yield Finding("simulation-not-exported", "note", name, message, remedy)


def _driver_findings(obj: Any, name: str, depsgraph: Any) -> Iterator[Finding]:
    data = obj.data
    for block in (obj, data, getattr(data, "shape_keys", None)):
        if block is None or (animation := getattr(block, "animation_data", None)) is None:
            continue
        # Blender marks a path that leads nowhere on the original, and other faults on the copy.
        copies = (block.evaluated_get(depsgraph).animation_data or animation).drivers
        for curve, copy in zip(animation.drivers, copies, strict=False):
            if curve.mute:
                continue
            if bpy.app.autoexec_fail and _needs_scripts(curve.driver):
                fault = "needs Python scripts, which are off"
                remedy = "Use a simple expression, or bake the driver to keyframes."
            elif not (curve.driver.is_valid and copy.driver.is_valid):
                fault, remedy = "has an error", "Mend it in the Drivers editor, or delete it."
            else:
                continue
            path = name_of(curve, "data_path")
            message = f"The driver of '{path}' {fault}, so that value may be wrong."
            yield Finding("driver-not-run", "warning", name, message, remedy)


def _needs_scripts(driver: Any) -> bool:
    if driver.type != "SCRIPTED" or driver.is_simple_expression:
        return False
    try:
        nodes = list(ast.walk(ast.parse(name_of(driver, "expression").strip(), mode="eval")))
    except (SyntaxError, ValueError):
        return True
    safe = _SAFE_NAMES | {name_of(variable) for variable in driver.variables}
    return any(
        isinstance(node, ast.Attribute) or (isinstance(node, ast.Name) and node.id not in safe)
        for node in nodes
    )
