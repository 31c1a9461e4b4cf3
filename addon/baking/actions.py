"""Giving an object a baked action, and taking it away again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ..bake_settings import TAG
from ..read import baked
from ..read.animation import animated_paths
from ..read.curves import slot_handle, slot_of
from ..read.text import name_of
from .channels import Channels

_GROUP = "Object Transforms"  # where Blender's own keys go
_LINEAR = 1  # the number of that interpolation, for `foreach_set`


def write(obj: Any, channels: Channels, frames: Array, kept: Array) -> None:
    """Key those of the `frames`, (F,), that are `kept`. The object must have no bake."""
    record = _remember(obj, channels)
    action = _like_earlier(record, f"{name_of(obj)} Bake")
    holder, slot = _holder(action, record.slot, name_of(obj))
    for curve in [curve for curve in holder.fcurves if baked.is_replaced(record, curve)]:
        holder.fcurves.remove(curve)

    group = holder.groups.get(_GROUP) or holder.groups.new(_GROUP)
    times = frames[kept]
    points, linear = np.empty((len(times), 2), np.float32), np.full(len(times), _LINEAR, np.int32)
    points[:, 0] = times
    for path, index, values in _columns(obj, channels):
        points[:, 1] = values[kept]
        curve = holder.fcurves.new(path, index=index)
        curve.group = group
        _fill(curve, points, linear)
    for path in _constraint_switches(obj):
        _fill(holder.fcurves.new(path), np.array([frames[0], 0], np.float32), linear[:1])

    _play(obj.animation_data_create(), action, slot)
    if obj.rigid_body:
        obj.rigid_body.kinematic = True


def untangle(objects: Iterable[Any]) -> None:
    """Make Passive each baked body that carries a rigid body among `objects`.

    Blender takes a rigid body under an Active one for a cycle, and poses it a frame late.
    """
    for obj in (obj for obj in objects if obj.rigid_body):
        while obj := obj.parent:
            body = obj.rigid_body
            is_cycle = body and body.type == "ACTIVE" and body.collision_shape != "COMPOUND"
            if is_cycle and obj.is_editable and baked.is_baked(obj):
                obj.rigidkit.bake.active, body.type = True, "PASSIVE"


def clear(objects: Iterable[Any]) -> int:
    """Put back what the bakes of `objects` replaced. Returns how many had one."""
    cleared = [obj for obj in objects if obj.is_editable and baked.is_baked(obj)]
    actions = {action for obj in cleared for action in _clear(obj)}
    # One that the artist has kept, by a fake user or on another object, stays.
    bpy.data.batch_remove([action for action in actions if not action.users])
    return len(cleared)


def _remember(obj: Any, channels: Channels) -> Any:
    record, data = obj.rigidkit.bake, obj.animation_data
    if data and data.action:
        record.action, record.slot = data.action, slot_handle(data)
    if obj.rigid_body:
        record.animated = obj.rigid_body.kinematic
    record.location, record.rotation_mode = obj.location, obj.rotation_mode
    record.rotation = (*getattr(obj, baked.rotation_path(obj.rotation_mode)), 0)[:4]
    if channels.scale is not None:
        record.scale = obj.scale
    if channels.parent_inverse is not None:
        record.parent_inverse = [value for row in obj.matrix_parent_inverse for value in row]
    return record


def _like_earlier(record: Any, name: str) -> Any:
    """A copy of the earlier action, so that its other curves go on playing, or a new one."""
    if record.action is None:
        action = bpy.data.actions.new(name)
    else:
        action = record.action.copy()
        action.name, action.use_fake_user, action.use_frame_range = name, False, False
    action[TAG] = True
    return action


def _holder(action: Any, handle: int, name: str) -> tuple[Any, Any]:
    """What has the `fcurves` and `groups` for one object, and from Blender 4.4 on its slot."""
    if not hasattr(action, "slots"):
        return action, None
    slot = slot_of(action, handle)
    for other in [other for other in action.slots if other != slot]:
        action.slots.remove(other)
    slot = slot or action.slots.new("OBJECT", name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True), slot


def _columns(obj: Any, channels: Channels) -> Iterator[tuple[str, int, Array]]:
    """Each curve's data path, index and values, (F,)."""
    tables = {"location": channels.location}
    tables[baked.rotation_path(obj.rotation_mode)] = channels.rotation
    if channels.scale is not None:
        tables["scale"] = channels.scale
    for path, table in tables.items():
        yield from ((path, index, values) for index, values in enumerate(table.T))
    if channels.parent_inverse is not None:
        for column, row in np.ndindex(4, 3):
            yield "matrix_parent_inverse", 4 * column + row, channels.parent_inverse[:, row, column]


def _constraint_switches(obj: Any) -> list[str]:
    """Constraints had their say in the simulation. Keys that turn them off follow a renaming."""
    keyed = animated_paths(obj) if obj.constraints else set()
    return [
        constraint.path_from_id("enabled")
        for constraint in obj.constraints
        if constraint.enabled or keyed & set(map(constraint.path_from_id, ("enabled", "mute")))
    ]


def _fill(curve: Any, points: Array, interpolations: Array) -> None:
    keys = curve.keyframe_points
    keys.add(len(interpolations))
    keys.foreach_set("co", points.ravel())
    keys.foreach_set("interpolation", interpolations)
    keys.handles_recalc()


def _play(data: Any, action: Any, slot: Any) -> None:
    data.action = action
    if action is not None and hasattr(data, "action_slot"):
        data.action_slot = slot


def _clear(obj: Any) -> list[Any]:
    """Returns the baked actions that it played."""
    record, players = baked.record_of(obj), baked.players_of(obj)
    actions = [player.action for player in players]
    if players:
        baked.restore_pose(obj, record)
    if obj.rigid_body and record.is_property_set("animated"):
        obj.rigid_body.kinematic = record.animated
    if obj.rigid_body and record.active:
        obj.rigid_body.type = "ACTIVE"
    if obj.animation_data or record.action:
        _restore_action(obj, record)
    obj.rigidkit.property_unset("bake")
    if not any(map(obj.rigidkit.is_property_set, _stored_names(obj.rigidkit))):
        obj.property_unset("rigidkit")
    obj.update_tag(refresh={"OBJECT", "TIME"})
    return actions


def _stored_names(group: Any) -> Iterator[str]:
    return (field.identifier for field in group.bl_rna.properties if field.is_runtime)


def _restore_action(obj: Any, record: Any) -> None:
    data, earlier = obj.animation_data_create(), record.action
    data.use_tweak_mode = False
    for track in list(data.nla_tracks):
        strips = [strip for strip in track.strips if baked.is_baked_action(strip.action)]
        for strip in strips:
            track.strips.remove(strip)
        if strips and not track.strips:
            data.nla_tracks.remove(track)
    # An action that the artist has chosen since is theirs.
    if data.action is None or baked.is_baked_action(data.action):
        _play(data, earlier, slot_of(earlier, record.slot) if hasattr(earlier, "slots") else None)
    if not (data.action or data.drivers or data.nla_tracks):
        obj.animation_data_clear()
