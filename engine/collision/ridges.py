"""The parts of shapes that can slip between the particles of a rope or a cloth.

A *ridge* is a segment with a radius at each end: an edge of a box, hull or mesh, a stretch of a
rim, a line up a cone, or the axis of something round.
A *tip* is a ridge of no length: a corner, or a ball.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass

import numpy as np

from ..maths import LAST, NEXT, TINY, cross, dot, gather, length, rows_where, runs, unit
from ..table import Table
from ..values import Array
from .forms import Kind
from .geometry import Geometry
from .meshes import Triangles, triangles_of
from .tree import Tree, boxes_between

# A rim is a polygon of this many corners, which strays from it by a 400th of its radius.
RIM_CORNERS = 32
_ANGLES = np.arange(RIM_CORNERS) * (2 * np.pi / RIM_CORNERS)
_RIM = np.round(np.array([np.cos(_ANGLES), np.sin(_ANGLES)]) * 1.0024, 10)  # as `forms.RIM` is

SQUARE = 0.7071  # the kink of a right angle
FLAT = 1e-3  # an edge with less of a kink is only a cut through a face
MOST_BALLS = 16  # every two of a multi-sphere's outermost balls have a ridge between them


@dataclass
class Ridges(Table):
    """R of them, in their shapes' frames."""

    start: Array  # (3, R) m
    way: Array  # (3, R) m: from there to the end; zero for a tip
    radii: Array  # (2, R) m: at the start and the end
    kink: Array  # (R,): the sine of half the angle by which the surface turns there
    curvature: Array  # (R,) 1/m: of the surface around it
    region: Array  # (R,): of its mesh

    @classmethod
    def between(
        cls, start: Array, end: Array, radii: Array, kink: Array | float, curvature: Array | float
    ) -> Ridges:
        zero = np.zeros(start.shape[1])
        radii = np.broadcast_to(radii, (2, len(zero)))
        return cls(start, end - start, radii, kink + zero, curvature + zero, zero.astype(np.int64))


def sag(kink: Array, curvature: Array, span: Array) -> Array:
    """How deep (m) a triangle with sides of `span` can cut in, with its corners on the surface."""
    return np.maximum(kink * span / 2, curvature * span * span / 6)


class Skeletons:
    """The ridges of those shapes that were asked for, and a tree over each shape's."""

    def __init__(self) -> None:
        self.ridges = _balls(np.zeros((3, 0)), np.zeros(0))
        self.tree = Tree(np.zeros((6, 8, 0), np.float32), np.zeros((8, 0), np.int64))
        self.root: Array = np.zeros(0, np.int64)  # (S,): -1 until it is asked for
        self.sharpest: Array = np.zeros((2, 0))  # (2, S): its greatest kink and curvature

    def __deepcopy__(self, _: object) -> Skeletons:
        return copy.copy(self)  # its arrays are replaced, never changed

    def prepare(self, geometry: Geometry, shape: Array) -> None:
        if more := len(geometry.shapes) - len(self.root):
            self.root = np.append(self.root, np.full(more, -1))
            self.sharpest = np.hstack([self.sharpest, np.zeros((2, more))])
        if len(new := shape[self.root.take(shape) < 0]):
            self._append(geometry, np.unique(new).tolist())

    def _append(self, geometry: Geometry, shapes: list[int]) -> None:
        self.root, self.sharpest = self.root.copy(), self.sharpest.copy()
        ridges, trees = [self.ridges], [self.tree]
        ridge_count, node_count = len(self.ridges), len(self.tree)
        for shape in shapes:
            own = ridges_of(geometry, shape)
            ends, radius = np.array([own.start, own.start + own.way]), own.radii.max(axis=0)
            boxes = boxes_between(ends.min(axis=0) - radius, ends.max(axis=0) + radius)
            ridges.append(own)
            trees.append(Tree.build(boxes, ridge_count + np.arange(len(own)), node_count))
            self.root[shape] = node_count
            self.sharpest[:, shape] = own.kink.max(initial=0), own.curvature.max(initial=0)
            ridge_count, node_count = ridge_count + len(own), node_count + len(trees[-1])
        self.ridges, self.tree = Ridges.join(ridges), Tree.join(trees)


