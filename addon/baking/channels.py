"""From where objects are to be in the world to the values of their transform channels.

Blender's world matrix is `parent @ parent_inverse @ T(location) @ R @ S`, where each of the last
three includes its delta.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from . import rotations

# Axes that are this near to a rotation are one: float32's noise under a few parents is less, and
# the difference moves no point by more than this share of its distance from the origin.
SQUARE = 2e-5


@dataclass(frozen=True, eq=False)
class Setting:
    """All that places an object beside its location and rotation. F is 1 for what never changes."""

    mode: str  # its rotation mode
    rotation: Array  # (3 or 4,): that mode's values at the start
    scales: Array  # (F, 3), with the delta
    delta_scales: Array  # (F, 3)
    delta_locations: Array  # (F, 3)
    delta_rotations: Array | None  # (F, 3, 3); None for no turn
    parents: Array | None = None  # (F, 4, 4)
    parent_inverse: Array | None = None  # (4, 4)

    @property
    def spaces(self) -> Array | None:
        """(F, 4, 4): from the coordinates of its location to the world."""
        return None if self.parents is None else self.parents @ self.parent_inverse


@dataclass(eq=False)
class Channels:
    location: Array  # (F, 3)
    rotation: Array  # (F, 3 or 4)
    scale: Array | None = None  # (F, 3), where a constraint gave it another size than its own
    parent_inverse: Array | None = None  # (F, 4, 4), where a rigid turn is a shear to its parent
    is_exact: bool = True  # not so for a shear with no parent inverse to hold it


def solve(matrices: Sequence[Array], settings: Sequence[Setting]) -> list[Channels]:
    """The channels that give each object its world `matrices`, (F, 4, 4), at its starting size."""
    result = [_localised(*pair) for pair in zip(matrices, settings, strict=True)]
    for mode in {setting.mode for setting in settings}:
        rows = [row for row, setting in enumerate(settings) if setting.mode == mode]
        axes = np.array([result[row].rotation for row in rows])
        near = np.nan_to_num([settings[row].rotation for row in rows])
        for row, values in zip(rows, rotations.values_of(axes, mode, near), strict=True):
            result[row].rotation = values
    return result


def _localised(matrices: Array, setting: Setting) -> Channels:
    """With the rotation still as matrices, (F, 3, 3)."""
    spaces = setting.spaces
    local = matrices if spaces is None else np.linalg.pinv(spaces) @ matrices
    origins, axes = local[:, :3, 3], _unscaled(local[:, :3, :3], setting.scales[0])
    result = Channels(origins - setting.delta_locations, axes)
    # With no parent the motion is rigid, so the first frame speaks for all.
    if not _are_rotations(axes[:1] if spaces is None else axes):
        result.rotation = _nearest_rotations(axes)
        if setting.parent_inverse is not None:
            rest = axes @ result.rotation.swapaxes(1, 2)
            result.parent_inverse = setting.parent_inverse @ _about(origins, rest)
        else:
            rest = result.rotation.swapaxes(1, 2) @ axes
            stretch = np.einsum("fii->fi", rest)
            deltas = np.where(setting.delta_scales == 0, 1, setting.delta_scales)[0]
            result.scale = stretch * setting.scales[0] / deltas
            result.is_exact = bool(np.abs(rest - stretch[:, None] * np.eye(3)).max() <= SQUARE)
    if setting.delta_rotations is not None:
        result.rotation = setting.delta_rotations.swapaxes(1, 2) @ result.rotation
    return result


def _unscaled(linear: Array, scale: Array) -> Array:
    """An axis with no length has no direction either, so it gets one that suits the others."""
    if scale.all():
        return linear / scale
    axes = linear / np.where(scale == 0, 1, scale)
    return np.where(scale == 0, _nearest_rotations(axes), axes)


def _are_rotations(axes: Array) -> bool:
    skew = np.abs(axes.swapaxes(1, 2) @ axes - np.eye(3)).max()
    return bool(skew <= 2 * SQUARE and np.linalg.det(axes).min() > 0)


def _nearest_rotations(axes: Array) -> Array:
    left, _, right = np.linalg.svd(axes)
    # A mirror may lie in any plane. Keeping it on one of the object's own keeps frames alike.
    if (mirrored := np.linalg.det(axes) < 0).any():
        left[mirrored], _, right[mirrored] = np.linalg.svd(axes[mirrored] * (-1, 1, 1))
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    result: Array = left @ right
    return result


def _about(points: Array, linear: Array) -> Array:
    """(F, 4, 4): the `linear` maps that leave `points` where they are."""
    result = np.tile(np.eye(4), (len(points), 1, 1))
    result[:, :3, :3], result[:, :3, 3] = linear, points - np.einsum("fij,fj->fi", linear, points)
    return result
