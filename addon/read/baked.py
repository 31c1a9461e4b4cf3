"""Seeing through a bake, to the object as it was authored.

A baked action holds the simulation's curves beside copies of the earlier action's other curves.
Reading mutes the former, and supplies what they replaced. It does so on a stage's evaluated
copies, since any change to the file's own data would put its caches out of date.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy

from ..settings.bake import TAG
from ..settings.stated import stated
from .baked_bones import assign_bone, is_bone_path, restore_bones
from .curves import curves_of, played_by, strips_of
from .stubs import switch
from .text import name_of

ANIMATED_PATH = "rigid_body.kinematic"
HIDING_FLAGS = ("hide_viewport", "hide_render")
_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_POSE = frozenset({"location", "rotation_euler", *_ROTATIONS.values(), ANIMATED_PATH})


def record_of(obj: Any) -> Any:
    """The object's RigidKitBake, or None."""
    record = stated(obj, "bake")
    return record if record and record.is_property_set("location") else None


def is_baked(obj: Any) -> bool:
    return record_of(obj) is not None


def is_baked_action(action: Any) -> bool:
    return action is not None and TAG in action


def is_made_by_bake(block: Any) -> bool:
    """Whether a bake added this object, mesh or the like. Reading passes such objects by."""
    return TAG in block


def was_hidden(obj: Any, flag: str) -> bool:
    """Whether it is a bake that has set this one of the `HIDING_FLAGS`, to show a double."""
    record = record_of(obj)
    return record is not None and bool(record.hidden[HIDING_FLAGS.index(flag)])


def players_of(obj: Any) -> list[Any]:
    """What plays the object's bake: its animation data, or strips that it was pushed down to.

    There is none once the artist has deleted the keys, and the object is then where they put it.
    """
    data = obj.animation_data
    users = (data, *strips_of(data)) if data else ()
    return [user for user in users if is_baked_action(user.action)]


def rotation_path(mode: str) -> str:
    return _ROTATIONS.get(mode, "rotation_euler")


def is_replaced(record: Any, curve: Any) -> bool:
    """Whether the bake has taken over what `curve` writes to."""
    path = name_of(curve, "data_path")
    if path in ("scale", "matrix_parent_inverse"):
        return bool(record.is_property_set(path.removeprefix("matrix_")))
    if is_bone_path(path):
        return bool(record.is_property_set("bones"))
    return path in _POSE or is_constraint_switch(path)


def is_constraint_switch(path: str) -> bool:
    return path.startswith("constraints[") and path.endswith(("].enabled", "].mute"))


def is_off_for_bake(obj: Any, constraint: Any) -> bool:
    curves = (curve for user in players_of(obj) for curve in played_by(user))
    return any(
        name_of(curve, "data_path") == constraint.path_from_id("enabled") for curve in curves
    )


def replaced_curves(record: Any) -> list[Any]:
    """Those of the earlier action that would be playing but for the bake."""
    return [
        curve
        for curve in curves_of(record.action, record.slot)
        if is_replaced(record, curve)
        and not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
    ]


def authored_curves(obj: Any, user: Any) -> list[Any]:
    """The curves that `user`, the object's animation data or a strip, would play with no bake."""
    record = record_of(obj) if is_baked_action(user.action) else None
    if record is None:
        return played_by(user)
    kept = [curve for curve in played_by(user) if not is_replaced(record, curve)]
    return kept + replaced_curves(record)


def has_animated_flag(evaluated: Any, frame: int) -> bool:
    """The rigid body's Animated flag, which a bake ticks. Copies share it with the simulation."""
    record = record_of(evaluated.original)
    if record is None or not record.is_property_set("animated"):
        return bool(evaluated.rigid_body.kinematic)
    for curve in replaced_curves(record):
        if name_of(curve, "data_path") == ANIMATED_PATH:
            return bool(curve.evaluate(frame) >= 1)
    return bool(record.animated)


def was_made_passive(obj: Any) -> bool:
    record = record_of(obj)
    return record is not None and bool(record.active)


def restore_pose(obj: Any, record: Any) -> None:
    """Put back the channels that the bake's curves write to, on an object or its copy."""
    if obj.rotation_mode != record.rotation_mode:
        obj.rotation_mode = record.rotation_mode
    path = rotation_path(record.rotation_mode)
    obj.location = record.location
    setattr(obj, path, record.rotation[: len(getattr(obj, path))])
    if record.is_property_set("scale"):
        obj.scale = record.scale
    if record.is_property_set("parent_inverse"):
        for row in range(4):
            obj.matrix_parent_inverse[row] = record.parent_inverse[4 * row : 4 * row + 4]
    restore_bones(obj, record)
    if obj.constraints:
        for curve in (curve for user in players_of(obj) for curve in played_by(user)):
            if is_constraint_switch(name_of(curve, "data_path")):
                _assign(obj, curve, 1.0)


class Unbaked:
    """Undoes every bake in a stage's dependency graph, which must then be evaluated again."""

    def __init__(self, depsgraph: Any) -> None:
        self._keyed: list[tuple[Any, Any]] = []  # copies, each with a curve of its earlier action
        self._count = 0
        for copy, record in _baked_copies(depsgraph):
            for curve in (curve for user in players_of(copy) for curve in played_by(user)):
                if curve.id_data.is_evaluated and is_replaced(record, curve):
                    curve.mute = True
            restore_pose(copy, record)
            curves = replaced_curves(record)
            self._keyed += [(copy, one) for one in curves if one.data_path != ANIMATED_PATH]
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def go_to(self, frame: int) -> None:
        for copy, curve in self._keyed:
            _assign(copy, curve, curve.evaluate(frame))


def _baked_copies(depsgraph: Any) -> Iterator[tuple[Any, Any]]:
    if not any(map(is_baked_action, bpy.data.actions)):
        return
    for obj in bpy.data.objects:
        if (record := record_of(obj)) and players_of(obj):
            copy = obj.evaluated_get(depsgraph)
            if copy.is_evaluated:  # or else it is the file's own, which the stage does not hold
                yield copy, record


def _assign(obj: Any, curve: Any, value: float) -> None:
    """Write `value` where `curve` would. As in Blender, a path that leads nowhere is passed by."""
    owner, _, name = (path := name_of(curve, "data_path")).rpartition(".")
    try:
        if is_bone_path(path):
            assign_bone(obj, path, curve.array_index, value)
        elif owner:
            switch(obj.constraints, obj.path_resolve(owner), name, value >= 1)
        elif name == "matrix_parent_inverse":
            obj.matrix_parent_inverse[curve.array_index % 4][curve.array_index // 4] = value
        else:
            getattr(obj, name)[curve.array_index] = value
    except (ValueError, IndexError):
        return
