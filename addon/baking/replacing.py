"""Putting one bake in the place of another, whole or not at all."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..read import baked
from ..read.baked_bones import mute_drivers
from . import actions


@contextmanager
def replacing(objects: Collection[Any]) -> Iterator[None]:
    """Takes the bakes off `objects`. If the block fails, its keys go and those bakes come back.

    Blender makes no undo step for an operator that fails, so nothing else would tidy up.
    """
    earlier, known = [_Earlier(obj) for obj in actions.baked_among(objects)], set(bpy.data.actions)
    names: dict[Any, str] = {}
    try:
        names = {action: action.name for action in actions.take_off(objects) if not action.users}
        for number, action in enumerate(names):  # the new ones are to have their names
            action.name = f"Replaced Bake {number}"
        yield
    except BaseException:
        actions.take_off(objects)
        actions.discard(set(bpy.data.actions) - known)
        for action, name in names.items():
            action.name = name
        for each in earlier:
            each.put_back()
        raise
    actions.discard(names)


class _Earlier:
    """All that `actions.take_off` changes on a baked object."""

    def __init__(self, obj: Any) -> None:
        record, data, body = baked.record_of(obj), obj.animation_data, obj.rigid_body
        self._obj = obj
        self._record = {name: _copied(getattr(record, name)) for name in actions.stored(record)}
        self._flags = body and (body.kinematic, body.type)
        self._playing = data and (data.action, getattr(data, "action_slot", None))
        self._strips = [
            (track.name, strip.name, int(strip.frame_start), strip.action)
            for track in (data.nla_tracks if data else ())
            for strip in track.strips
            if baked.is_baked_action(strip.action)
        ]

    def put_back(self) -> None:
        obj = self._obj
        for name, value in self._record.items():
            setattr(obj.rigidkit.bake, name, value)
        actions.set_hidden(obj, True)
        mute_drivers(obj, obj.rigidkit.bake, True)
        if self._flags:
            obj.rigid_body.kinematic, obj.rigid_body.type = self._flags
        if self._playing:
            actions.play(obj.animation_data_create(), *self._playing)
        for track_name, *strip in self._strips:
            track = obj.animation_data.nla_tracks.new()
            track.name = track_name
            track.strips.new(*strip)
        obj.update_tag(refresh={"OBJECT", "TIME"})


def _copied(value: Any) -> Any:
    """An array is only a view of the record, which is about to go."""
    return value[:] if isinstance(value, bpy.types.bpy_prop_array) else value
