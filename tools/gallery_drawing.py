"""Pictures of meshes and colliders, from a small rasteriser that needs no graphics card."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from rigidkit.engine import Box, Capsule, Collider, Cone, Cylinder, Hull, Sphere, TriangleMesh
from rigidkit.engine.hull import convex_hull
from rigidkit.engine.maths import runs
from rigidkit.engine.shapes import Shape
from rigidkit.engine.values import Array
from rigidkit.exporter.assembly.frames import rotation_matrix
from rigidkit.exporter.visual import Visual

PAPER = np.array([0.965, 0.965, 0.975])
_CLAY = (0.62, 0.6, 0.57)  # linear, for a mesh that has no colour of its own
_LIGHT = np.array([-0.3, -0.55, 0.78])
_OVERSAMPLING = 2
_SIDES = 32  # of a round shape
_CREASE = np.cos(np.radians(17))  # more than the step between a round shape's facets
_HAIRLINE = np.cos(np.radians(1.5))  # any bend in a hull or a mesh is one of its edges
_GOLDEN = (5**0.5 - 1) / 2  # steps of this share keep hues apart, however many there are


@dataclass(frozen=True)
class Part:
    corners: Array  # (T, 3, 3)
    colors: Array  # (T, 3), linear
    crease: float = _CREASE  # faces whose normals agree less get a line between them


def visual_part(visual: Visual, axes: Array) -> Part:
    colors = np.tile(_CLAY, (len(visual.triangles), 1))
    for part in visual.parts:
        if part.material is not None and min(part.material.color[:3]) < 0.79:
            colors[part.first : part.first + part.count] = part.material.color[:3]
    return Part((visual.positions @ axes.T)[visual.triangles], colors)


def collider_part(collider: Collider, index: int, axes: Array) -> Part:
    shape = collider.shape
    points = _points(shape)
    faceted = isinstance(shape, Hull | TriangleMesh)
    triangles = shape.triangles if isinstance(shape, Hull | TriangleMesh) else convex_hull(points)
    placed = (points @ rotation_matrix(collider.rotation).T + collider.position) @ axes.T
    color = np.array(colorsys.hsv_to_rgb((0.56 + index * _GOLDEN) % 1, 0.56, 0.97)) ** 2.2
    colors = np.tile(color, (len(triangles), 1))
    return Part(placed[triangles], colors, _HAIRLINE if faceted else _CREASE)


def _points(shape: Shape) -> Array:
    """(N, 3): points whose hull is the shape, or a mesh's own."""
    match shape:
        case Hull() | TriangleMesh():
            return shape.points.astype(np.float64)
        case Box(size):
            return np.array(list(product((-0.5, 0.5), repeat=3))) * size
        case Sphere(radius):
            return _ball(radius)
        case Capsule(radius, height):
            ball, up = _ball(radius), np.array([0, 0, height / 2])
            return np.vstack([ball[ball[:, 2] >= 0] + up, ball[ball[:, 2] <= 0] - up])
        case Cylinder(radius, height):
            return np.vstack([_ring(radius, -height / 2), _ring(radius, height / 2)])
        case Cone(radius, height):
            return np.vstack([_ring(radius, -height / 2), [(0, 0, height / 2)]])
    spheres = zip(shape.centers, shape.radii, strict=True)
    return np.vstack([_ball(radius) + center for center, radius in spheres])


def _ring(radius: float, z: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(_SIDES, z)])


