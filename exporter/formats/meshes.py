"""Meshes in a document: their arrays, and what must hold between those."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

import numpy as np

from ...engine.values import Array
from ..visual import Visual, VisualMaterial, VisualPart
from .arrays import FLOATS, INDICES, Rows
from .columns import Columns
from .common import NUMBER, TEXT
from .faults import Fault, expected
from .kinds import ListOf, Nullable, Reader, Writer
from .records import Field, Record, plain
from .scalars import COUNT, Index


class MeshRecord(Record):
    """A record whose arrays must agree, whichever way they travel."""

    def write(self, value: Any, writer: Writer) -> dict[str, Any]:
        data = super().write(value, writer)
        _check(value)
        return data

    def read(self, data: Any, reader: Reader) -> Visual:
        mesh: Visual = super().read(data, reader)
        _check(mesh)
        return mesh


def _check(mesh: Visual) -> None:
    _check_indices(mesh)
    _check_lengths(mesh)


def _check_indices(mesh: Visual) -> None:
    vertices = len(mesh.positions)
    if mesh.triangles.size and mesh.triangles.max() >= vertices:
        index = int(mesh.triangles.argmax())
        fault = Fault(f"there is no vertex {mesh.triangles.flat[index]} among {vertices}")
        raise fault.inside(index).inside("indices")


def _check_lengths(mesh: Visual) -> None:
    vertices = len(mesh.positions)
    for key, rows in ("normals", mesh.normals), ("uvs", mesh.uvs), ("colors", mesh.colors):
        if rows is not None and len(rows) != vertices:
            raise Fault(f"expected values for {vertices} vertices, not {len(rows)}").inside(key)
    covered = 0
    for index, part in enumerate(mesh.parts):
        if part.first != covered:
            fault = expected(f"{covered}, so that no triangle is left out or repeated", part.first)
            raise fault.inside("first").inside(index).inside("parts")
        covered += part.count
    if mesh.parts and covered != len(mesh.triangles):
        raise Fault(f"they cover {covered} of {len(mesh.triangles)} triangles").inside("parts")


def _build_mesh(indices: Array, **fields: Any) -> Visual:
    return Visual(triangles=indices, **fields)


def _build_meshes(columns: Columns) -> list[Visual]:
    meshes = columns.instances(Visual, triangles=columns["indices"])
    if faced := [mesh for mesh in meshes if len(mesh.triangles)]:
        counts = np.array([mesh.triangles.size for mesh in faced], np.int64)
        indices = np.concatenate([mesh.triangles for mesh in faced]).ravel()
        greatest = np.maximum.reduceat(indices, counts.cumsum() - counts)
        for index in np.flatnonzero(greatest >= [len(mesh.positions) for mesh in faced]):
            _check_indices(faced[index])
    for mesh in meshes:
        _check_lengths(mesh)
    return meshes


VISUAL_MATERIAL = plain(
    VisualMaterial,
    Field("name", TEXT),
    Field("color", ListOf(NUMBER, 4), (0.8, 0.8, 0.8, 1.0)),
    Field("metallic", NUMBER, 0.0),
    Field("roughness", NUMBER, 0.5),
)

PART = plain(
    VisualPart,
    Field("material", Nullable(Index("visual_materials")), None),
    Field("first", COUNT),
    Field("count", COUNT),
)

MESH = MeshRecord(
    _build_mesh,
    Field("positions", Rows(FLOATS, 3)),
    Field("indices", Rows(INDICES, 3), get=attrgetter("triangles")),
    Field("normals", Nullable(Rows(FLOATS, 3)), None),
    Field("uvs", Nullable(Rows(FLOATS, 2)), None),
    Field("colors", Nullable(Rows(FLOATS, 4)), None),
    Field("parts", ListOf(PART), ()),
    build_all=_build_meshes,
)
