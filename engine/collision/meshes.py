"""A mesh's triangles with their neighbours, and the rule that hides its inner edges."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..facets import weld
from ..maths import LAST, NEXT, TINY, cross, dot, gather, length, rows_where
from ..table import Table
from ..values import Array


@dataclass
class Triangles(Table):
    """T triangles, as indices of vertices. Edge i runs from corner i to the next."""

    corners: Array  # (3, T)
    wings: Array  # (3, T): the far corner of the neighbour across each edge; with none, its own
    region: Array  # (T,)


def triangles_of(points: Array, indices: Array, regions: Array | None = None) -> Triangles:
    """From `points`, (3, V), and `indices`, (T, 3). Triangles with no area are left out."""
    first, place = weld(points.T)
    corners = np.ascontiguousarray(first.take(place).take(indices).T)
    a, b, c = points.take(corners, axis=1).transpose(1, 0, 2)
    longest = np.maximum(dot(b - a, b - a), dot(c - a, c - a))
    kept = rows_where(length(cross(b - a, c - a)) > 1e-12 * longest)
    corners = gather(corners, kept)
    region = np.zeros(len(kept), np.int64) if regions is None else regions.take(kept)

    ends = corners.take(NEXT, axis=0)
    edge = (np.minimum(corners, ends) * points.shape[1] + np.maximum(corners, ends)).ravel()
    order = edge.argsort(kind="stable")
    same = np.concatenate([[False], np.diff(edge.take(order)) == 0, [False]])
    twin = rows_where(same[1:-1] & ~same[:-2] & ~same[2:])  # edges of exactly two triangles
    left, right = order.take(twin), order.take(twin + 1)
    wings = corners.take(LAST, axis=0).ravel()
    wings[left], wings[right] = wings.take(right), wings.take(left)
    return Triangles(corners, wings.reshape(3, -1), region.astype(np.int64))


def on_inner_edge(
    corners: Array, wings: Array, point: Array, normal: Array, face: Array
) -> tuple[Array, Array]:
    """Whether contacts whose `normal` leans away from the `face` are ghosts of the mesh's cuts.

    A true contact is where the whole surface comes nearest to the other shape. Off the face, that
    can only be on an edge where the surface falls away, and only if no neighbour rises from the
    `point` toward the other shape. Any other contact would just trip what slides by.
    Also returns where the surface goes on about level beyond the point.
    """
    edges = corners.take(NEXT, axis=1) - corners
    squared = dot(edges, edges)

    def across(offsets: Array) -> Array:
        return length(offsets - edges * (dot(offsets, edges) / (squared + TINY)))

    on_edge = across(point[:, None] - corners) <= 1e-4 * np.sqrt(squared)
    to_wing = wings - point[:, None]
    reach, height = across(to_wing), dot(to_wing, face[:, None])
    noise = constants.FACE_SNAP / 2 * reach
    rises = dot(to_wing, normal[:, None]) > noise
    border = (wings == corners.take(LAST, axis=1)).all(axis=0)
    ghost = (on_edge & rises).any(axis=0) | ~(on_edge & (border | (height < -noise))).any(axis=0)
    return ghost, ~(on_edge & (border | (np.abs(height) > reach / 2))).any(axis=0)
