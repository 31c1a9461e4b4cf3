"""The deepest overlap between bodies, found with none of the engine's collision code.

Two convex solids overlap by the least, over all directions, that their shadows on that direction
overlap. Only a few directions can be the least (the separating axis theorem), and any subset of
them gives an upper bound. So all near pairs are bounded by their face normals in one batch, and
only those that could be the deepest are measured exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull, KDTree
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Hull, Shape, Sphere, TriangleMesh
from scenes import Floats

Indices = NDArray[np.intp]

SHORTEST_AXIS = 1e-9  # a cross product below this is of parallel edges, and has no direction
BATCH = 2048  # pairs that are bounded at once, to keep the arrays small


@dataclass(frozen=True)
class Solid:
    """All points within `radius` of a polytope. A sphere's polytope is its centre."""

    corners: Floats  # (V, 3)
    normals: Floats  # (F, 3)
    edges: Floats  # (E, 3) directions
    radius: float = 0.0

    def placed(self, position: Floats, matrix: Floats) -> Solid:
        turn = matrix.T
        corners = self.corners @ turn + position
        return Solid(corners, self.normals @ turn, self.edges @ turn, self.radius)


def solids(shape: Shape) -> Iterator[Solid]:
    """The convex parts of a shape, in its own frame."""
    if isinstance(shape, Sphere):
        yield Solid(np.zeros((1, 3)), np.eye(3), np.eye(3), shape.radius)
    elif isinstance(shape, Box):
        signs = np.array(list(product((-0.5, 0.5), repeat=3)))
        yield Solid(signs * shape.size, np.eye(3), np.eye(3))
    elif isinstance(shape, Hull):
        hull = ConvexHull(shape.points.astype(np.float64))
        sides = np.sort(hull.simplices[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
        tails, heads = hull.points[np.unique(sides, axis=0).T]
        yield Solid(hull.points[hull.vertices], hull.equations[:, :3], heads - tails)
    elif isinstance(shape, TriangleMesh):
        corners = shape.points[shape.triangles].astype(np.float64)
        edges = np.roll(corners, 1, axis=1) - corners
        yield from map(Solid, corners, np.cross(edges[:, :1], edges[:, 1:2]), edges)
    else:
        raise ValueError(f"the grader cannot measure the overlap of a {type(shape).__name__}")


def depth(a: Solid, b: Solid) -> float:
    """The shortest move that parts two solids. It is negative if they are apart already."""
    if a.radius or b.radius:
        # A centre may be nearest to a corner, or to a point along an edge.
        offsets = (a.corners[:, None] - b.corners).reshape(-1, 1, 3)
        edges = b.edges if a.radius else a.edges
        others = np.concatenate([offsets, np.cross(np.cross(offsets, edges), edges)], axis=1)
    else:
        others = np.cross(a.edges[:, None], b.edges)
    axes = np.concatenate([a.normals, b.normals, others.reshape(-1, 3)])
    return float(_least_shadow(a.corners, b.corners, axes)) + a.radius + b.radius


def _least_shadow(a: Floats, b: Floats, axes: Floats) -> Floats:
    """The least overlap of the corners `a` and `b`, (..., V, 3), along `axes`, (..., A, 3)."""
    lengths = np.linalg.norm(axes, axis=-1)
    on_a, on_b = a @ axes.swapaxes(-1, -2), b @ axes.swapaxes(-1, -2)
    shared = np.minimum(on_a.max(-2) - on_b.min(-2), on_b.max(-2) - on_a.min(-2))
    metres = np.where(lengths > SHORTEST_AXIS, shared / np.maximum(lengths, SHORTEST_AXIS), np.inf)
    return np.asarray(metres.min(axis=-1))


class OverlapGauge:
    """Measures a set of bodies in any poses. Pairs of bodies that cannot move are left out."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        self._parts: list[Solid] = []
        owners = []
        for index, body in enumerate(bodies):
            for collider in body.colliders:
                matrix = Rotation.from_quat(collider.rotation).as_matrix()
                for solid in solids(collider.shape):
                    self._parts.append(solid.placed(np.array(collider.position), matrix))
                    owners.append(index)
        self._owners = np.array(owners, np.intp)
        self._dynamic = np.array([body.motion == "dynamic" for body in bodies])[self._owners]
        self._corners = _padded([part.corners for part in self._parts])
        self._normals = _padded([part.normals for part in self._parts])
        self._radii = np.array([part.radius for part in self._parts])

    def deepest(self, positions: Floats, matrices: Floats, known: float = 0.0) -> float:
        """The deepest overlap in metres, or `known` if there is none deeper than that."""
        positions, matrices = positions[self._owners], matrices[self._owners]
        corners = self._corners @ matrices.swapaxes(1, 2) + positions[:, None]
        normals = self._normals @ matrices.swapaxes(1, 2)
        pairs = self._near_pairs(corners)
        batches = np.split(pairs, range(BATCH, len(pairs), BATCH))
        bounds = np.concatenate([self._bounds(corners, normals, *batch.T) for batch in batches])
        for index in np.argsort(-bounds):
            if bounds[index] <= known:
                break
            a, b = (self._parts[k].placed(positions[k], matrices[k]) for k in pairs[index])
            known = max(known, depth(a, b))
        return known

    def _near_pairs(self, corners: Floats) -> Indices:
        """(P, 2) parts of different bodies whose bounding boxes meet; the second is dynamic."""
        low = corners.min(axis=1) - self._radii[:, None]
        high = corners.max(axis=1) + self._radii[:, None]
        centres, reach = (low + high) / 2, (high - low).max(axis=1) / 2
        dynamic = np.flatnonzero(self._dynamic)
        limits = reach + reach[dynamic].max(initial=0)
        found = KDTree(centres[dynamic]).query_ball_point(centres, limits, p=np.inf)
        a = np.repeat(np.arange(len(found)), [len(row) for row in found])
        b = dynamic[np.array([k for row in found for k in row], np.intp)]
        once = (self._owners[a] != self._owners[b]) & ((a < b) | ~self._dynamic[a])
        meet = ((low[a] < high[b]) & (low[b] < high[a])).all(axis=1)
        return np.column_stack([a, b])[once & meet]

    def _bounds(self, corners: Floats, normals: Floats, a: Indices, b: Indices) -> Floats:
        between = (corners[a] - corners[b]).mean(axis=1, keepdims=True)
        axes = np.concatenate([normals[a], normals[b], between], axis=1)
        return _least_shadow(corners[a], corners[b], axes) + self._radii[a] + self._radii[b]


def _padded(arrays: Sequence[Floats]) -> Floats:
    """Arrays of (n, 3) as one, each filled up by repeating its rows."""
    most = max(map(len, arrays))
    return np.array([np.resize(array, (most, 3)) for array in arrays])
