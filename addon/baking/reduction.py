"""Drops the keys that Blender's linear interpolation gives closely enough."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array
from ...exporter.playback.thinning import needed_frames, share_between


def kept_frames(locations: Array, turns: Array, tolerance: float) -> Array:
    """(N, F) bool: the frames to key, so that no point strays by more than `tolerance` at any.

    `locations`, (N, F, 3), and `turns`, (N, F, K), are the channels, weighted so that an error
    in them is a distance. Blender interpolates each channel on its own, and so does this.
    """
    values = np.concatenate([locations, turns], axis=2)

    def errors(rows: Array, frames: Array, before: Array, after: Array) -> Array:
        first, last = values[rows, before], values[rows, after]
        gaps = first + share_between(frames, before, after) * (last - first) - values[rows, frames]
        result: Array = np.linalg.norm(gaps[:, :3], axis=1) + np.abs(gaps[:, 3:]).sum(axis=1)
        return result

    return needed_frames(values.shape[0], values.shape[1], errors, tolerance)
