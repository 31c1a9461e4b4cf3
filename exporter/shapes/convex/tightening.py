"""Shrinking a primitive round a set of points to the nearest minimum of its volume.

Each wall of the shape must keep each point inside. For a small shift, turn and change of size that
is a linear programme. Its answer is taken if the volume truly falls, and otherwise the step is cut.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ....engine.facets import cross, length, unit
from ....engine.values import Array
from .optima import first_least, linear_optimum
from .primitives import Kind, Primitive

FIRST_STEP = 0.12  # as a share of the shape's size: the linear model holds about this far
LEAST_STEP = 0.004
LEAST_GAIN = 5e-4  # of the volume; a step that promises less is not worth its time
MAX_STEPS = 12

_AXES = np.eye(3)


def snug(kind: Kind, points: Array, axes: Array, center: Array, half: Array) -> Primitive:
    """The shape on these axes that just holds `points`.

    A round one keeps the line through `center`. From `half`, a capsule takes its least radius and
    a cone its slope.
    """
    local = (points - center) @ axes.T
    if kind == "box":
        low, high = local.min(axis=0), local.max(axis=0)
        return Primitive(kind, axes, center + (low + high) / 2 @ axes, (high - low) / 2)
    across, along = length(local[:, :2]), local[:, 2]
    radius, bottom, top = across.max(), along.min(), along.max()
    if kind == "capsule":
        radius = max(radius, half[0])
        caps = np.sqrt((radius - across) * (radius + across))
        bottom, top = (along + caps).min() - radius, (along - caps).max() + radius
    elif kind == "cone":
        slope = half[0] / (2 * half[2])
        top = (along + across / slope).max()
        radius = slope * (top - bottom)
    reach = max((top - bottom) / 2, radius if kind == "capsule" else 0)
    middle = center + (bottom + top) / 2 * axes[2]
    return Primitive(kind, axes, middle, np.array([radius, radius, reach]))


def tightened(shape: Primitive, points: Array) -> Primitive:
    """A box, capsule, cylinder or cone round `points`, moved to where it is locally the least."""
    start, step = shape, FIRST_STEP
    if shape.kind != "box":
        shape = _spun(shape, points)
    spun = shape
    for _ in range(MAX_STEPS):
        moved = _stepped(shape, points, step)
        if moved is None:
            break
        if moved.volume < shape.volume * (1 - LEAST_GAIN / 2):
            shape = moved
        elif (step := step / 3) < LEAST_STEP:
            break
    return start if shape is spun else shape


def _spun(shape: Primitive, points: Array) -> Primitive:
    """The same round shape with its X towards the mesh's farthest point from the axis.

    Steps are bounded along X and Y, so those must turn with the mesh for the result to do so.
    """
    sideways = (points - shape.center) @ shape.axes[:2].T
    x = unit(sideways[first_least(-length(sideways))]) @ shape.axes[:2]
    return replace(shape, axes=np.array([x, cross(shape.axes[2], x), shape.axes[2]]))


def wall_depths(shape: Primitive, local: Array) -> Array:
    """How deep each point, (N, 3) on the shape's own axes, lies under the nearest wall."""
    _, depths, normals, _ = _walls(shape, local)
    result: Array = (depths / np.maximum(length(normals), 1)).reshape(-1, len(local)).min(axis=0)
    return result


def _stepped(shape: Primitive, points: Array, step: float) -> Primitive | None:
    """The shape after the best step of at most this size; None if none promises a gain."""
    places, depths, normals, growth = _walls(shape, (points - shape.center) @ shape.axes.T)
    half = shape.half
    sizes, turning = (half, 3) if shape.kind == "box" else (half[1:], 2)
    # A slender shape can turn only a little before its ends have moved by its width.
    ratios = half[[1, 2, 0]] / half[[2, 0, 1]]
    angles = np.minimum(ratios, 1 / ratios)[:turning]
    turns = cross(places, normals)[:, :turning]
    rows = -np.hstack([normals * half, turns * angles, growth * sizes])
    spans = np.abs(rows).sum(axis=1)
    near = depths < step * spans
    cost = np.concatenate([np.zeros(3 + turning), _swelling(shape)])
    x = linear_optimum(cost, rows[near] / spans[near, None], depths[near] / spans[near], step)
    if cost @ x > -LEAST_GAIN:
        return None
    turn = np.zeros(3)
    turn[:turning] = x[3 : 3 + turning] * angles
    resized = sizes * (1 + x[3 + turning :])
    center = shape.center + (x[:3] * half) @ shape.axes
    half = resized if shape.kind == "box" else resized[[0, 0, 1]]
    return snug(shape.kind, points, _turned(shape.axes, turn), center, half)


def _walls(shape: Primitive, local: Array) -> tuple[Array, Array, Array, Array]:
    """A row for each point and each wall near it: the point, (M, 3); how deep inside it is, (M,);
    the wall's normal, (M, 3); and how the depth grows with each of the shape's sizes, (M, S).
    """
    if shape.kind == "box":
        places, growth = np.tile(local, (3, 1)), _AXES.repeat(len(local), axis=0)
        depths = (shape.half - np.abs(local)).T.ravel()
        return places, depths, np.copysign(growth, places), growth

    radius, _, top = shape.half
    along, ones = local[:, 2], np.ones(len(local))
    if shape.kind == "capsule":
        offsets = local - np.clip(along, radius - top, top - radius)[:, None] * _AXES[2]
        normals = unit(offsets)
        lean = np.abs(normals[:, 2])
        return local, radius - length(offsets), normals, np.column_stack([1 - lean, lean])

    across, sideways = length(local[:, :2]), unit(local * (1, 1, 0))
    if shape.kind == "cylinder":
        depths = np.concatenate([radius - across, top - np.abs(along)])
        normals = np.vstack([sideways, np.sign(along)[:, None] * _AXES[2]])
        growth = np.eye(2).repeat(len(local), axis=0)
    else:
        slope, below = radius / (2 * top), (top - along) / (2 * top)
        depths = np.concatenate([radius * below - across, top + along])
        normals = np.vstack([sideways + slope * _AXES[2], -ones[:, None] * _AXES[2]])
        side = np.column_stack([below, slope * along / top])
        growth = np.vstack([side, np.column_stack([0 * ones, ones])])
    return np.tile(local, (2, 1)), depths, normals, growth


def _swelling(shape: Primitive) -> list[float]:
    """The share by which the volume grows, for a share by which each size does."""
    if shape.kind == "box":
        return [1, 1, 1]
    radius, _, top = shape.half
    lengthwise = top / (top - radius / 3) if shape.kind == "capsule" else 1
    return [3 - lengthwise, lengthwise]


def _turned(axes: Array, turn: Array) -> Array:
    """`axes` after a small turn about themselves, kept exactly square by Cayley's formula."""
    skew = cross(turn[None] / 2, _AXES)
    result: Array = (_AXES + 2 * (skew + skew @ skew) / (1 + turn @ turn / 4)) @ axes
    return result
