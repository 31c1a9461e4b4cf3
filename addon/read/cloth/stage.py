"""A stage on which a cloth plays its bake, or is simulated, with no trace in the user's file.

A bake is played by the object itself, since a copy has none. Whatever would be simulated is played
by a copy with a cache of its own, in memory. Modifiers are switched on the dependency graph's
evaluated object: on the user's, that would mark the bake as out of date.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import bpy

from ... import handlers
from ..animation import animated_paths
from ..stage import empty_stage
from ..stand_ins import StandIns
from .cast import Cast
from .settings import simulation_of


class ClothStage:
    def __init__(self, stage: Any, copies: dict[Any, Any]) -> None:
        self._stage, self._copies = stage, copies

    def go_to(self, frame: int) -> None:
        with handlers.muted():
            self._stage.frame_set(frame)

    def evaluated(self, obj: Any) -> Any:
        return self._copies.get(obj, obj).evaluated_get(self._stage.view_layers[0].depsgraph)

    @property
    def gravity(self) -> tuple[float, ...]:
        scene = self._stage.view_layers[0].depsgraph.scene_eval
        return tuple(scene.gravity) if scene.use_gravity else ()

    def switch(self, obj: Any, switches: Sequence[bool]) -> None:
        """Turn its modifiers on or off, from the next `go_to` on."""
        for modifier, on in zip(self.evaluated(obj).modifiers, switches, strict=True):
            if modifier.show_viewport != on:
                modifier.show_viewport = on


@contextmanager
def cloth_stage(scene: Any, cast: Cast, start: int, last: int) -> Iterator[ClothStage]:
    """Evaluated at frame `start`."""
    with ExitStack() as undo:
        with handlers.muted():
            stand_ins = undo.enter_context(StandIns())
            stage = undo.enter_context(empty_stage(scene))
            _copy_world(scene, stage)
            stage.frame_current = start
            copies = {obj: stand_ins.copy_of(obj) for obj in cast.copied}
            for copy in copies.values():
                _redirect(copy, copies, stand_ins)
                _give_own_cache(copy, stage, last)
            cloth = copies.get(cast.cloth, cast.cloth)
            if cast.is_simulated and not simulation_of(cloth).show_viewport:
                simulation_of(cloth).show_viewport = True
            followers = [stand_ins.follower_of(copies.get(obj, obj)) for obj in cast.posed]
            around = [copies.get(obj, obj) for obj in cast.around]
            for obj in (*around, stand_ins.watcher_of(cloth), *followers):
                stage.collection.objects.link(obj)
            stage.frame_set(start)
            if any(obj.soft_body for obj in cast.copied):
                undo.enter_context(_active(scene, stage, cast.everyone))
        yield ClothStage(stage, copies)


def _copy_world(scene: Any, stage: Any) -> None:
    stage.gravity, stage.use_gravity = scene.gravity, scene.use_gravity
    for name in ("use_simplify", "simplify_subdivision", "frame_map_old", "frame_map_new"):
        # Setting Simplify, even to what it is, has Blender evaluate objects anew.
        if getattr(stage.render, name) != getattr(scene.render, name):
            setattr(stage.render, name, getattr(scene.render, name))
    if animated_paths(scene) & {"gravity", "use_gravity"}:
        keys = stage.animation_data_create()
        keys.action = scene.animation_data.action
        if slot := getattr(scene.animation_data, "action_slot", None):
            keys.action_slot = slot


def _redirect(copy: Any, copies: dict[Any, Any], stand_ins: StandIns) -> None:
    """Have it refer to the copies of other objects, in place of the originals."""
    if copy.parent in copies:
        inverse = copy.matrix_parent_inverse.copy()
        kind, bone = copy.parent_type, copy.parent_bone
        copy.parent = copies[copy.parent]
        copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse = kind, bone, inverse
    holders = [*copy.modifiers, *copy.constraints]
    if modifier := simulation_of(copy):
        holders += [modifier.settings, modifier.settings.effector_weights]
        holders += [modifier.collision_settings] if modifier.type == "CLOTH" else []
    for holder in holders:
        for field in holder.bl_rna.properties:
            if field.type != "POINTER" or field.is_readonly:
                continue
            value = getattr(holder, field.identifier)
            if isinstance(value, bpy.types.Object) and value in copies:
                setattr(holder, field.identifier, copies[value])
            elif isinstance(value, bpy.types.Collection) and copies.keys() & {*value.all_objects}:
                members = (copies.get(obj, obj) for obj in value.all_objects)
                setattr(holder, field.identifier, stand_ins.collection_of(members))


def _give_own_cache(copy: Any, stage: Any, last: int) -> None:
    """A copy's disk cache names the user's files, which turning it off would delete."""
    if (modifier := simulation_of(copy)) is None:
        return
    cache = modifier.point_cache
    start, end = cache.frame_start, cache.frame_end
    if cache.use_disk_cache or cache.use_external:
        with _within(stage, point_cache=cache):
            bpy.ops.ptcache.add()
    modifier.point_cache.frame_end = max(end, last)
    modifier.point_cache.frame_start = start


def _within(stage: Any, **members: Any) -> Any:
    context: Any = bpy.context
    return context.temp_override(scene=stage, view_layer=stage.view_layers[0], **members)


@contextmanager
def _active(scene: Any, stage: Any, objects: Sequence[Any]) -> Iterator[None]:
    """Blender simulates soft bodies only in an active graph, which writes poses back to the file.

    So the stage ends on the user's frame, and values that they had changed but not keyed return.
    """
    datas = [obj.data for obj in objects if obj.data]
    blocks = [*objects, *datas, *filter(None, (getattr(one, "shape_keys", None) for one in datas))]
    before = [
        (block, path, value)
        for block in blocks
        for path in animated_paths(block)
        if (value := _value(block, path)) is not None
    ]
    with _within(stage):
        bpy.context.evaluated_depsgraph_get()
    try:
        yield
    finally:
        with handlers.muted():
            stage.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        for block, path, value in before:
            if _value(block, path) != value:
                _assign(block, path, value)


def _value(block: Any, path: str) -> Any:
    with suppress(ValueError):  # a curve may outlive what it animated
        value = block.path_resolve(path)
        return value if isinstance(value, (int, float, str)) else tuple(value)
    return None


def _assign(block: Any, path: str, value: Any) -> None:
    if path.endswith('"]'):
        owner, _, key = path[:-2].rpartition('["')
        (block.path_resolve(owner) if owner else block)[bpy.utils.unescape_identifier(key)] = value
    else:
        owner, _, name = path.rpartition(".")
        setattr(block.path_resolve(owner) if owner else block, name, value)
