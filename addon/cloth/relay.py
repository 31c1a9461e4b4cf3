"""Properties that store nothing. This module must not import bpy: `callbacks` says why."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any


def relayed(
    name: str, read: Callable[[str], Any], write: Callable[[str, Any], None]
) -> dict[str, Any]:
    """The `get` and `set` of a property that stands for `name`, by a module's own functions."""
    reader, writer = weakref.ref(read), weakref.ref(write)

    def get(owner: Any) -> Any:
        alive = reader()
        return alive(name) if alive else 0

    def put(owner: Any, value: Any) -> None:
        if alive := writer():
            alive(name, value)

    return {"get": get, "set": put}
