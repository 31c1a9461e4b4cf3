"""Clips in a document, where their arrays are flat and the counts follow from their lengths."""

from __future__ import annotations

from typing import Any

from ...engine.values import Array
from ..clip import Clip
from ..visual import Visual
from .arrays import FLOATS, INDICES, SHORTS, Rows
from .common import AMOUNT, FLAG, LENGTH
from .faults import Fault
from .records import Field, Record
from .scalars import Index, Integer

_MOST_FRAMES = 10**7  # days of motion; a clip with no targets has no array to bound it


def _build(
    visual: Visual, frames: int, targets: Array, weights: Array, points: Array, **rest: Any
) -> Clip:
    vertices = len(visual.positions)
    for key, numbers in (("points", points), ("smoothing", rest["smoothing"])):
        if len(numbers) != vertices:
            raise Fault(f"expected values for {vertices} vertices, not {len(numbers)}").inside(key)
    if rest["smoothing"].max(initial=-1) >= vertices:
        raise Fault(f"expected numbers below {vertices}, the count of vertices").inside("smoothing")
    count, left_over = divmod(len(weights), frames)
    if left_over:
        raise Fault(f"expected a multiple of {frames} numbers, one a frame").inside("weights")
    needed = int(points.max(initial=-1)) + 1
    each, left_over = divmod(len(targets), count) if count else (needed, len(targets))
    if left_over or each < needed:
        fault = Fault(f"expected {count} targets of {needed} points, not {len(targets)} points")
        raise fault.inside("targets")
    return Clip(
        visual,
        targets=targets.reshape(count, each, 3),
        weights=weights.reshape(frames, count),
        points=points,
        **rest,
    )


CLIP = Record(
    _build,
    Field("visual", Index("meshes")),
    Field("frame_rate", LENGTH),
    Field("frames", Integer(least=1, most=_MOST_FRAMES), get=lambda clip: len(clip.weights)),
    Field("loop", FLAG, False),
    Field("start_frame", Integer(least=-_MOST_FRAMES, most=_MOST_FRAMES), 0),
    Field("error", AMOUNT, 0.0),
    Field("seam", AMOUNT, 0.0),
    Field("points", Rows(INDICES, 1)),
    Field("smoothing", Rows(INDICES, 1)),
    Field("targets", Rows(SHORTS, 3)),
    Field("weights", Rows(FLOATS, 1)),
)
