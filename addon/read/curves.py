"""The F-curves of legacy and slotted actions."""

from __future__ import annotations

from typing import Any

from ..settings.bake import FIRST_SLOT
from .text import name_of


def slot_handle(user: Any) -> int:
    """The slot that `user`, animation data or an NLA strip, plays."""
    return int(getattr(user, "action_slot_handle", FIRST_SLOT))


def slot_of(action: Any, handle: int) -> Any:
    return next((slot for slot in action.slots if handle in (slot.handle, FIRST_SLOT)), None)


def curves_of(action: Any, handle: int) -> list[Any]:
    """The curves of `action`; from Blender 4.4 on, those of one slot."""
    if action is None:
        return []
    if not hasattr(action, "slots"):
        return list(action.fcurves)
    slot = slot_of(action, handle)
    strips = (strip for layer in action.layers for strip in layer.strips if slot)
    return [curve for strip in strips if (bag := strip.channelbag(slot)) for curve in bag.fcurves]


def played_by(user: Any) -> list[Any]:
    return curves_of(user.action, slot_handle(user))


def keyed_at(block: Any, path: str, frame: int) -> dict[int, float]:
    """What its action gives the property at `path`, by component, with nothing evaluated."""
    curves = played_by(block.animation_data) if block.animation_data else ()
    own = (one for one in curves if name_of(one, "data_path") == path and not one.mute)
    return {curve.array_index: curve.evaluate(frame) for curve in own if not curve.is_empty}


def strips_of(data: Any) -> list[Any]:
    """The NLA strips of animation data, but for those of muted tracks."""
    return [strip for track in data.nla_tracks if not track.mute for strip in track.strips]
