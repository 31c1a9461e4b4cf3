"""Each kind of shape, in the one form that collision works on.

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
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from .. import constants
from ..hull import hull_faces
from ..maths import EYE, LAST, NEXT, cross, dot, gather, starts_of, unit
from ..shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from ..values import ORIGIN, Array
from .meshes import Triangles, triangles_of


class Kind:
    """Plain numbers: NumPy takes five times as long to compare an array with an `IntEnum`."""

    MESH: Final = 0
    HULL: Final = 1
    BOX: Final = 2
    CYLINDER: Final = 3
    CONE: Final = 4
    MULTI_SPHERE: Final = 5
    CAPSULE: Final = 6
    SPHERE: Final = 7


KINDS = range(Kind.SPHERE + 1)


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
class Form:
    """One shape's share of the pools, with indices that count from zero."""

    kind: int
    vertices: Array  # (5, V): x, y, z and the radii of the disc and the ball
    thickness: float
    rounding: float = 0.0
    center: Sequence[float] = ORIGIN
    core: Sequence[float] = ORIGIN
    planes: Array = field(default_factory=lambda: np.zeros((4, 0)))
    corners: Array = field(default_factory=lambda: np.zeros((3, 0)))
    corner_counts: Sequence[int] = ()
    triangles: Triangles | None = None


def form_of(shape: Shape) -> Form:
    match shape:
        case Sphere(radius):
            return Form(Kind.SPHERE, np.zeros((5, 1)), radius, rounding=radius)
        case Capsule(radius, height):
            return Form(Kind.CAPSULE, _axis(height, 0, 0), radius, rounding=radius)
        case Cylinder(radius, height):
            return _revolved(Kind.CYLINDER, height, radius, radius)
        case Cone(radius, height):
            return _revolved(Kind.CONE, height, radius, 0)
        case Box(size):
            return _box(np.array(size) / 2)
        case MultiSphere():
            return _multi_sphere(shape)
        case Hull():
            return _hull(shape)
        case TriangleMesh():
            center, points = _centered(shape.points)
            triangles = triangles_of(points, shape.triangles, shape.regions)
            return Form(Kind.MESH, _sharp(points), 0, center=center, triangles=triangles)


def _axis(height: float, bottom: float, top: float) -> Array:
    return np.array([[0, 0], [0, 0], [-height / 2, height / 2], [bottom, top], [0, 0]], np.float64)


def _revolved(kind: int, height: float, bottom: float, top: float) -> Form:
    """Its "faces" have no corners. They sample the side's normals, for a search to start from."""
    slant = math.sqrt(height * height + (bottom - top) * (bottom - top))
    inner = min(bottom, height / 2) if top else bottom * height / (bottom + slant)
    x, y = RIM[..., 0] * (height / slant)
    distance = (bottom + top) / 2 * height / slant
    return Form(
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


def _multi_sphere(shape: MultiSphere) -> Form:
    center, points = _centered(np.array(shape.centers))
    vertices, least = _sharp(points), min(shape.radii)
    vertices[4] = np.array(shape.radii) - least
    core, mean = (
        [math.fsum(row) / len(row) for row in points],
        math.fsum(shape.radii) / len(shape.radii),
    )
    return Form(Kind.MULTI_SPHERE, vertices, mean, least, center, core)


def _centered(rows: Array) -> tuple[Sequence[float], Array]:
    points = np.ascontiguousarray(rows.T, np.float64)
    center = (points.min(axis=1) + points.max(axis=1)) / 2
    return center.tolist(), points - center[:, None]


def _box(half: Array) -> Form:
    corners = (BOX_CORNERS * half[:, None, None]).transpose(0, 2, 1)
    return Form(
        Kind.BOX,
        _sharp(corners[:, ::3].reshape(3, 8)),  # two opposite faces hold every vertex
        thickness=min(half.tolist()),
        planes=np.concatenate([BOX_NORMALS, -np.concatenate([half, half])[None]]),
        corners=corners.reshape(3, 24),
        corner_counts=(4,) * 6,
    )


def _hull(hull: Hull) -> Form:
    faces = hull_faces(hull.points, hull.triangles)
    center, points = _centered(hull.points)
    counts = [len(face) for face in faces]
    starts = starts_of(np.array(counts), 0)
    corners = gather(points, [index for face in faces for index in face])
    following = gather(points, [index for face in faces for index in (*face[1:], face[0])])
    normals = unit(np.add.reduceat(cross(corners, following), starts, axis=1))  # Newell's method
    distances = np.maximum.reduceat(dot(np.repeat(normals, counts, axis=1), corners), starts)
    vertices = gather(points, sorted({index for face in faces for index in face}))
    core = [math.fsum(row) / len(row) for row in vertices.tolist()]
    return Form(
        Kind.HULL,
        _sharp(vertices),
        thickness=(distances - dot(normals, np.array(core)[:, None])).min(),
        core=core,
        center=center,
        planes=np.concatenate([normals, -distances[None]]),
        corners=corners,
        corner_counts=counts,
    )
