"""Every distinct shape of a world, prepared for batched collision.

All convex shapes have one form. Their *core* is the hull of a few vertices, each of which may be
the centre of a ball, or of a disc that lies across Z. The shape is the core, grown by a *rounding*:

| shape        | vertices | discs    | balls              | rounding         |
|--------------|----------|----------|--------------------|------------------|
| sphere       | 1        |          |                    | radius           |
| capsule      | 2        |          |                    | radius           |
| multi-sphere | any      |          | the rest of each   | the least radius |
| cylinder     | 2        | both     |                    |                  |
| cone         | 2        | the base |                    |                  |
| box, hull    | 8, any   |          |                    |                  |

Shapes differ in length, so their vertices, faces and triangles lie end to end in shared pools.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from .. import constants
from ..hull import hull_faces
from ..maths import EYE, LAST, NEXT, cross, dot, gather, length, unit
from ..shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from ..table import Table, columns_of
from ..values import ORIGIN, Array
from .meshes import Triangles, triangles_of
from .surfaces import Surfaces
from .tree import Tree, boxes_between

# A sheet counts as this thick, as a share of its size, where a thickness is needed.
LEAST_THICKNESS = 0.02


class Kind(IntEnum):
    MESH = 0
    HULL = 1
    BOX = 2
    CYLINDER = 3
    CONE = 4
    MULTI_SPHERE = 5
    CAPSULE = 6
    SPHERE = 7


def _box_faces() -> tuple[Array, Array]:
    """Face f of the cube from -1 to 1 looks along axis f % 3: forward if f < 3, else backward."""
    normals = np.concatenate([EYE, -EYE], axis=1)
    u = np.tile(EYE[:, NEXT], 2)
    v = np.concatenate([EYE[:, LAST], -EYE[:, LAST]], axis=1)
    corners = [normals + u + v, normals - u + v, normals - u - v, normals + u - v]
    return normals.astype(np.float32), np.stack(corners, axis=1).astype(np.float32)


BOX_NORMALS, BOX_CORNERS = _box_faces()  # (3, 6) and (3, 4, 6), anticlockwise from outside

_ANGLES = np.arange(constants.RIM_CORNERS)[:, None] * (2 * np.pi / constants.RIM_CORNERS)
RIM = np.round([np.cos(_ANGLES), np.sin(_ANGLES)], 10)  # rounded: libraries differ in the last bit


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


@dataclass
class _Prepared:
    """One shape's share of the pools, with indices that count from zero."""

    kind: Kind
    vertices: Array  # (5, V): x, y, z and the radii of the disc and the ball
    thickness: float
    rounding: float = 0.0
    center: Sequence[float] = ORIGIN
    core: Sequence[float] = ORIGIN
    planes: Array = field(default_factory=lambda: np.zeros((4, 0)))
    corners: Array = field(default_factory=lambda: np.zeros((3, 0)))
    corner_counts: Sequence[int] = ()
    triangles: Triangles | None = None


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
            self._append([_prepare(shape) for shape in new])
            self._numbers.update({shape: row for row, shape in enumerate(new, len(self._numbers))})
        return np.array([self._numbers[shape] for shape in shapes], np.int64)

    def with_shape(self, shape: Shape) -> tuple[Geometry, int]:
        """A geometry that holds `shape` too, and its row. This one stays as it is."""
        if shape in self._numbers:
            return self, self._numbers[shape]
        wider = copy.copy(self)
        wider._numbers = {}
        wider._append([_prepare(shape)])
        return wider, len(self.shapes)

    def triangle_corners(self, triangle: Array) -> Array:
        """(3, 3, n): the coordinates of the three corners of each triangle."""
        return gather(self.vertices[:3], gather(self.triangles.corners, triangle))

    def _append(self, prepared: Sequence[_Prepared]) -> None:
        vertex_count = np.array([shape.vertices.shape[1] for shape in prepared], np.int64)
        face_count = np.array([len(shape.corner_counts) for shape in prepared], np.int64)
        corner_count = np.array([n for shape in prepared for n in shape.corner_counts], np.int64)
        vertices = np.concatenate([shape.vertices for shape in prepared], axis=1)
        starts = _starts(vertex_count, 0)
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
            first_face=_starts(face_count, len(self.faces)),
            face_count=face_count,
            root=self._append_meshes(prepared, first_vertex),
        )
        planes = np.concatenate([shape.planes for shape in prepared], axis=1)
        faces = Faces(planes, _starts(corner_count, self.corners.shape[1]), corner_count)
        self.shapes = Shapes.join([self.shapes, shapes])
        self.faces = Faces.join([self.faces, faces])
        self.vertices = np.concatenate([self.vertices, vertices], axis=1)
        self.corners = np.concatenate([self.corners, *[s.corners for s in prepared]], axis=1)

    def _append_meshes(self, prepared: Sequence[_Prepared], first_vertex: Array) -> Array:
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


