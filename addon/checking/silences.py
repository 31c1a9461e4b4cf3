"""The codes of the findings that an object is not told of."""

from __future__ import annotations

from typing import Any

from ..editing.access import is_editable
from ..editing.bodies import Refused
from ..read.physics import read_silenced
from ..read.text import name_of


def silence(obj: Any, code: str) -> None:
    _require_editable(obj)
    if code not in read_silenced(obj):
        obj.rigidkit.silenced.add().name = code
    obj.update_tag()


def unsilence(obj: Any, code: str) -> None:
    _require_editable(obj)
    entries = obj.rigidkit.silenced
    for index in reversed(range(len(entries))):
        if name_of(entries[index]) == code:
            try:
                entries.remove(index)
            except TypeError:  # an override may remove only what it has added
                raise Refused("is silenced in its library") from None
    obj.update_tag()


def _require_editable(obj: Any) -> None:
    if not is_editable(obj):
        raise Refused("is linked. Change it in its library, or override it")
