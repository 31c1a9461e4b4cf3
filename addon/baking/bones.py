"""A ragdoll's fall, as keys on its armature's bones. The armature itself is keyed to hold still."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.ragdoll.figures import Figure
from ..posing import Poser, bones_of
from ..read import baked
from ..read.animation import animated_paths
from ..read.baked_bones import is_bone_path, take_over_bones
from ..read.curves import played_by, strips_of
from ..read.stubs import constraints_of
from ..read.text import name_of
from ..settings.bake import FIRST_SLOT
from . import actions
from .channels import solve
from .reduction import kept_frames
from .rotations import leverage, values_of
from .surroundings import settings_of

STILL = 1e-5  # a channel that changes by less holds only float32's noise


class Keys(NamedTuple):
    bone: str
    values: Array  # (F, K)
    kept: Array  # (F,) bool: the frames that get a key


def key_figure(
    scene: Any,
    obj: Any,
    figure: Figure,
    positions: Array,
    rotations: Array,
    frames: Array,
    metres_per_unit: float,
    tolerance: float,
) -> list[Finding]:
    """For L limbs at F `frames`: (L, F, 3) and (L, F, 4). `obj` must have no bake."""
    bones = bones_of(obj, figure)
    if reason := _hindrance(obj, bones):
        message = f"It is simulated, but gets no keys, as {reason[0]}."
        return [Finding("bake-skipped", "warning", figure.item.name, message, reason[1])]
    assert bones is not None
    poser, to_own = Poser(figure), np.linalg.inv(figure.item.matrix)
    poses = zip(positions.swapaxes(0, 1), rotations.swapaxes(0, 1), strict=True)
    wanted = (to_own @ figure.bone_matrices(*each) for each in poses)
    bases = np.stack([poser.bases(bones, pose) for pose in wanted], axis=1)
    animated = animated_paths(obj)

    place = figure.item.matrix / np.array([metres_per_unit] * 3 + [1])[:, None]
    reach, slack = _allowance(figure, place, tolerance)
    keys = {
        path: entry
        for bone, basis in zip(bones, bases, strict=True)
        for path, entry in _keys_of(bone, basis, animated, reach, slack)
    }
    _hold_still(scene, obj, place, frames)
    take_over_bones(obj, obj.rigidkit.bake, keys)
    _write(obj.animation_data.action, keys, frames)
    obj.update_tag(refresh={"OBJECT", "DATA", "TIME"})
    return []


def _hindrance(obj: Any, bones: list[Any] | None) -> tuple[str, str] | None:
    if bones is None:
        return "its bones were edited during the simulation", "Try again."
    if obj.data.pose_position != "POSE":
        return "it is in Rest Position", "Switch its armature to Pose Position."
    data = obj.animation_data
    if data is None:
        return None
    # Reading it could then not tell what these strips say from what the bake replaced.
    layered = _bone_paths([curve for strip in strips_of(data) for curve in played_by(strip)])
    if layered & _bone_paths(played_by(data)):
        return "NLA strips share its pose with its action", "Mute their tracks, or merge them."
    return None


def _bone_paths(curves: Any) -> set[str]:
    return set(filter(is_bone_path, (name_of(c, "data_path") for c in curves if not c.mute)))


def _hold_still(scene: Any, obj: Any, place: Array, frames: Array) -> None:
    """Its own keys and its parents' would otherwise carry the fallen figure off."""
    settings = settings_of(scene, [obj], len(frames))
    (channels,) = solve([np.tile(place, (len(frames), 1, 1))], settings)
    is_carried = np.ptp(np.hstack([channels.location, channels.rotation]), axis=0).max() > STILL
    actions.write(obj, channels, frames, (frames == frames[0]) | is_carried, {})


def _write(action: Any, keys: dict[str, Keys], frames: Array) -> None:
    """In place of the bones' curves that the baked action has copied from the earlier one."""
    holder, _ = actions.holder_of(action, FIRST_SLOT)
    for curve in [each for each in holder.fcurves if is_bone_path(name_of(each, "data_path"))]:
        holder.fcurves.remove(curve)
    for path, (bone, values, kept) in keys.items():
        group = holder.groups.get(bone) or holder.groups.new(bone)
        for index, column in enumerate(values[kept].T):
            actions.add_curve(holder, group, path, index, frames[kept], column)


def _allowance(figure: Figure, place: Array, tolerance: float) -> tuple[float, float]:
    """How far a turn reaches, and the error that each bone may add, in the armature's units."""
    heads = figure.rig.pose[figure.limbs >= 0, :3, 3]
    reach = 2 * float(np.linalg.norm(np.ptp(heads, axis=0)) + np.median(figure.rig.lengths))
    return reach, tolerance / float(np.linalg.norm(place[:3, :3], 2)) / len(figure.rows)


def _keys_of(
    bone: Any, bases: Array, animated: set[str], reach: float, slack: float
) -> Iterator[tuple[str, Keys]]:
    """Each data path that needs keys, for the bone to have these `bases`, (F, 4, 4)."""
    mode, name = bone.rotation_mode, name_of(bone)
    scales = np.linalg.norm(bases[:, :3, :3], axis=1) * np.sign(np.linalg.det(bases))[:, None]
    axes, turn = bases[:, :3, :3] / np.where(scales, scales, 1)[:, None], baked.rotation_path(mode)
    turns = values_of(axes[None], mode, np.array([getattr(bone, turn)]))[0]
    locations, first = bases[:, :3, 3] * (not bone.bone.use_connect), np.arange(len(bases)) == 0
    kept = np.ones(len(bases), bool)
    if slack > 0:
        kept = kept_frames(locations[None], turns[None] * leverage(mode) * reach, slack)[0]
    for channel, values in {"location": locations, turn: turns, "scale": scales}.items():
        path, noise = bone.path_from_id(channel), STILL * (reach if values is locations else 1)
        if np.ptp(values, axis=0).max() > noise:
            yield path, Keys(name, values, kept)
        elif path in animated or np.abs(values[0] - getattr(bone, channel)).max() > noise:
            yield path, Keys(name, values, first)
    for constraint in constraints_of(bone):  # they had their say in the start pose
        yield constraint.path_from_id("enabled"), Keys(name, np.zeros((len(bases), 1)), first)
