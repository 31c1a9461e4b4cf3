"""Points that ride on a moving mesh."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.facets import dot, length
from ...engine.values import Array
from ..shapes.measuring.nearest import TriangleTree
from ..shapes.request import Surface

_TINY = np.finfo(np.float64).tiny


@dataclass(frozen=True, eq=False)
class Anchors:
    """Each of P points as a weighted mean of N vertices: one, or a triangle's three."""

    vertices: Array  # (P, N)
    weights: Array  # (P, N) float32

    @staticmethod
    def at(vertices: Array) -> Anchors:
        return Anchors(vertices[:, None], np.ones((len(vertices), 1), np.float32))

    @staticmethod
    def nearest(points: Array, positions: Array, triangles: Array) -> Anchors:
        """Ties each of `points`, (P, 3), to the nearest place on a mesh."""
        points, positions = points.astype(np.float64), positions.astype(np.float64)
        vertices = triangles[TriangleTree(Surface(positions, triangles)).nearest(points)[1]]
        return Anchors(vertices, _barycentric(points, positions[vertices]).astype(np.float32))

    def only(self, points: Array) -> Anchors:
        return Anchors(self.vertices[points], self.weights[points])

    def drawn_to(self, marked: Array) -> Anchors:
        """A point that hangs mostly on `marked` vertices lets go of the others."""
        theirs = self.weights * marked[self.vertices]
        share = theirs.sum(axis=1, keepdims=True)
        weights = np.where(share > 0.5, theirs / np.maximum(share, 0.5), self.weights)
        return Anchors(self.vertices, weights.astype(np.float32))

    def follow(self, values: Array) -> Array:
        """The vertices' positions, (F, V, 3), or a number for each, (V,), at the points."""
        if values.ndim == 1:
            return self.follow(values[None, :, None])[0, :, 0]
        moved: Array = values.take(self.vertices[:, 0], axis=1) * self.weights[:, :1]
        for vertices, weights in zip(self.vertices.T[1:], self.weights.T[1:], strict=True):
            moved += values.take(vertices, axis=1) * weights[:, None]
        return moved


def _barycentric(points: Array, corners: Array) -> Array:
    """(P, 3): the weights of each triangle's corners, (P, 3, 3), at its place nearest its point."""
    arms = corners - points[:, None]
    edges = np.roll(corners, -1, axis=1) - corners  # each from its corner to the next
    # A corner's weight is the area that the point spans with the opposite edge.
    normals = np.cross(edges[:, 0], edges[:, 1])
    areas = np.roll(dot(np.cross(arms, edges), normals[:, None]), -1, axis=1)
    inside = (areas > 0).all(axis=1, keepdims=True)

    along = (-dot(arms, edges) / np.maximum(dot(edges, edges), _TINY)).clip(0, 1)
    edge = length(arms + along[..., None] * edges).argmin(axis=1)
    chosen = np.eye(3)[edge]
    on_edge = chosen * (1 - along) + np.roll(chosen * along, 1, axis=1)

    weights = np.where(inside, areas, on_edge)
    result: Array = weights / weights.sum(axis=1, keepdims=True)
    return result
