"""Keyframes and the weights of morph targets as glTF animation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...engine import Body, Keyframes
from ..rotations import unflipped
from ..scene import Placement, Scene, SceneBody
from . import axes
from .glb import Glb, Json
from .morphs import Morphing
from .names import folded

NAME, LOOP = "Motion", "_loop"  # of clips. Godot loops one whose name ends so.


@dataclass(frozen=True)
class Track:
    """One entry's poses, Y up, to be interpolated linearly."""

    entry: int  # its index among the Scene's entries
    times: NDArray[np.float32]  # (K,) s, from the clip's start
    positions: NDArray[np.float32]  # (K, 3)
    rotations: NDArray[np.float32]  # (K, 4), of unit length, each on the near side of the last


@dataclass(frozen=True)
class Clip:
    """Tracks that share a clock. All of a Scene's clips play at once."""

    name: str
    tracks: tuple[Track, ...]
    loop: bool
    length: float  # s
    delay: float  # s for which a loop holds its first pose, before its first round
    morphing: tuple[int, Morphing] | None = None  # with its entry's index


def is_animated(body: Body) -> bool:
    """With no handovers, a body stays as it starts: one that starts dynamic ignores its keys."""
    return body.keyframes is not None and body.motion == "kinematic"


def clips_of(
    scene: Scene,
    taken: Iterable[str] = (),
    morphs: Mapping[int, Morphing] | None = None,
    first: int = 0,
) -> list[Clip]:
    """One for each cloth, one for all else that plays once, and one for each timing of a loop.

    `taken` names are avoided. The keyframes of entries before the `first` are left out.
    """
    entries, used = scene.entries, set(map(folded, taken))
    every = enumerate(map(_keyframes_of, entries))
    keyed = {index: keys for index, keys in every if keys and index >= first}
    clips = []
    for index, morphing in (morphs or {}).items():
        length, keys = float(morphing.times[-1]), keyed.get(index)
        own: tuple[Track, ...] = ()
        if keys and index >= len(scene.bodies) and _keeps_time(keys, morphing):
            own = (track_of(index, keyed.pop(index), 0.0),)
            length = max(length, float(keys.times[-1]))
        name = _free_name(entries[index].name, morphing.loop, used)
        clips.append(Clip(name, own, morphing.loop, length, 0.0, (index, morphing)))
    groups: dict[tuple[float, float] | None, list[Track]] = {}
    for index, keys in keyed.items():
        start, end = float(keys.times[0]), float(keys.times[-1])
        timing = (start, end) if keys.loop and end > start else None
        groups.setdefault(timing, []).append(track_of(index, keys, start if timing else 0.0))
    return clips + [
        Clip(
            _free_name(NAME, timing is not None, used),
            tuple(tracks),
            loop=timing is not None,
            length=max(float(track.times[-1]) for track in tracks),
            delay=timing[0] if timing else 0.0,
        )
        for timing, tracks in groups.items()
    ]


def add_motion(glb: Glb, scene: Scene, morphs: Mapping[int, Morphing] | None = None) -> list[Clip]:
    """Animates the entries, which are the first roots of `glb`. Returns the clips that it added."""
    taken = [animation.get("name", "") for animation in glb.document.get("animations", ())]
    clips = clips_of(scene, taken, morphs)
    for clip in clips:
        glb.add("animations", _animation(glb, clip))
    return clips


def _keyframes_of(entry: SceneBody | Placement) -> Keyframes | None:
    if isinstance(entry, Placement):
        return entry.keyframes
    return entry.body.keyframes if is_animated(entry.body) else None


def _keeps_time(keys: Keyframes, morphing: Morphing) -> bool:
    if keys.loop and morphing.loop:
        return bool(np.allclose(keys.times[[0, -1]], morphing.times[[0, -1]]))
    return keys.loop == morphing.loop


def track_of(entry: int, keys: Keyframes, start: float) -> Track:
    """With its times counted from `start`."""
    rotations = unflipped(keys.rotations / np.linalg.norm(keys.rotations, axis=1, keepdims=True))
    times = keys.times - np.float32(start)
    return Track(entry, times, axes.rows(keys.positions), axes.rows(rotations))


def _free_name(stem: str, loop: bool, used: set[str]) -> str:
    """It joins those that are `used`."""
    ending = LOOP if loop else ""
    names = (f"{stem}_{number}{ending}" if number > 1 else stem + ending for number in count(1))
    name = next(name for name in names if folded(name) not in used)
    used.add(folded(name))
    return name


def _animation(glb: Glb, clip: Clip) -> Json:
    samplers: list[Json] = []
    channels = []
    for track in clip.tracks:
        times = glb.add_accessor(track.times, bounds=True)
        for path, values in (("translation", track.positions), ("rotation", track.rotations)):
            target = {"node": glb.roots[track.entry], "path": path}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": glb.add_accessor(values)})
    if clip.morphing:
        entry, morphing = clip.morphing
        target = {"node": glb.roots[entry], "path": "weights"}
        channels.append({"sampler": len(samplers), "target": target})
        times = glb.add_accessor(morphing.times, bounds=True)
        samplers.append({"input": times, "output": glb.add_accessor(morphing.weights.ravel())})
    extras = {"rigidkit": {"autoplay": True, "loop": clip.loop}}  # as the painter marks its own
    return {"name": clip.name, "channels": channels, "samplers": samplers, "extras": extras}
