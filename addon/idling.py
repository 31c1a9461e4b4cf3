"""Keeps Blender from evaluating a file as it opens it, where no window shows the result.

Blender evaluates each window's scene before and after an operator, and builds its rigid body world.
That takes most of the time of opening a level, and grows with the square of its bodies. Reading has
no use for it, so meanwhile the windows are given empty scenes.
"""

from __future__ import annotations

from typing import Any

import bpy

from .read.text import name_of

_NAME = ".RigidKit idle"


class IdleWindows:
    """A context, at whose end each window has its scene back, with nothing evaluated."""

    def __init__(self) -> None:
        self._swapped: list[tuple[Any, Any]] = []  # scenes, each with the empty one in its place

    def __enter__(self) -> IdleWindows:
        self.take_over()
        return self

    def __exit__(self, *_: object) -> None:
        for scene, empty in self._swapped:
            empty.user_remap(scene)  # assigning `window.scene` would evaluate it
            bpy.data.scenes.remove(empty)

    def take_over(self) -> None:
        """Call this again once a file has loaded: the earlier scenes went with theirs."""
        self._swapped = []
        managers: Any = bpy.data.window_managers if bpy.app.background else ()
        for scene in {window.scene for manager in managers for window in manager.windows}:
            empty = bpy.data.scenes.new(_NAME)
            # A window knows its view layer by name, and would forget one that is absent.
            first, *others = map(name_of, scene.view_layers)
            empty.view_layers[0].name = first
            for name in others:
                empty.view_layers.new(name)
            self._swapped.append((scene, empty))
            scene.user_remap(empty)
