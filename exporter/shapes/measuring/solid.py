"""What is inside a mesh as it really comes: open, in overlapping parts, with flipped faces.

A point is inside if the mesh seals it in (topology.py, cavities.py), or if the mesh winds round it
although a face is missing, as the bottom of a rock or the back of a cupboard often is (winding.py).
Two kinds of opening are meant, and stay open: those of a two-sided sheet, and the mouth of a vessel
that has no walls.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ....engine.facets import TINY, area_vectors, cross, dot, length, unit
from ....engine.hull import rounding
from ....engine.maths import starts_of
from ....engine.values import Array, Vector
from ..cleaning import CleanSurface
from ..edges import edge_lengths, is_watertight
from ..request import Surface
from .cavities import Cavities
from .forms import heights_over
from .nearest import TriangleTree
from .radial import Star
from .topology import Topology, border, loops, pieces
from .winding import Winding

# The winding number is a half across a missing face, and a collider that closes the opening may
# stand a little beyond it: down to FRINGE, and by FRINGE_REACH of its distance from the mesh.
# The second limit keeps a sheet empty, beside which the number is nearly a half too.
HALF = 0.5
FRINGE = 0.41
FRINGE_REACH = 0.3
UPRIGHT = math.cos(math.radians(25))  # a vessel's mouth faces up within this
LEAST_DEPTH = 0.02  # of a vessel, on average, in radii of its mouth; a flatter one is a sheet
HEADROOM = 0.1  # in radii too: a mouth with something nearer over it is covered
OPEN_MOUTH = (0.3, 0.6)  # the winding number just over a mouth that no other sheet closes
MAX_DENT = 2e-4  # of the diagonal: the most that a convex mesh's slivers are forgiven
MAX_CONVEX_PRODUCTS = 1 << 24  # of a vertex and a face: beyond it, proving convexity saves no time


class Solid:
    """`surface` is as `clean` leaves it. Nothing is worked out before it is asked for.

    Unless it `closes_openings`, only what is sealed is solid, and `up` plays no part.
    """

    def __init__(
        self, surface: Surface, up: Vector = (0.0, 0.0, 1.0), *, closes_openings: bool = True
    ) -> None:
        self.surface = surface
        self.up = up
        self.closes_openings = closes_openings

    def distances(self, points: Array, enough: float = 0.0) -> Array:
        """(N,): how far each is from the surface; within `enough`, only a bound within it too."""
        return self.tree.distances(points, enough)

    def contains(self, points: Array) -> Array:
        """(N,). For a point on the surface itself the answer may be either."""
        if not len(self.surface.triangles):
            return np.zeros(len(points), bool)
        inside = self._encloses(points)
        if not inside.all() and self._cavities:
            inside[~inside] = self._cavities.contains(points[~inside])
        return inside

    @property
    def has_openings(self) -> bool:
        """Whether the solid may end anywhere but at the surface."""
        return bool(len(self.surface.triangles) and len(self._loops[0]))

    @cached_property
    def closed_openings(self) -> bool:
        """Whether a missing face was taken as closed."""
        if not self.has_openings:
            return False
        centers = self._lids.mean(axis=1)
        apart = self.distances(centers) > self.noise
        return bool(self._encloses(centers[apart & ~self._seals(centers)]).any())

    @cached_property
    def is_open_vessel(self) -> bool:
        """Whether it is, or has, a cup of one sheet that stands open, and so is left hollow."""
        return self.has_openings and len(self._vessels) > 0

    @cached_property
    def in_vessel(self) -> Array:
        """(T,): whether each triangle belongs to such a cup."""
        if not self.is_open_vessel:
            return np.zeros(len(self.surface.triangles), bool)
        return np.isin(self._pieces[self.surface.triangles[:, 0]], self._vessels)

    @cached_property
    def noise(self) -> float:
        """The distance under which a gap may be mere rounding."""
        return 2 * rounding(self.surface.points)  # the mesh's own, and as much in a collider

    @cached_property
    def diagonal(self) -> float:
        return float(length(np.ptp(self.surface.points, axis=0)))

    @cached_property
    def convex_planes(self) -> tuple[Array, Array] | None:
        """Normals and offsets, if it is plainly a convex polyhedron or a convex polygon."""
        points, triangles = self.surface.points, self.surface.triangles
        if not 0 < len(points) * len(triangles) <= MAX_CONVEX_PRODUCTS:
            return None
        corners, vectors = points.take(triangles, axis=0), self._areas
        if self._is_flat:
            largest = length(vectors).argmax()
            normal, (a, b) = unit(vectors[largest]), points[border(triangles).T]
            normals = np.vstack([normal, -normal, unit(cross(b - a, normal))])
            through = np.vstack([corners[largest, :2], a])
            widths = np.append([self.diagonal] * 2, length(b - a))
        elif not is_watertight(triangles):
            return None
        else:
            normals, through = unit(vectors), corners[:, 0]
            widths = 2 * length(vectors) / edge_lengths(corners).max(axis=1)
        # Rounding tilts the plane of a narrow face, which then cuts off a little far away.
        slack = np.minimum(self.noise * self.diagonal / (widths + TINY), MAX_DENT * self.diagonal)
        allowed = dot(normals, through) + np.maximum(slack, self.noise)
        for tried in points[:: 1 + len(points) // 16], points:  # a few refute most meshes
            offsets = heights_over(tried, np.zeros(len(tried)), normals)
            if (offsets > allowed).any():
                return None
        return normals, offsets

    @cached_property
    def star(self) -> Star | None:
        """If it is closed, faces outward, and is all in sight from its middle."""
        return Star.of(self.surface)

    @cached_property
    def tree(self) -> TriangleTree:
        points, triangles = self.surface.points, self.surface.triangles
        if not len(triangles):
            triangles = np.arange(len(points)).repeat(3).reshape(-1, 3)
        return TriangleTree(Surface(points, triangles))

    @cached_property
    def topology(self) -> Topology:
        return Topology(self.surface)

    def _encloses(self, points: Array) -> Array:
        inside = self._seals(points)
        if len(self._unsealed):
            rest = np.flatnonzero(~inside)
            rest = rest[self._winds_round(self._winding, points[rest])]
            if self.is_open_vessel:
                rest = rest[self._winds_round(self._winding_without_vessels, points[rest])]
            inside[rest] = True
        return inside

    def _seals(self, points: Array) -> Array:
        return np.abs(self._sealed.numbers(points)) > HALF

    def _winds_round(self, winding: Winding, points: Array) -> Array:
        numbers = winding.numbers(points)
        inside: Array = np.abs(numbers) > HALF
        fringe = np.flatnonzero(~inside & (np.abs(numbers) >= FRINGE))
        if len(fringe):
            steps = FRINGE_REACH * self.distances(points[fringe])
            beside = points[fringe] + np.eye(3)[:, None] * steps[:, None]
            changes = winding.numbers(beside.reshape(-1, 3)).reshape(3, -1) - numbers[fringe]
            inside[fringe] = np.abs(numbers[fringe]) + length(changes.T) > HALF
        return inside

    @cached_property
    def _cavities(self) -> Cavities | None:
        """None where there can be none, and in level geometry: the lattice could miss a door."""
        if not self.closes_openings or self._is_flat or self.topology.is_one_patch:
            return None
        return Cavities(self.tree, self._encloses)

    @cached_property
    def _areas(self) -> Array:
        if isinstance(self.surface, CleanSurface):
            return self.surface.areas
        return area_vectors(self.surface.points[self.surface.triangles])

    @cached_property
    def _is_flat(self) -> bool:
        areas = self._areas
        return bool(np.ptp(self.surface.points @ unit(areas[length(areas).argmax()])) <= self.noise)

    @cached_property
    def _sealed(self) -> Winding:
        return Winding(self.surface.points, self.topology.sealed)

    @cached_property
    def _winding(self) -> Winding:
        return Winding(self.surface.points, self._unsealed)

    @cached_property
    def _winding_without_vessels(self) -> Winding:
        in_vessel = np.isin(self._pieces[self._unsealed[:, 0]], self._vessels)
        return Winding(self.surface.points, self._unsealed[~in_vessel])

    @cached_property
    def _unsealed(self) -> Array:
        """(U, 3): the triangles whose winding could add to what is sealed."""
        counts = ~self.topology.in_room.any(axis=1) & (not self._is_flat)
        if isinstance(self.surface, CleanSurface):
            counts = counts & ~self.surface.two_sided
        triangles: Array = self.topology.oriented[counts]
        if self.closes_openings or not len(triangles):
            return triangles
        # Closed parts that share edges and pass through each other have no rooms, but no border.
        labels = pieces(triangles, len(self.surface.points))
        closed: Array = triangles[~np.isin(labels[triangles[:, 0]], labels[border(triangles)])]
        return closed

    @cached_property
    def _pieces(self) -> Array:
        return pieces(self._unsealed, len(self.surface.points))

    @cached_property
    def _loops(self) -> tuple[Array, Array]:
        return loops(border(self._unsealed))

    @cached_property
    def _lids(self) -> Array:
        """(B, 3, 3): a triangle from each edge of a border to the middle of its loop."""
        vertices, sizes = self._loops
        starts = starts_of(sizes)
        following = np.arange(1, len(vertices) + 1)
        following[starts + sizes - 1] = starts
        a, b = self.surface.points[vertices], self.surface.points[vertices[following]]
        weights = length(b - a)[:, None] + TINY
        middles = np.add.reduceat(weights * (a + b) / 2, starts) / np.add.reduceat(weights, starts)
        return np.stack([b, a, middles.repeat(sizes, axis=0)], axis=1)

    @cached_property
    def _vessels(self) -> Array:
        """The labels of the pieces that hold water, and that it could be poured into."""
        owners = self._pieces[self._loops[0]]
        upright, radii = self._upright_pieces(owners)
        lids, owners = self._lids[upright[owners]], owners[upright[owners]]
        if not len(lids):
            return owners
        headroom = HEADROOM * radii[owners]
        probes = (lids.sum(axis=1) + lids[:, 2]) / 4  # halfway from the middle to the rim
        probes += headroom[:, None] / 2 * unit(np.array(self.up, np.float64))
        numbers = np.abs(self._winding.numbers(probes))
        exposed = (numbers > OPEN_MOUTH[0]) & (numbers < OPEN_MOUTH[1]) & ~self._seals(probes)
        exposed &= self.distances(probes) > 0.6 * headroom  # a cover on the rim is at a half
        votes = np.bincount(owners, length(area_vectors(lids)) * np.where(exposed, 1, -1))
        return np.flatnonzero(votes > 0)

    def _upright_pieces(self, owners: Array) -> tuple[Array, Array]:
        """For each label: whether the piece is hollow and opens upward, and its mouth's radius."""
        count = len(self.surface.points)
        corners = np.vstack([self._lids, self.surface.points[self._unsealed]])
        labels = np.concatenate([owners, self._pieces[self._unsealed[:, 0]]])
        vectors = area_vectors(corners)
        volumes = np.bincount(labels, dot(corners[:, 0] - corners[0, 0], vectors) / 3, count)
        lids = vectors[: len(owners)]
        mouths = np.column_stack([np.bincount(owners, axis, count) for axis in lids.T])
        areas = length(mouths)
        radii = np.sqrt(areas / math.pi)
        rise = np.sign(volumes) * (mouths @ unit(np.array(self.up, np.float64)))
        has_floor = 2 * areas > np.bincount(owners, length(lids), count)  # a tube's lids cancel
        deep = np.abs(volumes) > LEAST_DEPTH * radii * areas + TINY
        return (rise > UPRIGHT * areas) & has_floor & deep, radii
