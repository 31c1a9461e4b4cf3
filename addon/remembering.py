"""What a panel has worked out, kept from one redraw to the next."""

from __future__ import annotations

from collections.abc import Callable
from operator import is_not
from typing import Any

_memory: dict[str, tuple[Any, Any]] = {}  # by subject: what it was made from, and the result


def remembered(subject: str, make: Callable[..., Any], *given: Any) -> Any:
    """`make(*given)`, made anew only when one of `given` is another object."""
    if subject not in _memory or any(map(is_not, _memory[subject][0], given)):
        _memory[subject] = given, make(*given)
    return _memory[subject][1]


def forget_all() -> None:
    _memory.clear()
