"""Convex solids and the depth of their overlap, with none of the engine's collision code.

Two convex solids overlap by the least, over all directions, that their shadows on that direction
overlap. Only a few directions can be the least (the separating axis theorem).
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from rigidkit.engine import Box, Capsule, Cylinder, Hull, Shape, Sphere
from setups import Floats

SHORTEST_AXIS = 1e-9  # a cross product below this is of parallel edges, and has no direction
SIDES = 128  # of the prism around a cylinder, whose corners stand 0.03 % of the radius proud


@dataclass(frozen=True)
class Solid:
    """All points within `radius` of a polytope: of a point for a sphere, a line for a capsule."""

    corners: Floats  # (V, 3)
    normals: Floats  # (F, 3)
    edges: Floats  # (E, 3) directions
    radius: float = 0.0

    def placed(self, position: Floats, matrix: Floats) -> Solid:
        turn = matrix.T
        corners = self.corners @ turn + position
        return Solid(corners, self.normals @ turn, self.edges @ turn, self.radius)


def solid_of(shape: Shape, sides: int = SIDES) -> Solid:
    """A convex shape in its own frame."""
    if isinstance(shape, Sphere):
        return Solid(np.zeros((1, 3)), np.eye(3), np.zeros((0, 3)), shape.radius)
    if isinstance(shape, Capsule):
        ends = np.outer((-0.5, 0.5), (0, 0, shape.height))
        return Solid(ends, np.eye(3), np.eye(3)[2:], shape.radius)
    if isinstance(shape, Box):
        signs = np.array(list(product((-0.5, 0.5), repeat=3)))
        return Solid(signs * shape.size, np.eye(3), np.eye(3))
    if isinstance(shape, Cylinder):
        angles = np.arange(2 * sides) * math.pi / sides  # by turns a corner's and a side's
        ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        rim = ring[1::2] * shape.radius / math.cos(math.pi / sides)
        corners = np.concatenate([rim + np.array([0, 0, z * shape.height]) for z in (-0.5, 0.5)])
        directions = np.concatenate([ring[:sides:2], np.eye(3)[2:]])
        return Solid(corners, directions, directions)
    if isinstance(shape, Hull):
        hull = ConvexHull(shape.points.astype(np.float64))
        ends = np.sort(hull.simplices[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
        tails, heads = hull.points[np.unique(ends, axis=0).T]
        return Solid(hull.points[hull.vertices], hull.equations[:, :3], heads - tails)
    raise ValueError(f"the grader cannot measure the overlap of a {type(shape).__name__}")


def triangle(corners: Floats) -> Solid:
    edges = corners[[2, 0, 1]] - corners
    return Solid(corners, np.cross(edges[:1], edges[1:2]), edges)


def depth(a: Solid, b: Solid) -> float:
    """The shortest move that parts two solids. It is negative if they are apart already."""
    axes = [a.normals, b.normals, np.cross(a.edges[:, None], b.edges)]
    if a.radius or b.radius:
        # The polytopes may be apart, and a corner nearest to a corner or to a point along an edge.
        offsets = (a.corners[:, None] - b.corners).reshape(-1, 1, 3)
        edges = np.concatenate([a.edges, b.edges])
        axes += [offsets, np.cross(np.cross(offsets, edges), edges)]
    directions = np.concatenate([some.reshape(-1, 3) for some in axes])
    return float(least_shadow(a.corners, b.corners, directions)) + a.radius + b.radius


def least_shadow(a: Floats, b: Floats, axes: Floats) -> Floats:
    """The least overlap of the corners `a` and `b`, (..., V, 3), along `axes`, (..., A, 3)."""
    lengths = np.linalg.norm(axes, axis=-1)
    on_a, on_b = a @ axes.swapaxes(-1, -2), b @ axes.swapaxes(-1, -2)
    shared = np.minimum(on_a.max(-2) - on_b.min(-2), on_b.max(-2) - on_a.min(-2))
    metres = np.where(lengths > SHORTEST_AXIS, shared / np.maximum(lengths, SHORTEST_AXIS), np.inf)
    return np.asarray(metres.min(axis=-1))
