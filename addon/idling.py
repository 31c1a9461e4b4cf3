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
        self._layers: list[tuple[Any, Any]] = []  # windows, each with its view layer before

    def __enter__(self) -> IdleWindows:
        self.take_over()
        # A window takes the view layer that a file was saved with only if none is named as its own.
        self._layers = [(window, window.view_layer) for window in _windows()]
        for window in _windows():
            window.view_layer = window.scene.view_layers.new(_NAME)
        return self

    def __exit__(self, *_: object) -> None:
        for window, layer in self._layers:
            window.view_layer = layer
        for scene, empty in self._swapped:
            empty.user_remap(scene)  # assigning `window.scene` would evaluate it
            bpy.data.scenes.remove(empty)

    def take_over(self) -> None:
        """Call this again once a file has loaded: the earlier scenes went with theirs."""
        self._swapped, self._layers = [], []
        for scene in {window.scene for window in _windows()}:
            empty = bpy.data.scenes.new(_NAME)
            # A window knows its view layer by name, and would forget one that is absent.
            first, *others = map(name_of, scene.view_layers)
            empty.view_layers[0].name = first
            for name in others:
                empty.view_layers.new(name)
            self._swapped.append((scene, empty))
            scene.user_remap(empty)


def _windows() -> list[Any]:
    """Those that nobody sees."""
    managers: Any = bpy.data.window_managers if bpy.app.background else ()
    return [window for manager in managers for window in manager.windows]
