"""Keeping RigidKit's own evaluations from other add-ons."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy

_NAMES = ("frame_change_pre", "frame_change_post", "depsgraph_update_pre", "depsgraph_update_post")


@contextmanager
def muted() -> Iterator[None]:
    """They would take a passing frame or pose for the artist's, and edit the file to suit."""
    with ExitStack() as undo:
        for name in _NAMES:
            handlers = getattr(bpy.app.handlers, name)
            undo.callback(handlers.extend, list(handlers))
            handlers.clear()
        yield
