"""Bodies: the properties of their nodes, and the shapes, areas and players under them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ....engine import Body, Character, Collider, Material, WorldSettings
from ....engine.mass import mass_properties
from ...findings import Finding
from ...scene import Scene
from ...settings import Metrics
from .. import axes
from ..conversions import Means, by_region
from ..data import data_of
from ..motion import is_animated
from . import naming
from .animation import add_player, add_sleep
from .feet import feet_of
from .kinds import Kind, drifts, is_pushed, release_time
from .layers import layers_of
from .metadata import metadata_of
from .shapes import Shapes
from .surfaces import Patch, fit_materials, grounds
from .text import Fields, SceneText, real, vector3

CUSTOM, REPLACE, KINEMATIC = 1, 1, 1  # Godot's enums: centre of mass, damping and freezing modes
FLOATING = 1  # and a character's motion mode
UNSEEN: Fields = {"collision_layer": 0, "collision_mask": 0}
# Godot takes only an inertia's diagonal. If the rest is over this share of it, Godot's own
# inertia, from the shapes, is nearer.
MOST_SKEW = 0.1
UNSTOPPABLE = 1e6  # kg, and kg m²: no joint's pull changes the motion of a body that drifts


def add_bodies(
    text: SceneText,
    scene: Scene,
    kinds: Sequence[Kind],
    nodes: Mapping[str, str],
    findings: list[Finding],
) -> None:
    bodies = [entry.body for entry in scene.bodies]
    patches = [_patches(body, kind) for body, kind in zip(bodies, kinds, strict=True)]
    every = [patch for own in patches for patch in own]
    fitted, cargo = fit_materials(every, findings), _cargo(every)
    filters = layers_of(bodies, findings)
    shapes = Shapes(text)
    controllers = {controller.body: controller for controller in scene.controllers}
    data = data_of(scene, vector3)

    def material(patch: Patch) -> Fields:
        return {
            "physics_material_override": text.resource("PhysicsMaterial", fitted[patch.surface])
        }

    for entry, kind, own, (layer, mask) in zip(scene.bodies, kinds, patches, filters, strict=True):
        body, node = entry.body, nodes[entry.name]
        metadata = metadata_of(entry, nodes, data.get(entry.name))
        controller = controllers.get(entry.name)
        if kind is Kind.WHEEL:
            text.change(node, metadata)
            continue
        layers: Fields = {"collision_layer": layer, "collision_mask": mask}
        carries_area = body.trigger and kind is not Kind.AREA
        fields = (UNSEEN if carries_area else layers) | (material(own[0]) if own else {})
        if isinstance(controller, Character):
            fields |= _character(controller, body, scene.settings)
        elif kind in (Kind.RIGID, Kind.VEHICLE):
            fields |= _drifting(body) if drifts(body) else _rigid(body, scene.settings)
            fields |= {"can_sleep": False} if body.name in cargo and not body.asleep else {}
        elif kind is Kind.ANIMATABLE:  # in sync, setting its rotation would undo its new position
            fields["sync_to_physics"] = False
        text.change(node, fields | metadata)
        feet = feet_of(body.colliders) if is_pushed(body) and not body.trigger else []
        shapes.add(node, [*(own[0].colliders if own else body.colliders), *feet])
        for index, patch in enumerate(own[1:]):
            name = naming.numbered(naming.PATCH, index)
            text.add(naming.PATCH, name, node, layers | material(patch))
            shapes.add(f"{node}/{name}", patch.colliders)
        if carries_area:
            text.add(naming.AREA, naming.AREA, node, layers)
            shapes.add(f"{node}/{naming.AREA}", body.colliders)
        if body.keyframes and is_animated(body):
            add_player(text, node, body, body.keyframes)
        elif body.asleep and body.motion == "dynamic" and scene.settings.sleep:
            add_sleep(text, node)


def _patches(body: Body, kind: Kind) -> list[Patch]:
    """A node has one material. Only a static body can be cut into a node for each.

    A CharacterBody3D has none.
    """
    if body.trigger or not body.colliders or kind is Kind.CHARACTER:
        return []
    groups: dict[Material, list[Collider]] = defaultdict(list)
    for collider in body.colliders:
        split = by_region(collider, Means(Metrics(), lambda share: None))
        for part in split.colliders if split else (collider,):
            groups[part.material].append(part)
    if kind is Kind.STATIC or len(groups) == 1:
        return [Patch(body, material, tuple(parts)) for material, parts in groups.items()]
    largest = max(groups, key=lambda material: mass_properties(groups[material]).volume)
    return [Patch(body, largest, body.colliders)]


def _cargo(patches: Sequence[Patch]) -> set[str]:
    """Those that start on a keyframed body. Asleep, Godot Physics lets that leave without them."""
    if not any(is_animated(patch.body) for patch in patches):
        return set()
    pairs = ((patches[prop].body, patches[ground].body) for prop, ground in grounds(patches))
    return {prop.name for prop, ground in pairs if is_animated(ground)}


def _rigid(body: Body, world: WorldSettings) -> Fields:
    assert is_pushed(body)
    fields = _mass(body) | _gravity(body, world) | _velocities(body)
    if not (body.can_sleep and world.sleep):
        fields["can_sleep"] = False
    if body.continuous:
        fields["continuous_cd"] = True
    for name, locks in (("linear", body.lock_position), ("angular", body.lock_rotation)):
        for letter, locked in zip("xyz", axes.per_axis(locks), strict=True):
            if locked:
                fields[f"axis_lock_{name}_{letter}"] = True
    if release_time(body) is not None:
        fields |= {"freeze_mode": KINEMATIC, "freeze": True}
    return fields


def _character(character: Character, body: Body, world: WorldSettings) -> Fields:
    """What `move_and_slide` goes by."""
    fields: Fields = {
        "floor_constant_speed": True,
        "floor_max_angle": real(character.slope_limit),
        "floor_snap_length": real(character.step_height),
    }
    if not (any(world.gravity) and body.gravity_scale):
        return fields | {"motion_mode": FLOATING}
    up = np.negative(axes.vector(world.gravity)) / np.linalg.norm(world.gravity)
    return fields | {"up_direction": vector3(up)}


def _drifting(body: Body) -> Fields:
    """With nothing in its mask it pushes others, and they do not push back."""
    return {
        "collision_mask": 0,
        **_mass(replace(body, mass=UNSTOPPABLE, inertia=(np.eye(3) * UNSTOPPABLE).tolist())),
        "gravity_scale": 0.0,
        "can_sleep": False,
        **_velocities(replace(body, linear_damping=0, angular_damping=0)),
    }


def _mass(body: Body) -> Fields:
    center = body.center_of_mass or mass_properties(body.colliders).center.tolist()
    fields: Fields = {
        "mass": real(body.mass),
        "center_of_mass_mode": CUSTOM,
        "center_of_mass": vector3(axes.vector(center)),
    }
    if body.inertia is not None:
        moments = np.diagonal(body.inertia)
        skew = np.abs(body.inertia - np.diag(moments)) / np.sqrt(np.outer(moments, moments))
        if skew.max() <= MOST_SKEW:
            fields["inertia"] = vector3(axes.per_axis(moments.tolist()))
    return fields


def _gravity(body: Body, world: WorldSettings) -> Fields:
    """Gravity is the project's, and is taken to be the usual one."""
    usual = WorldSettings().gravity
    if world.gravity[:2] == usual[:2]:
        scale = body.gravity_scale * world.gravity[2] / usual[2]
        return {} if scale == 1 else {"gravity_scale": real(scale)}
    weight = np.multiply(axes.vector(world.gravity), body.mass * body.gravity_scale)
    return {"gravity_scale": 0.0, "constant_force": vector3(weight)}


def _velocities(body: Body) -> Fields:
    """The damping replaces the project's, which would otherwise be added to it."""
    fields: Fields = {}
    for name, velocity, damping in (
        ("linear", body.velocity, body.linear_damping),
        ("angular", body.angular_velocity, body.angular_damping),
    ):
        if any(velocity):
            fields[f"{name}_velocity"] = vector3(axes.vector(velocity))
        fields[f"{name}_damp_mode"] = REPLACE
        if damping:
            fields[f"{name}_damp"] = real(damping)
    return fields
