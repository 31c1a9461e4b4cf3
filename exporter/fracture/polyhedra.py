"""What a convex cell holds of a closed mesh.

A face is only the directed edges round it, in no order, so it may be concave or have holes. A plane
shortens the edges that cross it, and joins their loose ends within each face. Those joins, run
backward, are the edges of one new face: the wall. So every edge keeps its twin, and the result is
closed by construction, whatever rounding does. Faces become triangles only after the last cut.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.facets import cross, dot
from ...engine.values import Array
from ..shapes.edges import half_edges
from ..shapes.measuring.topology import net_edges
from .chunks import INNER, Chunk
from .polygons import filled


@dataclass(frozen=True)
class Cell:
    """The points p for which `normals @ p <= offsets`. Those that cut most should come first."""

    normals: Array  # (K, 3), of unit length
    offsets: Array  # (K,)


def within(solid: Chunk, cell: Cell, noise: float) -> Chunk | None:
    """None if the cell is empty. A vertex within `noise` of a plane is taken to lie in it."""
    edges = np.column_stack(half_edges(solid.triangles))
    faces = np.arange(len(solid.triangles)).repeat(3)
    shape = _Polyhedron(solid, noise, solid.points, edges, faces, np.empty((0, 3)))
    normals, offsets = cell.normals, cell.offsets
    while len(normals):
        shape = shape.under(normals[0], offsets[0])
        if not len(shape.edges):
            return None
        cutting = 1 + np.flatnonzero(shape.reach(normals[1:]) > offsets[1:])
        normals, offsets = normals[cutting], offsets[cutting]
    return shape.triangulated()


@dataclass(frozen=True, eq=False)
class _Polyhedron:
    """Its first faces are what is left of the solid's T triangles. Face T + w is wall w."""

    solid: Chunk
    noise: float
    points: Array  # (V, 3)
    edges: Array  # (E, 2), anticlockwise round their faces
    faces: Array  # (E,)
    walls: Array  # (W, 3): their normals

    def reach(self, directions: Array) -> Array:
        """(K,): how far its bounding box goes along each."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        result: Array = np.maximum(directions * low, directions * high).sum(axis=1)
        return result

    def under(self, normal: Array, offset: float) -> _Polyhedron:
        heights = dot(self.points, normal) - offset
        heights[np.abs(heights) <= self.noise] = 0
        if heights.max() <= 0:
            return self
        first, second = (heights < 0)[self.edges].T
        whole, leaving, entering = first & second, first & ~second, second & ~first
        lying = self._lying(heights, normal)

        outward = np.vstack([self.edges[leaving], self.edges[entering, ::-1]])
        points, crossings = _crossings(self.points, heights, outward)
        shortened = np.column_stack([outward[:, 0], crossings])
        exits, entries = shortened[: leaving.sum()], shortened[leaving.sum() :, ::-1]

        # Along the line where a face meets the plane, its exits and entries alternate.
        faces = np.concatenate([self.faces[leaving], self.faces[entering]])
        along = dot(points[crossings], cross(self._normals(faces), normal))
        order = np.lexsort((along, faces, np.arange(len(faces)) >= len(exits))).reshape(2, -1)
        joins, joined = crossings[order].T, faces[order[0]]
        has_length = joins[:, 0] != joins[:, 1]
        wall = net_edges(*np.vstack([joins, self.edges[lying]]).T)[:, ::-1]

        kept, number = whole | lying, len(self.solid.triangles) + len(self.walls)
        edges = np.vstack([self.edges[kept], exits, entries, joins[has_length], wall])
        faces = np.concatenate([self.faces[kept], faces, joined[has_length], [number] * len(wall)])
        used = np.zeros(len(points), bool)
        used[edges] = True
        edges, walls = (np.cumsum(used) - 1)[edges], np.vstack([self.walls, normal])
        return _Polyhedron(
            self.solid, self.noise, points[used], edges, faces.astype(np.int64), walls
        )

    def triangulated(self) -> Chunk:
        count = len(self.solid.triangles)
        is_wall = self.faces >= count
        # What is left of a triangle is convex: a fan from any of its corners fills it.
        edges, faces = self.edges[~is_wall], self.faces[~is_wall]
        _, firsts, own = np.unique(faces, return_index=True, return_inverse=True)
        hubs = edges[firsts[own], 0]
        is_rim = (edges != hubs[:, None]).all(axis=1)
        triangles, owners = [np.column_stack([hubs, edges])[is_rim]], [faces[is_rim]]
        for face in np.unique(self.faces[is_wall]).tolist():
            outline = net_edges(*self.edges[self.faces == face].T)
            triangles.append(filled(self.points, outline, self.walls[face - count], self.noise))
            owners.append(np.full(len(triangles[-1]), face))
        faces = np.concatenate(owners)
        sources = np.where(faces < count, self.solid.sources.take(faces, mode="clip"), INNER)
        return Chunk(self.points, np.vstack(triangles), self._normals(faces), sources)

    def _lying(self, heights: Array, normal: Array) -> Array:
        """(E,): the edges of faces that lie in the plane with the solid under them. They stay."""
        in_plane: Array = (heights == 0)[self.edges].all(axis=1)
        if in_plane.any():
            in_plane = ~np.isin(self.faces, self.faces[~in_plane])
            in_plane[in_plane] = dot(self._normals(self.faces[in_plane]), normal) > 0
        return in_plane

    def _normals(self, faces: Array) -> Array:
        count = len(self.solid.triangles)
        normals: Array = self.solid.normals.take(faces, axis=0, mode="clip")
        normals[faces >= count] = self.walls[faces[faces >= count] - count]
        return normals


def _crossings(points: Array, heights: Array, outward: Array) -> tuple[Array, Array]:
    """All points, with new ones where edges that lead `outward` meet the plane; and their numbers.

    An edge and its twin get the same one. An edge that ends in the plane keeps its end.
    """
    starts, ends = outward.astype(np.int64).T
    keys, own = np.unique(starts * len(points) + ends, return_inverse=True)
    low, high = np.divmod(keys, len(points))
    share = heights[low] / (heights[low] - heights[high])
    new = points[low] + share[:, None] * (points[high] - points[low])
    numbers = np.where(heights[high] == 0, high, len(points) + np.arange(len(keys)))
    return np.vstack([points, new]), numbers[own]