def _starts(counts: Array, first: int) -> Array:
    return first + np.cumsum(counts) - counts


def _prepare(shape: Shape) -> _Prepared:
    match shape:
        case Sphere(radius):
            return _Prepared(Kind.SPHERE, np.zeros((5, 1)), radius, rounding=radius)
        case Capsule(radius, height):
            return _Prepared(Kind.CAPSULE, _axis(height, 0, 0), radius, rounding=radius)
        case Cylinder(radius, height):
            return _prepare_revolved(Kind.CYLINDER, height, radius, radius)
        case Cone(radius, height):
            return _prepare_revolved(Kind.CONE, height, radius, 0)
        case Box(size):
            return _prepare_box(np.array(size) / 2)
        case MultiSphere():
            return _prepare_multi_sphere(shape)
        case Hull():
            return _prepare_hull(shape)
        case TriangleMesh():
            center, points = _centered(shape.points)
            triangles = triangles_of(points, shape.triangles, shape.regions)
            return _Prepared(Kind.MESH, _sharp(points), 0, center=center, triangles=triangles)


def _axis(height: float, bottom: float, top: float) -> Array:
    return np.array([[0, 0], [0, 0], [-height / 2, height / 2], [bottom, top], [0, 0]], np.float64)


def _prepare_revolved(kind: Kind, height: float, bottom: float, top: float) -> _Prepared:
    """Its "faces" have no corners. They sample the side's normals, for a search to start from."""
    slant = math.sqrt(height * height + (bottom - top) * (bottom - top))
    inner = min(bottom, height / 2) if top else bottom * height / (bottom + slant)
    x, y = RIM[..., 0] * (height / slant)
    distance = (bottom + top) / 2 * height / slant
    return _Prepared(
        kind,
        _axis(height, bottom, top),
        inner,
        core=ORIGIN if top else (0, 0, inner - height / 2),
        planes=np.array(
            [x, y, np.full_like(x, (bottom - top) / slant), np.full_like(x, -distance)]
        ),
        corner_counts=(0,) * len(x),
    )


def _sharp(points: Array) -> Array:
    return np.concatenate([points, np.zeros((2, points.shape[1]))])


def _prepare_multi_sphere(shape: MultiSphere) -> _Prepared:
    center, points = _centered(np.array(shape.centers))
    vertices, least = _sharp(points), min(shape.radii)
    vertices[4] = np.array(shape.radii) - least
    core, mean = (
        [math.fsum(row) / len(row) for row in points],
        math.fsum(shape.radii) / len(shape.radii),
    )
    return _Prepared(Kind.MULTI_SPHERE, vertices, mean, least, center, core)


def _centered(rows: Array) -> tuple[Sequence[float], Array]:
    points = np.ascontiguousarray(rows.T, np.float64)
    center = (points.min(axis=1) + points.max(axis=1)) / 2
    return center.tolist(), points - center[:, None]


def _prepare_box(half: Array) -> _Prepared:
    corners = (BOX_CORNERS * half[:, None, None]).transpose(0, 2, 1)
    return _Prepared(
        Kind.BOX,
        _sharp(corners[:, ::3].reshape(3, 8)),  # two opposite faces hold every vertex
        thickness=min(half.tolist()),
        planes=np.concatenate([BOX_NORMALS, -np.concatenate([half, half])[None]]),
        corners=corners.reshape(3, 24),
        corner_counts=(4,) * 6,
    )


def _prepare_hull(hull: Hull) -> _Prepared:
    faces = hull_faces(hull.points, hull.triangles)
    center, points = _centered(hull.points)
    counts = [len(face) for face in faces]
    starts = _starts(np.array(counts), 0)
    corners = gather(points, [index for face in faces for index in face])
    following = gather(points, [index for face in faces for index in (*face[1:], face[0])])
    normals = unit(np.add.reduceat(cross(corners, following), starts, axis=1))  # Newell's method
    distances = np.maximum.reduceat(dot(np.repeat(normals, counts, axis=1), corners), starts)
    vertices = gather(points, sorted({index for face in faces for index in face}))
    core = [math.fsum(row) / len(row) for row in vertices.tolist()]
    return _Prepared(
        Kind.HULL,
        _sharp(vertices),
        thickness=(distances - dot(normals, np.array(core)[:, None])).min(),
        core=core,
        center=center,
        planes=np.concatenate([normals, -distances[None]]),
        corners=corners,
        corner_counts=counts,
    )
