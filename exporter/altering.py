"""`dataclasses.replace` for what is done once an object, at a fraction of its cost."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")


def altered(value: T, **fields: object) -> T:
    """A copy of a dataclass with other `fields`. Nothing is checked, or worked out anew."""
    copy = object.__new__(type(value))
    object.__setattr__(copy, "__dict__", value.__dict__ | fields)
    return copy
