"""The mesh's own frame, and the directions in which parts may have faces.

The search runs in coordinates that the mesh alone decides, so it turns and scales with the mesh.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from ....engine.facets import area_vectors, cross, dot, length, unit
from ....engine.values import Array
from ..request import Surface

NEAR_TIE = 1e-3  # scores this close, relatively, are equal: the first wins, and never the noise
MAX_FACINGS = 512  # of a dense mesh only so many normals, drawn by area, are looked at
PARALLEL = np.cos(np.radians(1.0))
SAME = np.cos(np.radians(0.02))
DISTINCT = np.cos(np.radians(3.0))  # a direction closer to another than this adds too little
OWN_AXES = 40  # lines taken from the mesh's faces
ALL_AXES = 160  # with those that fill the gaps between them; each gives two directions


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates in which the mesh's main faces lie on the axes and its diagonal is one."""

    axes: Array  # (3, 3): rows, in the body's frame
    center: Array  # (3,)
    scale: float  # m

    def inward(self, points: Array) -> Array:
        return (points - self.center) @ self.axes.T / self.scale

    def outward(self, points: Array) -> Array:
        return points @ self.axes * self.scale + self.center


def own_frame(surface: Surface) -> Frame:
    """Z across the most area, and X across the most of what stands square to that."""
    normals, areas = facings(surface)
    cosines = normals @ normals.T
    shared = (np.abs(cosines) > PARALLEL) @ areas
    first = first_best(shared)
    z = _steadied(normals, areas, first)
    square = np.abs(cosines[first]) < np.sqrt(1 - PARALLEL**2)
    if square.any():
        side = _steadied(normals, areas, first_best(shared * square))
    else:
        offsets = cross(surface.points - surface.points.mean(axis=0), z)
        side = offsets[first_best(length(offsets))]
    x = unit(side - dot(side, z) * z)
    axes = np.array([x, cross(z, x), z])
    local = surface.points @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    return Frame(axes, (low + high) / 2 @ axes, float(length(high - low)))


def directions(surface: Surface) -> Array:
    """(K, 3), in opposite pairs: the axes, the cube's diagonals, the faces' normals, and more.

    A part that follows a face then has that very plane.
    """
    cube = np.array([v for v in itertools.product((1, 0, -1), repeat=3) if v > (0, 0, 0)], float)
    lines = list(unit(cube[np.argsort(np.abs(cube).sum(axis=1) % 3 - 1 != 0, kind="stable")]))
    normals, areas = facings(surface)
    cosines = np.abs(normals @ normals.T)
    shared = (cosines > PARALLEL) @ areas
    shared[np.abs(normals @ np.transpose(lines)).max(axis=1) > PARALLEL] = 0
    for _ in range(OWN_AXES):
        if shared[best := first_best(shared)] > 0:
            lines.append(_steadied(normals, areas, best))
            shared[cosines[best] > DISTINCT] = 0

    spare = _hemisphere(8 * ALL_AXES)
    nearest = np.abs(spare @ np.transpose(lines)).max(axis=1)
    while len(lines) < ALL_AXES:
        lines.append(spare[first_best(1 - nearest)])
        nearest = np.maximum(nearest, np.abs(spare @ lines[-1]))
    return np.stack([lines, np.negative(lines)], axis=1).reshape(-1, 3)


def facings(surface: Surface) -> tuple[Array, Array]:
    """Normals, (F, 3), and the share of the area that each stands for, (F,)."""
    vectors = area_vectors(surface.points[surface.triangles])
    areas = length(vectors)
    areas = areas / areas.sum()
    if len(areas) > MAX_FACINGS:
        marks = (np.arange(MAX_FACINGS) + 0.382) / MAX_FACINGS
        drawn, counts = np.unique(np.searchsorted(np.cumsum(areas), marks), return_counts=True)
        vectors, areas = vectors[drawn], counts / MAX_FACINGS
    return unit(vectors), areas


def first_best(scores: Array) -> int:
    return int((scores >= scores.max() * (1 - NEAR_TIE)).argmax())


def _steadied(normals: Array, areas: Array, one: int) -> Array:
    """That normal, from the largest triangles that share it: a small one's is mostly rounding."""
    cosines = normals @ normals[one]
    alike = np.abs(cosines) > PARALLEL
    largest = first_best(areas * alike)
    weights = areas**2 * np.sign(cosines) * (np.abs(normals @ normals[largest]) > SAME)
    return unit(weights @ normals)


def _hemisphere(count: int) -> Array:
    z = (np.arange(count) + 0.5) / count
    angle, radius = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - z * z)
    return np.stack([radius * np.cos(angle), radius * np.sin(angle), z], axis=1)
