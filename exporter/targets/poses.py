"""A Clip as morph targets that carry its normals too, since no stock viewer recomputes them.

Each target is one of the clip's own frames, less the first. Godot makes a target's normals unit
vectors as it imports them, which would spoil a principal component's, and leaves a frame's alone.

The frames are chosen as in an interpolative decomposition: always the one that those before it
explain least. As many as the clip has targets give its positions exactly. Normals are not linear
in positions, so further frames are added for what is left of them, in mixes that move no vertex.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...engine.values import Array
from ..clip import Clip, smooth_normals

# Radians, as the root mean square over a frame: it changes a matt surface's light by under 5 %.
NORMAL_ERROR = math.radians(3)
# WebGL 2 promises a vertex shader 256 uniforms, and three.js takes one for each target.
MOST_TARGETS = 200
_SAMPLED = 1500  # normals by which the frames are chosen: more give the same choice, only later
_SPANNED = 1e-6  # of the greatest frame: what is less is float32's noise


@dataclass(frozen=True, eq=False)
class Poses:
    frames: tuple[int, ...]  # (M,): those of the clip that are targets
    weights: Array  # (F, M)
    normal_error: float  # radians, as NORMAL_ERROR, in the worst frame


@lru_cache(maxsize=8)  # glTF and Godot ask for the same
def poses_of(clip: Clip) -> Poses:
    sizes = [np.linalg.norm(target.astype(np.float32)) for target in clip.targets]
    places = (clip.weights.astype(np.float64) - clip.weights[0]) * sizes
    noise = _SPANNED * float(np.linalg.norm(places, axis=1).max())
    frames, weights, _ = _spanning(places, noise, len(sizes))
    if not frames:
        return Poses((), weights, 0.0)

    normals = _sampled_normals(clip)
    turns = (normals - normals[0]).reshape(len(normals), -1)
    per_radian = math.sqrt(normals.shape[1])
    room = MOST_TARGETS - len(frames)
    more, mixes, left = _spanning(turns - weights @ turns[frames], NORMAL_ERROR * per_radian, room)
    weights = np.hstack([weights - mixes @ weights[more], mixes])
    return Poses((*frames, *more), weights, left / per_radian)


def _spanning(rows: Array, enough: float, most: int) -> tuple[list[int], Array, float]:
    """Some of `rows`, (F, N); each row as a mix of those; and the longest remainder.

    This is Gram-Schmidt with pivoting, done on the rows' dot products: a Cholesky factorisation.
    """
    left = np.einsum("ij,ij->i", rows, rows)
    factor = np.zeros((len(rows), max(most, 0)))
    chosen: list[int] = []
    while len(chosen) < most and left.max() > enough**2:
        row = int(left.argmax())
        products = np.einsum("ij,j->i", rows, rows[row]) - np.einsum("ij,j->i", factor, factor[row])
        factor[:, len(chosen)] = column = products / math.sqrt(left[row])
        left -= column**2
        chosen.append(row)
    mixes = factor[:, : len(chosen)].copy()
    for index, row in reversed(list(enumerate(chosen))):  # the chosen rows' factors are a triangle
        mixes[:, index] /= factor[row, index]
        mixes[:, :index] -= mixes[:, index, None] * factor[row, :index]
    return chosen, mixes, math.sqrt(max(left.max(), 0))


def _sampled_normals(clip: Clip) -> Array:
    """(F, S, 3): those of some vertices, from only the triangles around them."""
    groups = clip.smoothing[clip.visual.triangles]
    picked = np.random.default_rng(0).permutation(np.unique(groups))[:_SAMPLED]
    around = clip.visual.triangles[np.isin(groups, picked).any(axis=1)]
    vertices, renumbered = np.unique(around, return_inverse=True)
    names, firsts, smoothing = np.unique(clip.smoothing[vertices], True, True)
    wanted, triangles = firsts[np.isin(names, picked)], renumbered.reshape(-1, 3)
    rest = clip.visual.positions[vertices]
    targets = clip.targets[:, clip.points[vertices]].astype(np.float64)
    # A clip's weights lie on a grid, so these sums are exact, however BLAS orders them.
    shapes = (rest + np.tensordot(clip.weights.astype(np.float64), targets, 1)).astype(np.float32)
    return np.array(
        [smooth_normals(shape, triangles, smoothing)[wanted] for shape in shapes], float
    )
