"""Asks Blender for the parents, deltas and scales within which objects' channels act."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ..read.animation import animated_paths
from ..read.baked import rotation_path
from ..read.modifiers import is_simulated
from ..read.stage import played
from ..read.stand_ins import StandIns
from .channels import Setting

_OWN_PATHS = ("rotation_", "scale", "delta_")


def settings_of(scene: Any, objects: Sequence[Any], frames: int) -> list[Setting]:
    """Over so many `frames` from the scene's first, with whatever is baked so far playing."""
    keyed = [obj for obj in objects if any(p.startswith(_OWN_PATHS) for p in animated_paths(obj))]
    children = {_hook(obj): obj for obj in objects if obj.parent}
    own, parents = _play(scene, keyed, children, frames) if keyed or children else ({}, {})
    result = []
    for obj in objects:
        setting = _joined(own[obj]) if obj in own else _own(obj)
        if obj.parent:
            inverse = np.array(obj.matrix_parent_inverse, np.float64)
            setting = replace(setting, parents=parents[_hook(obj)], parent_inverse=inverse)
        result.append(setting)
    return result


def _hook(obj: Any) -> tuple[Any, ...]:
    """What `obj` hangs from. Siblings share one."""
    return obj.parent, obj.parent_type, obj.parent_bone, obj.parent_vertices[:]


def _play(
    scene: Any, keyed: list[Any], children: dict[Any, Any], frames: int
) -> tuple[dict[Any, list[Setting]], dict[Any, Array]]:
    own, parents = defaultdict(list), defaultdict(list)
    simulated = set(filter(is_simulated, bpy.data.objects))
    with StandIns() as stand_ins:
        probes = {hook: stand_ins.sibling_of(obj) for hook, obj in children.items()}
        cast = [*probes.values(), *map(stand_ins.follower_of, keyed)]
        # A played run may outlast the timeline.
        span = range(scene.frame_start, scene.frame_start + frames)
        beyond = span if span[-1] > scene.frame_end else None
        with played(scene, cast, simulated, with_bakes=True, frames=beyond) as depsgraphs:
            for depsgraph in islice(depsgraphs, frames):
                for obj in keyed:
                    own[obj].append(_own(obj.evaluated_get(depsgraph)))
                for hook, probe in probes.items():
                    parents[hook].append(probe.evaluated_get(depsgraph).matrix_world.copy())
    return own, {hook: np.nan_to_num(np.array(each, np.float64)) for hook, each in parents.items()}


def _own(obj: Any) -> Setting:
    mode, delta_scale = obj.rotation_mode, np.array([obj.delta_scale[:]])
    return Setting(
        mode,
        np.array(getattr(obj, rotation_path(mode))[:]),
        delta_scale * obj.scale[:],
        delta_scale,
        np.array([obj.delta_location[:]]),
        _delta_rotation(obj),
    )


def _delta_rotation(obj: Any) -> Array | None:
    """(1, 3, 3). Python cannot reach the delta of an axis and angle, and nor can an artist."""
    if obj.rotation_mode == "QUATERNION" and any(obj.delta_rotation_quaternion[1:]):
        return np.array([obj.delta_rotation_quaternion.normalized().to_matrix()], np.float64)
    if rotation_path(obj.rotation_mode) == "rotation_euler" and any(obj.delta_rotation_euler):
        delta = obj.delta_rotation_euler.copy()
        delta.order = obj.rotation_mode
        return np.array([delta.to_matrix()], np.float64)
    return None


def _joined(frames: list[Setting]) -> Setting:
    turns = [np.eye(3)[None] if f.delta_rotations is None else f.delta_rotations for f in frames]
    return replace(
        frames[0],
        scales=np.concatenate([frame.scales for frame in frames]),
        delta_locations=np.concatenate([frame.delta_locations for frame in frames]),
        delta_rotations=np.concatenate(turns),
    )
