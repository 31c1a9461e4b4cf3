"""A cloth's frames as few morph targets of 16-bit integers, within a tolerance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...engine.values import Array
from ..shapes.request import Progress, unwatched
from ..tidying import FLOAT32_STEP
from .algebra import on_grid
from .components import blocks, components, farthest

STEPS = 32767  # of a target, each way
# Rounding to those steps moves a point by no more than about this share of the widest motion.
ROUNDING = 1.5 / STEPS
# Where that is most of the tolerance, a first pass takes the motion down to this share of itself.
# The next pass then rounds in far finer steps.
COARSE_SHARE = 0.02
# A point that stays within this share of the tolerance is a pin with float32's noise on it.
STILL_SHARE = 0.02
# Left for a player's own rounding, once it has put the cloth in its place in the world.
SPARE_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Morphs:
    """Frame f is `first + weights[f] @ targets`."""

    first: NDArray[np.float32]  # (P, 3)
    targets: NDArray[np.int16]  # (K, P, 3)
    weights: NDArray[np.float32]  # (F, K); all 0 in the first frame
    error: float  # m: the greatest distance of any point in any frame


def compress(frames: Array, tolerance: float, progress: Progress = unwatched) -> Morphs:
    """Of (F, P, 3) float32 `frames`, which it overwrites, so that a large bake is not held twice.

    The error passes the tolerance only where float32 itself cannot place a point so finely.
    """
    first = frames[0].copy()
    noise = 4 * FLOAT32_STEP * max(float(frames.max()), -float(frames.min()))  # a player's sums
    allowed = max((1 - SPARE_SHARE) * tolerance - noise, noise)
    left = frames  # what the targets have yet to give
    left -= first
    reaches = farthest(left)
    still = reaches <= STILL_SHARE * allowed
    left[:, still] = 0

    targets, weights = np.zeros((0, *first.shape), np.int16), np.zeros((len(left), 0), np.float32)
    reach = float(reaches[~still].max(initial=0))
    while reach > allowed:
        rounding = ROUNDING * reach
        aim = allowed - rounding if rounding < 0.75 * allowed else COARSE_SHARE * reach
        more_targets, more_weights = _rounded(*components(left, aim, progress))
        _take_away(left, more_targets, more_weights)
        targets, weights = np.vstack([targets, more_targets]), np.hstack([weights, more_weights])
        reach = float(farthest(left).max())
    return Morphs(first, targets, weights, max(reach, float(reaches[still].max(initial=0))))


def _rounded(shapes: Array, curves: Array) -> tuple[Array, Array]:
    """(K, P, 3) `shapes` in whole steps, and their (F, K) `curves` in metres for a step."""
    widest = np.abs(shapes).max(axis=(1, 2))
    steps = np.where(widest > 0, widest, 1) / STEPS
    targets = np.rint(shapes / steps[:, None, None]).astype(np.int16)
    return targets, on_grid(curves * steps, 24).astype(np.float32)  # so their products are exact


def _take_away(offsets: Array, targets: Array, weights: Array) -> None:
    for block in blocks(offsets):
        offsets[:, block] -= np.tensordot(weights.astype(float), targets[:, block], axes=1)
