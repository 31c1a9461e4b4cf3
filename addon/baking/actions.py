"""Giving an object a baked action, and taking it away again."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ..read import baked
from ..read.animation import animated_paths
from ..read.curves import slot_handle, slot_of
from ..read.stubs import constraints_of, put_stubs_last
from ..read.text import name_of
from ..settings.bake import FIRST_SLOT, TAG
from .channels import Channels

GROUP = "Object Transforms"  # where Blender's own keys go
_LINEAR = 1  # the number of that interpolation, for `foreach_set`

_Targets = tuple[tuple[str, int], ...]  # the data path and the index of each curve


def write(obj: Any, channels: Channels, frames: Array, kept: Array, models: dict[Any, Any]) -> None:
    """Key those of the `frames`, (F,), that are `kept`. The object must have no bake.

    `models` gathers one action of each layout. Copying one costs a third of building its like.
    """
    record, name = _remember(obj, channels), name_of(obj)
    targets, values = _columns(obj, channels)
    points = np.empty((len(targets), int(kept.sum()), 2), np.float32)
    points[..., 0], points[..., 1] = frames[kept], values[kept].T
    put_stubs_last(obj)
    switches = _constraint_switches(obj)
    layout = record.action, record.slot, targets, points.shape[1], switches
    if layout in models:
        action = models[layout].copy()
    else:
        action = models[layout] = _laid_out(record, targets, points.shape[1], switches)
    action.name = f"{name} Bake"
    holder, slot = holder_of(action, FIRST_SLOT)
    if slot is not None:
        slot.name_display = name
    for (path, index), each in zip(targets, points.reshape(len(targets), -1), strict=True):
        _fill(holder.fcurves.find(path, index=index), each)
    for path in switches:
        _fill(holder.fcurves.find(path), np.array([frames[0], 0], np.float32))

    play(obj.animation_data_create(), action, slot)
    if obj.rigid_body:
        obj.rigid_body.kinematic = True


def hide(obj: Any) -> None:
    """For one that a double stands in for. It gets no keys, and must have no bake."""
    record, animated = obj.rigidkit.bake, animated_paths(obj)
    record.location = obj.location  # which makes it count as baked
    record.hidden = [not (getattr(obj, flag) or flag in animated) for flag in baked.HIDING_FLAGS]
    set_hidden(obj, True)


def set_hidden(obj: Any, value: bool) -> None:
    """Set those flags that its bake has taken over."""
    for flag in baked.HIDING_FLAGS:
        if baked.was_hidden(obj, flag):
            setattr(obj, flag, value)


def add_curve(holder: Any, group: Any, path: str, index: int, frames: Array, values: Array) -> None:
    """Of linear keys. `holder` is `holder_of`'s, and `group` may be None."""
    curve = _blank_curve(holder, group, path, index, len(frames))
    _fill(curve, np.column_stack([frames, values]).astype(np.float32).ravel())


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
    cleared = baked_among(objects)
    discard(take_off(cleared))
    return len(cleared)


def baked_among(objects: Iterable[Any]) -> list[Any]:
    return [obj for obj in objects if obj.is_editable and baked.is_baked(obj)]


def take_off(objects: Iterable[Any]) -> set[Any]:
    """As `clear`, but returns the baked actions instead of deleting them."""
    return {action for obj in baked_among(objects) for action in _clear(obj)}


def discard(actions: Iterable[Any]) -> None:
    """One that the artist has kept, by a fake user or on another object, stays."""
    bpy.data.batch_remove([action for action in actions if not action.users])


def stored(group: Any) -> list[str]:
    """The names of the fields that are set."""
    names = (field.identifier for field in group.bl_rna.properties if field.is_runtime)
    return list(filter(group.is_property_set, names))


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


def _laid_out(record: Any, targets: _Targets, count: int, switches: tuple[str, ...]) -> Any:
    """An action with room for the keys, in which the earlier one's other curves go on playing."""
    action = record.action.copy() if record.action else bpy.data.actions.new("Bake")
    action.use_fake_user, action.use_frame_range, action[TAG] = False, False, True
    holder, _ = holder_of(action, record.slot)
    for curve in [curve for curve in holder.fcurves if baked.is_replaced(record, curve)]:
        holder.fcurves.remove(curve)
    group = holder.groups.get(GROUP) or holder.groups.new(GROUP)
    for path, index in (*targets, *((path, 0) for path in switches)):
        _blank_curve(holder, group, path, index, 1 if path in switches else count)
    return action


def _blank_curve(holder: Any, group: Any, path: str, index: int, keys: int) -> Any:
    curve = holder.fcurves.new(path, index=index)
    if group is not None:
        curve.group = group
    curve.keyframe_points.add(keys)
    curve.keyframe_points.foreach_set("interpolation", np.full(keys, _LINEAR, np.int32))
    return curve


def holder_of(action: Any, handle: int, id_type: str = "OBJECT") -> tuple[Any, Any]:
    """What has the `fcurves` and `groups` for one object, and from Blender 4.4 on its slot."""
    if not hasattr(action, "slots"):
        return action, None
    slot = slot_of(action, handle)
    for other in [other for other in action.slots if other != slot]:
        action.slots.remove(other)
    slot = slot or action.slots.new(id_type, "Bake")
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True), slot


def _columns(obj: Any, channels: Channels) -> tuple[_Targets, Array]:
    """The C curves, and their values: (F, C)."""
    tables = {"location": channels.location}
    tables[baked.rotation_path(obj.rotation_mode)] = channels.rotation
    if channels.scale is not None:
        tables["scale"] = channels.scale
    targets = [(path, index) for path, table in tables.items() for index in range(table.shape[1])]
    columns = list(tables.values())
    if channels.parent_inverse is not None:
        for column, row in np.ndindex(4, 3):
            targets.append(("matrix_parent_inverse", 4 * column + row))
            columns.append(channels.parent_inverse[:, row, column, None])
    return tuple(targets), np.concatenate(columns, axis=1)


def _constraint_switches(obj: Any) -> tuple[str, ...]:
    """Constraints had their say in the simulation. Keys that turn them off follow a renaming."""
    keyed = animated_paths(obj) if obj.constraints else set()
    return tuple(
        constraint.path_from_id("enabled")
        for constraint in constraints_of(obj)
        if constraint.enabled or keyed & set(map(constraint.path_from_id, ("enabled", "mute")))
    )


def _fill(curve: Any, points: Array) -> None:
    keys = curve.keyframe_points
    keys.foreach_set("co", points)
    keys.handles_recalc()


def play(data: Any, action: Any, slot: Any) -> None:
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
    set_hidden(obj, False)
    obj.rigidkit.property_unset("bake")
    if not stored(obj.rigidkit):
        obj.property_unset("rigidkit")
    obj.update_tag(refresh={"OBJECT", "TIME"})
    return actions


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
        play(data, earlier, slot_of(earlier, record.slot) if hasattr(earlier, "slots") else None)
    if not (data.action or data.drivers or data.nla_tracks):
        obj.animation_data_clear()
