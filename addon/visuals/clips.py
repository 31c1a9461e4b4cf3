"""What moves, as glTF animations: one for each action."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.targets.glb import Glb, Json
from ...exporter.targets.names import unique_names
from ..read.text import name_of
from ..units import frame_rate
from .actions import active_action, frames_of
from .places import Played
from .recording import Recording, Take

UNNAMED = "Timeline"  # the clip for what drivers, constraints and NLA strips move
STILL = 1e-5  # a change that is less, as a share of the value or of 1, is float32's noise
_CYCLIC = 1e-3  # m, or as a share: a cycle may differ from the last by what nobody sees

Channels = Mapping[str, Array]  # by glTF's name for the property: (F, N, width), for N nodes
Tracks = dict[tuple[int, str], Array]  # by node and property: (F, width)


@dataclass(frozen=True, eq=False)
class Mover:
    """Nodes that move as one: a single node, or a skeleton's."""

    name: str  # of the object, for findings
    nodes: Sequence[int]
    leaders: Sequence[Any]  # the objects or shape keys whose actions can move it, nearest first
    sample: Callable[[Played], Channels]
    loop: bool = False


@dataclass(frozen=True)
class Cue:
    """How an object's animation is cut, to stay in step with the cloth that it wears."""

    skipped: int = 0  # frames at the timeline's start
    period: int | None = None  # frames: it loops in whole cycles of these
    cloth: int = field(default=1, compare=False)  # frames in the cloth's loop: whole cycles too


@dataclass
class _Clip:
    action: Any
    extras: Json | None
    tracks: Tracks = field(default_factory=dict)
    least: int = 1  # frames that it lasts, though nothing may change in the last of them


def add_clips(
    glb: Glb,
    scene: Any,
    movers: Sequence[Mover],
    recordings: tuple[Recording, list[Take]],
    cues: Mapping[Any, Cue],
    findings: list[Finding],
) -> None:
    """An object's cue also holds for all that it carries."""
    timeline, takes = recordings
    span = range(scene.frame_start, scene.frame_end + 1)
    takes_of: dict[Any, list[Take]] = {}
    for take in takes:
        takes_of.setdefault(take.owner, []).append(take)
    playing: dict[tuple[Any, bool, bool], _Clip] = {}
    stored: dict[Any, _Clip] = {}
    for mover in movers:
        channels = mover.sample(timeline)
        if tracks := _tracks(mover, channels, channels):
            action = next(filter(None, map(active_action, mover.leaders)), None)
            cue = next((cues[each] for each in mover.leaders if each in cues), Cue())
            own = frames_of(action) if action else span[:1]
            if cycles := _in_cycles(tracks, cue, len(span)):
                tracks, loop, least = cycles, True, len(next(iter(cycles.values())))
            else:
                loop = mover.loop
                tracks = {key: _from(cue.skipped, rows, loop) for key, rows in tracks.items()}
                least = len(span) if loop else min(own.stop, span.stop) - span.start - cue.skipped
                findings += _on_range(mover, action, own, span)
            extras = {"rigidkit": {"autoplay": True, "loop": loop}}
            clip = playing.setdefault((action, loop, bool(cycles)), _Clip(action, extras))
            clip.tracks, clip.least = clip.tracks | tracks, least
        for take in (take for leader in mover.leaders for take in takes_of.get(leader, ())):
            if tracks := _tracks(mover, mover.sample(take), channels):
                clip = stored.setdefault(take.action, _Clip(take.action, None))
                clip.tracks, clip.least = tracks | clip.tracks, len(frames_of(take.action))
    clips = [*playing.values(), *stored.values()]
    names = unique_names((name_of(clip.action) if clip.action else UNNAMED for clip in clips), str)
    for name, clip in zip(names, clips, strict=True):
        glb.add("animations", {"name": name, **_animation(glb, clip, frame_rate(scene))})


def differs(values: Array, others: Array) -> Array:
    result: Array = np.abs(values - others) > STILL * np.maximum(np.abs(others), 1)
    return result


def _tracks(mover: Mover, channels: Channels, start: Channels) -> Tracks:
    """Those that leave the start pose. A skeleton has all or none, so that clips can be changed."""
    moving = [path for path, values in channels.items() if differs(values, start[path][0]).any()]
    paths = list(channels) if moving and len(mover.nodes) > 1 else moving
    numbered = enumerate(mover.nodes)
    return {(node, path): channels[path][:, index] for index, node in numbered for path in paths}


def _in_cycles(tracks: Tracks, cue: Cue, frames: int) -> Tracks | None:
    """The fewest of the cloth's loops that cover the timeline's `frames`, if the tracks cycle."""
    if (period := cue.period) is None or period > frames:
        return None
    whole = {key: rows[np.arange(frames) % len(rows)] for key, rows in tracks.items()}
    for (_, path), rows in whole.items():
        later, before = rows[period:], rows[: frames - period]
        if path == "rotation":  # a whole turn changes a quaternion's sign
            later = later * np.sign((later * before).sum(axis=1, keepdims=True))
        if not np.allclose(later, before, atol=_CYCLIC):
            return None
    order = np.arange(max(math.ceil((frames - 1) / cue.cloth), 1) * cue.cloth + 1) % period
    return {key: rows[order] for key, rows in whole.items()}


def _from(frame: int, rows: Array, loop: bool) -> Array:
    return np.roll(rows, -frame, axis=0) if loop else rows[min(frame, len(rows) - 1) :]


def _on_range(mover: Mover, action: Any, own: range, span: range) -> Iterator[Finding]:
    if own.start < span.start or own.stop > span.stop:
        message = (
            f"The action '{name_of(action)}' has frames {own[0]} to {own[-1]}, but its clip only "
            f"what plays in the scene's {span[0]} to {span[-1]}."
        )
        remedy = "Widen the scene's frame range, or stash the action to export it whole."
        yield Finding("animation-cut", "note", mover.name, message, remedy)


def _animation(glb: Glb, clip: _Clip, rate: float) -> Json:
    changes = (differs(values, values[-1]).any(axis=1) for values in clip.tracks.values())
    ends = (int(np.flatnonzero(changed).max(initial=-1)) + 2 for changed in changes)
    count = max(clip.least, *ends)
    samplers: list[Json] = []
    channels, clocks = [], {}
    for (node, path), values in clip.tracks.items():
        padded = values[np.arange(count).clip(max=len(values) - 1)]
        frames = _needed(padded)
        if (key := frames.tobytes()) not in clocks:
            clocks[key] = glb.add_accessor((frames / rate).astype(np.float32), bounds=True)
        kept = padded[frames].astype(np.float32)
        output = glb.add_accessor(kept.ravel() if path == "weights" else kept)
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": clocks[key], "output": output})
    animation: Json = {"channels": channels, "samplers": samplers}
    return animation | {"extras": clip.extras} if clip.extras else animation


def _needed(values: Array) -> Array:
    """The first and the last frame, and all but those in the midst of a standstill."""
    needed = np.zeros(len(values), bool)
    if differs(values, values[0]).any():
        changed = (values[1:] != values[:-1]).any(axis=1)
        needed[1:-1] = changed[1:] | changed[:-1]
    needed[[0, -1]] = True
    return np.flatnonzero(needed)
