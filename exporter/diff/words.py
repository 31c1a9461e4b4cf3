"""Values before and after, as words and as plain data."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine import Keyframes, Material
from ...engine.values import ALL_BITS
from ..clip import Clip
from ..properties import Property, Reference
from ..scene import SceneFracture
from ..soft.entry import Surface
from ..visual import Visual, VisualMaterial
from ..wording import counted, number_text
from .changes import Change
from .members import has_members, members, type_of
from .places import Place

ARROW = "→"
LONGEST_LIST = 8  # items that are spelt out; more would drown the line
_DIGITS = range(3, 18)  # from what is easy to read to what tells any two floats apart
_BITS = frozenset({"group", "mask", "ray_mask"})


def replaced(place: Place, old: object, new: object) -> Change:
    """Such as "mass 10 → 12 kg", with as many digits as it takes to show a difference."""
    for digits in _DIGITS:
        before, after = (_text(side, place, digits) for side in (old, new))
        if before != after:
            break
    if place.unit and _is_numeric(new):
        after += f" {place.unit}"
    elif place.unit and _is_numeric(old):
        before += f" {place.unit}"
    return told(place, old, new, f"{before} {ARROW} {after}" if before != after else "changed")


def told(place: Place, old: object, new: object, words: str) -> Change:
    return Change(place.field, plain(old), plain(new), place.says(words))


def angle_text(radians: float) -> str:
    return f"{number_text(math.degrees(radians))} deg"


def plain(value: Any) -> object:
    """What JSON can hold."""
    if isinstance(value, Property):
        return {"type": value.type, "value": plain(value.value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if summary := _summary(value):
        return summary
    if has_members(value):
        return plain(members(value))
    return list(map(plain, value)) if isinstance(value, tuple) else value


def _is_numeric(value: object) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def _summary(value: object) -> str:
    """Words for what is too large to spell out."""
    match value:
        case Visual():
            return counted(len(value.triangles), "triangle")
        case Surface():
            return _summary(value.visual)
        case Clip():
            return counted(len(value.weights), "frame")
        case Keyframes():
            return counted(len(value.times), "key")
        case SceneFracture():
            return counted(len(value.pieces), "piece")
        case np.ndarray():
            return counted(len(value), "value")
    return ""


def _text(value: Any, place: Place, digits: int) -> str:
    match value:
        case None | ():
            return "none"
        case bool():
            return "on" if value else "off"
        case str():
            return value if value.isidentifier() else json.dumps(value, ensure_ascii=False)
        case int() if place.name in _BITS:
            return _layers(value)
        case int() | float():
            return number_text(math.degrees(value) if "deg" in place.unit else value, digits)
        case Property():
            return _property_text(value, digits)
        case Reference() | VisualMaterial():
            return _text(value.name, place, digits)
        case tuple() if len(value) > LONGEST_LIST:
            return counted(len(value), "item")
        case tuple():
            return f"({', '.join(_text(item, place, digits) for item in value)})"
    return _summary(value) or _settings_text(value, place, digits)


def _settings_text(value: object, place: Place, digits: int) -> str:
    parts = []
    for name, item in members(value).items():
        if item is None or (isinstance(value, Material) and name.endswith("_combine")):
            continue
        inner = Place(turns=place.turns).member(value, name)
        unit = inner.unit if _is_numeric(item) else ""
        parts.append(inner.says(f"{_text(item, inner, digits)} {unit}"))
    return f"({', '.join(parts)})" if parts else type_of(value)


def _property_text(item: Property, digits: int) -> str:
    value = item.value
    if isinstance(value, Mapping):
        return f"a group of {len(value)}"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float):  # Blender's are often float32, with a long tail in decimal
        return repr(float(f"{value:.{max(digits, 6)}g}"))
    return str(value) if isinstance(value, int) else _text(value, Place(), digits)


def _layers(bits: int) -> str:
    """Counted from 1, as Blender does."""
    numbers = [str(bit + 1) for bit in range(ALL_BITS.bit_length()) if bits >> bit & 1]
    if bits in (0, ALL_BITS):
        return "all" if bits else "none"
    return numbers[0] if len(numbers) == 1 else f"({', '.join(numbers)})"
