"""A piece's colliders: its convex hull, or the hulls of its parts where it is hollow.

Their corners are the piece's own. So they stay in its cell, and no two pieces start in each other,
which the shape factory's fits, that may stand off a mesh, could not promise.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.facets import area_vectors, dot, length, triangle_distance, unit
from ...engine.hull import convex_hull
from ...engine.values import Array
from ..shapes.cleaning import used_part
from ..shapes.request import Surface
from .chunks import Chunk, apart
from .polyhedra import Cell, within

FULL = 0.8  # a part that fills this share of its hull is left whole, however deep a groove it has
_PROBES = 64  # of a part's faces, the largest: each sends a ray to the hull
_MEASURED = 12  # of those rays, the longest: the ends of these are measured against the whole part
_WORTHWHILE = 0.97  # of a hull's volume: a cut that leaves more, and no smaller gap, is not made


@dataclass(frozen=True)
class Budget:
    tolerance: float  # m
    parts: int
    vertices: int  # of each hull
    noise: float  # m


@dataclass(frozen=True, eq=False)
class Wrapped:
    part: Chunk
    hull: Surface
    volume: float  # m^3, of the hull
    gap: float  # m: how far the hull is seen to stand off; 0 for a part that is FULL
    deepest: int  # that face


def hulls_of(chunk: Chunk, budget: Budget) -> list[Wrapped]:
    """None for a chunk that is a mere line."""
    pending, done = list(_wrapped([chunk], budget)), list[Wrapped]()
    while pending and len(pending) + len(done) < budget.parts:
        pending.sort(key=lambda each: each.gap)
        if pending[-1].gap <= budget.tolerance:
            break
        worst = pending.pop()
        room = budget.parts - len(pending) - len(done)
        options = (_halves(worst.part, plane, room, budget) for plane in _cuts(worst))
        best = min(options, key=lambda parts: sum(each.volume for each in parts) or np.inf)
        if len(best) > 1 and _is_better(best, worst):
            pending += best
        else:
            done.append(worst)
    return done + pending


def _is_better(parts: list[Wrapped], whole: Wrapped) -> bool:
    is_smaller = sum(each.volume for each in parts) < _WORTHWHILE * whole.volume
    return is_smaller or max(each.gap for each in parts) < whole.gap


def _cuts(wrapped: Wrapped) -> Iterator[tuple[Array, float]]:
    """Across its length, which suits a curved wall, and along its deepest face, for a corner."""
    part, points = wrapped.part, wrapped.hull.points
    offsets = points - points.mean(axis=0)
    longest = np.linalg.eigh(offsets.T @ offsets)[1][:, 2]
    longest *= np.sign(longest[np.abs(longest).argmax()])  # LAPACK may give either sign
    heights = dot(points, longest)
    yield longest, float(heights.min() + heights.max()) / 2
    normal = part.normals[wrapped.deepest]
    yield normal, float(dot(part.points[part.triangles[wrapped.deepest, 0]], normal))


def _halves(part: Chunk, plane: tuple[Array, float], room: int, budget: Budget) -> list[Wrapped]:
    normal, offset = plane
    cells = (Cell(side * normal[None], np.array([side * offset])) for side in (1, -1))
    halves = [half for cell in cells if (half := within(part, cell, budget.noise))]
    islands = [island for half in halves for island in apart(half, budget.tolerance)]
    return list(_wrapped(islands if len(islands) <= room else halves, budget))


def _wrapped(parts: list[Chunk], budget: Budget) -> Iterator[Wrapped]:
    for part in parts:
        try:
            hull = used_part(Surface(part.points, convex_hull(part.points, budget.vertices)))
        except ValueError:  # a line has no hull, and needs none
            continue
        corners = hull.points[hull.triangles]
        volume = float(dot(corners[:, 0] - corners[0, 0], area_vectors(corners)).sum()) / 3
        gap, deepest = (0.0, 0) if part.volume >= FULL * volume else _gap(part, corners)
        yield Wrapped(part, hull, volume, gap, deepest)


def _gap(part: Chunk, hull: Array) -> tuple[float, int]:
    """How far the `hull`, (H, 3, 3), stands off `part` in front of its faces; and off which."""
    corners = part.points[part.triangles]
    faces = np.argsort(-length(area_vectors(corners)), kind="stable")[:_PROBES]
    middles, ahead, normals = corners[faces].mean(axis=1), part.normals[faces], area_vectors(hull)
    room = dot(hull[:, 0] - middles[:, None], unit(normals))  # (P, H)
    nearing = dot(ahead[:, None], unit(normals))
    rays = np.divide(room, nearing, out=np.full_like(room, np.inf), where=nearing > 1e-3).min(1)
    rays[np.isinf(rays) | (rays < 0)] = 0  # a face with no area, or one that sticks out
    longest = np.argsort(-rays, kind="stable")[:_MEASURED]
    on_hull = (middles + rays[:, None] * ahead)[longest]
    gaps = triangle_distance(on_hull[:, None], *corners.transpose(1, 0, 2)).min(axis=1)
    return float(gaps.max()), int(faces[longest[gaps.argmax()]])