def ridges_of(geometry: Geometry, shape: int) -> Ridges:
    own = geometry.shapes.take(np.array([shape]))
    first, count = int(own.first_vertex[0]), int(own.vertex_count[0])
    vertices = geometry.vertices[:, first : first + count]
    match own.kind[0]:
        case Kind.MESH:
            corner = geometry.triangles.corners[0]
            found = geometry.triangles.take(
                rows_where((corner >= first) & (corner < first + count))
            )
            triangles = Triangles(found.corners - first, found.wings - first, found.region)
            return _folds(vertices[:3], triangles)
        case Kind.BOX | Kind.HULL:
            faces = geometry.faces.take(runs(own.first_face, own.face_count))
            corners = gather(geometry.corners, runs(faces.first_corner, faces.corner_count))
            hubs = faces.first_corner - faces.first_corner[0]
            second = runs(hubs + 1, faces.corner_count - 2)
            fans = np.stack([hubs.repeat(faces.corner_count - 2), second, second + 1], axis=1)
            return _folds(corners, triangles_of(corners, fans))
        case Kind.CYLINDER | Kind.CONE:
            return _revolved(vertices[:3], vertices[3])
        case _:
            return _balls(vertices[:3], vertices[4] + own.rounding)


def _balls(centers: Array, radii: Array) -> Ridges:
    outermost = (-length(centers) - radii).argsort(kind="stable")[:MOST_BALLS]
    pairs = outermost.take(np.array(np.triu_indices(len(outermost), 1)))
    ends = np.hstack([np.tile(np.arange(len(radii)), (2, 1)), pairs])
    start, end, radii = gather(centers, ends[0]), gather(centers, ends[1]), radii.take(ends)
    return Ridges.between(start, end, radii, 0.0, 1 / radii.min(axis=0))


def _revolved(ends: Array, radii: Array) -> Ridges:
    """A cylinder's rims and axis, or a cone's rim, tip and side. Its `ends` are (3, 2)."""
    bottom, top, zero = ends[:, :1], ends[:, 1:], np.zeros(1)
    ring = np.vstack([_RIM * radii[0], np.zeros(RIM_CORNERS)])
    lower, upper = bottom + ring, top + ring if radii[1] else top
    outlines = [
        Ridges.between(rim, np.roll(rim, -1, axis=1), zero, SQUARE, 0.0) for rim in (lower, upper)
    ]
    corners = np.hstack([lower, upper]) if radii[1] else lower  # a face can lie on a rim too
    outlines.append(Ridges.between(corners, corners, zero, 0.0, 1 / radii[0]))
    if radii[1]:
        return Ridges.join([*outlines, Ridges.between(bottom, top, radii[:1], 0.0, 1 / radii[0])])
    # An edge cuts deepest into a cone lower down than where it is nearest to the axis.
    return Ridges.join([*outlines, Ridges.between(lower, top, zero, 0.0, 1 / TINY)])


def _folds(points: Array, triangles: Triangles) -> Ridges:
    """The edges along which a surface is folded or ends, and their corners."""
    first, second = triangles.corners.ravel(), triangles.corners.take(NEXT, axis=0).ravel()
    key = np.minimum(first, second) << 32 | np.maximum(first, second)
    once = np.unique(key, return_index=True)[1]
    ends = np.array([first.take(once), second.take(once)])
    start, end = gather(points, ends[0]), gather(points, ends[1])
    far = np.array([triangles.corners.take(LAST, axis=0).ravel(), triangles.wings.ravel()])
    along, wings = unit(end - start)[:, None], gather(points, gather(far, once)) - start[:, None]
    wings -= along * dot(along, wings)  # (3, 2, E): across the triangle on either side
    widths = length(wings)
    kink = length(unit(wings).sum(axis=1)) / 2
    edges = Ridges.between(start, end, np.zeros(1), kink, 4 * kink / widths.sum(axis=0))
    edges.region = np.tile(triangles.region, 3).take(once)
    folded = rows_where(kink > FLAT)
    edges, ends = edges.take(folded), gather(ends, folded)
    return Ridges.join([edges, _corners(points, triangles, edges, ends)])


def _corners(points: Array, triangles: Triangles, edges: Ridges, ends: Array) -> Ridges:
    """The `ends`, (2, E), of `edges`. Each is as sharp as its sharpest, or as they fall away."""
    a, b, c = gather(points, triangles.corners).transpose(1, 0, 2)
    areas, count = np.tile(cross(b - a, c - a), 3), points.shape[1]
    normal = unit(np.array([np.bincount(triangles.corners.ravel(), row, count) for row in areas]))
    slope = np.abs(dot(gather(normal, ends), unit(edges.way)[:, None]))
    used, first, corner = np.unique(ends.ravel(), return_index=True, return_inverse=True)
    at = gather(points, used)
    tips = Ridges.between(at, at, np.zeros(1), 0.0, 0.0)
    np.maximum.at(tips.kink, corner, np.maximum(slope, edges.kink).ravel())
    np.maximum.at(tips.curvature, corner, np.tile(edges.curvature, 2))
    tips.region = np.tile(edges.region, 2).take(first)
    return tips
