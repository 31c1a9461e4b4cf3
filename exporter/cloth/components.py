"""The fewest shapes whose mixes keep every point within a tolerance on every frame.

Each point's path is a mix of a few curves in time: the motion's principal components. Least
squares would leave the worst frame of the worst point three or four times as far off as its
others, and that one frame would decide the count. So a point that strays has its error evened out
over the frames, which saves more than a quarter of a flag's shapes.

Paths are (F, 3, N) here, so that lengths are sums of whole rows.
"""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from ...engine.values import Array
from ..shapes.request import Progress
from .algebra import gram, principal_axes, product

BLOCK = 2**16  # points times frames that are worked on at once: under 1 MB, which the cache holds
FEWEST_POINTS = 192  # in a block, or matrix products fall short of their speed
# Evening out aims at this share of the tolerance, so that it gets inside in few rounds. Five times
# as many rounds, and an aim of 0.98, would save one shape in eighty.
AIM, ROUNDS = 0.94, 40
RELAXATION = 1.7  # the usual over-relaxation of Douglas and Rachford's method
# The count is first guessed as that which leaves this share of the tolerance as the mean error.
USUAL_ERROR = 0.25


def components(offsets: Array, tolerance: float, progress: Progress) -> tuple[Array, Array]:
    """Shapes, (K, P, 3), and curves, (F, K), for (F, P, 3) offsets from the first frame.

    Every curve starts at exactly 0, and a point that never moves is exactly 0 in every shape.
    """
    moving = offsets[1:]
    products = np.zeros((len(moving), len(moving)))
    for block in blocks(moving):
        products += gram(moving[:, block])
    axes, energies = principal_axes(products, (tolerance / 2) ** 2)
    curves = axes.T
    unexplained = energies[::-1].cumsum()[::-1] / (moving.size / 3)
    guess = int((unexplained > (USUAL_ERROR * tolerance) ** 2).sum())
    hardest_first = _hardest_first(moving, curves[:, :guess])

    # The first block sets the count. One that needs more gets them, and those before do without.
    count, fitted, runs = 0, [], blocks(moving)
    for number, block in enumerate(runs):
        progress(number / len(runs))
        mixes = _fewest(_paths(moving, hardest_first[block]), curves, count, tolerance)
        count = len(mixes)
        fitted.append(mixes)

    shapes = np.zeros((count, *moving.shape[1:]), np.float32)
    for block, mixes in zip(runs, fitted, strict=True):
        shapes[: len(mixes), hardest_first[block]] = mixes.transpose(0, 2, 1)
    return shapes, np.pad(curves[:, :count], ((1, 0), (0, 0)))


def blocks(offsets: Array) -> list[slice]:
    """Runs of the points of (F, P, 3) offsets."""
    count = max(BLOCK // len(offsets), FEWEST_POINTS)
    return [slice(start, start + count) for start in range(0, offsets.shape[1], count)]


def farthest(offsets: Array) -> Array:
    """(P,): the length of each point's longest offset."""
    squares = [_squares(_paths(offsets, block)).max(axis=0) for block in blocks(offsets)]
    lengths: Array = np.sqrt(np.concatenate(squares))
    return lengths


def _paths(offsets: Array, points: Array | slice) -> Array:
    return np.ascontiguousarray(offsets[:, points].transpose(0, 2, 1))


def _squares(paths: Array) -> Array:
    """(F, N): squared lengths."""
    squares: Array = np.einsum("fcn,fcn->fn", paths, paths)
    return squares


def _hardest_first(offsets: Array, curves: Array) -> Array:
    """(P,): the points, by how much of their paths the `curves` miss."""
    parts = (_paths(offsets, block) for block in blocks(offsets))
    missed = [
        _squares(part - product(curves, product(curves.T, part))).sum(axis=0) for part in parts
    ]
    return np.argsort(-np.concatenate(missed), kind="stable")


def _fewest(paths: Array, curves: Array, least: int, tolerance: float) -> Array:
    """(K, 3, N): the mixes of the first K curves that give the paths. K is `least` if that does."""
    found: dict[int, Array | None] = {}

    def enough(count: int) -> bool:
        found[count] = _fitted(paths, curves[:, :count], tolerance)
        return found[count] is not None

    count = least
    if not enough(least):
        count = bisect_left(
            range(curves.shape[1]), True, min(least + 1, curves.shape[1]), key=enough
        )
    mixes = found.get(count)
    return product(curves.T, paths) if mixes is None else mixes  # all of them are enough


def _fitted(paths: Array, curves: Array, tolerance: float) -> Array | None:
    """(K, 3, N): mixes of the (F, K) curves that stay within the tolerance, if some are found.

    The errors that some mix leaves are a flat set, and those that are allowed a convex one.
    Douglas and Rachford's method (1956) finds a member of both by reflecting in each in turn.
    """
    mixes = product(curves.T, paths)
    errors = paths - product(curves, mixes)
    squares = _squares(errors)
    if squares.mean(axis=0).max() > tolerance**2:  # no mix has a smaller mean than least squares
        return None
    straying = np.flatnonzero(squares.max(axis=0) > tolerance**2)
    errors = seeker = errors.take(straying, axis=2)
    for _ in range(ROUNDS):
        if not len(straying):
            break
        allowed = _clamped(seeker, AIM * tolerance)
        change = product(curves.T, 2 * allowed - seeker - errors)
        mixes[:, :, straying] -= change
        errors = errors + product(curves, change)
        seeker = seeker + RELAXATION * (errors - allowed)
        left = np.flatnonzero(_squares(errors).max(axis=0) > tolerance**2)
        straying, errors, seeker = (each.take(left, axis=-1) for each in (straying, errors, seeker))
    return None if len(straying) else mixes


def _clamped(paths: Array, radius: float) -> Array:
    """With every offset that is longer than `radius` cut back to it."""
    clamped: Array = paths * (radius / np.sqrt(np.maximum(_squares(paths), radius**2)))[:, None]
    return clamped
