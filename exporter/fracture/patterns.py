"""Convex cells that fill space. The same solid, pattern and seed always give the same ones."""

from __future__ import annotations

from itertools import product

import numpy as np
from numpy.random import RandomState  # the one generator whose stream NumPy will never change

from ...engine.facets import area_vectors, dot, length, unit
from ...engine.values import Array
from ..shapes.measuring.winding import Winding
from .chunks import Chunk
from .polyhedra import Cell
from .settings import Pattern, Slices

# Each site is the loneliest of so many tries (Mitchell, 1991). With one try some cells are
# splinters, and with many they are a honeycomb.
TRIES = 3
_SPARE = 8  # times the points that are needed are thrown into the bounding box
_SHIFT = 0.45  # of a slice: the most that a cut moves, so that cuts keep their order
_TILT = 0.5  # of a slice: the most that a cut leans over the width of the solid


def cells_of(solid: Chunk, pattern: Pattern) -> list[Cell]:
    random = RandomState(pattern.seed)
    if isinstance(pattern, Slices):
        return _slices(solid, pattern, random)
    return _voronoi(_sites(_scattered(solid, TRIES * pattern.count, random)))


def _voronoi(sites: Array) -> list[Cell]:
    cells = []
    for site in sites:
        distances = length(sites - site)
        others = sites[np.argsort(distances, kind="stable")[1:]]
        normals = unit(others - site)
        cells.append(Cell(normals, dot(normals, (others + site) / 2)))
    return cells


def _sites(points: Array) -> Array:
    """One of every TRIES points."""
    sites, room = [], np.full(len(points), np.inf)
    for first in range(0, len(points), TRIES):
        sites.append(points[first + room[first : first + TRIES].argmax()])
        room = np.minimum(room, length(points - sites[-1]))
    return np.array(sites)


def _scattered(solid: Chunk, count: int, random: RandomState) -> Array:
    """(count, 3) in the solid. One that fills little of its box is thin: its surface will do."""
    low, high = solid.points.min(axis=0), solid.points.max(axis=0)
    thrown = low + (high - low) * random.random_sample((_SPARE * count, 3))
    inside: Array = thrown[Winding(solid.points, solid.triangles).numbers(thrown) > 0.5]
    if len(inside) >= count:
        return inside[:count]
    corners = solid.points[solid.triangles]
    areas = np.cumsum(length(area_vectors(corners)))
    which, down, across = random.random_sample((3, count, 1))
    a, b, c = corners[np.searchsorted(areas, which[:, 0] * areas[-1])].transpose(1, 0, 2)
    on_surface: Array = a + np.sqrt(down) * (b - a + across * (c - b))
    return on_surface


def _slices(solid: Chunk, pattern: Slices, random: RandomState) -> list[Cell]:
    low, high = solid.points.min(axis=0), solid.points.max(axis=0)
    middle, size = (low + high) / 2, np.maximum(high - low, 1e-3 * (high - low).max())
    slabs: list[list[Array]] = []  # for each axis and slice, planes as rows of normal and offset
    for axis, count in enumerate(pattern.counts):
        step = size[axis] / count
        chance = pattern.irregularity * random.uniform(-1, 1, (count - 1, 3))
        through = np.tile(middle, (count - 1, 1))
        through[:, axis] = low[axis] + step * (np.arange(1, count) + _SHIFT * chance[:, axis])
        # Across a thin wall, a lean of half a slice would be a knife's edge.
        normals = chance * _TILT * np.minimum(step / size, 1)
        normals[:, axis] = 1
        normals = unit(normals)
        cuts = np.column_stack([normals, dot(normals, through)])
        # Leaning cuts may cross, so a slice lies beyond all those before it.
        slabs.append([np.vstack([cuts[k : k + 1], -cuts[:k][::-1]]) for k in range(count)])
    planes = (np.vstack(each) for each in product(*slabs))
    return [Cell(each[:, :3], each[:, 3]) for each in planes]
