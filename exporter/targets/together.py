"""Animations as one, for readers that play only one at a time."""

from __future__ import annotations

import math

import numpy as np

from .glb import Glb, Json
from .names import unique_names

NAME = "All"
_SAME_TIME = 1e-4  # s: far under a frame, and over the rounding of float32 times


def add_together(glb: Glb) -> None:
    """All that plays, as the first animation. Else a viewer would show a cape without its walk."""
    animations: list[Json] = glb.document.get("animations", [])
    playing = [each for each in animations if is_marked(each, "autoplay")]
    if len(playing) < 2:
        return
    end = max(length_of(glb, each) for each in playing)
    parts = [_repeated(glb, each, end) if is_marked(each, "loop") else each for each in playing]
    (name,) = unique_names([NAME], str, (each.get("name", "") for each in animations))
    animations.insert(0, joined(name, parts))


def is_marked(animation: Json, quality: str) -> bool:
    return bool(animation.get("extras", {}).get("rigidkit", {}).get(quality))


def length_of(glb: Glb, animation: Json) -> float:
    accessors = glb.document["accessors"]
    return float(max(accessors[each["input"]]["max"][0] for each in animation["samplers"]))


def joined(name: str, animations: list[Json]) -> Json:
    channels: list[Json] = []
    samplers: list[Json] = []
    for animation in animations:
        channels += [c | {"sampler": len(samplers) + c["sampler"]} for c in animation["channels"]]
        samplers += animation["samplers"]
    return {"name": name, "channels": channels, "samplers": samplers}


def _repeated(glb: Glb, animation: Json, end: float) -> Json:
    """A loop, with all its keys up to `end`."""
    length = length_of(glb, animation)
    if not 0 < length < end - _SAME_TIME:
        return animation
    starts = length * np.arange(math.ceil(end / length))[:, None]
    samplers = []
    for sampler in animation["samplers"]:
        own, values = glb.floats(sampler["input"])[:, 0], glb.floats(sampler["output"])
        times = (starts + own).ravel()
        kept = (np.diff(times, prepend=-1) > _SAME_TIME) & (times < end + _SAME_TIME)
        keys = values.reshape(len(own), -1)[np.flatnonzero(kept) % len(own)]
        clock = glb.add_accessor(times[kept].astype(np.float32), bounds=True)
        output = glb.add_accessor(keys.reshape(-1, values.shape[1]))
        samplers.append({"input": clock, "output": output})
    return animation | {"samplers": samplers}
