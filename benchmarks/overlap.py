"""The deepest overlap among many bodies.

Any few directions give an upper bound of an overlap (see solids.py). So all near pairs are bounded
by their face normals in one batch, and only those that could be the deepest are measured exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Collider, Shape, TriangleMesh
from setups import Floats
from solids import Solid, depth, least_shadow, solid_of, triangle

Indices = NDArray[np.intp]

BATCH = 1024  # pairs that are bounded at once, to keep the arrays small
OUTLINE_SIDES = 12  # of the prism that bounds a cylinder


class OverlapGauge:
    """Measures a set of bodies in any poses, but for pairs that are `joined` or cannot move.

    `visited`, (n, 3), may list every place that a dynamic body's origin will have: then the static
    parts that are out of their reach cost nothing.
    """

    def __init__(
        self,
        bodies: Sequence[Body],
        joined: Sequence[tuple[int, int]] = (),
        visited: Floats | None = None,
    ) -> None:
        self._solids = cache(_exact_and_outline)
        self._visited = None if visited is None else KDTree(visited)
        moving = [body for body in bodies if body.motion == "dynamic"]
        self._reach = max(self._radius(part) for body in moving for part in body.colliders)
        owners, self._parts, outlines = zip(
            *((k, *pair) for k, body in enumerate(bodies) for pair in self._parts_of(body)),
            strict=True,
        )
        self._owners = np.array(owners, np.intp)
        self._dynamic = np.array([body.motion == "dynamic" for body in bodies])[self._owners]
        self._corners = _padded([part.corners for part in outlines])
        self._normals = _padded([part.normals for part in outlines])
        self._radii = np.array([part.radius for part in outlines])
        self._joined = [_key(a, b) for a, b in joined]

    def deepest(self, positions: Floats, matrices: Floats, known: float = 0.0) -> float:
        """The deepest overlap in metres, or `known` if there is none deeper than that."""
        positions, matrices = positions[self._owners], matrices[self._owners]
        corners = self._corners @ matrices.swapaxes(1, 2) + positions[:, None]
        normals = self._normals @ matrices.swapaxes(1, 2)
        pairs = self._near_pairs(corners, known)
        batches = np.split(pairs, range(BATCH, len(pairs), BATCH))
        bounds = np.concatenate([self._bounds(corners, normals, *batch.T) for batch in batches])
        for index in np.argsort(-bounds):
            if bounds[index] <= known:
                break
            a, b = (self._parts[k].placed(positions[k], matrices[k]) for k in pairs[index])
            known = max(known, depth(a, b))
        return known

    def _radius(self, collider: Collider) -> float:
        """How far the collider reaches from its body's origin, at most."""
        if isinstance(collider.shape, TriangleMesh):
            points, radius = collider.shape.points, 0.0
        else:
            outline = self._solids(collider.shape)[1]
            points, radius = outline.corners, outline.radius
        return (
            float(np.linalg.norm(points, axis=1).max() + np.linalg.norm(collider.position)) + radius
        )

    def _parts_of(self, body: Body) -> Iterator[tuple[Solid, Solid]]:
        """Each convex part in the body's frame, with an outline of few corners around it."""
        for collider in body.colliders:
            pose = np.array(collider.position), Rotation.from_quat(collider.rotation).as_matrix()
            if isinstance(collider.shape, TriangleMesh):
                corners = (collider.shape.points @ pose[1].T + pose[0])[collider.shape.triangles]
                sizes = np.linalg.norm(corners - corners[:, :1], axis=2).max(axis=1)
                near = corners[self._in_reach(body, corners[:, 0], sizes)]
                yield from ((solid, solid) for solid in map(triangle, near))
            elif self._in_reach(body, np.zeros((1, 3)), np.array([self._radius(collider)])).all():
                exact, outline = self._solids(collider.shape)
                yield exact.placed(*pose), outline.placed(*pose)

    def _in_reach(self, body: Body, centres: Floats, radii: Floats) -> NDArray[np.bool_]:
        """Which of these balls, in the body's frame, a dynamic body may ever touch."""
        if self._visited is None or body.motion != "static":
            return np.ones(len(radii), bool)
        places = Rotation.from_quat(body.rotation).apply(centres) + body.position
        limits = radii + self._reach
        return self._visited.query(places, distance_upper_bound=limits.max())[0] <= limits

    def _near_pairs(self, corners: Floats, known: float) -> Indices:
        """(P, 2) parts of different bodies whose bounding boxes overlap by more than `known`."""
        low = corners.min(axis=1) - self._radii[:, None]
        high = corners.max(axis=1) + self._radii[:, None]
        centres, widths = (low + high) / 2, (high - low).max(axis=1)
        dynamic, static = np.flatnonzero(self._dynamic), np.flatnonzero(~self._dynamic)
        tree, widest = KDTree(centres[dynamic]), widths[dynamic].max()
        a, b = dynamic[tree.query_pairs(widest, p=np.inf, output_type="ndarray").T]
        found = tree.query_ball_point(centres[static], (widths[static] + widest) / 2, p=np.inf)
        a = np.concatenate([a, np.repeat(static, [len(row) for row in found])])
        b = np.concatenate([b, dynamic[np.array([k for row in found for k in row], np.intp)]])
        first, second = self._owners[a], self._owners[b]
        counted = (first != second) & ~np.isin(_key(first, second), self._joined)
        meet = (np.minimum(high[a] - low[b], high[b] - low[a]) > known).all(axis=1)
        return np.column_stack([a, b])[counted & meet]

    def _bounds(self, corners: Floats, normals: Floats, a: Indices, b: Indices) -> Floats:
        between = (corners[a] - corners[b]).mean(axis=1, keepdims=True)
        axes = np.concatenate([normals[a], normals[b], between], axis=1)
        return least_shadow(corners[a], corners[b], axes) + self._radii[a] + self._radii[b]


def _exact_and_outline(shape: Shape) -> tuple[Solid, Solid]:
    return solid_of(shape), solid_of(shape, OUTLINE_SIDES)


def _key(a: Indices | int, b: Indices | int) -> Indices:
    """One number for two bodies, in either order."""
    return np.minimum(a, b) * (1 << 32) + np.maximum(a, b)


def _padded(arrays: Sequence[Floats]) -> Floats:
    """Arrays of (n, 3) as one, each filled up by repeating its rows."""
    most = max(map(len, arrays))
    return np.array([np.resize(array, (most, 3)) for array in arrays])
