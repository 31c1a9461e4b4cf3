"""Any mesh as a solid, shell by shell.

A shell that lacks a face or two, as a rock lacks its bottom, gets lids. One that is more opening
than surface, as a pane or a leaf is, or that stands open like a cup, is a sheet, and gets a back.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...engine.facets import area_vectors, cross, dot, length, unit
from ...engine.mass import SHEET_THICKNESS
from ...engine.values import Array, Vector
from ..shapes.cleaning import CleanSurface
from ..shapes.measuring.solid import Solid
from ..shapes.measuring.topology import border, loops
from ..shapes.measuring.winding import Winding
from .chunks import INNER, Chunk, joined
from .polygons import filled

# Lids may have this share of their shell's area: a dome's has a half, and a flat sheet's all of it.
LARGEST_LIDS = 0.75
# Under this share of area^1.5, what lids enclose is no body, but the curl of a sheet.
LEAST_FULLNESS = 1e-4
_PARALLEL = 0.999  # cosine: the inner and the outer rim of a pipe's end share one lid
_PROBES = 32  # of a shell's vertices, which tell whether another shell is round it


@dataclass(frozen=True)
class Repairs:
    lidded: int = 0  # shells
    sheets: int = 0
    thickness: float = 0.0  # m, of the thickest sheet


def closed(surface: CleanSurface, up: Vector, noise: float) -> tuple[Chunk, Repairs]:
    """`surface` has at least one triangle. `up` tells a cup from a dome."""
    solid = Solid(surface, up)
    triangles = solid.topology.oriented
    normals = unit(area_vectors(surface.points[triangles]))
    is_partition = solid.topology.in_room.all(axis=1) & surface.two_sided
    whole = Chunk(surface.points, triangles, normals, surface.sources).only(~is_partition)
    vessels = surface.sources[solid.in_vessel]

    shells: list[Chunk] = []
    thicknesses, lidded = [], 0
    for shell in whole.split(whole.shells()):
        area, rim = _area(shell), border(shell.triangles)
        shut = joined([shell, *_lids(shell, rim, noise)]).welded() if len(rim) else shell
        is_sheet = _area(shut) > (1 + LARGEST_LIDS) * area or shell.sources[0] in vessels
        if len(rim) and (is_sheet or abs(shut.volume) < LEAST_FULLNESS * area**1.5):
            thicknesses.append(SHEET_THICKNESS * math.sqrt(area))
            shut = _backed(shell, rim, thicknesses[-1])
        elif len(rim):
            lidded += 1
        shells.append(shut)
    repairs = Repairs(lidded, len(thicknesses), max(thicknesses, default=0.0))
    return joined(list(_facing_out(shells))), repairs


def _area(chunk: Chunk) -> float:
    return float(length(area_vectors(chunk.points[chunk.triangles])).sum())


def _lids(shell: Chunk, rim: Array, noise: float) -> Iterator[Chunk]:
    """One for each plane that has openings."""
    vertices, sizes = loops(rim[:, ::-1])
    planes: list[tuple[Array, Array, list[Array]]] = []  # a normal, a point and loops of edges
    rings = np.split(vertices, np.cumsum(sizes)[:-1])
    vectors = [_area_vector(shell.points[ring]) for ring in rings]
    for ring, vector in sorted(zip(rings, vectors, strict=True), key=lambda one: -length(one[1])):
        edges, points = np.column_stack([ring, np.roll(ring, -1)]), shell.points[ring]
        for normal, point, members in planes:
            is_facing = dot(normal, unit(vector)) < -_PARALLEL
            if is_facing and np.abs(dot(points - point, normal)).max() <= noise:
                members.append(edges)
                break
        else:
            planes.append((unit(vector), points[0], [edges]))
    for normal, _, members in planes:
        triangles = filled(shell.points, np.vstack(members), normal, noise)
        yield _made_up(shell.points, triangles)


def _area_vector(ring: Array) -> Array:
    result: Array = cross(ring - ring[0], np.roll(ring, -1, axis=0) - ring[0]).sum(axis=0) / 2
    return result


def _backed(sheet: Chunk, rim: Array, thickness: float) -> Chunk:
    """The sheet, a copy behind it that shows the same, and the edge between the two."""
    outward = np.zeros_like(sheet.points)
    np.add.at(outward, sheet.triangles, area_vectors(sheet.points[sheet.triangles])[:, None])
    behind = sheet.points - thickness * unit(outward)
    back = replace(_made_up(behind, sheet.triangles[:, ::-1]), sources=sheet.sources)
    (a, b), count = rim.T, len(behind)
    band = np.column_stack([b, a, a + count, b, a + count, b + count]).reshape(-1, 3)
    return joined([sheet, back, _made_up(np.vstack([sheet.points, behind]), band)]).welded()


def _made_up(points: Array, triangles: Array) -> Chunk:
    normals = unit(area_vectors(points[triangles]))
    return Chunk(points, triangles, normals, np.full(len(triangles), INNER))


def _facing_out(shells: list[Chunk]) -> Iterator[Chunk]:
    """A shell that faces inward is a cavity if it lies in the others, and else is inside out."""
    outer: list[Chunk] = []
    for shell in sorted(shells, key=lambda shell: -abs(shell.volume)):
        is_inside_out = shell.volume < 0 and not _encloses(outer, shell)
        outer.append(shell.reversed() if is_inside_out else shell)
    yield from outer


def _encloses(shells: list[Chunk], inner: Chunk) -> bool:
    low, high = inner.points.min(axis=0), inner.points.max(axis=0)
    around = [
        shell
        for shell in shells
        if (shell.points.min(axis=0) <= low).all() and (shell.points.max(axis=0) >= high).all()
    ]
    if not around:
        return False
    solid, probes = joined(around), inner.points[:: 1 + len(inner.points) // _PROBES]
    return bool((Winding(solid.points, solid.triangles).numbers(probes) > 0.5).all())
