"""Water that is modelled as its surface alone, and the solid that lies under that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...engine import Box, Collider, Cylinder, Hull
from ...engine.facets import area_vectors, length
from ...engine.hull import convex_hull
from ...engine.surroundings.water.polyhedra import placed
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..shapes.request import Surface

# Seen from above, a sheet shows this share of its area, all from one side. A solid shows none so.
LEAST_FLATNESS = 0.7
# A sheet that is not flat is followed exactly if it has no more triangles, each with its own hull.
MOST_PRISMS = 64
FLAT = 0.002  # m by which a sheet may leave its plane, and be that plane
SQUARE = 1 - 1e-9  # the cosine at which an axis is upright


@dataclass(frozen=True, eq=False)
class Sheet:
    """In its body's frame."""

    corners: Array  # (T, 3, 3) m
    up: Array  # (3,)
    normal: Array  # (3,): of the plane that it lies nearest to
    offset: float  # m along `normal`
    ripple: float  # m by which it leaves that plane, at most

    @classmethod
    def of(cls, surface: Surface, up: Array) -> Sheet | None:
        """None for a mesh that has an inside, or that stands on edge."""
        corners = surface.points[surface.triangles]
        corners = corners[np.isfinite(corners).all(axis=(1, 2))]
        areas = area_vectors(corners)
        shown = areas @ up
        if not abs(shown.sum()) > LEAST_FLATNESS * length(areas).sum():
            return None
        middle = shown @ corners.mean(axis=1) / shown.sum()
        slope = areas.sum(axis=0) / shown.sum()
        slope /= length(slope)
        level, sloping = (float(np.abs((corners - middle) @ n).max()) for n in (up, slope))
        # Waves tilt the mean of the normals a little. A sea stays level, and only a river slopes.
        normal, ripple = (up, level) if level < 2 * sloping + FLAT else (slope, sloping)
        return cls(corners, up, normal, float(middle @ normal), ripple)

    @property
    def is_flat(self) -> bool:
        return self.ripple <= FLAT

    @property
    def is_levelled(self) -> bool:
        """Whether its plane stands in for it, though it is not flat."""
        return not self.is_flat and len(self.corners) > MOST_PRISMS

    def deepened(self, fitted: Sequence[Collider], depth: float) -> tuple[Collider, ...]:
        """Colliders from the sheet straight down. Those `fitted` to it give the outline."""
        if self.is_flat or self.is_levelled:
            return tuple(self._under(collider, depth) for collider in fitted)
        shown = np.abs(area_vectors(self.corners) @ self.up)
        tops = self.corners[shown > 1e-6 * shown.max()]
        return tuple(Collider(self._prism(top, depth), material=fitted[0].material) for top in tops)

    def _under(self, collider: Collider, depth: float) -> Collider:
        """A level box or disc stays one."""
        rise = np.abs(self.up @ rotation_matrix(collider.rotation))
        shape, is_level = collider.shape, self.normal @ self.up > SQUARE
        middle = self._on_plane(np.array([collider.position]))[0] - self.up * depth / 2
        if is_level and isinstance(shape, Box) and rise.max() > SQUARE:
            size = np.where(rise > SQUARE, depth, shape.size)
            return replace(collider, shape=Box(tuple(size)), position=tuple(middle))
        if is_level and isinstance(shape, Cylinder) and rise[2] > SQUARE:
            return replace(collider, shape=Cylinder(shape.radius, depth), position=tuple(middle))
        top = self._on_plane(placed(collider).reshape(3, -1).T)
        return Collider(self._prism(top, depth), material=collider.material)

    def _on_plane(self, points: Array) -> Array:
        heights = (points @ self.normal - self.offset) / (self.up @ self.normal)
        lowered: Array = points - heights[:, None] * self.up
        return lowered

    def _prism(self, top: Array, depth: float) -> Hull:
        points = np.vstack([top, top - self.up * depth]).astype(np.float32)
        return Hull(points[np.unique(convex_hull(points))])
