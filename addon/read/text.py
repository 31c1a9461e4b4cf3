"""Names as valid text. Old and damaged files hold bytes that are not UTF-8."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


def name_of(struct: Any, attribute: str = "name") -> str:
    """A Blender string, with U+FFFD for each byte that is not UTF-8."""
    try:
        return repaired(getattr(struct, attribute))
    except UnicodeDecodeError as error:
        return error.object.decode("utf-8", "replace")


def repaired(text: str) -> str:
    """`text` without the lone surrogates that stand for undecodable bytes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def custom_values(group: Any) -> dict[str, Any]:
    """Like `dict(group.items())`, which crashes Blender on a key that is not UTF-8."""
    keys, unique, items = iter(group.keys()), UniqueNames(), {}
    for value in group.values():
        try:
            key = next(keys)
        except UnicodeDecodeError as error:
            key = error.object.decode("utf-8", "replace")
        items[unique.take(key)] = value
    return items


def is_damaged(text: str) -> bool:
    return "\N{REPLACEMENT CHARACTER}" in text


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


class UniqueNames:
    """Hands out each name once; repeats get .001, .002 and so on, as in Blender."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._repeats = dict.fromkeys(taken, 0)

    def __contains__(self, name: str) -> bool:
        return name in self._repeats

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._repeats:
            self._repeats[wanted] += 1
            name = f"{wanted}.{self._repeats[wanted]:03}"
        self._repeats[name] = 0
        return name
