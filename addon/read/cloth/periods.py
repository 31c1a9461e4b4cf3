"""After how many frames the actions that move a cloth come round again."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from ..curves import played_by, strips_of

_MOST_REPEATS = 8  # of a cycle that is no whole number of frames, until it meets a frame again


def period_of(objects: Iterable[Any]) -> int | None:
    """The least number of frames that holds each of their cycles a whole number of times."""
    blocks = (one for obj in objects for one in (obj, getattr(obj.data, "shape_keys", None)))
    animated = filter(None, (getattr(block, "animation_data", None) for block in blocks))
    lengths = {length for data in animated for length in _cycles(data) if length > 1}
    whole = [Fraction(length).limit_denominator(_MOST_REPEATS).numerator for length in lengths]
    return math.lcm(*whole) if whole else None


def _cycles(data: Any) -> Iterator[float]:
    yield from _action_cycles(data)
    for strip in strips_of(data) if data.use_nla else ():
        if strip.mute:
            continue
        if strip.repeat > 1:
            yield (strip.action_frame_end - strip.action_frame_start) * strip.scale
        else:
            yield from (length * strip.scale for length in _action_cycles(strip))


def _action_cycles(user: Any) -> list[float]:
    lengths = []
    for curve in played_by(user):
        cycles = next((one for one in curve.modifiers if one.type == "CYCLES"), None)
        if cycles and not (curve.mute or cycles.mute) and cycles.mode_after != "NONE":
            first, last = curve.range()
            lengths.append((last - first) * (2 if cycles.mode_after == "MIRROR" else 1))
    action = user.action
    if not lengths and action and action.use_frame_range and action.use_cyclic:
        return [action.frame_end - action.frame_start]
    return lengths
