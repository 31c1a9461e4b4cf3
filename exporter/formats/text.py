"""The JSON form, `.rk.json`."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any

import numpy as np

from ...engine.values import Array
from .. import spelling
from ..findings import RigidKitError
from ..scene import Scene
from .document import FORMAT, Document, damaged, from_document, truncated, wrong_kind
from .faults import Fault, expected
from .kinds import Arrays
from .layout import lay_out

_LAST_COMMA = re.compile(r",\s*[]}]")
_BY_HAND = "Correct it, or export the file again."


def encode(document: Document) -> bytes:
    return lay_out(document)


def decode(data: bytes) -> Scene:
    try:
        text = spelling.decode(data)
    except UnicodeDecodeError as error:
        if not data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
            raise wrong_kind("some other kind of file") from None
        if error.reason in ("unexpected end of data", "truncated data"):
            raise truncated("it ends in the middle of a letter") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise damaged(f"line {line} is not UTF-8 text", "Save it as UTF-8.") from None
    if "\0" in text[:2]:
        raise wrong_kind("not UTF-8 text")
    if not text.strip():
        raise truncated("it is empty")
    if not text.lstrip().startswith("{") and f'"{FORMAT}"' not in text:
        raise wrong_kind("some other kind of file")
    return from_document(parse(text), _Lists())


def parse(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise _syntax_error(text, error) from None
    except RecursionError:
        raise damaged("its lists and groups are nested too deeply", _BY_HAND) from None
    except ValueError:
        raise damaged("it holds a number with thousands of digits", _BY_HAND) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep the last of two equal keys, and drop the other without a word."""
    result = dict(pairs)
    if len(result) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        where = (
            f"the entry named {spelling.quote(result['name'])}" if "name" in result else "a group"
        )
        raise damaged(f"the key {spelling.quote(key)} stands twice in {where}", _BY_HAND)
    return result


def _syntax_error(text: str, error: json.JSONDecodeError) -> RigidKitError:
    unclosed = error.msg.startswith("Unterminated") or "}" not in text[error.pos :]
    if unclosed and error.msg != "Extra data":
        return truncated(f"it ends on line {error.lineno}, before its last bracket")
    here = text[error.pos : error.pos + 2]
    problem = spelling.pasted(here[:1]) or error.msg.removesuffix(" at").lower()
    if here in ("//", "/*") or here.startswith("#"):
        problem = "JSON has no comments"
    elif _at_last_comma(text, error.pos):
        problem = "JSON allows no comma before a closing bracket"
    return damaged(f"line {error.lineno}, column {error.colno}: {problem}", _BY_HAND)


def _at_last_comma(text: str, position: int) -> bool:
    """Python 3.13 points at such a comma, and earlier ones at the bracket after it."""
    comma = text.rfind(",", 0, position + 1)
    match = _LAST_COMMA.match(text, max(comma, 0))
    return match is not None and position < match.end()


class _Lists(Arrays):
    def read(self, data: Any, dtype: str) -> Array:
        if not isinstance(data, list):
            raise expected("a list of numbers", data)
        # NumPy would take true and "1" for numbers too.
        if not set(map(type, data)) <= {int, float}:
            index = next(index for index, item in enumerate(data) if type(item) not in (int, float))
            raise expected("a number", data[index]).inside(index)
        try:
            return np.array(data, np.float64)
        except OverflowError:
            raise Fault("one of the numbers is far too large") from None
