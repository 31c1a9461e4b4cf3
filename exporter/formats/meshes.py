"""Meshes in a document: their arrays, and what must hold between those."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine import Hull, TriangleMesh
from ...engine.values import LARGEST, Array
from ..visual import Visual
from .kinds import COUNT, Fault, Kind, Reader, Record, Schema, Writer, expected, read_key

FLOATS = "<f4"
INDICES = "<u4"
SHORTS = "<i2"
# For each of those: the type that the Scene holds it in, and its least and greatest value.
_KINDS: dict[str, tuple[type, float, float]] = {
    FLOATS: (np.float32, -LARGEST, LARGEST),
    INDICES: (np.int32, 0, 2**31 - 1),
    SHORTS: (np.int16, -(2**15), 2**15 - 1),
}

# How far a hull's point may lie outside a stored face, as a share of the hull's size: some tens
# of float32 roundings. Past that the faces are made anew, which costs time and nothing else.
_HULL_SLACK = 1e-5
_HULL_BATCH = 1 << 20  # point-face pairs tested at once, to bound the memory


@dataclass(frozen=True)
class Rows(Kind):
    """An (N, width) array in the Scene, or (N,) at a width of 1. It is flat in the document."""

    dtype: str
    width: int

    def write(self, value: Any, writer: Writer) -> Array:
        return self._checked(np.ravel(value)).astype(self.dtype, copy=False)

    def read(self, data: Any, reader: Reader) -> Array:
        flat = self._checked(reader.array(data, self.dtype))
        rows: Array = flat.astype(_KINDS[self.dtype][0], copy=False)
        rows.flags.writeable = False
        return rows if self.width == 1 else rows.reshape(-1, self.width)

    def schema(self) -> Schema:
        least, most = self._range()
        kind = "number" if self.dtype == FLOATS else "integer"
        return {"type": "array", "items": {"type": kind, "minimum": least, "maximum": most}}

    def _range(self) -> tuple[float, float]:
        return _KINDS[self.dtype][1:]

    def _checked(self, flat: Array) -> Array:
        if len(flat) % self.width:
            raise Fault(f"expected a multiple of {self.width} numbers, not {len(flat)}")
        least, most = self._range()
        fractions = (
            self.dtype != FLOATS and flat.dtype.kind == "f" and (flat != np.rint(flat)).any()
        )
        if len(flat) and (fractions or not least <= float(flat.min()) <= float(flat.max()) <= most):
            raise self._first_fault(flat.tolist())
        return flat

    def _first_fault(self, numbers: list[float]) -> Fault:
        least, most = self._range()
        whole = self.dtype != FLOATS
        index = next(
            index
            for index, number in enumerate(numbers)
            if not least <= number <= most or (whole and number % 1)
        )
        what = f"{'a whole number' if whole else 'a number'} from {least:g} to {most:g}"
        return expected(what, numbers[index]).inside(index)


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


class MeshShape(Record):
    """Repeats are built once: an entry of a few bytes can cost as much as its whole mesh."""

    def read(self, data: Any, reader: Reader) -> Any:
        if data.keys() != {"mesh"}:  # regions are as long as the mesh, and so pay their way
            return super().read(data, reader)
        key = self, read_key(COUNT, data, "mesh", reader)
        if key not in reader.built:
            reader.built[key] = super().read(data, reader)
        return reader.built[key]


def _check(mesh: Visual) -> None:
    vertices = len(mesh.positions)
    if mesh.triangles.size and mesh.triangles.max() >= vertices:
        index = int(mesh.triangles.argmax())
        fault = Fault(f"there is no vertex {mesh.triangles.flat[index]} among {vertices}")
        raise fault.inside(index).inside("indices")
    for key in ("normals", "uvs", "colors"):
        rows = getattr(mesh, key)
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


def build_mesh(indices: Array, **fields: Any) -> Visual:
    return Visual(triangles=indices, **fields)


def mesh_of(shape: Hull | TriangleMesh) -> Visual:
    try:
        return Visual(shape.points, shape.triangles)
    except ValueError as error:  # a hull of points on a line
        raise Fault(str(error)) from None


def build_triangle_mesh(mesh: Visual, regions: Array | None) -> TriangleMesh:
    return TriangleMesh(mesh.positions, mesh.triangles, regions)


def build_hull(mesh: Visual) -> Hull:
    """The hull of the mesh's points, with the stored faces unless they are not its surface."""
    hull = Hull(mesh.positions)
    if _is_closed(mesh.triangles) and _encloses(hull.points, mesh.triangles):
        hull.triangles = mesh.triangles
    else:
        _ = hull.triangles  # built now, so that points on a line are refused with their place
    return hull


def _is_closed(triangles: Array) -> bool:
    """Whether every edge is also there the other way round."""
    start = triangles.astype(np.int64)
    end = start[:, (1, 2, 0)]
    forward, back = np.sort(start << 32 | end, axis=None), np.sort(end << 32 | start, axis=None)
    return len(triangles) > 0 and bool((forward == back).all())


def _encloses(points: Array, triangles: Array) -> bool:
    """Whether every face has an area, and all the points behind it."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    a, b, c = centred[triangles.T]
    normals = np.cross(b - a, c - a)
    lengths = np.linalg.norm(normals, axis=1)
    limits = (normals * a).sum(axis=1) + _HULL_SLACK * np.abs(centred).max() * lengths
    batch = max(1, _HULL_BATCH // len(normals))
    return bool(lengths.all()) and all(
        (centred[first : first + batch] @ normals.T <= limits).all()
        for first in range(0, len(centred), batch)
    )
