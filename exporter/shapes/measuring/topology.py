"""How a mesh's triangles hang together: which way they should face, and what they seal in.

Triangle t has two sides: number 2t is its front and 2t + 1 its back.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ....engine.dynamics.sleep import islands
from ....engine.facets import area_vectors, cross, dot, length, unit
from ....engine.mass import LEAST_FULLNESS
from ....engine.maths import runs
from ....engine.values import Array
from ..edges import edge_ends, edge_keys, half_edges
from ..request import Surface

CREASE = 0.9  # cosine: faces that meet at over 25 degrees make a crease


class Topology:
    """Of a welded surface with at least one triangle."""

    def __init__(self, surface: Surface) -> None:
        self._points, self._triangles = surface.points, np.asarray(surface.triangles, np.int64)
        corners = self._points[self._triangles]
        self._vectors = area_vectors(corners)
        self._volumes = dot(corners[:, 0] - corners.mean(axis=(0, 1)), self._vectors) / 3
        self._starts, self._ends = half_edges(self._triangles)
        keys = edge_keys(self._starts, self._ends)
        _, self._edges, counts = np.unique(keys, return_inverse=True, return_counts=True)
        self._sharing = counts[self._edges]  # (3T,): how many triangles have this edge

    @cached_property
    def sealed(self) -> Array:
        """(S, 3): the walls between closed rooms and the air outside, each facing out."""
        front, back = self.in_room.T
        return np.vstack([self._triangles[back & ~front], self._triangles[front & ~back, ::-1]])

    @cached_property
    def in_room(self) -> Array:
        """(T, 2): whether each side looks into a closed room.

        Round an edge, each side borders the same air as the side that faces it; at a border, that
        is the triangle's own other side. Sides joined so form shells, and a shell that faces
        inward seals its air in. How the artist wound the faces plays no part.
        """
        borders = 2 * (np.flatnonzero(self._sharing == 1) // 3)
        links = np.hstack([self._facing(self._by_angle()), [borders, borders + 1]])
        shells = self._patches
        if links.size:
            shells = islands(shells[links], len(shells))[shells]
        volumes = np.bincount(shells, np.outer(self._volumes, (1, -1)).ravel())
        areas = np.bincount(shells, length(self._vectors).repeat(2))
        result: Array = (volumes < -LEAST_FULLNESS * areas**1.5)[shells].reshape(-1, 2)
        return result

    @cached_property
    def oriented(self) -> Array:
        """(T, 3): the triangles, each wound as the greater part of its patch is."""
        fronts, backs = self._patches.reshape(-1, 2).T
        votes = np.bincount(fronts, length(self._vectors), len(self._patches))
        tied = np.isclose(votes[fronts], votes[backs], rtol=1e-4, atol=0)
        flip = np.where(tied, backs < fronts, votes[backs] > votes[fronts])
        return np.where(flip[:, None], self._triangles[:, ::-1], self._triangles)

    @property
    def is_one_patch(self) -> bool:
        return bool(self._patches.max() <= 1)  # labels are the lowest sides: the first triangle's

    def brinks(self) -> tuple[Array, Array]:
        """Where a face ends in a border or a crease: the edge's middle, (B, 3), and a step, (B, 3),
        as long as the edge, that leads on from there in the face's plane."""
        normals = unit(self._vectors)
        first, second = self._pairs.reshape(-1, 2).T
        smooth = np.abs(dot(normals[first // 3], normals[second // 3])) > CREASE
        sharp = np.ones(len(self._edges), bool)
        sharp[first[smooth]] = sharp[second[smooth]] = False
        a, b = self._points[self._starts[sharp]], self._points[self._ends[sharp]]
        return (a + b) / 2, cross(b - a, normals[np.flatnonzero(sharp) // 3])

    @cached_property
    def _pairs(self) -> Array:
        """The half-edges of edges that have exactly two, pair after pair."""
        halves = np.flatnonzero(self._sharing == 2)
        return halves[np.argsort(self._edges[halves], kind="stable")]

    @cached_property
    def _patches(self) -> Array:
        """(2T,): a label shared by the sides that one can walk between over such edges."""
        return islands(self._facing(self._pairs), 2 * len(self._triangles))

    def _by_angle(self) -> Array:
        """The half-edges of edges that have more than two, in order round each edge."""
        halves = np.flatnonzero(self._sharing > 2)
        if not len(halves):
            return halves
        starts, ends, edges = self._starts[halves], self._ends[halves], self._edges[halves]
        axes = unit(self._points[np.maximum(starts, ends)] - self._points[np.minimum(starts, ends)])
        spokes = cross(self._vectors[halves // 3], self._points[ends] - self._points[starts])
        _, first, place = np.unique(edges, return_index=True, return_inverse=True)
        zero = spokes[first[place]]
        angles = np.arctan2(dot(cross(zero, spokes), axes), dot(zero, spokes))
        return halves[np.lexsort((angles, edges))]

    def _facing(self, halves: Array) -> Array:
        """(2, H): the sides that face each other, from half-edges in order round their edges."""
        edges = self._edges[halves]
        following = np.arange(1, len(halves) + 1)
        last = np.flatnonzero(np.diff(edges, append=-1))
        following[last] = np.searchsorted(edges, edges[last])
        leading = 2 * (halves // 3) + (self._starts[halves] > self._ends[halves])
        return np.stack([leading, leading[following] ^ 1])


def border(triangles: Array) -> Array:
    """(B, 2): the edges that are run more often one way than the other, once for each time."""
    return net_edges(*half_edges(triangles))


def net_edges(starts: Array, ends: Array) -> Array:
    """(B, 2): the directed edges that are left when those that run against each other cancel."""
    keys, edges = np.unique(edge_keys(starts, ends), return_inverse=True)
    excess = np.bincount(edges, np.sign(ends - starts), len(keys)).astype(np.int64)
    pairs = edge_ends(keys).T
    return np.where(excess[:, None] > 0, pairs, pairs[:, ::-1]).repeat(np.abs(excess), axis=0)


def loops(edges: Array) -> tuple[Array, Array]:
    """A border's vertices in the order in which it runs, loop after loop, and each loop's size."""
    following = np.empty(len(edges), np.int64)
    following[np.argsort(edges[:, 1], kind="stable")] = np.argsort(edges[:, 0], kind="stable")
    after: list[int] = following.tolist()
    order: list[int] = []
    ends = [0]
    for first in range(len(edges)):
        at = first
        while after[at] >= 0:
            order.append(at)
            after[at], at = -1, after[at]
        if len(order) > ends[-1]:
            ends.append(len(order))
    return edges[order, 0], np.diff(ends).astype(np.int64)


def lids(edges: Array) -> Array:
    """(L, 3): triangles that close a border.

    Every other vertex is cut off, again and again. Unlike a fan, that leaves few large triangles.
    """
    vertices, sizes = loops(edges)
    ears = [np.empty((0, 3), np.int64)]
    while len(sizes):
        size, place = sizes.repeat(sizes), runs(np.zeros_like(sizes), sizes)
        tips = np.flatnonzero((place % 2 == 1) & (size > 2))
        after = np.where(place[tips] + 1 < size[tips], tips + 1, tips - place[tips])
        ears.append(vertices[np.column_stack([after, tips, tips - 1])])
        vertices, sizes = vertices[(place % 2 == 0) & (size > 4)], (sizes[sizes > 4] + 1) // 2
    return np.vstack(ears)


def pieces(triangles: Array, vertex_count: int) -> Array:
    """(V,): a label shared by the vertices that `triangles` connect."""
    return islands(np.hstack([triangles.T[:2], triangles.T[1:]]), vertex_count)
