"""Collision shapes. All are immutable, and equal when their values are.

Lengths are metres. Primitives are centred, and round ones run along local Z.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .hull import convex_hull
from .values import Vector, frozen_points, items, number, positive, settle, vector


@dataclass(frozen=True)
class Sphere:
    radius: float

    def __post_init__(self) -> None:
        settle(self, radius=positive("a sphere's radius", self.radius))


@dataclass(frozen=True)
class Box:
    size: Vector  # the full length of each side

    def __post_init__(self) -> None:
        sides = items("a box's size", self.size, 3)
        settle(self, size=tuple(positive("a box's size", side) for side in sides))


@dataclass(frozen=True)
class Capsule:
    radius: float
    height: float  # between the centres of the caps; may be zero

    def __post_init__(self) -> None:
        settle(self, radius=positive("a capsule's radius", self.radius))
        settle(self, height=number("a capsule's height", self.height, least=0))


@dataclass(frozen=True)
class Cylinder:
    radius: float
    height: float

    def __post_init__(self) -> None:
        settle(self, radius=positive("a cylinder's radius", self.radius))
        settle(self, height=positive("a cylinder's height", self.height))


@dataclass(frozen=True)
class Cone:
    """Centred on half its height, with its tip up."""

    radius: float
    height: float

    def __post_init__(self) -> None:
        settle(self, radius=positive("a cone's radius", self.radius))
        settle(self, height=positive("a cone's height", self.height))


@dataclass(frozen=True)
class MultiSphere:
    """The convex hull of spheres: a tapered capsule, a rounded box, a pebble."""

    centers: Sequence[Vector]
    radii: Sequence[float]

    def __post_init__(self) -> None:
        centers = tuple(vector("a multi-sphere's centre", center) for center in self.centers)
        if not centers:
            raise ValueError("a multi-sphere needs at least one sphere")
        radii = items("a multi-sphere's radii", self.radii, len(centers))
        settle(self, centers=centers)
        settle(self, radii=tuple(positive("a multi-sphere's radius", radius) for radius in radii))


class Hull:
    """The convex hull of `points`, (N, 3). They may lie in a plane, but not on a line."""

    def __init__(self, points: ArrayLike) -> None:
        self.points = frozen_points("a hull's points", points)
        if len(self.points) < 3:
            raise ValueError(f"a hull needs at least 3 points, not {len(self.points)}")

    @cached_property
    def triangles(self) -> NDArray[np.int32]:
        """The closed surface: (T, 3) indices into `points`, anticlockwise from outside."""
        return convex_hull(self.points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hull) and np.array_equal(self.points, other.points)

    def __hash__(self) -> int:
        return hash(self.points.tobytes())

    def __repr__(self) -> str:
        return f"Hull(<{len(self.points)} points>)"


class TriangleMesh:
    """Triangles that collide on both sides: `points`, (N, 3), and `triangles`, (T, 3) indices.

    `regions`, (T,), may give each triangle an index into its collider's `region_materials`.
    """

    def __init__(
        self, points: ArrayLike, triangles: ArrayLike, regions: ArrayLike | None = None
    ) -> None:
        self.points = frozen_points("a mesh's points", points)
        indices = np.asarray(triangles)
        if indices.ndim != 2 or indices.shape[1] != 3 or indices.dtype.kind not in "iu":
            raise ValueError("a mesh's triangles must be whole numbers of the shape (T, 3)")
        if not len(indices):
            raise ValueError("a mesh needs at least one triangle")
        if indices.min() < 0 or indices.max() >= len(self.points):
            raise ValueError(f"a mesh's triangles must index its {len(self.points)} points")
        self.triangles: NDArray[np.int32] = np.array(indices, np.int32, order="C")
        self.triangles.flags.writeable = False
        self.regions = None if regions is None else _regions(regions, len(indices))

    @cached_property
    def _hash(self) -> int:
        return hash((self.points.tobytes(), self.triangles.tobytes()))

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, TriangleMesh)
            and np.array_equal(self.points, other.points)
            and np.array_equal(self.triangles, other.triangles)
            and np.array_equal(np.asarray(self.regions), np.asarray(other.regions))
        )

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"TriangleMesh(<{len(self.triangles)} triangles>)"


def _regions(values: ArrayLike, count: int) -> NDArray[np.int32]:
    given = np.asarray(values)
    whole = given.shape == (count,) and given.dtype.kind in "iu"
    if not whole or given.min() < 0 or given.max() >= 1 << 16:
        raise ValueError("a mesh's regions must be one whole number under 65536 for each triangle")
    regions = np.array(given, np.int32)
    regions.flags.writeable = False
    return regions


Shape = Sphere | Box | Capsule | Cylinder | Cone | MultiSphere | Hull | TriangleMesh
