"""A body's keyframes as an AnimationPlayer under it.

They are not left to the .glb, since the importer resamples and thins out what it finds there, and
its one player can keep only one clock.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ....engine import Body, Keyframes
from ....engine.turns import turn_between
from ....engine.values import Array
from ...rotations import rotation_matrix
from .. import axes
from ..motion import track_of
from . import naming
from .kinds import release_time
from .text import Fields, SceneText, node_path, numbers, real, string_name, vector3

MOTION, WAIT, SLEEP = "motion", "wait", "sleep"
IN_PHYSICS_TICKS, LINEAR_LOOP, DISCRETE = 0, 1, 1  # Godot's enums
LEAST_LENGTH = 0.001  # s: Godot's own least
TICK = 1 / 60  # s: Godot's, unless a project changes it


def add_player(text: SceneText, node: str, body: Body, keys: Keyframes) -> None:
    first, last = float(keys.times[0]), float(keys.times[-1])
    if (release := release_time(body)) is not None:
        clips = {MOTION: _until_release(body, keys, release)}
    elif keys.loop and last > first:
        clips = {MOTION: _clip(*_poses(keys, first)) | {"loop_mode": LINEAR_LOOP}}
        if first > 0:
            clips = {WAIT: {"length": real(max(first, LEAST_LENGTH))}, **clips}
    else:
        clips = {MOTION: _clip(*_poses(keys))}
    _add(text, node, clips)


def add_sleep(text: SceneText, node: str) -> None:
    """Godot wakes a body as it enters the world, and Godot Physics again in its first tick."""
    at = numbers("PackedFloat32Array", [0, TICK / 2, 1.5 * TICK])
    keys = {"times": at, "update": DISCRETE, "values": [True] * 3}
    _add(text, node, {SLEEP: {"length": real(2 * TICK), **track(0, "value", ".:sleeping", keys)}})


def _add(text: SceneText, node: str, clips: dict[str, Fields]) -> None:
    fields = {"callback_mode_process": IN_PHYSICS_TICKS, **player(text, clips)}
    text.add(naming.PLAYER, naming.PLAYER, node, fields)


def player(text: SceneText, clips: Mapping[str, Fields]) -> Fields:
    """The first of `clips` plays at the start, and a second follows it."""
    first, *later = clips
    library = {name: text.resource("Animation", clip) for name, clip in clips.items()}
    fields: Fields = {
        "libraries": {"": text.resource("AnimationLibrary", {"_data": library})},
        "autoplay": first,
    }
    if later:
        fields[f"next/{first}"] = string_name(later[0])
    return fields


def _poses(keys: Keyframes, start: float = 0.0) -> tuple[Array, Array]:
    """The times, (K,), and the poses, (K, 7): a position and a rotation, Y up."""
    own = track_of(0, keys, start)
    return own.times.astype(np.float64), np.hstack([own.positions, own.rotations])


def _clip(times: Array, poses: Array) -> Fields:
    length = real(max(float(times[-1]), LEAST_LENGTH))
    return {"length": length, **pose_tracks(0, ".", times, poses)}


def pose_tracks(first: int, path: str, times: Array, poses: Array) -> Fields:
    """Two tracks, numbered from `first`."""
    fields: Fields = {}
    eased = np.column_stack([times, np.ones(len(times))])
    tracks = {
        "position_3d": np.hstack([eased, poses[:, :3]]),
        "rotation_3d": np.hstack([eased, poses[:, 3:]]),
    }
    for index, (kind, rows) in enumerate(tracks.items(), first):
        fields |= track(index, kind, path, numbers("PackedFloat32Array", rows))
    return fields


def track(index: int, kind: str, path: str, keys: object) -> Fields:
    own = {"type": kind, "path": node_path(path), "loop_wrap": False, "keys": keys}
    return {f"tracks/{index}/{key}": value for key, value in own.items()}


def _until_release(body: Body, keys: Keyframes, release: float) -> Fields:
    """Moves a frozen RigidBody3D, and ends by thawing it at the speed that it had."""
    times = np.append(np.arange(0, release - TICK / 2, TICK), release)
    poses = _sampled(keys, np.append(release - TICK, times))
    before, after = poses[0], poses[-1]
    center = axes.vector(body.center_of_mass or (0, 0, 0))
    start, end = (pose[:3] + rotation_matrix(tuple(pose[3:])) @ center for pose in (before, after))
    spin = turn_between(before[3:, None], after[3:, None])[:, 0] / TICK
    still = vector3((0, 0, 0))
    changes = {
        "freeze": [True, False],
        "linear_velocity": [still, vector3((end - start) / TICK)],
        "angular_velocity": [still, vector3(spin)],
    }
    fields = _clip(times, poses[1:])
    # Just short of the end, so that rounding cannot put the key past it.
    at = numbers("PackedFloat32Array", [0, release * (1 - 1e-5)])
    for index, (name, values) in enumerate(changes.items(), 2):
        own = {"times": at, "update": DISCRETE, "values": values}
        fields |= track(index, "value", f".:{name}", own)
    return fields


def _sampled(keys: Keyframes, moments: Array) -> Array:
    """(M, 7) poses. Keys are a frame apart, so a straight blend of two rotations is even."""
    times, poses = _poses(keys)
    if keys.loop and (period := times[-1] - times[0]):
        moments = np.where(moments > times[-1], times[0] + (moments - times[0]) % period, moments)
    blended = np.column_stack([np.interp(moments, times, column) for column in poses.T])
    blended[:, 3:] /= np.linalg.norm(blended[:, 3:], axis=1, keepdims=True)
    return blended
