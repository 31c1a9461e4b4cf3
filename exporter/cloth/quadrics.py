"""What it costs to move a vertex onto another, in every pose of a mesh at once.

In each pose, a vertex has the sum of squared distances to the planes of its faces (Garland and
Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997). Summed over the poses, that
spends triangles where the cloth folds at any time, though it may lie flat at first.
"""

from __future__ import annotations

import numpy as np

from ...engine.facets import area_vectors, cross, unit
from ...engine.values import Array
from ..shapes.edges import half_edges

# An outline shows more than a fold does, and has fewer planes to speak for it.
OUTLINE_WEIGHT = 4.0
# A slight cost for the distance itself keeps triangles even where the cloth stays flat.
DISTANCE_WEIGHT = 1e-4
EDGES_AT_ONCE = 4096  # keeps the copies small

_ROWS, _COLUMNS = np.triu_indices(4)  # a quadric is symmetric, so ten entries hold it
_TIMES = np.where(_ROWS == _COLUMNS, 1, 2)


class Quadrics:
    def __init__(self, poses: Array, triangles: Array, outline: Array) -> None:
        """`poses` is (K, V, 3), and `outline` lists the half-edges that should stay in place."""
        poses = poses - poses.mean(axis=1, keepdims=True)  # squares far out would lose digits
        self._sums = np.hstack([_of_pose(pose, triangles, outline) for pose in poses])  # (V, 10K)
        self._places = np.hstack([_TIMES * _products(pose, 1) for pose in poses])

    def costs(self, movers: Array, goals: Array) -> Array:
        """(N,), in m²: the error of all that each pair stands for, if it were at its goal."""
        costs: Array = np.einsum("vk,vk->v", self._sums, self._places)[goals]
        for start in range(0, len(costs), EDGES_AT_ONCE):
            some = slice(start, start + EDGES_AT_ONCE)
            costs[some] += np.einsum(
                "nk,nk->n", self._sums[movers[some]], self._places[goals[some]]
            )
        return costs

    def merge(self, movers: Array, goals: Array) -> None:
        """No goal may occur twice."""
        self._sums[goals] += self._sums[movers]


def _of_pose(pose: Array, triangles: Array, outline: Array) -> Array:
    """(V, 10). A wall stands upright on each edge of the outline."""
    starts, ends = half_edges(triangles)
    normals = unit(area_vectors(pose[triangles])).repeat(3, axis=0)
    walls = unit(cross(pose[ends[outline]] - pose[starts[outline]], normals[outline]))
    vertices = np.concatenate([starts, starts[outline], ends[outline]])
    directions = np.vstack([normals, *[walls * OUTLINE_WEIGHT**0.5] * 2])
    planes = _planes(directions, pose[vertices])
    sums: Array = np.column_stack([np.bincount(vertices, entry, len(pose)) for entry in planes.T])
    for axis in np.eye(3):
        sums += DISTANCE_WEIGHT * _planes(np.broadcast_to(axis, pose.shape), pose)
    return sums


def _planes(normals: Array, points: Array) -> Array:
    return _products(normals, -(normals * points).sum(axis=1))


def _products(vectors: Array, fourth: Array | float) -> Array:
    """(N, 10): the distinct entries of each four-vector's outer product with itself."""
    rows = np.column_stack([vectors, np.broadcast_to(fourth, len(vectors))])
    products: Array = rows[:, _ROWS] * rows[:, _COLUMNS]
    return products
