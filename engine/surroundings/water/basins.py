"""Basins: the convex parts of all waters, each bounded by planes.

The planes that face up are a basin's *lids*, and the lowest lid above a point is the surface there.
The others are its *banks*: its sides and its floor.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...bodies import Bodies
from ...definitions import Collider
from ...maths import cross, dot, gather, padded_runs, rotate, starts_of
from ...values import Array
from . import polyhedra
from .definition import Water

LID = 0.7  # the cosine of 45°: a steeper face is a bank


class Wetness(NamedTuple):
    """The water at N points."""

    depth: Array  # (N,) m under the surface; -inf where there is no water
    density: Array  # (N,) kg/m³; 0 there
    velocity: Array  # (3, N) m/s
    drag: Array  # (N,): its `Water.drag`


@dataclass
class Basins:
    """B basins of at most F faces, in the order in which they count: the densest first."""

    water: Array  # (B,): its record
    body: Array  # (B,)
    density: Array  # (B,) kg/m³
    drag: Array  # (2, B): against moving and turning
    local_current: Array  # (3, B) m/s, in the body's frame
    local_planes: Array  # (4, F, B): normal and offset. The last fills the places that are left
    local_bounds: Array  # (3, 2, B) m: the middle, and half the size

    def __post_init__(self) -> None:
        # What `follow` works out, in the world's frame.
        self.planes = np.zeros_like(self.local_planes)
        self.lids: Array = np.zeros(self.planes.shape[1:], bool)  # (F, B)
        self.low = self.high = self.current = np.zeros_like(self.local_current)  # (3, B)

    @classmethod
    def of(cls, waters: Sequence[tuple[Water, int, Sequence[Collider]]]) -> Basins:
        """Each water comes with its body's row and colliders."""
        ranked = sorted(enumerate(waters), key=lambda entry: -entry[1][0].density)
        parts = [(n, water, row, each) for n, (water, row, own) in ranked for each in own]
        records, definitions, rows, colliders = zip(*parts, strict=True)
        surfaces = [polyhedra.placed(collider) for collider in colliders]
        planes = [polyhedra.planes_of(surface) for surface in surfaces]
        faces = np.array([own.shape[1] for own in planes])
        low = np.array([surface.min(axis=(1, 2)) for surface in surfaces]).T
        high = np.array([surface.max(axis=(1, 2)) for surface in surfaces]).T
        return cls(
            water=np.array(records, np.int64),
            body=np.array(rows, np.int64),
            density=np.array([water.density for water in definitions]),
            drag=np.array([(water.drag, water.angular_drag) for water in definitions]).T,
            local_current=np.array([water.current for water in definitions]).T,
            local_planes=np.hstack(planes)[:, padded_runs(starts_of(faces), faces, faces.max())],
            local_bounds=np.stack([high + low, high - low], axis=1) / 2,
        )

    def follow(self, bodies: Bodies, up: Array) -> None:
        """Bring them to where their bodies are. `up` is (3, 1)."""
        axes, origin = gather(bodies.axes, self.body), bodies.origins(self.body)
        normals = rotate(axes, self.local_planes[:3])
        offsets = self.local_planes[3] + dot(normals, origin[:, None])
        self.planes = np.concatenate([normals, offsets[None]])
        rise = dot(normals, up[..., None])
        self.lids = rise >= np.minimum(LID, rise.max(axis=0) * 0.99)  # a spire has lids too
        middle = origin + rotate(axes, self.local_bounds[:, 0])
        half = rotate(np.abs(axes), self.local_bounds[:, 1])
        self.low, self.high = middle - half, middle + half
        self.current = rotate(axes, self.local_current)

    def near(self, points: Array, radius: Array | float) -> Array:
        """(N, B): whether each of the balls about `points`, (3, N), reaches each basin's bounds."""
        above, below = (points + radius)[..., None], (points - radius)[..., None]
        result: Array = ((above >= self.low[:, None]) & (below <= self.high[:, None])).all(axis=0)
        return result

    def depths(self, rows: Array, points: Array) -> Array:
        """(F, n) m by which each point is inside each plane of the basin at its row."""
        planes = gather(self.planes, rows)
        inside: Array = planes[3] - dot(planes[:3], points[:, None])
        return inside

    def under_surface(self, rows: Array, points: Array, margin: float) -> Array:
        """(n,) m, or -inf for a point that is beyond a bank, or over `margin` above the surface."""
        inside, lids = self.depths(rows, points), gather(self.lids, rows)
        depth = np.where(lids, inside, np.inf).min(axis=0)
        return np.where((inside >= -margin * lids).all(axis=0), depth, -np.inf)

    def flow(self, bodies: Bodies, rows: Array, points: Array) -> Array:
        """(3, n) m/s: the current, and the motion of the basin's own body."""
        body, flow = self.body.take(rows), gather(self.current, rows)
        if bodies.awake.take(body).any():
            swing = cross(gather(bodies.spin, body), points - gather(bodies.center, body))
            flow += gather(bodies.velocity, body) + swing
        return flow

    def at(self, bodies: Bodies, points: Array, margin: float) -> Wetness:
        """A point up to `margin` above a surface counts, with a depth below zero."""
        count = points.shape[1]
        found = Wetness(
            np.full(count, -np.inf), np.zeros(count), np.zeros((3, count)), np.zeros(count)
        )
        point, basin = self.near(points, margin).nonzero()
        if not len(point):
            return found
        depth = self.under_surface(basin, gather(points, point), margin)
        np.maximum.at(found.depth, point, depth)
        point, basin = point[depth > -np.inf], basin[depth > -np.inf]
        point, first = np.unique(point, return_index=True)
        basin = basin.take(first)
        found.density[point], found.drag[point] = self.density.take(basin), self.drag[0].take(basin)
        found.velocity[:, point] = self.flow(bodies, basin, gather(points, point))
        return found
