"""JSON laid out for people and for diffs: an entry on a line or a few.

Each call of the encoder costs as much as spelling several values, so all functions here take the
many values that stand at one depth, and give a text for each.
"""

from __future__ import annotations

import io
import json
from itertools import chain, islice
from typing import Any

import numpy as np

from ...engine.values import Array
from .digits import spell_arrays

_WIDTH = 100  # columns; an array or a text that is longer still gets a single line
_INDENT = "  "
_RUN = 250  # entries that are laid out at once: their texts stay in the processor's cache
_inline = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode

_ARRAY = "\0"  # holds an array's place until all are spelt. JSON itself has it only as an escape
_DIVIDER = "\1"  # a value that parts the others, where many are spelt as one list
_TABLE = ("[{", "[\n")  # how the text of a list of groups starts
_ALONE = ("{", _ARRAY, *_TABLE)  # and that of any value that shares no line


def lay_out(document: dict[str, Any]) -> bytes:
    """Each key of the top level starts a line, and so does each entry of its lists."""
    arrays: list[Array] = []
    lines = []
    for key, value in document.items():
        [text] = (_tables if _is_table(value) else _blocks)([value], _INDENT, arrays)
        lines.append(_label(key) + text)
    texts = to_utf8(_enclose("{", lines, "}", "")).split(_ARRAY.encode())
    # Run by run, so that the digits need memory only once: fresh pages cost as much as spelling.
    runs = (spell_arrays(arrays[first : first + _RUN]) for first in range(0, len(arrays), _RUN))
    lists = chain(chain.from_iterable(runs), [b"\n"])
    file = io.BytesIO()
    file.writelines(chain.from_iterable(zip(texts, lists, strict=True)))
    return file.getvalue()


def to_utf8(text: str) -> bytes:
    """A name that was not valid UTF-8 in Blender holds lone surrogates: they become escapes."""
    return text.encode("utf-8", "backslashreplace")


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _tables(tables: list[list[Any]], indent: str, arrays: list[Array]) -> list[str]:
    """An entry on each line, or on several."""
    entries = list(chain.from_iterable(tables))
    runs = (entries[first : first + _RUN] for first in range(0, len(entries), _RUN))
    texts = chain.from_iterable(_groups(run, indent + _INDENT, arrays) for run in runs)
    return [_enclose("[", list(islice(texts, len(table))), "]", indent) for table in tables]


def _groups(groups: list[dict[str, Any]], indent: str, arrays: list[Array]) -> list[str]:
    """Each on one line if it fits. Or else short values share lines, and others get their own."""
    values = list(chain.from_iterable(map(dict.values, groups)))
    texts = iter(_blocks(values, indent + _INDENT, arrays))
    labels = {key: _label(key) for key in set().union(*groups)}
    width, results = _WIDTH - len(indent + _INDENT) - 1, []
    for group in groups:
        lines: list[str] = []
        room = 0
        for key, text in zip(group, texts, strict=False):
            member = labels[key] + text
            if text.startswith(_ALONE):
                lines.append(member)
                room = 0
            elif (room := room - len(member) - 2) >= 0:
                lines[-1] += ", " + member
            else:
                lines.append(member)
                room = width - len(member)
        line = "{" + ", ".join(lines) + "}"
        fits = len(indent) + len(line) <= _WIDTH and _ARRAY not in line
        results.append(line if fits else _enclose("{", lines, "}", indent))
    return results


def _blocks(values: list[Any], indent: str, arrays: list[Array]) -> list[str]:
    """Each on one line, but for the groups and tables that are too long. Fills `arrays`."""
    held = [index for index, value in enumerate(values) if type(value) is np.ndarray]
    arrays += (values[index] for index in held)
    values = values.copy()
    for index in held:
        values[index] = None
    texts = _each_inline(values)
    for index in held:
        texts[index] = _ARRAY
    room = _WIDTH - len(indent)
    long = [index for index, text in enumerate(texts) if len(text) > room]
    for start, spread in ("{", _groups), (_TABLE, _tables):
        if chosen := [index for index in long if texts[index].startswith(start)]:
            blocks = spread([values[index] for index in chosen], indent, arrays)
            for index, block in zip(chosen, blocks, strict=True):
                texts[index] = block
    return texts


def _each_inline(values: list[Any]) -> list[str]:
    divided = [_DIVIDER] * (2 * len(values) - 1)
    divided[::2] = values
    whole, divider = _inline(divided)[1:-1], _inline(_DIVIDER)
    if whole.count(divider) != len(values) - 1:  # a user has that very text
        return [_inline(value) for value in values]
    return whole.split(f", {divider}, ")


def _label(key: str) -> str:
    return _inline(key) + ": "


def _enclose(opening: str, lines: list[str], closing: str, indent: str) -> str:
    start = "\n" + indent + _INDENT
    return f"{opening}{start}{(',' + start).join(lines)}\n{indent}{closing}"
