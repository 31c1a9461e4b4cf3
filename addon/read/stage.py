"""Evaluating objects away from the scene that the artist works in.

A stage is a temporary scene with no rigid body world, so nothing in it is simulated. Three of
Blender's habits keep it from leaving a trace:

- `Scene.frame_set` evaluates a dependency graph without making it the active one, and only the
  active one writes poses, animated values and caches back to the file's own data.
- `foreach_set` on a list of `bpy.data` tells no graph, so no cache goes out of date.
- A graph evaluates copies, so the flags can be put back as soon as it has run.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import compress
from typing import Any

import bpy
from bpy.types import Collection, Object, Scene

from .. import handlers
from .baked import Unbaked
from .text import custom_values, is_damaged

_NAME = ".RigidKit"


@contextmanager
def staged(
    scene: Scene,
    collections: Iterable[Collection],
    objects: Iterable[Object],
    hidden: Container[Object],
) -> Iterator[Any]:
    """The given objects at `scene`'s start frame. Of all objects, only `hidden` are so there."""
    with _stage(scene, collections, objects) as stage:
        with _undisturbed(hidden):
            _begin(stage, with_bakes=False)
        yield stage.view_layers[0].depsgraph


@contextmanager
def played(
    scene: Scene,
    objects: Iterable[Object],
    hidden: Container[Object],
    *,
    with_bakes: bool = False,
    frames: Iterable[int] | None = None,
) -> Iterator[Iterator[Any]]:
    """As `staged`, but at each of `frames`, or of `scene`'s. Baked keys play only `with_bakes`."""

    def depsgraphs() -> Iterator[Any]:
        unbaked = _begin(stage, with_bakes)
        if frames is None:
            yield stage.view_layers[0].depsgraph
        rest = range(scene.frame_start + 1, scene.frame_end + 1)
        for frame in rest if frames is None else frames:
            if unbaked:
                unbaked.go_to(frame)
            stage.frame_set(frame)
            yield stage.view_layers[0].depsgraph

    with _stage(scene, (), objects) as stage, _undisturbed(hidden):
        yield depsgraphs()


def empty_stage(scene: Scene) -> AbstractContextManager[Scene]:
    """One on which nothing is evaluated yet, and every object's flags stay as they are."""
    return _stage(scene, (), ())


def stay_hidden(objects: Iterable[Object]) -> tuple[set[Object], list[Object]]:
    """Those that a library disables, and those in a collection that it disables.

    A stage cannot clear a library's flags. The former need a stand-in, the latter a link to it.
    """
    if not bpy.data.libraries:
        return set(), []
    wanted = list(objects)
    inside = {obj for one in filter(_is_shut, bpy.data.collections) for obj in one.all_objects}
    return set(filter(_is_shut, wanted)), [obj for obj in wanted if obj in inside]


def _is_shut(block: Any) -> bool:
    return bool(block.hide_viewport and block.is_property_readonly("hide_viewport"))


def _begin(stage: Scene, with_bakes: bool) -> Unbaked | None:
    stage.frame_set(stage.frame_start)
    unbaked = None if with_bakes else Unbaked(stage.view_layers[0].depsgraph)
    if unbaked:
        unbaked.go_to(stage.frame_start)
        stage.frame_set(stage.frame_start)
    return unbaked


@contextmanager
def _stage(
    scene: Scene, collections: Iterable[Collection], objects: Iterable[Object]
) -> Iterator[Scene]:
    stage = bpy.data.scenes.new(_NAME)
    try:
        _copy_context(scene, stage)
        for collection in collections:
            stage.collection.children.link(collection)
        for obj in objects:
            stage.collection.objects.link(obj)
        yield stage
    finally:
        bpy.data.scenes.remove(stage)


@contextmanager
def _undisturbed(hidden: Container[Object]) -> Iterator[None]:
    with handlers.muted(), ExitStack() as undo:
        _hide(undo, bpy.data.objects, hidden)
        _hide(undo, bpy.data.collections, ())
        yield


def _copy_context(scene: Scene, stage: Scene) -> None:
    """What drivers and geometry nodes may ask of the active scene."""
    stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
    stage.frame_start, stage.frame_end = scene.frame_start, scene.frame_end
    stage.camera = scene.camera
    for key, value in custom_values(scene).items():
        if isinstance(value, (int, float)) and not is_damaged(key):
            stage[key] = value


def _hide(undo: ExitStack, blocks: Any, hidden: Container[Any]) -> None:
    before, wanted = _flags(blocks), [block in hidden for block in blocks]
    if before != wanted:
        locked = [block.is_property_readonly("hide_viewport") for block in blocks]
        undo.callback(_set_flags, blocks, before, locked)
        _set_flags(blocks, wanted, locked)


def _flags(blocks: Any) -> list[bool]:
    flags = [False] * len(blocks)
    blocks.foreach_get("hide_viewport", flags)
    return flags


def _set_flags(blocks: Any, flags: list[bool], locked: list[bool]) -> None:
    """Blender gives the value of a linked or overridden block to the next, so it is left out.

    Should it ever stop doing so, reading back shows that, and a plain write follows.
    """
    free = [not each for each in locked]
    given = list(compress(flags, free))
    blocks.foreach_set("hide_viewport", given + [False] * sum(locked))
    if list(compress(_flags(blocks), free)) != given:
        blocks.foreach_set("hide_viewport", flags)
