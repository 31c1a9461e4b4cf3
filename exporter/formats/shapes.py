"""Collision shapes in a document."""

from __future__ import annotations

from typing import Any

from ...engine import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Sphere, TriangleMesh
from ...engine.values import Array
from ..visual import Visual
from .arrays import INDICES, Rows
from .common import AMOUNT, LENGTH, VECTOR
from .faults import Fault
from .hulls import build_hull
from .kinds import ListOf, Nullable, Reader, read_key
from .records import Field, Record, Tagged
from .scalars import COUNT, Index


class MeshShape(Record):
    """Repeats are built once: an entry of a few bytes can cost as much as its whole mesh."""

    def read(self, data: Any, reader: Reader) -> Any:
        if data.keys() != {"mesh"}:  # regions are as long as the mesh, and so pay their way
            return super().read(data, reader)
        key = self, read_key(COUNT, data, "mesh", reader)
        if key not in reader.built:
            reader.built[key] = super().read(data, reader)
        return reader.built[key]


def _mesh_of(shape: Hull | TriangleMesh) -> Visual:
    try:
        return Visual(shape.points, shape.triangles)
    except ValueError as error:  # a hull of points on a line
        raise Fault(str(error)) from None


def _build_triangle_mesh(mesh: Visual, regions: Array | None) -> TriangleMesh:
    return TriangleMesh(mesh.positions, mesh.triangles, regions)


_RADIUS = Field("radius", LENGTH)
_SURFACE = Field("mesh", Index("meshes"), get=_mesh_of)
_REGIONS = Field("regions", Nullable(Rows(INDICES, 1)), None)
_SPHERES = Field("centers", ListOf(VECTOR)), Field("radii", ListOf(LENGTH))

SHAPE = Tagged(
    box=(Box, Record(Box, Field("size", ListOf(LENGTH, 3)))),
    sphere=(Sphere, Record(Sphere, _RADIUS)),
    capsule=(Capsule, Record(Capsule, _RADIUS, Field("height", AMOUNT))),
    cylinder=(Cylinder, Record(Cylinder, _RADIUS, Field("height", LENGTH))),
    cone=(Cone, Record(Cone, _RADIUS, Field("height", LENGTH))),
    multi_sphere=(MultiSphere, Record(MultiSphere, *_SPHERES)),
    hull=(Hull, MeshShape(build_hull, _SURFACE)),
    mesh=(TriangleMesh, MeshShape(_build_triangle_mesh, _SURFACE, _REGIONS)),
)
