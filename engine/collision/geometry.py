"""Every distinct shape of a world, prepared for batched collision.

Shapes differ in length, so their vertices, faces and triangles lie end to end in shared pools.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..maths import gather, greatest, length, padded_runs, starts_of
from ..shapes import Shape
from ..table import Table, columns_of
from ..values import Array
from .forms import Form, Kind, form_of
from .meshes import Triangles
from .surfaces import Surfaces
from .tree import Tree, boxes_between

# A sheet counts as this thick, as a share of its size, where a thickness is needed.
LEAST_THICKNESS = 0.02

# Trying each face against each vertex grows as a square, so no more faces than this are tried.
MANY_FACES = 64


@dataclass
class Shapes(Table):
    """S shapes, each in a frame of its own that is centred on its bounding box."""

    kind: Array  # (S,)
    center: Array  # (3, S) m: where that frame lies in the one that the shape was given in
    half: Array  # (3, S) m: half of the core's bounding box
    rounding: Array  # (S,) m
    size: Array  # (S,) m: the radius of a sphere that holds the shape
    core: Array  # (3, S) m: a point deep inside
    thickness: Array  # (S,) m: about how deep
    gauge: Array  # (S,) m: its size as tolerances see it, which for a slender shape is less
    rolling_radius: Array  # (S,) m
    first_vertex: Array  # (S,)
    vertex_count: Array
    first_face: Array
    face_count: Array
    root: Array  # (S,) a mesh's first node


@dataclass
class Faces(Table):
    plane: Array  # (4, F): the outward normal, and minus the distance from the shape's centre
    first_corner: Array  # (F,)
    corner_count: Array


class Geometry:
    """The pools. A shape is stored once, however many colliders use it."""

    def __init__(self) -> None:
        self._numbers: dict[Shape, int] = {}
        whole, real = np.zeros(0, np.int64), np.zeros(0)
        vectors = np.zeros((3, 0))
        self.shapes = Shapes(
            whole, vectors, vectors, real, real, vectors, *[real] * 3, *[whole] * 5
        )
        self.surfaces = Surfaces()
        self.vertices: Array = np.zeros((5, 0))
        self.faces = Faces(np.zeros((4, 0)), whole, whole)
        self.corners: Array = np.zeros((3, 0))  # of the faces, anticlockwise from outside
        self.triangles = Triangles(np.zeros((3, 0), np.int64), np.zeros((3, 0), np.int64), whole)
        self.tree = Tree(np.zeros((6, 8, 0), np.float32), np.zeros((8, 0), np.int64))

    def numbers_of(self, shapes: Sequence[Shape]) -> Array:
        """Each shape's row in `self.shapes`. Those that are new are added."""
        new = [shape for shape in dict.fromkeys(shapes) if shape not in self._numbers]
        if new:
            self._append([form_of(shape) for shape in new])
            self._numbers.update({shape: row for row, shape in enumerate(new, len(self._numbers))})
        return np.array([self._numbers[shape] for shape in shapes], np.int64)

    def with_shape(self, shape: Shape) -> tuple[Geometry, int]:
        """A geometry that holds `shape` too, and its row. This one stays as it is."""
        if shape in self._numbers:
            return self, self._numbers[shape]
        wider = copy.copy(self)
        wider._numbers = {}
        wider._append([form_of(shape)])
        return wider, len(self.shapes)

    def faces_of(self, shape: Array) -> Array:
        """(F, n): the rows of each shape's faces, padded with its last."""
        count = self.shapes.face_count.take(shape)
        return padded_runs(self.shapes.first_face.take(shape), count, int(greatest(count)))

    def some_planes(self, shape: Array) -> Array:
        """(4, F, n): each shape's faces, or an even sample of them if it has very many.

        A shape with none is padded with another's, which serve as directions all the same.
        """
        count = self.shapes.face_count.take(shape)
        width = min(int(count.max()), MANY_FACES)
        faces = self.shapes.first_face.take(shape) + np.arange(width)[:, None] * count // max(
            width, 1
        )
        return gather(self.faces.plane, faces)

    def triangle_corners(self, triangle: Array) -> Array:
        """(3, 3, n): the coordinates of the three corners of each triangle."""
        return gather(self.vertices[:3], gather(self.triangles.corners, triangle))

    def _append(self, prepared: Sequence[Form]) -> None:
        vertex_count = np.array([shape.vertices.shape[1] for shape in prepared], np.int64)
        face_count = np.array([len(shape.corner_counts) for shape in prepared], np.int64)
        corner_count = np.array([n for shape in prepared for n in shape.corner_counts], np.int64)
        vertices = np.concatenate([shape.vertices for shape in prepared], axis=1)
        starts = starts_of(vertex_count, 0)
        rounding = np.array([shape.rounding for shape in prepared])
        extents = np.abs(vertices[:3]) + vertices[4]
        extents[:2] += vertices[3]
        radii = length(vertices[:4]) + vertices[4]  # a disc's centre lies on Z
        size = np.maximum(np.maximum.reduceat(radii, starts) + rounding, 1e-9)
        thickness = np.maximum([shape.thickness for shape in prepared], LEAST_THICKNESS * size)
        kind = np.array([shape.kind for shape in prepared], np.int64)
        roundness = np.maximum.reduceat(vertices[3] + vertices[4], starts) + rounding
        first_vertex = starts + self.vertices.shape[1]
        shapes = Shapes(
            kind=kind,
            center=columns_of([shape.center for shape in prepared], 3),
            half=np.maximum.reduceat(extents, starts, axis=1),
            rounding=rounding,
            size=size,
            core=columns_of([shape.core for shape in prepared], 3),
            thickness=thickness,
            gauge=np.where(kind == Kind.MESH, size, np.minimum(size, 2 * thickness)),
            rolling_radius=np.where(roundness > 0, roundness, size),
            first_vertex=first_vertex,
            vertex_count=vertex_count,
            first_face=starts_of(face_count, len(self.faces)),
            face_count=face_count,
            root=self._append_meshes(prepared, first_vertex),
        )
        planes = np.concatenate([shape.planes for shape in prepared], axis=1)
        faces = Faces(planes, starts_of(corner_count, self.corners.shape[1]), corner_count)
        self.shapes = Shapes.join([self.shapes, shapes])
        self.faces = Faces.join([self.faces, faces])
        self.vertices = np.concatenate([self.vertices, vertices], axis=1)
        self.corners = np.concatenate([self.corners, *[s.corners for s in prepared]], axis=1)

    def _append_meshes(self, prepared: Sequence[Form], first_vertex: Array) -> Array:
        """Add each mesh's triangles and tree; returns the roots."""
        roots = np.zeros(len(prepared), np.int64)
        trees, triangles = [self.tree], [self.triangles]
        node_count, triangle_count = len(self.tree), len(self.triangles)
        for row, shape in enumerate(prepared):
            if (own := shape.triangles) is not None:
                corners = gather(shape.vertices[:3], own.corners)
                boxes = boxes_between(corners.min(axis=1), corners.max(axis=1))
                trees.append(Tree.build(boxes, triangle_count + np.arange(len(own)), node_count))
                start = first_vertex[row]
                triangles.append(Triangles(own.corners + start, own.wings + start, own.region))
                roots[row] = node_count
                node_count, triangle_count = node_count + len(trees[-1]), triangle_count + len(own)
        if len(trees) > 1:
            self.tree, self.triangles = Tree.join(trees), Triangles.join(triangles)
        return roots
