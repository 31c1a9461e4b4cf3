"""Blender's handlers: adding and removing ours, and keeping our evaluations from the others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

_NAMES = ("frame_change_pre", "frame_change_post", "depsgraph_update_pre", "depsgraph_update_post")


def install(hooks: Iterable[tuple[Any, Any]]) -> None:
    """Put each handler in its list of `bpy.app.handlers`, unless it is there."""
    for handlers, handler in hooks:
        if handler not in handlers:
            handlers.append(handler)


def uninstall(hooks: Iterable[tuple[Any, Any]]) -> None:
    for handlers, handler in hooks:
        if handler in handlers:
            handlers.remove(handler)


@contextmanager
def muted() -> Iterator[None]:
    """They would take a passing frame or pose for the artist's, and edit the file to suit."""
    with ExitStack() as undo:
        for name in _NAMES:
            handlers = getattr(bpy.app.handlers, name)
            undo.callback(handlers.extend, list(handlers))
            handlers.clear()
        yield
