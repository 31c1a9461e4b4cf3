"""Drops the keys that interpolation gives closely enough, for many objects at once.

It is Ramer, Douglas and Peucker's method, with all spans of all objects split in each round.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...engine.values import Array

# Given M samples, as their objects and frames, and the frames of the keys before and after each,
# all (M,): how far interpolating those keys takes any point from where it should be, (M,).
Errors = Callable[[Array, Array, Array, Array], Array]

_BATCH = 2**15  # samples that are measured at a time, which keeps their arrays in the cache


def needed_frames(count: int, length: int, errors: Errors, tolerance: float) -> Array:
    """(count, length) bool: the frames to key. An object that stays in place keeps the first."""
    rows, frames = np.divmod(np.arange(count * length, dtype=np.int64), length)
    first = np.zeros_like(frames)
    from_start = _measured(errors, rows, frames, first, first).reshape(count, length)
    kept = np.zeros((count, length), bool)
    kept[:, 0] = True
    kept[from_start.max(axis=1) > tolerance, -1] = True

    # One column for each sample that is still in doubt, with the arguments of `errors` as rows.
    samples = np.stack([rows, frames, first, first + length - 1])
    samples = samples[:, kept[rows, -1] & ~kept.ravel()]
    while samples.size:
        rows, frames, before, after = samples
        found = _measured(errors, *samples)
        begins = frames == before + 1
        starts, span = np.flatnonzero(begins), np.cumsum(begins) - 1
        worst = np.maximum.reduceat(found, starts)[span]
        split = np.minimum.reduceat(np.where(found == worst, frames, length), starts)[span]
        too_far = worst > tolerance
        kept[rows[too_far], split[too_far]] = True
        before[:] = np.where(frames > split, split, before)
        after[:] = np.where(frames < split, split, after)
        samples = samples[:, too_far & (frames != split)]
    return kept


def pose_errors(positions: Array, rotations: Array, reaches: Array) -> Errors:
    """For poses, (N, F, 3) and (N, F, 4), of things whose points lie within `reaches`, (N,).

    Games turn evenly between two keys, and Blender blends their quaternions in a straight line.
    The worse of the two counts, so the tolerance holds in both.
    """

    def errors(rows: Array, frames: Array, before: Array, after: Array) -> Array:
        share = share_between(frames, before, after)
        start, end = positions[rows, before], positions[rows, after]
        moved = _lengths(start + share * (end - start) - positions[rows, frames])
        first, last, true = (rotations[rows, each] for each in (before, after, frames))
        cosine = _dots(first, last)[:, None]
        last = last * np.copysign(1, cosine)
        arc = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi  # in the units of NumPy's sinc
        early, late = (1 - share) * first, share * last
        even = np.sinc((1 - share) * arc) * early + np.sinc(share * arc) * late
        swept = np.maximum(_chords(even, true), _chords(early + late, true))
        result: Array = moved + reaches[rows] * swept
        return result

    return errors


def share_between(frames: Array, before: Array, after: Array) -> Array:
    """(M, 1): how far each frame lies on the way from one key to the next."""
    share: Array = (frames - before) / np.maximum(after - before, 1)
    return share[:, None]


def _measured(errors: Errors, *samples: Array) -> Array:
    batches = (slice(at, at + _BATCH) for at in range(0, len(samples[0]), _BATCH))
    return np.concatenate([[], *(errors(*(each[part] for each in samples)) for part in batches)])


def _chords(blended: Array, true: Array) -> Array:
    """How far the turn between two rotations moves a point at 1 m, at most: 2 sin(angle / 2)."""
    across = blended - true * (_dots(blended, true) / _dots(true, true))[:, None]
    result: Array = 2 * _lengths(across) / _lengths(blended)
    return result


def _dots(a: Array, b: Array) -> Array:
    result: Array = np.einsum("ij,ij->i", a, b)
    return result


def _lengths(vectors: Array) -> Array:
    result: Array = np.sqrt(_dots(vectors, vectors))
    return result
