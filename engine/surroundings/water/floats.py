"""Bodies as the water meets them: a surface to cut, and probes that fill it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from ...definitions import Collider
from ...maths import dot, length, total
from ...shapes import TriangleMesh
from ...values import Array
from . import polyhedra

PROBES = 64  # in a body. They tell how much of it is beyond a water's side, to about 5 %
SAMPLES = 512  # in each part of a compound. They tell its overlap with the others, to about 1 %


@dataclass(frozen=True)
class Floats:
    """n bodies with T triangles in all, each in its own frame. It never changes."""

    corners: Array  # (3, 3, T) m
    areas: Array  # (3, T) m²: normal times area, times the share for which its part counts
    counts: Array  # (T,): that share
    triangles: Array  # (n,): how many each has
    probes: Array  # (3, PROBES, n) m: each stands for an equal share of the volume
    leeway: Array  # (PROBES, n) m: half that share's width, or less if the surface is nearer
    volume: Array  # (n,) m³
    size: Array  # (3, n) m: the sides of a box of that volume, in the body's proportions
    middle: Array  # (3, n) m: of its bounds
    radius: Array  # (n,) m from there, which holds all of it

    @classmethod
    def join(cls, parts: Sequence[Floats]) -> Floats:
        columns = zip(*[vars(part).values() for part in parts], strict=True)
        return cls(*[np.concatenate(column, axis=-1) for column in columns])

    def __deepcopy__(self, _: object) -> Self:
        return self


@lru_cache(maxsize=512)
def float_of(colliders: tuple[Collider, ...], watertight: bool) -> Floats:
    """Of one body, which has at least one collider."""
    parts = [polyhedra.placed(collider) for collider in colliders]
    if watertight:
        parts = [polyhedra.wrapped(np.concatenate(parts, axis=2).reshape(3, -1))]
    enclosed = np.array([total(polyhedra.cone_volumes(part)) for part in parts])
    true = enclosed if watertight else np.array([polyhedra.volume_of(c) for c in colliders])
    hulls = [
        polyhedra.wrapped(part.reshape(3, -1)) if isinstance(c.shape, TriangleMesh) else part
        for part, c in zip(parts, colliders, strict=False)
    ]
    points, clearance, shares = _samples(hulls)
    volumes = true * [total(own) for own in shares]
    volume = total(volumes)
    chosen = polyhedra.evenly((shares * true[:, None]).ravel(), PROBES)

    corners = np.concatenate(parts, axis=2)
    counts = np.repeat(volumes / enclosed, [part.shape[2] for part in parts])
    low, high = corners.min(axis=(1, 2)), corners.max(axis=(1, 2))
    middle = (low + high)[:, None] / 2
    return Floats(
        corners=corners,
        areas=polyhedra.area_vectors(corners) * counts,
        counts=counts,
        triangles=np.array([len(counts)], np.int64),
        probes=points[:, chosen, None],
        leeway=np.minimum(clearance[chosen, None], math.cbrt(volume / PROBES) / 2),
        volume=np.array([volume]),
        size=(high - low)[:, None] * math.cbrt(volume / math.prod(high - low)),
        middle=middle,
        radius=length(corners.reshape(3, -1) - middle).max(keepdims=True),
    )


def _samples(hulls: list[Array]) -> tuple[Array, Array, Array]:
    """S points in each of H convex surfaces, (3, H S); how deep each lies in its own, (H S,); and
    the share of its part that it stands for, (H, S), which is less where others hold it too.
    """
    count = SAMPLES if len(hulls) > 1 else PROBES
    points = np.hstack([polyhedra.points_in(hull, count) for hull in hulls])
    clearance, holders = np.empty(len(hulls) * count), np.zeros(len(hulls) * count)
    for index, hull in enumerate(hulls):
        low, high = hull.min(axis=(1, 2))[:, None], hull.max(axis=(1, 2))[:, None]
        near = ((points >= low) & (points <= high)).all(axis=0)
        own = slice(index * count, (index + 1) * count)
        near[own] = True
        planes, depth = polyhedra.planes_of(hull), np.zeros(len(near))
        depth[near] = (planes[3, :, None] - dot(planes[:3, :, None], points[:, None, near])).min(0)
        clearance[own], depth[own] = depth[own], 1
        holders += depth > 0
    return points, np.maximum(clearance, 1e-9), 1 / (count * holders.reshape(-1, count))
