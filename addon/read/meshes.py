"""Evaluated meshes as arrays, read in bulk and stored once."""

from __future__ import annotations

import hashlib
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ...engine.values import Array
from ...exporter.source import SourceMesh
from .text import name_of

# Object types that Blender turns into a mesh on request.
CONVERTED_TYPES = frozenset({"CURVE", "FONT", "SURFACE", "META"})
NO_COLLISION = "rigidkit_no_collision"  # a boolean attribute of faces, which users' files store

# Shared by all readers, as the editor reads a scene a few objects at a time.
_BY_CONTENT: WeakValueDictionary[bytes, SourceMesh] = WeakValueDictionary()


class MeshReader:
    """Reads the meshes of one file, and gives equal ones the same SourceMesh."""

    def __init__(self) -> None:
        self._by_address: dict[int, SourceMesh] = {}

    def forget_addresses(self) -> None:
        """Call this for each new dependency graph, which may reuse the memory of the last."""
        self._by_address.clear()

    def of_object(self, evaluated: Any) -> SourceMesh | None:
        """None for an object that is no mesh and has no faces, such as a light or a path."""
        if evaluated.type == "MESH":
            return self.of_data(evaluated.data)
        if evaluated.type not in CONVERTED_TYPES:
            return None
        try:
            mesh = evaluated.to_mesh()
            return self._shared(read_mesh(mesh)) if mesh and len(mesh.polygons) else None
        finally:
            evaluated.to_mesh_clear()

    def of_data(self, mesh: Any) -> SourceMesh:
        """Unmodified users of a mesh share one evaluated copy, so it is read only once."""
        address = mesh.as_pointer()
        if address not in self._by_address:
            self._by_address[address] = self._shared(read_mesh(mesh))
        return self._by_address[address]

    def _shared(self, mesh: SourceMesh) -> SourceMesh:
        digest = hashlib.sha256()  # which processors have instructions for
        digest.update(ascii([list(mesh.uv_maps), list(mesh.color_maps)]).encode())
        arrays: list[Any] = [
            mesh.positions,
            mesh.triangles,
            mesh.normals,
            mesh.slots,
            mesh.passable,
        ]
        arrays += [*mesh.uv_maps.values(), *mesh.color_maps.values()]
        for array in arrays:
            digest.update(b"-" if array is None else b"%d:" % array.size)
            if array is not None:
                array.flags.writeable = False
                digest.update(array)
        return _BY_CONTENT.setdefault(digest.digest(), mesh)


def read_mesh(mesh: Any) -> SourceMesh:
    positions = attribute(mesh, "position", "vector", np.float32, 3)
    if not len(mesh.polygons):
        return SourceMesh(positions, np.empty((0, 3), np.int32))
    corners = bulk(mesh.loop_triangles, "loops", np.int32, 3)
    triangles = attribute(mesh, ".corner_vert", "value", np.int32, 1)[corners, 0]
    uv_maps, color_maps = _uv_maps(mesh, corners), _color_maps(mesh, corners, triangles)
    return SourceMesh(
        positions,
        triangles,
        normals=bulk(mesh.corner_normals, "vector", np.float32, 3)[corners],
        uvs=next(iter(uv_maps.values()), None),
        colors=next(iter(color_maps.values()), None),
        slots=_slots(mesh),
        passable=_passable(mesh),
        uv_maps=uv_maps,
        color_maps=color_maps,
    )


def group_weights(obj: Any, mesh: Any, group: str) -> Array:
    """(V,), zero if there is no such group. Blender offers no way to read weights in bulk."""
    weights = np.zeros(len(mesh.vertices), np.float32)
    for index in (one.index for one in obj.vertex_groups if name_of(one) == group):
        for vertex in mesh.vertices:
            for member in vertex.groups:
                if member.group == index:
                    weights[vertex.index] = member.weight
    return weights


def _uv_maps(mesh: Any, corners: Array) -> dict[str, Array]:
    layers = sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)
    return {name_of(layer): bulk(layer.uv, "vector", np.float32, 2)[corners] for layer in layers}


def _color_maps(mesh: Any, corners: Array, triangles: Array) -> dict[str, Array]:
    layers = list(mesh.color_attributes)
    if layers and 0 < (index := mesh.color_attributes.render_color_index) < len(layers):
        layers.insert(0, layers.pop(index))
    return {
        name_of(layer): bulk(layer.data, "color", np.float32, 4)[
            corners if layer.domain == "CORNER" else triangles
        ]
        for layer in layers
    }


def _slots(mesh: Any) -> Array:
    """Blender draws a face whose slot does not exist with the last one that does."""
    faces = bulk(mesh.loop_triangle_polygons, "value", np.int32, 1)[:, 0]
    layer = mesh.attributes.get("material_index")
    if layer is None or layer.domain != "FACE" or layer.data_type != "INT":
        return np.zeros(len(faces), np.int32)
    slots = bulk(layer.data, "value", np.int32, 1)[faces, 0]
    clipped: Array = slots.clip(0, max(len(mesh.materials) - 1, 0))
    return clipped


def _passable(mesh: Any) -> Array | None:
    layer = mesh.attributes.get(NO_COLLISION)
    if layer is None or layer.domain != "FACE" or layer.data_type != "BOOLEAN":
        return None
    faces = bulk(mesh.loop_triangle_polygons, "value", np.int32, 1)[:, 0]
    passable = bulk(layer.data, "value", np.bool_, 1)[faces, 0]
    return passable if passable.any() else None


def attribute(mesh: Any, name: str, field: str, dtype: type, width: int) -> Array:
    layer = mesh.attributes.get(name)
    return np.empty((0, width), dtype) if layer is None else bulk(layer.data, field, dtype, width)


def bulk(items: Any, field: str, dtype: type, width: int) -> Array:
    values: Array = np.empty((len(items), width), dtype)
    items.foreach_get(field, values.reshape(-1))
    return values