def _ball(radius: float) -> Array:
    latitudes = np.arange(-_SIDES // 4, _SIDES // 4 + 1) * 2 * np.pi / _SIDES
    return radius * np.vstack([_ring(np.cos(angle), np.sin(angle)) for angle in latitudes])


def draw(groups: Sequence[Sequence[Part]], size: int, heading: float, pitch: float) -> list[Array]:
    """A picture, (size, size, 3) in sRGB, of each group, all from one place and at one scale."""
    turn, tilt = np.radians([heading, pitch])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    ahead = np.array([-np.sin(turn) * np.cos(tilt), np.cos(turn) * np.cos(tilt), -np.sin(tilt)])
    view = np.array([right, np.cross(ahead, right), ahead])  # to x right, y down, z away
    seen = np.vstack([part.corners.reshape(-1, 3) for group in groups for part in group]) @ view.T
    low, high = seen.min(axis=0), seen.max(axis=0)
    side = size * _OVERSAMPLING
    scale = 0.9 * side / max((high - low)[:2].max(), 1e-9)
    shift = side / 2 - scale * (low + high) / 2
    pictures = (_picture(group, view, scale, shift, side) for group in groups)
    blocks = (size, _OVERSAMPLING, size, _OVERSAMPLING, 3)
    return [picture.reshape(blocks).mean(axis=(1, 3)) for picture in pictures]


def _picture(parts: Sequence[Part], view: Array, scale: float, shift: Array, side: int) -> Array:
    if not parts:
        return np.tile(PAPER, (side, side, 1))
    corners = np.concatenate([part.corners for part in parts]) @ view.T * scale + shift
    owner = np.repeat(np.arange(len(parts)), [len(part.corners) for part in parts])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    normals *= np.where(normals[:, 2:] > 0, -1, 1)  # either side of a face is lit
    # Of two parts' faces in one plane, the earlier part's shows, and not a speckle of both.
    corners[:, :, 2] += 0.02 * owner[:, None]
    face, depth = rasterise(corners, side)

    light = 0.3 + 0.72 * np.maximum(normals @ (view @ _LIGHT), 0) - 0.1 * normals[:, 2]
    colors = np.concatenate([part.colors for part in parts]) * light[:, None]
    picture = np.where(face[..., None] < 0, PAPER, (colors.clip(0, 1) ** (1 / 2.2))[face])
    crease = np.array([part.crease for part in parts])[owner]
    picture[_lines(face, depth, owner, normals, crease)] *= 0.5
    return picture


def rasterise(corners: Array, side: int) -> tuple[Array, Array]:
    """Each pixel's nearest triangle, or -1, and its depth. `corners`, (T, 3, 3), are in pixels."""
    # Each triangle is cut into rows, and each row into the pixels whose centres it covers.
    top = np.ceil(corners[:, :, 1].min(axis=1) - 0.5).clip(0, side).astype(np.int64)
    bottom = np.ceil(corners[:, :, 1].max(axis=1) - 0.5).clip(0, side).astype(np.int64)
    triangle, y = np.repeat(np.arange(len(corners)), bottom - top), runs(top, bottom - top)
    start, end = corners[triangle], np.roll(corners[triangle], 1, axis=1)
    level = y[:, None] + 0.5
    crosses = (start[:, :, 1] <= level) != (end[:, :, 1] <= level)
    share = (level - start[:, :, 1]) / np.where(crosses, (end - start)[:, :, 1], 1)
    hits = start + share[:, :, None] * (end - start)
    rows = np.arange(len(y))
    left = hits[rows, np.where(crosses, hits[:, :, 0], np.inf).argmin(axis=1)]
    right = hits[rows, np.where(crosses, hits[:, :, 0], -np.inf).argmax(axis=1)]

    first, last = (np.ceil(at[:, 0] - 0.5).clip(0, side).astype(np.int64) for at in (left, right))
    row, x = np.repeat(rows, last - first), runs(first, last - first)
    slope = (right - left)[:, 2] / np.maximum((right - left)[:, 0], 1e-9)
    z, pixel = left[row, 2] + slope[row] * (x + 0.5 - left[row, 0]), y[row] * side + x
    depth, face = np.full(side * side, np.inf), np.full(side * side, -1)
    np.minimum.at(depth, pixel, z)
    nearest = z == depth[pixel]
    face[pixel[nearest]] = triangle[row[nearest]]
    return face.reshape(side, side), depth.reshape(side, side)


def _lines(face: Array, depth: Array, owner: Array, normals: Array, crease: Array) -> Array:
    """The pixels at an outline, a crease, a step in depth or the border of two parts."""
    lines = np.zeros(face.shape, bool)
    for axis in (0, 1):
        beside = np.roll(face, 1, axis)
        at = face != beside
        a, b = face[at], beside[at]
        step = np.abs(depth[at] - np.roll(depth, 1, axis)[at])
        steepest = np.maximum(np.minimum(-normals[a, 2], -normals[b, 2]), 0.02)
        bent = (normals[a] * normals[b]).sum(axis=1) < crease[a]
        lines[at] |= (a < 0) | (b < 0) | (owner[a] != owner[b]) | bent | (step > 2 / steepest)
    return lines
