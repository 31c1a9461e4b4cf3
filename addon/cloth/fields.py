"""The fields that the Cloth section shows.

When the interface changes any add-on's property of an object, Blender outdates that object's bake.
It does not when Python does. So the section shows fields of the scene, which store nothing and
pass each value on to `obj.rigidkit.cloth`. The scene owns them because that makes an undo step.
"""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.cloth.bake import ClothSettings
from .. import live
from ..editing.access import is_editable
from ..panels.selection import SAMPLE, lead
from ..read.cloth.settings import simulation_of
from ..settings.cloth import RigidKitClothSettings
from ..settings.soft import group_of
from ..settings.stated import stated
from ..units import metres_per_unit
from . import keeper
from .relay import relayed

PREFIX = "rigidkit_cloth_"
FRAME = "rigidkit_clip_frame"  # the preview's slider; on the window manager, which has no undo

_SETTINGS: dict[str, Any] = RigidKitClothSettings.__annotations__


def cloths(context: Any, most: int | None = None) -> list[Any]:
    """The cloth that the tab shows, then the others among the first `most` selected objects."""
    first = lead(context)
    if first is None or simulation_of(first) is None or group_of(first) is not None:
        return []
    selected = context.view_layer.objects.selected[:most]
    return [first, *(obj for obj in selected if obj != first and simulation_of(obj))]


def register() -> None:
    for name, declared in _SETTINGS.items():
        keywords = {key: declared.keywords[key] for key in declared.keywords.keys() - {"attr"}}
        keywords |= {"options": {"HIDDEN"}, "override": set(), **relayed(name, _read, _write)}
        setattr(bpy.types.Scene, PREFIX + name, declared.function(**keywords))
    number: Any = bpy.props.FloatProperty  # the stubs say that it returns nothing
    slider = number(
        name="Frame",
        description="Drag to go through the clip",
        subtype="PERCENTAGE",
        min=0,
        max=100,
        precision=0,
        **relayed(FRAME, _read_place, _write_place),
    )
    setattr(bpy.types.WindowManager, FRAME, slider)


def unregister() -> None:
    delattr(bpy.types.WindowManager, FRAME)
    for name in _SETTINGS:
        delattr(bpy.types.Scene, PREFIX + name)


def _read(name: str) -> Any:
    context: Any = bpy.context
    declared, shown = _SETTINGS[name].keywords, cloths(context, SAMPLE)
    given = stated(shown[0], "cloth") if shown else None
    if given is None or not given.is_property_set(name):
        return _unstated(context.scene, shown[0] if shown else None, name)
    value = getattr(given, name)
    numbers = {identifier: number for identifier, *_, number in declared.get("items", ())}
    return numbers.get(value, value)


def _unstated(scene: Any, obj: Any, name: str) -> Any:
    """What an export takes, for a setting that was left alone."""
    if name == "tolerance":
        return ClothSettings.tolerance / metres_per_unit(scene)
    if name in ("frame_start", "frame_end") and obj is not None:
        cache = simulation_of(obj).point_cache
        inner = max if name == "frame_start" else min
        return inner(getattr(cache, name), getattr(scene, name))
    return _SETTINGS[name].keywords.get("default", 0)


def _write(name: str, value: Any) -> None:
    context: Any = bpy.context
    items = _SETTINGS[name].keywords.get("items", ())
    value = next((identifier for identifier, *_, number in items if number == value), value)
    objects = list(filter(is_editable, cloths(context)))
    for obj in objects:
        given = obj.rigidkit.cloth
        setattr(given, name, value)
        if name in ("use_range", "frame_start", "frame_end"):
            _complete_range(context.scene, obj, given, name)
    live.reread(context.scene, objects)


def _complete_range(scene: Any, obj: Any, given: Any, edited: str) -> None:
    """The ends stay where they were shown, and one that is dragged pushes the other along."""
    for end in ("frame_start", "frame_end"):
        if not given.is_property_set(end):
            setattr(given, end, _unstated(scene, obj, end))
    if given.frame_start > given.frame_end:
        frame = given.frame_end if edited == "frame_end" else given.frame_start
        given.frame_start = given.frame_end = frame


def _read_place(_: str) -> float:
    show = keeper.show()
    return 100 * show.frame / max(show.frames - 1, 1) if show else 0.0


def _write_place(_: str, percent: float) -> None:
    if show := keeper.show():
        show.pause_at(round(percent / 100 * (show.frames - 1)))
