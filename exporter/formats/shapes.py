"""Collision shapes in a document."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...engine import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Sphere, TriangleMesh
from ...engine.values import Array
from ..visual import Visual
from .arrays import INDICES, Rows
from .columns import Columns, holding
from .common import AMOUNT, LENGTH, VECTOR
from .faults import Fault
from .hulls import build_hulls
from .kinds import ListOf, Nullable, Reader, read_key
from .records import Field, Record, Tagged, plain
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


def _once_for_each_mesh(
    build: Callable[[list[Visual]], list[Any]], meshes: list[Visual]
) -> list[Any]:
    distinct = {id(mesh): mesh for mesh in meshes}
    shapes = dict(zip(distinct, build(list(distinct.values())), strict=True))
    return [shapes[id(mesh)] for mesh in meshes]


def _mesh_of(shape: Hull | TriangleMesh) -> Visual:
    try:
        return Visual(shape.points, shape.triangles)
    except ValueError as error:  # a hull of points on a line
        raise Fault(str(error)) from None


def _build_hull(mesh: Visual) -> Hull:
    return build_hulls([mesh])[0]


def _build_hulls(columns: Columns) -> list[Hull]:
    return _once_for_each_mesh(build_hulls, columns["mesh"])


def _build_triangle_mesh(mesh: Visual, regions: Array | None) -> TriangleMesh:
    return TriangleMesh(mesh.positions, mesh.triangles, regions)


def _build_triangle_meshes(columns: Columns) -> list[TriangleMesh]:
    pairs = list(zip(columns["mesh"], columns["regions"], strict=True))
    whole = [mesh for mesh, regions in pairs if regions is None]
    shapes = iter(_once_for_each_mesh(_without_regions, whole))
    return [
        next(shapes) if regions is None else _build_triangle_mesh(mesh, regions)
        for mesh, regions in pairs
    ]


def _without_regions(meshes: list[Visual]) -> list[TriangleMesh]:
    """The meshes' own checks cover the engine's, but for that there are triangles at all."""
    if not all(len(mesh.triangles) for mesh in meshes):
        return [_build_triangle_mesh(mesh, None) for mesh in meshes]
    zero, states = np.zeros((), np.float32), []
    for mesh in meshes:
        points = mesh.positions + zero  # with no -0.0, as the engine holds them
        points.setflags(write=False)
        states.append({"points": points, "triangles": mesh.triangles, "regions": None})
    return holding(TriangleMesh, states)


_RADIUS = Field("radius", LENGTH)
_SURFACE = Field("mesh", Index("meshes"), get=_mesh_of)
_REGIONS = Field("regions", Nullable(Rows(INDICES, 1)), None)
_SPHERES = Field("centers", ListOf(VECTOR)), Field("radii", ListOf(LENGTH))

SHAPE = Tagged(
    box=(Box, plain(Box, Field("size", ListOf(LENGTH, 3)))),
    sphere=(Sphere, plain(Sphere, _RADIUS)),
    capsule=(Capsule, Record(Capsule, _RADIUS, Field("height", AMOUNT))),
    cylinder=(Cylinder, plain(Cylinder, _RADIUS, Field("height", LENGTH))),
    cone=(Cone, plain(Cone, _RADIUS, Field("height", LENGTH))),
    multi_sphere=(MultiSphere, Record(MultiSphere, *_SPHERES)),
    hull=(Hull, MeshShape(_build_hull, _SURFACE, build_all=_build_hulls)),
    mesh=(
        TriangleMesh,
        MeshShape(_build_triangle_mesh, _SURFACE, _REGIONS, build_all=_build_triangle_meshes),
    ),
)
