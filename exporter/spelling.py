"""Help with files that people type: their encodings, their slips, and how to quote them."""

from __future__ import annotations

import codecs
import difflib
import json
from collections.abc import Iterable

_LONGEST_QUOTE = 40  # characters: enough to recognise a value, and the message stays one line


def decode(data: bytes) -> str:
    """UTF-8 with or without a byte-order mark, or the UTF-16 that Windows' tools write."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig")


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to `word`, or all of them if none is near."""
    known = list(choices)
    nearest = difflib.get_close_matches(word[:100].strip().casefold(), known, n=1)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"Choose from: {', '.join(known)}."


def quote(value: object) -> str:
    """`value` in a few words, however large or deeply nested it is."""
    if isinstance(value, (list, tuple)):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "a group of keys"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    plain = value is None or isinstance(value, (str, int, float))
    text = json.dumps(value, ensure_ascii=False) if plain else str(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
