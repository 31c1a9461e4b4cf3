"""Evaluating objects at the start frame, away from the scene that the artist works in.

A stage is a temporary scene with no rigid body world, so nothing in it is simulated. Three of
Blender's habits keep it from leaving a trace:

- `Scene.frame_set` evaluates a dependency graph without making it the active one, and only the
  active one writes poses, animated values and caches back to the file's own data.
- `foreach_set` changes a flag without telling any graph, so no cache goes out of date.
- A graph evaluates copies, so the flags can be put back as soon as it has run.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Collection, Depsgraph, Object, Scene

Switches = Mapping[Object, Sequence[bool]]  # for each of an object's modifiers, whether it is on

_HANDLERS = (
    "frame_change_pre",
    "frame_change_post",
    "depsgraph_update_pre",
    "depsgraph_update_post",
)
_NAME = ".RigidKit"


@contextmanager
def staged(
    scene: Scene, collections: Iterable[Collection], objects: Iterable[Object], switches: Switches
) -> Iterator[Depsgraph]:
    """The given objects, hidden or not, evaluated at `scene`'s start frame."""
    stage = bpy.data.scenes.new(_NAME)
    try:
        _copy_context(scene, stage)
        for collection in collections:
            stage.collection.children.link(collection)
        for obj in objects:
            stage.collection.objects.link(obj)
        with ExitStack() as undo:
            _mute_handlers(undo)
            for blocks in (bpy.data.objects, bpy.data.collections):
                _switch(undo, blocks, "hide_viewport", [False] * len(blocks))
            for obj, flags in switches.items():
                _switch(undo, obj.modifiers, "show_viewport", flags)
            stage.frame_set(scene.frame_start)
        yield stage.view_layers[0].depsgraph
    finally:
        bpy.data.scenes.remove(stage)


def _copy_context(scene: Scene, stage: Scene) -> None:
    """What drivers and geometry nodes may ask of the active scene."""
    stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
    stage.frame_start, stage.frame_end = scene.frame_start, scene.frame_end
    stage.camera = scene.camera
    try:
        numbers = [(key, value) for key, value in scene.items() if isinstance(value, (int, float))]
    except UnicodeDecodeError:  # no driver can spell such a key
        numbers = []
    for key, value in numbers:
        stage[key] = value


def _switch(undo: ExitStack, items: Any, flag: str, values: Sequence[bool]) -> None:
    before = [False] * len(items)
    items.foreach_get(flag, before)
    if before != list(values):
        undo.callback(items.foreach_set, flag, before)
        items.foreach_set(flag, values)


def _mute_handlers(undo: ExitStack) -> None:
    """Other add-ons would take the stage's frame for the artist's, and edit the file to suit."""
    for name in _HANDLERS:
        handlers = getattr(bpy.app.handlers, name)
        undo.callback(handlers.extend, list(handlers))
        handlers.clear()
