"""Game properties: an object's custom properties, and which of them are timers."""

from __future__ import annotations

from typing import Any

import bpy

from ..read.curves import played_by
from ..read.leftovers import is_group, leftover_names, registered_names
from ..read.physics import read_timers
from ..read.text import custom_values
from ..settings import GROUP
from .access import is_local
from .bodies import Refused

DEFAULTS: dict[str, Any] = {"BOOL": False, "INT": 0, "FLOAT": 0.0, "STRING": "", "TIMER": 0.0}
_KINDS = {bool: "BOOL", int: "INT", float: "FLOAT", str: "STRING"}
_LONGEST_NAME = 63  # bytes, Blender's limit
_LARGEST_INT = 2**31 - 1


def game_properties(obj: Any) -> dict[str, Any]:
    """The artist's own, in the order of their names."""
    values = custom_values(obj)
    hidden = {GROUP, *leftover_names(values, registered_names())}
    return {key: values[key] for key in sorted(values.keys() - hidden)}


def kind_of(obj: Any, name: str, value: Any) -> str:
    """One of DEFAULTS, or one of the kinds that only Blender's own dialog makes."""
    if type(value) in (int, float) and name in read_timers(obj):
        return "TIMER"
    if value is None or isinstance(value, bpy.types.ID):
        return "REFERENCE"
    return _KINDS.get(type(value)) or ("GROUP" if is_group(value) else "ARRAY")


def path_of(name: str) -> str:
    return f'["{bpy.utils.escape_identifier(name)}"]'


def fault_in(name: str) -> str:
    """Why a game property cannot have this name, or nothing."""
    if not name.strip():
        return "A property needs a name."
    if len(name.encode()) > _LONGEST_NAME:
        return f"Blender allows a name of {_LONGEST_NAME} bytes at most. Shorten it."
    if name == GROUP or leftover_names({name: 0}, registered_names()):
        return f"The name '{name}' belongs to an add-on, and is not exported. Choose another."
    return ""


def add(obj: Any, name: str, kind: str) -> None:
    _check(obj, free=name)
    store(obj, name, DEFAULTS[kind], timer=kind == "TIMER")


def remove(obj: Any, name: str) -> None:
    _check(obj)
    del obj[name]
    _mark(obj, name, timer=False)


def rename(obj: Any, name: str, new_name: str) -> None:
    """Its range, its description and its keyframes go with it."""
    if new_name == name:
        return
    _check(obj, free=new_name)
    value = obj[name]
    kind, overridable = (
        kind_of(obj, name, value),
        obj.is_property_overridable_library(path_of(name)),
    )
    store(obj, new_name, value, timer=kind == "TIMER")
    if kind in DEFAULTS:
        obj.id_properties_ui(new_name).update_from(obj.id_properties_ui(name))
    obj.property_overridable_library_set(path_of(new_name), overridable)
    for curve in _curves(obj):
        if curve.data_path == path_of(name):
            curve.data_path = path_of(new_name)
    remove(obj, name)


def retype(obj: Any, name: str, kind: str) -> bool:
    """Returns whether the new type could hold the value."""
    _check(obj)
    old = obj[name]
    try:
        value, kept = _converted(old, type(DEFAULTS[kind]))
    except (TypeError, ValueError, OverflowError):
        value, kept = DEFAULTS[kind], old == ""
    if type(value) is not type(old):
        del obj[name]  # or it would keep the old type's range
    store(obj, name, value, timer=kind == "TIMER")
    return kept


def _converted(old: Any, wanted: type) -> tuple[Any, bool]:
    if type(old) not in _KINDS:
        raise TypeError
    if wanted is str:
        return str(old), True
    words = {"true": 1.0, "false": 0.0}
    number = words[old.lower()] if isinstance(old, str) and old.lower() in words else float(old)
    if wanted is int and abs(number) > _LARGEST_INT:
        raise OverflowError
    value = round(number) if wanted is int else wanted(number)
    return value, value == number


def _curves(obj: Any) -> list[Any]:
    """Its drivers, and the curves of an action that it shares with no other object."""
    data = obj.animation_data
    if data is None:
        return []
    is_own = data.action and data.action.users - data.action.use_fake_user == 1
    return [*data.drivers, *(played_by(data) if is_own else ())]


def _check(obj: Any, free: str = "") -> None:
    if not is_local(obj):
        raise Refused("is from a library, where its properties must be made")
    if free in obj:
        raise Refused(f"already has a property '{free}'")


def store(obj: Any, name: str, value: Any, *, timer: bool) -> None:
    obj[name] = value
    _mark(obj, name, timer=timer)


def _mark(obj: Any, name: str, *, timer: bool) -> None:
    was_timer = name in read_timers(obj)
    if timer and not was_timer:
        obj.rigidkit.timers.add().name = name
    elif was_timer and not timer:
        obj.rigidkit.timers.remove(obj.rigidkit.timers.find(name))
    obj.update_tag()
