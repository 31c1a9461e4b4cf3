"""Bodies' keyframes as glTF animation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...engine import Body, Keyframes
from ..scene import Scene
from . import axes
from .glb import Glb, Json
from .names import unique_names

ONCE, LOOP = "Motion", "Motion_loop"  # clips' names. Several engines loop one that ends so.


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
            groups.setdefault(timing, []).append(_track(index, keys, first if timing else 0.0))
    names = unique_names((LOOP if timing else ONCE for timing in groups), str, taken)
    return [
        Clip(
            name,
            tuple(tracks),
            loop=timing is not None,
            length=max(float(track.times[-1]) for track in tracks),
            delay=timing[0] if timing else 0.0,
        )
        for name, (timing, tracks) in zip(names, groups.items(), strict=True)
    ]


def add_motion(glb: Glb, scene: Scene) -> list[Clip]:
    """Animates the bodies, which are the first roots of `glb`. Returns the clips that it added."""
    taken = [animation.get("name", "") for animation in glb.document.get("animations", ())]
    clips = clips_of(scene, taken)
    for clip in clips:
        glb.add("animations", _animation(glb, clip))
    return clips


def _track(body: int, keys: Keyframes, start: float) -> Track:
    rotations = keys.rotations / np.linalg.norm(keys.rotations, axis=1, keepdims=True)
    flips = np.where((rotations[1:] * rotations[:-1]).sum(axis=1) < 0, -1, 1)
    rotations[1:] *= flips.cumprod()[:, None]
    times = keys.times - np.float32(start)
    return Track(body, times, axes.rows(keys.positions), axes.rows(rotations))


def _animation(glb: Glb, clip: Clip) -> Json:
    samplers: list[Json] = []
    channels = []
    for track in clip.tracks:
        times = glb.add_accessor(track.times, bounds=True)
        for path, values in (("translation", track.positions), ("rotation", track.rotations)):
            target = {"node": glb.roots[track.body], "path": path}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": glb.add_accessor(values)})
    return {"name": clip.name, "channels": channels, "samplers": samplers}
