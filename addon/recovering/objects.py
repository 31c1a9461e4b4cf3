"""One object's share of a recovery: its body, its properties, and an empty for each joint."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...exporter.assembly.tree import stated
from ...exporter.findings import Finding
from ...exporter.legacy.translation import PIN_GROUP, Joint, Translated
from ...exporter.properties import Properties
from ..editing import properties as editing
from ..editing.access import is_local
from ..editing.bodies import ancestors
from ..read.physics import read_game_settings
from ..read.text import UniqueNames
from ..settings.body import store_body
from ..settings.soft import group_of
from . import remarks, storing

_LONGEST_STEM = 54  # bytes: Blender's 63 for a name, less "game_" and a suffix such as ".001"
_JOINT_SIZE = 0.25  # m: its axes show, and do not hide a body of human size


def store_object(
    scene: Any, obj: Any, translated: Translated, named: Mapping[str, Any]
) -> list[Finding]:
    """All but its joints. What the artist has set in RigidKit's panels since loading stays."""
    _remove_rigid_body(scene, obj)
    if translated.rigid_body and obj.type == "MESH":
        storing.store_rigid_body(scene, obj, translated.rigid_body)
    elif translated.rigid_body:
        store_body(obj, translated.rigid_body)
    storing.store_game_settings(obj, replace(translated.game, **stated(read_game_settings(obj, 1))))
    if translated.locks:
        obj.lock_location, obj.lock_rotation = translated.locks
    if translated.empty_display:
        obj.empty_display_type, obj.empty_display_size = translated.empty_display
    findings = list(_store_properties(obj, translated.properties))
    if translated.soft and group_of(obj) is None:
        storing.store_soft(obj, translated.soft, named)
        findings += _store_pins(obj, translated.pins)
    obj.update_tag()
    return findings


def add_joint(scene: Any, owner: Any, joint: Joint, named: Mapping[str, Any]) -> Any:
    """A new empty, in each of its owner's collections, so that it is instanced with that."""
    from mathutils import Matrix  # in the bpy wheel it exists only once bpy is imported

    holder: Any = bpy.data.objects.new(joint.name, None)
    holder.empty_display_type, holder.empty_display_size = "ARROWS", _JOINT_SIZE
    holder.parent = owner
    matrix = Matrix(joint.matrix.tolist())
    holder.location, holder.rotation_euler = matrix.translation, matrix.to_quaternion().to_euler()
    # The rest undoes the owner's scale, which may shear, and so cannot be the empty's own.
    rest = joint.matrix @ np.linalg.inv(np.array(holder.matrix_basis))
    holder.matrix_parent_inverse = Matrix(rest.tolist())
    worlds = {one.rigidbody_world.collection for one in bpy.data.scenes if one.rigidbody_world}
    for collection in owner.users_collection:
        if is_local(collection) and collection not in worlds:
            collection.objects.link(holder)
    storing.store_constraint(scene, holder, joint.constraint, named)
    return holder


def leave_to_parents(scene: Any) -> None:
    """Take the bodies under a moving one, and their joints, out of Blender's own simulation.

    Each would be a dependency cycle there. This way they ride on their parent, as they used to.
    """
    world = scene.rigidbody_world
    if world is None or world.collection is None:
        return
    bodies = set(world.collection.objects)
    moving = {obj for obj in bodies if obj.rigid_body and obj.rigid_body.type == "ACTIVE"}
    riders = {obj for obj in bodies if not moving.isdisjoint(ancestors(obj))}
    for holder in list(world.constraints.objects) if world.constraints else ():
        given = holder.rigid_body_constraint
        if given and not riders.isdisjoint((given.object1, given.object2)):
            _leave(world.constraints, holder)
    for obj in riders:
        _leave(world.collection, obj)


def _leave(collection: Any, obj: Any) -> None:
    if is_local(obj) and is_local(collection) and len(obj.users_collection) > 1:
        collection.objects.unlink(obj)
        storing.silence(obj, {"outside-world"})


def _remove_rigid_body(scene: Any, obj: Any) -> None:
    """And any constraint. Blender's operators are the only way, and refuse a disabled object."""
    if not (obj.rigid_body or obj.rigid_body_constraint):
        return
    context: Any = bpy.context
    was_disabled, obj.hide_viewport = obj.hide_viewport, False
    with context.temp_override(scene=scene, object=obj, active_object=obj):
        if obj.rigid_body_constraint:
            storing.join_world(scene, "constraints", obj)
            bpy.ops.rigidbody.constraint_remove()
        if obj.rigid_body:
            storing.join_world(scene, "collection", obj)
            bpy.ops.rigidbody.object_remove()
    obj.hide_viewport = was_disabled


def _store_properties(obj: Any, properties: Properties) -> Iterator[Finding]:
    unique = UniqueNames(properties)
    for name, given in properties.items():
        kept = name
        if editing.fault_in(name):
            kept = unique.take(f"game_{name.encode()[:_LONGEST_STEM].decode(errors='ignore')}")
            yield remarks.renamed(obj, name, kept)
        obj.pop(kept, None)  # or it would keep the type and the range that it had
        editing.store(obj, kept, given.value, timer=given.type == "timer")


def _store_pins(obj: Any, pins: tuple[int, ...]) -> Iterator[Finding]:
    if pins and not is_local(obj.data):
        yield remarks.pins_lost(obj)
    elif pins:
        # Vertex groups belong to the mesh, and another user of it may be pinned elsewhere.
        group = obj.vertex_groups.new(name=PIN_GROUP)
        group.add(pins, 1.0, "REPLACE")
        obj.rigidkit.soft.pin_group = group.name
