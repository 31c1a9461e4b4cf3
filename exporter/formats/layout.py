"""JSON laid out for people and for diffs: an entry on a line or a few, in the fewest digits."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from ...engine.values import Array

_WIDTH = 100  # columns; an array or a text that is longer still gets a single line
_INDENT = "  "
_inline = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

# float64 holds these exactly, so a whole number divided by one is the nearest to that decimal.
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(23)])
_EASY = (1e-13, 1e6)  # the magnitudes whose 6 to 9 digits need no other power


def lay_out(document: dict[str, Any]) -> str:
    """Each key of the top level starts a line, and so does each entry of its lists."""
    lines = [
        f"{_inline(key)}: {_list(value, _INDENT) if _is_table(value) else _block(value, _INDENT)}"
        for key, value in document.items()
    ]
    return _enclose("{", lines, "}", "") + "\n"


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _block(value: Any, indent: str) -> str:
    if isinstance(value, np.ndarray):
        return spell_array(value)
    if isinstance(value, dict) and any(isinstance(item, np.ndarray) for item in value.values()):
        return _object(value, indent)
    text = _inline(value)
    if len(indent) + len(text) <= _WIDTH:
        return text
    if isinstance(value, dict):
        return _object(value, indent)
    return _list(value, indent) if _is_table(value) else text


def _list(entries: list[Any], indent: str) -> str:
    return _enclose("[", [_block(entry, indent + _INDENT) for entry in entries], "]", indent)


def _object(entries: dict[str, Any], indent: str) -> str:
    """Short values share lines; groups and tables get their own."""
    lines: list[str] = []
    room = 0
    for key, value in entries.items():
        text = f"{_inline(key)}: {_block(value, indent + _INDENT)}"
        alone = isinstance(value, (dict, np.ndarray)) or _is_table(value)
        if not alone and len(text) + 2 <= room:
            lines[-1] += ", " + text
        else:
            lines.append(text)
        room = 0 if alone else _WIDTH - len(indent + _INDENT) - len(lines[-1]) - 1
    return _enclose("{", lines, "}", indent)


def _enclose(opening: str, lines: list[str], closing: str, indent: str) -> str:
    start = "\n" + indent + _INDENT
    return f"{opening}{start}{(',' + start).join(lines)}\n{indent}{closing}"


def spell_array(flat: Array) -> str:
    """Integers, or float32 values in the shortest decimals that read back to the same bits."""
    # Meshes repeat their numbers a lot, and spelling is the slow part: spell each one once.
    is_float = flat.dtype.kind == "f"
    bits, inverse = np.unique(flat.view("<u4") if is_float else flat, return_inverse=True)
    if is_float:
        words = [repr(number) for number in _shortest(bits.view("<f4")).tolist()]
        words = [word if word == "-0.0" else word.removesuffix(".0") for word in words]
    else:
        words = [str(number) for number in bits.tolist()]
    return "[" + ", ".join(np.array(words, object)[inverse].tolist()) + "]"


def _shortest(values: Array) -> Array:
    """For each float32, the float64 with the fewest digits that rounds to it."""
    result: Array = values.astype(np.float64)
    easy = (np.abs(result) >= _EASY[0]) & (np.abs(result) < _EASY[1])
    pending = np.flatnonzero(easy)
    # Fewer than six digits show as zeros at the end of six, and nine are always enough.
    for digits in range(6, 10):
        exact = result[pending]
        scale = _POWERS_OF_TEN[digits - 1 - np.floor(np.log10(np.abs(exact))).astype(np.int64)]
        rounded = np.rint(exact * scale) / scale
        fits = rounded.astype(np.float32) == values[pending]
        result[pending[fits]] = rounded[fits]
        pending = pending[~fits]
    for index in np.flatnonzero(~easy):
        short = float(np.format_float_scientific(values[index], unique=True))
        if np.float32(short) == values[index]:  # rounding twice, through float64, can miss
            result[index] = short
    return result
