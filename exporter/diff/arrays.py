"""Changes in what is too large to list: meshes, keys, curves and clips."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...engine.values import Array
from ..clip import Clip
from ..wording import counted, length_text
from . import noise
from .changes import Change
from .places import Place
from .words import ARROW, angle_text, told

POINT_LISTS = frozenset({"points", "positions", "centers"})
_NORMAL_NOISE = 2e-3  # a small face's normal magnifies its corners' noise; this is 0.1 degrees


def array_changes(place: Place, old: Array, new: Array) -> Iterator[Change]:
    if old.shape != new.shape:
        yield told(place, old, new, f"{len(old):,} {ARROW} {len(new):,}")
    elif old.dtype.kind != "f":
        if not np.array_equal(old, new):
            yield told(place, old, new, "changed")
    elif place.name in POINT_LISTS:
        if distance := noise.shift(old, new):
            yield told(place, old, new, f"moved by up to {length_text(distance)}")
    elif place.name == "rotations":
        if angle := noise.turn(old, new):
            yield told(place, old, new, f"turned by up to {angle_text(angle)}")
    elif not noise.same_numbers(old, new, _NORMAL_NOISE if place.name == "normals" else 0):
        yield told(place, old, new, "changed")


def motion_changes(place: Place, old: Clip, new: Clip) -> Iterator[Change]:
    """By where the vertices go, since many sets of targets and weights give one motion."""
    if len(old.weights) != len(new.weights):
        frames = f"{len(old.weights):,} {ARROW} {counted(len(new.weights), 'frame')}"
        yield told(place, old, new, frames)
    elif len(old.points) == len(new.points):  # or else its mesh has changed, which is told
        frames_apart = map(noise.shift, _offsets(old), _offsets(new))
        if distance := max(frames_apart, default=0):
            yield told(place, old, new, f"differs by up to {length_text(distance)}")


def _offsets(clip: Clip) -> Iterator[Array]:
    targets = clip.targets.astype(float)
    return (np.tensordot(weights, targets, 1)[clip.points] for weights in clip.weights)
