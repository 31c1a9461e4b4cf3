"""The small pieces of a mesh that the parts must cover: bits of its faces, and cubes of its inside.

A crumb counts as covered only if one part holds all of it, so no crack opens between parts.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.facets import area_vectors, dot, length, unit, weld
from ....engine.values import Array
from ..edges import edge_lengths
from ..measuring.topology import pieces
from .frame import PARALLEL, first_best
from .space import CORNERS, OFF_GRID, Space

EDGE_TOLERANCES = 3.0  # a crumb's longest edge. Longer ones make parts overlap more, and no looser.
MAX_EDGE = 0.07  # of the diagonal, however loose the tolerance
MAX_CRUMBS = 9000  # of the surface; the search's time grows with them
MAX_CUTS = 96
MAX_CUT_TRIANGLES = 2000  # a mesh with more is fine enough as it is
CUT_SHARE = 0.004  # of the area: a plane with less does not guide a part
ON_PLANE = 2e-5  # of the diagonal; well over float32's rounding
_FIRST_EDGE_WINS = np.array([1.0007, 1.0003, 1.0])  # so that noise does not pick among equal edges


@dataclass(frozen=True, eq=False)
class Crumbs:
    points: Array  # (P, 3): the corners of all crumbs, one crumb after another
    owners: Array  # (P,): the crumb of each
    areas: Array  # (N,): the weight of each crumb in the search
    islands: Array  # (N,): the connected piece of the mesh that it is from; -1 for a cube
    facets: Array  # (F, 3, 3): one triangle of each crumb of the surface

    def points_of(self, chosen: Array) -> Array:
        """The corners of the crumbs that the mask `chosen` marks."""
        points = self.points[chosen[self.owners]]
        return points[weld(points)[0]]


def crumble(space: Space, tolerance: float) -> Crumbs:
    points, triangles = space.surface.points, space.surface.triangles
    island = np.unique(pieces(triangles, len(points))[triangles[:, 0]], return_inverse=True)[1]

    finest = float(np.sqrt(8 * space.area / MAX_CRUMBS))
    edge = max(min(EDGE_TOLERANCES * tolerance, MAX_EDGE), finest)
    corners, source = _bisected(*_cut_along_faces(points[triangles]), edge)
    first, group = _grouped(corners, island[source], edge)
    areas = np.bincount(group, length(area_vectors(corners)))
    centers, halves = space.cubes()
    cubes = centers[:, None] + CORNERS * halves[:, None, None]

    owners = np.concatenate([group.repeat(3), len(first) + np.arange(len(cubes)).repeat(8)])
    spots = np.concatenate([corners.reshape(-1, 3), cubes.reshape(-1, 3)])
    kept = weld(np.column_stack([spots, owners]))[0]
    kept = kept[np.argsort(owners[kept], kind="stable")]
    return Crumbs(
        spots[kept],
        owners[kept],
        np.concatenate([areas, halves**2]),
        np.concatenate([island[source[first]], np.full(len(cubes), -1)]),
        corners[first],
    )


def split(corners: Array, heights: Array) -> tuple[Array, Array]:
    """(T, 3, 3) triangles cut where their corners' `heights` pass zero, and the source of each."""
    sides = np.where(np.abs(heights) > ON_PLANE, np.sign(heights), 0)
    crossing = (sides.max(axis=1) > 0) & (sides.min(axis=1) < 0)
    (whole,), (cut,) = (~crossing).nonzero(), crossing.nonzero()
    sides = sides[cut]
    # Turn each so that its first corner is alone on its side, or on the plane.
    alone = (sides == -sides.sum(axis=1, keepdims=True)).argmax(axis=1)
    a, b, c = (corners[cut, (alone + i) % 3] for i in range(3))
    ha, hb, hc = (heights[cut, (alone + i) % 3, None] for i in range(3))
    two = sides[np.arange(len(cut)), alone] == 0

    def meeting(p: Array, hp: Array, q: Array, hq: Array, rows: Array) -> Array:
        return (p[rows] * hq[rows] - q[rows] * hp[rows]) / (hq[rows] - hp[rows])

    bc, ab, ac = (
        meeting(b, hb, c, hc, two),
        meeting(a, ha, b, hb, ~two),
        meeting(a, ha, c, hc, ~two),
    )
    cuts = [(a[two], b[two], bc), (a[two], bc, c[two])]
    cuts += [(a[~two], ab, ac), (ab, b[~two], c[~two]), (ab, c[~two], ac)]
    return (
        np.concatenate([corners[whole], *(np.stack(piece, axis=1) for piece in cuts)]),
        np.concatenate([whole, *[cut[two]] * 2, *[cut[~two]] * 3]),
    )


def _cut_along_faces(corners: Array) -> tuple[Array, Array]:
    """The triangles, cut by the planes of the largest faces, and the source of each.

    Where a lintel meets a jamb or a leg enters a seat, a crumb then lies wholly in one of them.
    """
    source = np.arange(len(corners))
    if len(corners) > MAX_CUT_TRIANGLES:
        return corners, source
    vectors = area_vectors(corners)
    normals, middles = unit(vectors), corners.mean(axis=1)
    offsets = dot(normals, middles)
    coplanar = np.abs(normals @ middles.T - offsets[:, None]) < 5 * ON_PLANE
    coplanar &= np.abs(normals @ normals.T) > PARALLEL
    shares = coplanar @ (length(vectors) / length(vectors).sum())
    points = corners.reshape(-1, 3)
    for _ in range(MAX_CUTS):
        best = first_best(shares)
        if shares[best] < CUT_SHARE or len(corners) > MAX_CUT_TRIANGLES:
            break
        shares[coplanar[best]] = 0
        heights = points @ normals[best] - offsets[best]
        if heights.min() < -ON_PLANE and heights.max() > ON_PLANE:
            corners, parents = split(corners, corners @ normals[best] - offsets[best])
            source = source[parents]
    return corners, source


def _bisected(corners: Array, source: Array, longest: float) -> tuple[Array, Array]:
    """The triangles, halved across their longest edges until none is over `longest`."""
    done, origins = [], []
    while len(corners):
        edges = edge_lengths(corners) * _FIRST_EDGE_WINS
        large = edges.max(axis=1) > longest
        done.append(corners[~large])
        origins.append(source[~large])
        (rows,), first = large.nonzero(), edges[large].argmax(axis=1)
        a, b, c = (corners[rows, (first + i) % 3] for i in range(3))
        middle = (a + b) / 2
        corners = np.concatenate([np.stack([a, middle, c], 1), np.stack([middle, b, c], 1)])
        source = np.tile(source[large], 2)
    return np.concatenate(done), np.concatenate(origins)


def _grouped(corners: Array, island: Array, edge: float) -> tuple[Array, Array]:
    """Each crumb's first triangle, and each triangle's crumb.

    Where triangles are too many, neighbours join: first only those that face alike.
    """
    first = group = np.arange(len(corners))
    middles, normals = corners.mean(axis=1), unit(area_vectors(corners))
    for side, facing in (edge / 3, 4), (edge / 2, 1), (edge / 2, 0), (edge, 0):
        if len(first) <= MAX_CRUMBS:
            break
        cells, turns = np.floor(middles / side + OFF_GRID), np.floor(normals * facing + OFF_GRID)
        first, group = weld(np.column_stack([cells, turns, island * (facing > 0)]))
    return first, group
