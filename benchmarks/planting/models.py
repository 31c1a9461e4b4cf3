"""The meshes that levels are made of. Each is centered on its origin, unless it says otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from rigidkit.exporter.source import SourceMesh

_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def _mesh(points: ArrayLike, faces: Sequence[Sequence[int]]) -> SourceMesh:
    fans = [(face[0], face[k], face[k + 1]) for face in faces for k in range(1, len(face) - 1)]
    positions, triangles = np.array(points, np.float32), np.array(fans, np.int32)
    a, b, c = positions[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return SourceMesh(positions, triangles, np.repeat(normals[:, None], 3, axis=1))


def boxes(*parts: tuple[ArrayLike, ArrayLike]) -> SourceMesh:
    """Each part is a size and a center."""
    corners = np.array(list(product((-0.5, 0.5), repeat=3)))
    points = np.concatenate([corners * size + center for size, center in parts])
    return _mesh(points, [[8 * k + i for i in side] for k in range(len(parts)) for side in _SIDES])


def box(size: ArrayLike) -> SourceMesh:
    return boxes((size, (0, 0, 0)))


def sheet(width: float, depth: float, cuts: int = 1) -> SourceMesh:
    """Blender's Plane or Grid: it has no thickness."""
    steps, row = np.linspace(-0.5, 0.5, cuts + 1), cuts + 1
    points = [(x * width, y * depth, 0) for x in steps for y in steps]
    firsts = [i * row + j for i in range(cuts) for j in range(cuts)]
    return _mesh(points, [(k, k + row, k + row + 1, k + 1) for k in firsts])


def lathe(profile: Sequence[tuple[float, float]], sides: int = 16) -> SourceMesh:
    """Turns radii and heights about Z, from the bottom up, and caps both ends."""
    angles = np.arange(sides) * 2 * np.pi / sides
    points = [(r * np.cos(angle), r * np.sin(angle), z) for r, z in profile for angle in angles]
    rings = np.arange(len(points)).reshape(-1, sides)
    ahead = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], ahead[:-1], ahead[1:], rings[1:]], axis=-1).reshape(-1, 4)
    return _mesh(points, [*quads.tolist(), rings[0, ::-1].tolist(), rings[-1].tolist()])


def drum(radius: float, height: float) -> SourceMesh:
    return lathe([(radius, -height / 2), (radius, height / 2)])


def ball(radius: float, rings: int = 12) -> SourceMesh:
    angles = np.linspace(0.02, np.pi - 0.02, rings + 1)
    return lathe([(radius * np.sin(a), -radius * np.cos(a)) for a in angles], 2 * rings)


def wedge(run: float, width: float, rise: float) -> SourceMesh:
    """It rises along X from its origin, which is at its foot."""
    points = [
        (x, y, z) for y in (-width / 2, width / 2) for x, z in ((0, 0), (run, 0), (run, rise))
    ]
    return _mesh(points, [(0, 1, 2), (5, 4, 3), (0, 3, 4, 1), (1, 4, 5, 2), (2, 5, 3, 0)])


def table(width: float, depth: float, height: float, top: float = 0.06) -> SourceMesh:
    """Its origin is on the floor."""
    leg, high = (0.08, 0.08, height - top), (height - top) / 2
    corners = product((0.06 - width / 2, width / 2 - 0.06), (0.06 - depth / 2, depth / 2 - 0.06))
    legs = [(leg, (x, y, high)) for x, y in corners]
    return boxes(((width, depth, top), (0, 0, height - top / 2)), *legs)


def tub(width: float, height: float, wall: float = 0.1) -> SourceMesh:
    """Open above. Its origin is on the floor."""
    out = (width - wall) / 2
    sides = [((wall, width, height), (x, 0, height / 2)) for x in (-out, out)]
    ends = [((width - 2 * wall, wall, height), (0, y, height / 2)) for y in (-out, out)]
    return boxes(((width - 2 * wall, width - 2 * wall, wall), (0, 0, wall / 2)), *sides, *ends)


def arch(opening: float, height: float, post: float = 0.5) -> SourceMesh:
    """The way through it runs along Y. Its origin is on the floor."""
    posts = [
        ((post, post, height), (side * (opening + post) / 2, 0, height / 2)) for side in (-1, 1)
    ]
    return boxes(((opening + 2 * post, post, post), (0, 0, height + post / 2)), *posts)
