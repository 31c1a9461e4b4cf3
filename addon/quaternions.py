"""Rotations over time, as quaternions that interpolate the short way round."""

from __future__ import annotations

import numpy as np

from ..engine.values import Array


def quaternion_runs(matrices: Array, near: Array) -> Array:
    """(N, F, 3, 3) as (N, F, 4): w, x, y, z, each beside the one before, and at first `near`.

    By Shepperd's method (1978): row k is the quaternion times four times its component k.
    """
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(matrices, (2, 3), (0, 1))
    rows = np.array(
        [
            (1 + a + e + i, h - f, c - g, d - b),
            (h - f, 1 + a - e - i, b + d, c + g),
            (c - g, b + d, 1 - a + e - i, f + h),
            (d - b, c + g, f + h, 1 - a - e + i),
        ]
    )
    best = np.einsum("kk...->k...", rows).argmax(axis=0)
    chosen = np.take_along_axis(rows, best[None, None], axis=0)[0]
    result: Array = np.moveaxis(chosen / np.linalg.norm(chosen, axis=0), 0, -1)
    before = np.concatenate([near[:, None], result[:, :-1]], axis=1)
    flips = np.where((before * result).sum(axis=2) < 0, -1.0, 1.0)
    result *= np.cumprod(flips, axis=1)[..., None]
    return result
