"""From a bake to a clip."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine import Keyframes
from ..assembly.frames import split
from ..clip import Clip, smooth_normals
from ..findings import Finding
from ..shapes.request import Progress
from ..source import SourceObject
from ..visual import Visual


@dataclass(frozen=True)
class Played:
    clip: Clip  # in the object's rigid frame, in metres: its scale is baked in
    keyframes: Keyframes | None  # that frame in the world, with the carrier held at its start


def make_clip(
    item: SourceObject,
    carrier: str | None,
    frame_rate: float,
    progress: Progress,
    findings: list[Finding],
) -> Played | None:
    """Of an object that has a `cloth_bake`. None, with a finding, if that cannot be played.

    `carrier` names the body that it goes with in the game, which may be itself.
    """
    bake, settings = item.cloth_bake, item.cloth
    assert bake is not None and settings is not None
    first = min(bake.first - bake.start + (settings.lead_in or 0), len(bake.positions) - 1)
    moving = (bake.positions[first:] @ split(item.matrix).residue.T).astype(np.float32)
    points = np.arange(moving.shape[1], dtype=np.int32)
    normals = smooth_normals(moving[0], bake.mesh.triangles, points)
    visual = Visual(moving[0], bake.mesh.triangles, normals)
    offsets = (moving - moving[0]).reshape(len(moving), -1).astype(np.float64)
    left, sizes, right = np.linalg.svd(offsets, full_matrices=False)
    count = int((sizes > settings.tolerance / 2).sum())
    steps = np.abs(right[:count]).max(axis=1) / 32767
    targets = (right[:count] / steps[:, None]).round().astype(np.int16)
    weights = (left[:, :count] * sizes[:count] * steps).astype(np.float32)
    targets = targets.reshape(count, len(points), 3)
    loop, start = bool(settings.loop), bake.start + first
    return Played(Clip(visual, frame_rate, targets, weights, points, points, loop, start), None)
