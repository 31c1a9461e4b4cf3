"""Clips: a mesh that deforms, as a few morph targets and their weights at each frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..engine.maths import cross, dot, length
from ..engine.values import Array
from .visual import Visual


@dataclass(frozen=True, eq=False)
class Finish:
    """What Blender's own materials need, beyond a visual. No file of ours stores it."""

    uv_maps: dict[str, NDArray[np.float32]]  # (V, 2) each, by name
    color_maps: dict[str, NDArray[np.float32]]  # (V, 4) each
    material_uids: tuple[int, ...]  # beside the visual's `parts`; 0 for a plain colour


@dataclass(frozen=True, eq=False)
class Clip:
    """The motion of a visual's V vertices, over F frames, as K targets on P points.

    Vertices that differ only in UV, colour or material are one point, so no seam can open.
    """

    visual: Visual  # at the first frame
    frame_rate: float  # frames a second
    targets: NDArray[np.int16]  # (K, P, 3): offsets from the visual, in steps
    weights: NDArray[np.float32]  # (F, K): each target's metres for a step
    points: NDArray[np.int32]  # (V,): each vertex's point
    smoothing: NDArray[np.int32]  # (V,): vertices with one number have one normal
    loop: bool = False  # the first frame follows the last
    start_frame: int = 0  # Blender's frame that it starts with
    error: float = 0.0  # m: the most that a vertex is off the motion that was compressed
    seam: float = 0.0  # m: the most that a vertex was moved to close the loop
    # A clip that was loaded has neither of these. `blended` are the frames that close the loop.
    finish: Finish | None = field(default=None, compare=False)
    blended: tuple[int, ...] = field(default=(), compare=False)

    @property
    def duration(self) -> float:
        """Seconds to the last frame, or in a loop to the first again."""
        return (len(self.weights) - (not self.loop)) / self.frame_rate

    def sample(self, time: float) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The positions and the normals, (V, 3) each, in the visual's frame, `time` seconds in."""
        offsets = (self._weights_at(time) @ self._flat_targets).reshape(-1, 3)
        positions = self.visual.positions + offsets.take(self.points, axis=0)
        return positions, smooth_normals(positions, self.visual.triangles, self.smoothing)

    def _weights_at(self, time: float) -> Array:
        count, place = len(self.weights), time * self.frame_rate
        place = place % count if self.loop else min(max(place, 0), count - 1)
        frame = math.floor(place)
        before, after = self.weights[frame % count], self.weights[(frame + 1) % count]
        return before + np.float32(place - frame) * (after - before)

    @cached_property
    def _flat_targets(self) -> Array:
        count, points, _ = self.targets.shape
        return self.targets.reshape(count, 3 * points).astype(np.float32)

    @cached_property
    def _value(self) -> tuple[object, ...]:
        arrays = self.targets, self.weights, self.points, self.smoothing
        plain = self.visual, self.frame_rate, self.loop, self.start_frame, self.error, self.seam
        return *plain, *((array.shape, array.tobytes()) for array in arrays)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clip) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)


def smooth_normals(positions: Array, triangles: Array, smoothing: Array) -> NDArray[np.float32]:
    """(V, 3): as in Blender, each face counts by its angle at the vertex."""
    # With the axes first, each operation runs along whole rows, which is several times faster.
    order = np.ascontiguousarray(triangles.T)
    corners = np.ascontiguousarray(positions.T).take(order, axis=1)  # (3 axes, 3 corners, T)
    edges = corners.take((1, 2, 0), axis=1) - corners  # each from its corner to the next
    faces = cross(edges[:, 0], edges[:, 1])
    areas = length(faces)
    cosines = -dot(edges, edges.take((2, 0, 1), axis=1))  # (3, T), times the edges' lengths
    shares = np.arctan2(areas, cosines) / np.maximum(areas, np.finfo(areas.dtype).tiny)
    groups = smoothing.take(order).ravel().astype(np.intp)
    count = int(smoothing.max(initial=0)) + 1
    sums = np.array([np.bincount(groups, (shares * axis).ravel(), count) for axis in faces], float)
    sums[2, ~sums.any(axis=0)] = 1  # a face with no area has no direction of its own
    result: NDArray[np.float32] = (sums / length(sums)).T.astype(np.float32).take(smoothing, axis=0)
    return result
