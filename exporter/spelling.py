"""Help with files that people type: their encodings, their slips, and how to quote them."""

from __future__ import annotations

import codecs
import difflib
import json
import unicodedata
from collections.abc import Iterable

_LONGEST_QUOTE = 40  # characters: enough to recognise a value, and the message stays one line


def decode(data: bytes) -> str:
    """UTF-8 with or without a byte-order mark, or Windows' UTF-16, with any line ends."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def pasted(letter: str) -> str | None:
    """What `letter` is, if it is one that comes with text copied from a page or a chat."""
    if letter == "`":
        return "a Markdown backtick does not belong here"
    if letter and not letter.isascii() and not letter.isalnum():
        name = unicodedata.name(letter, f"U+{ord(letter):04X}").lower()
        return f"a {name} does not belong here"
    return None


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to `word`, or all of them if none is near."""
    known = list(choices)
    near = nearest(word, known)
    return f'Did you mean "{near}"?' if near else f"Choose from: {', '.join(known)}."


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """None if no choice is near enough for `word` to be a slip."""
    return next(iter(difflib.get_close_matches(word[:100].strip().casefold(), choices, n=1)), None)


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
