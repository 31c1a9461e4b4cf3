"""CPU seconds to turn a finished simulation into keys, in RigidKit and in Blender."""

from __future__ import annotations

import time
from typing import Any

import bpy

from engines.blender import stage
from rigidkit.addon.baking.bake import Bake
from scenes import pile_of


def version() -> str:
    return f"bpy {bpy.app.version_string}"


def ours(bodies: int, frames: int) -> float:
    """All of the operator's work but `simulate`, and Blender's first evaluation of the keys."""
    scene = _open_pile(bodies, frames)
    start = time.process_time()
    bake = Bake.of(scene)
    reading = time.process_time() - start
    run = bake.simulate()
    start = time.process_time()
    bake.write(run, tolerance=0.0)
    scene.frame_set(scene.frame_current)
    seconds = reading + time.process_time() - start
    _check_keys(scene, bodies)
    return seconds


def blenders(bodies: int, frames: int) -> float:
    scene = _open_pile(bodies, frames)
    bpy.ops.ptcache.bake_all(bake=True)  # so that the operator only reads the cache
    window = bpy.context.window_manager.windows[0]
    view = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=view):
        start = time.process_time()
        bpy.ops.rigidbody.bake_to_keyframes(frame_start=1, frame_end=frames)
        seconds = time.process_time() - start
    _check_keys(scene, bodies)
    return seconds


def _open_pile(bodies: int, frames: int) -> Any:
    scene = stage(pile_of(bodies), frames - 1)
    for item in scene.objects:
        item.select_set(True)
    bpy.context.view_layer.objects.active = scene.objects["Body 1"]
    return scene


def _check_keys(scene: Any, bodies: int) -> None:
    """Neither side may win by keying less."""
    actions = (item.animation_data.action for item in scene.objects if item.animation_data)
    keyed = sum(action.frame_range[1] == scene.frame_end for action in actions)
    if keyed != bodies:
        raise RuntimeError(f"{keyed} of {bodies} bodies are keyed to the last frame")
