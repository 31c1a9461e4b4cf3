"""Which actions an object or its shape keys play on the timeline, and which lie in store."""

from __future__ import annotations

import math
from typing import Any

import bpy

from ..read.baked import is_baked_action, record_of
from ..read.curves import curves_of, slot_handle
from ..read.text import name_of
from ..settings.bake import FIRST_SLOT

_MOVING = ("location", "rotation_", "scale", "delta_", "pose.", "key_blocks[")


def active_action(block: Any) -> Any:
    """The one that moves it, as it was before any bake; or None."""
    data = block.animation_data
    if data is None:
        return None
    action, slot = data.action, slot_handle(data)
    if is_baked_action(action):
        record = record_of(block)
        action, slot = (record.action, record.slot) if record else (None, slot)
    return action if _moves(action, slot) else None


def stored_actions(block: Any, *, with_loose: bool = False) -> dict[Any, int]:
    """Those of its NLA strips, stashed ones too, each with its slot.

    `with_loose` adds any action that poses its bones, as Blender does for a file's only armature.
    """
    data = block.animation_data
    strips = (strip for track in (data.nla_tracks if data else ()) for strip in track.strips)
    found = {strip.action: slot_handle(strip) for strip in strips}
    for action in bpy.data.actions if with_loose else ():
        slots = [slot.handle for slot in action.slots] if hasattr(action, "slots") else [FIRST_SLOT]
        for slot in slots:
            if action.users and _poses(action, slot, block):
                found.setdefault(action, slot)
    active = active_action(block)
    return {
        action: slot
        for action, slot in found.items()
        if action != active and _moves(action, slot) and not is_baked_action(action)
    }


def frames_of(action: Any) -> range:
    first, last = action.frame_range
    return range(math.floor(first), math.ceil(last) + 1)


def _moves(action: Any, slot: int) -> bool:
    return any(name_of(curve, "data_path").startswith(_MOVING) for curve in curves_of(action, slot))


def _poses(action: Any, slot: int, armature: Any) -> bool:
    bones = {name_of(bone) for bone in armature.data.bones}
    paths = (name_of(curve, "data_path") for curve in curves_of(action, slot))
    named = (path.split('"')[1] for path in paths if path.startswith('pose.bones["'))
    return not bones.isdisjoint(named)
