"""Matrices over time as glTF's translation, rotation and scale."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array
from ...exporter.targets.axes import Y_UP
from ..quaternions import quaternion_runs

_TINY = 1e-12  # an axis that is shorter has no direction
_UNSEEN = 1e-5  # stands for a scale of zero, of which Godot's importer can make no rotation
_SQUARE = 1e-5  # axes whose cosine is less are at right angles, but for float32's noise


def affine(linear: Array, offset: Array | tuple[float, ...] = (0, 0, 0)) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, offset
    return matrix


TO_GLTF = affine(Y_UP)


def y_up(matrices: Array) -> Array:
    """The same transforms, (..., 4, 4), between frames that are both Y up."""
    result: Array = TO_GLTF @ matrices @ TO_GLTF.T
    return result


def inverse(matrices: Array) -> Array:
    """What a zero scale has flattened stays flat."""
    try:
        return np.linalg.inv(matrices)
    except np.linalg.LinAlgError:
        return np.linalg.pinv(matrices)


def decompose(matrices: Array) -> dict[str, Array]:
    """(F, N, 4, 4) as (F, N, 3 or 4) by glTF's names. Shear is lost."""
    matrices = np.where(np.abs(matrices) <= np.finfo(np.float32).max, matrices, 0)
    linear = matrices[..., :3, :3]
    lengths = np.linalg.norm(linear, axis=-2)
    lengths[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    flat = (np.abs(lengths) < _TINY).any(axis=-1)
    turns = linear / np.where(flat[..., None], 1, lengths)[..., None, :]
    turns[flat] = np.eye(3)
    skewed = _skew(turns) > _SQUARE
    left, _, right = np.linalg.svd(turns[skewed])
    turns[skewed] = left @ right
    for frame, node in np.argwhere(flat).tolist():  # it turns as when it was last seen, or next
        if len(seen := np.flatnonzero(~flat[:, node])):
            turns[frame, node] = turns[seen[np.abs(seen - frame).argmin()], node]
    near = np.tile((1.0, 0.0, 0.0, 0.0), (turns.shape[1], 1))
    rotations = quaternion_runs(turns.swapaxes(0, 1), near).swapaxes(0, 1)
    scales = (turns * linear).sum(axis=-2)
    return {
        "translation": matrices[..., :3, 3],
        "rotation": np.roll(rotations, -1, axis=-1),
        "scale": np.where(np.abs(scales) < _TINY, _UNSEEN, scales),
    }


def shear(matrices: Array) -> float:
    """The greatest cosine between two axes of any of them."""
    linear = np.nan_to_num(matrices[..., :3, :3])
    lengths = np.linalg.norm(linear, axis=-2, keepdims=True)
    return float(_skew(linear / lengths.clip(_TINY)).max())


def _skew(axes: Array) -> Array:
    result: Array = np.abs((axes * np.roll(axes, 1, axis=-1)).sum(axis=-2)).max(axis=-1)
    return result
