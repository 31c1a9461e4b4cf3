"""Custom properties, with their types."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...exporter.findings import Finding
from ...exporter.properties import Properties, Property, Reference
from ..settings import GROUP
from .leftovers import is_group, leftover_names, registered_names
from .physics import read_timers
from .text import custom_values, is_damaged, name_of, repaired

_DEEPEST = 32  # levels of nesting; many JSON parsers stop at 64, and each level here takes two
_LARGEST = float(np.finfo(np.float32).max)  # stays finite in a game that reads single precision


class PropertyReader:
    """Reads objects' properties, and adds to `findings` whatever it had to change."""

    def __init__(self, names: Mapping[Any, str], findings: list[Finding]) -> None:
        self._names = names
        self._findings = findings
        self._registered = registered_names()

    def of_object(self, evaluated: Any) -> tuple[Properties, Properties]:
        """The artist's properties and the add-ons', each in the order of their names."""
        values, system = custom_values(evaluated), _system_items(evaluated)
        if not values and not system:
            return {}, {}
        leftovers = leftover_names(values, self._registered)
        for key, value in system.items():
            if key not in values:
                values[key] = value
                leftovers.add(key)
        values.pop(GROUP, None)

        name, timers = self._names[evaluated.original], read_timers(evaluated.original)
        # Most exports leave the add-ons' out, so what is wrong with them is nobody's concern.
        loud, quiet = (
            _Converter(name, self._names, self._findings),
            _Converter(name, self._names, []),
        )
        own, addons = {}, {}
        for key in sorted(values):
            if key in leftovers:
                addons[key] = quiet.convert(key, values[key])
                continue
            own[key] = loud.convert(key, loud.enum_item(evaluated, key, values[key]))
            if key in timers and own[key].type in ("float", "int"):
                own[key] = Property("timer", float(own[key].at(0)))  # type: ignore[arg-type]
        return own, addons


def _system_items(obj: Any) -> dict[str, Any]:
    """Where Blender 5 keeps add-ons' settings."""
    group = obj.bl_system_properties_get() if bpy.app.version >= (5, 0) else None
    return custom_values(group) if group else {}


class _Converter:
    """Turns the values of one object into properties. A `path` names a value in findings."""

    def __init__(self, owner: str, names: Mapping[Any, str], findings: list[Finding]) -> None:
        self._owner = owner
        self._names = names
        self._report = findings.append

    def enum_item(self, obj: Any, key: str, value: Any) -> Any:
        """An enum's identifier in place of its number; any other value as it is."""
        if type(value) is not int or is_damaged(key):
            return value
        item = obj.path_resolve(f'["{bpy.utils.escape_identifier(key)}"]')
        if not isinstance(item, str) or not item:
            return value
        message = f"The enum property '{key}' is exported as the string '{item}'."
        remedy = "Use an integer property if the game needs the number."
        self._report(Finding("property-enum", "note", self._owner, message, remedy))
        return item

    def convert(self, path: str, value: Any, depth: int = 0) -> Property:
        if is_damaged(path) or (isinstance(value, str) and repaired(value) != value):
            message = (
                f"The property '{path}' has text that is not UTF-8; those bytes became U+FFFD."
            )
            remedy = "Type its name and its value again."
            self._report(Finding("text-not-utf8", "warning", self._owner, message, remedy))
        if isinstance(value, bool):
            return Property("bool", value)
        if isinstance(value, int):
            return Property("int", value)
        if isinstance(value, float):
            return Property("float", self._finite(path, value))
        if isinstance(value, str):
            return Property("string", repaired(value))
        if isinstance(value, bytes):
            message = f"The property '{path}' holds bytes, exported as an array of integers."
            remedy = "Store a string if it is text."
            self._report(Finding("property-bytes", "note", self._owner, message, remedy))
            return Property("array", tuple(Property("int", byte) for byte in value))
        if value is None or isinstance(value, bpy.types.ID):
            return Property("reference", None if value is None else self._reference(value))
        return self._container(path, value, depth + 1)

    def _container(self, path: str, value: Any, depth: int) -> Property:
        if depth > _DEEPEST:
            message = f"The property '{path}' lies over {_DEEPEST} levels deep, and is left empty."
            remedy = "Flatten the property."
            self._report(Finding("property-too-deep", "warning", self._owner, message, remedy))
            return Property("group", {}) if is_group(value) else Property("array", ())
        if is_group(value):
            items = custom_values(value)
            return Property(
                "group",
                {key: self.convert(f"{path}.{key}", items[key], depth) for key in sorted(items)},
            )
        parts = value.to_list() if hasattr(value, "to_list") else value
        if getattr(value, "typecode", "") == "b":
            parts = [bool(part) for part in parts]
        return Property("array", tuple(self.convert(path, part, depth) for part in parts))

    def _finite(self, path: str, value: float) -> float:
        if math.isfinite(value):
            return value
        result = 0.0 if math.isnan(value) else math.copysign(_LARGEST, value)
        message = f"The property '{path}' holds {value}, which is exported as {result:g}."
        remedy = "Give it a finite value."
        self._report(Finding("property-not-finite", "warning", self._owner, message, remedy))
        return result

    def _reference(self, block: Any) -> Reference:
        block = block.original
        return Reference(block.id_type.lower(), self._names.get(block) or name_of(block))
