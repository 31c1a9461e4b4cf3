"""Bodies' keyframes as glTF animation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...engine import Body, Keyframes
from ..scene import Scene
from . import axes
from .glb import Glb, Json
from .names import folded

NAME, LOOP = "Motion", "_loop"  # of clips. Godot loops one whose name ends so.


@dataclass(frozen=True)
class Track:
    """One body's poses in the world, Y up, to be interpolated linearly."""

    body: int  # its index in the Scene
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


def is_animated(body: Body) -> bool:
    """With no handovers, a body stays as it starts: one that starts dynamic ignores its keys."""
    return body.keyframes is not None and body.motion == "kinematic"


def clips_of(scene: Scene, taken: Iterable[str] = ()) -> list[Clip]:
    """One for all that plays once, and one for each timing of a loop. `taken` names are avoided."""
    groups: dict[tuple[float, float] | None, list[Track]] = {}
    for index, entry in enumerate(scene.bodies):
        if (keys := entry.body.keyframes) and is_animated(entry.body):
            first, last = float(keys.times[0]), float(keys.times[-1])
            timing = (first, last) if keys.loop and last > first else None
            groups.setdefault(timing, []).append(track_of(index, keys, first if timing else 0.0))
    used = set(map(folded, taken))
    return [
        Clip(
            _free_name(LOOP if timing else "", used),
            tuple(tracks),
            loop=timing is not None,
            length=max(float(track.times[-1]) for track in tracks),
            delay=timing[0] if timing else 0.0,
        )
        for timing, tracks in groups.items()
    ]


def add_motion(glb: Glb, scene: Scene) -> list[Clip]:
    """Animates the bodies, which are the first roots of `glb`. Returns the clips that it added."""
    taken = [animation.get("name", "") for animation in glb.document.get("animations", ())]
    clips = clips_of(scene, taken)
    for clip in clips:
        glb.add("animations", _animation(glb, clip))
    return clips


def track_of(body: int, keys: Keyframes, start: float) -> Track:
    """With its times counted from `start`."""
    rotations = keys.rotations / np.linalg.norm(keys.rotations, axis=1, keepdims=True)
    flips = np.where((rotations[1:] * rotations[:-1]).sum(axis=1) < 0, -1, 1)
    rotations[1:] *= flips.cumprod()[:, None]
    times = keys.times - np.float32(start)
    return Track(body, times, axes.rows(keys.positions), axes.rows(rotations))


def _free_name(ending: str, used: set[str]) -> str:
    """It joins those that are `used`."""
    names = (f"{NAME}_{number}{ending}" if number > 1 else NAME + ending for number in count(1))
    name = next(name for name in names if folded(name) not in used)
    used.add(folded(name))
    return name


def _animation(glb: Glb, clip: Clip) -> Json:
    samplers: list[Json] = []
    channels = []
    for track in clip.tracks:
        times = glb.add_accessor(track.times, bounds=True)
        for path, values in (("translation", track.positions), ("rotation", track.rotations)):
            target = {"node": glb.roots[track.body], "path": path}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": glb.add_accessor(values)})
    extras = {"rigidkit": {"autoplay": True, "loop": clip.loop}}  # as the painter marks its own
    return {"name": clip.name, "channels": channels, "samplers": samplers, "extras": extras}
