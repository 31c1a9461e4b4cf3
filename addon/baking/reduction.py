"""Drops the keys that linear interpolation gives closely enough, for many objects at once."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array


def kept_frames(locations: Array, turns: Array, tolerance: float) -> Array:
    """(N, F) bool: the frames to key, so that no point strays by more than `tolerance` at any.

    `locations`, (N, F, 3), and `turns`, (N, F, K), are the channels, weighted so that an error
    in them is a distance. Blender interpolates each channel on its own, and so does this. It is
    Ramer, Douglas and Peucker's method, with all spans of all objects split in each round.
    """
    values = np.concatenate([locations, turns], axis=2)
    count, length = values.shape[:2]
    kept = np.zeros((count, length), bool)
    kept[:, 0] = True
    rows = np.flatnonzero(_errors(values - values[:, :1]).max(axis=1) > tolerance)
    kept[rows, -1] = True
    while len(rows):
        errors = _errors(values[rows] - _interpolated(values[rows], kept[rows])).ravel()
        keys = kept[rows].ravel()
        spans = np.cumsum(keys) - 1
        worst = np.maximum.reduceat(errors, np.flatnonzero(keys))[spans]
        added = ((errors == worst) & (errors > tolerance) & ~keys).reshape(len(rows), length)
        kept[rows] |= added
        rows = rows[added.any(axis=1)]
    return kept


def _errors(differences: Array) -> Array:
    moved = np.linalg.norm(differences[..., :3], axis=2)
    errors: Array = moved + np.abs(differences[..., 3:]).sum(axis=2)
    return errors


def _interpolated(values: Array, kept: Array) -> Array:
    frames = np.arange(kept.shape[1])
    before = np.maximum.accumulate(np.where(kept, frames, 0), axis=1)
    after = np.minimum.accumulate(np.where(kept, frames, frames[-1])[:, ::-1], axis=1)[:, ::-1]
    rows = np.arange(len(kept))[:, None]
    first, last = values[rows, before], values[rows, after]
    share = (frames - before) / np.maximum(after - before, 1)
    result: Array = first + share[..., None] * (last - first)
    return result
