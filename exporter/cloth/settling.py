"""How many frames a cloth needs to forget the pose that it was modelled in."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array

# This many points, spread over the cloth, tell two poses apart as well as all of them do.
WITNESSES = 600
# A slow move by this share of a cloth's size is a pixel or two, where the cloth fills a screen.
UNSEEN_SHARE = 0.002
# One whose first step is under this share of its first swing's fastest was let go from rest.
FROM_REST = 0.6


def witnesses(frames: Array, count: int = WITNESSES) -> Array:
    """(F, N, 3) float64: up to `count` of the points of (F, P, 3) frames."""
    chosen: Array = frames[:, spread(frames.shape[1], count)].astype(np.float64)
    return chosen


def spread(total: int, count: int) -> Array:
    """Up to `count` numbers below `total`. The golden ratio falls in step with no grid's rows."""
    if total <= count:
        return np.arange(total)
    return np.unique((np.arange(count) * (5**0.5 - 1) / 2 % 1 * total).astype(np.int64))


def spans(offsets: Array) -> Array:
    """(F,): the root mean square of the lengths of (F, N, 3) offsets."""
    lengths: Array = np.sqrt(np.einsum("fnc,fnc->f", offsets, offsets) / offsets.shape[1])
    return lengths


def unseen(pose: Array) -> float:
    """Metres by which a cloth in this (N, 3) pose may move with nobody noticing."""
    return UNSEEN_SHARE * float(np.linalg.norm(np.ptp(pose, axis=0)))


def lead_in(frames: Array, period: int | None) -> int:
    """The number of (F, P, 3) frames to leave out: at most half of them.

    A flag never comes to rest, so no speed marks the end of its start. What is left out is what
    is unlike the rest. Under a cycle of `period` frames that is judged from one cycle to the next.
    """
    poses = witnesses(frames)
    if len(poses) < 4:
        return 0
    slack, most = unseen(poses[-1]), len(poses) // 2
    series = poses[period:] - poses[:-period] if period and period < most else poses
    swing = _first_swing(poses, slack)
    # Axis by axis, or wide waves from side to side would hide that it is still sagging.
    axes = (series[:, :, axis, None] for axis in range(3))
    cuts = [min(_transient(one, slack, most), _first_calm(one, slack, 2 * swing)) for one in axes]
    # A flat flag lies amid its own waves, and is unlike them only in that it does not move.
    steps = spans(np.diff(poses[: swing + 1], axis=0))
    return min(max(*cuts, swing if steps[0] < FROM_REST * steps.max() else 0), most)


def _transient(series: Array, slack: float, most: int) -> int:
    """The cut after which the mean is best known: the marginal standard error rule.

    See White, "An effective truncation heuristic for bias reduction in simulation output", 1997.
    `slack` adds to the variance, or a dying swing would be cut for as long as floats show it.
    """
    backward = series[::-1] - series[-1]
    counts = np.arange(1, len(series) + 1)
    means = backward.cumsum(axis=0) / counts[:, None, None]
    variances = (spans(backward) ** 2).cumsum() / counts - spans(means) ** 2
    errors = ((variances + slack**2) / counts)[::-1]
    return int(errors[: min(most, len(series) * 2 // 3) + 1].argmin())


def _first_swing(poses: Array, slack: float) -> int:
    """The frames, one or more, for which it keeps moving away from its first pose."""
    away = spans(poses - poses[0])
    has_left = away[:-1] >= np.median(away) / 2 - slack
    turns = np.flatnonzero(has_left & (np.diff(away) <= slack / 10))
    return max(int(turns[0]), 1) if len(turns) else len(poses) - 1


def _first_calm(series: Array, slack: float, length: int) -> int:
    """Where it first stays, for `length` frames, as near its usual pose as the later half does.

    What strays after that is a gust, and no part of its start.
    """
    half = len(series) // 2
    strays = spans(series - series[half:].mean(axis=0))
    wild = np.flatnonzero(strays > strays[half:].max() + slack)
    starts = np.append(0, wild + 1)
    return int(starts[np.argmax(np.append(wild - starts[:-1] >= length, True))])
