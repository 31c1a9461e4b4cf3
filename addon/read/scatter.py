"""The instances that only Blender can work out: geometry nodes', hair's, vertices' and faces'."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from ...engine.values import Array
from ...exporter.source import SourceMesh, SourceSurface
from ...exporter.visual import VisualMaterial
from .layout import instanced_collection
from .materials import uids_of
from .meshes import CONVERTED_TYPES
from .objects import ObjectReader, matrix_array

_UNUSED = 2**31 - 1  # pads a persistent_id

Path = tuple[int, ...]  # an instance's number at each level of nesting, outermost first


@dataclass(frozen=True)
class Scattered:
    """One instance, either of an object or of a bare mesh."""

    path: Path
    matrix: Array  # (4, 4): to the world, in Blender's units
    source: Any = None
    mesh: SourceMesh | None = None
    materials: tuple[VisualMaterial | None, ...] = ()
    surfaces: tuple[SourceSurface, ...] = ()
    material_uids: tuple[int, ...] = ()
    matrices: Array | None = None  # (F, 4, 4): `matrix` at each frame, where that is recorded


def path_of(instance: Any) -> Path:
    return tuple(number for number in reversed(instance.persistent_id) if number != _UNUSED)


def read_scattered(
    depsgraph: Any, reader: ObjectReader, simulated: Container[Any]
) -> dict[Any, list[Scattered]]:
    """The instances of each object that has any, nested ones too, but for collection instances."""
    found: dict[Any, list[Scattered]] = {}
    sources: dict[tuple[Any, Path], Any] = {}
    for instance in depsgraph.object_instances:
        if not instance.is_instance:
            continue
        instancer, evaluated = instance.parent.original, instance.object
        if instanced_collection(instancer) or instancer in simulated:
            continue
        path = path_of(instance)
        owner, matrix = evaluated.original, matrix_array(instance.matrix_world)
        # Bare geometry is listed under the object that made it, which is further out on its path.
        around = [sources.get((instancer, path[:depth])) for depth in range(1, len(path))]
        makers = [instancer, *around]
        if owner not in makers and (owner.type == evaluated.type):
            sources[instancer, path] = owner
            item = Scattered(path, matrix, source=owner)
        elif evaluated.type != "MESH" or (owner.type in CONVERTED_TYPES and makers[-1] == owner):
            continue  # no surface, or the mesh of a curve, which is read with the curve
        else:
            mesh, slots = reader.meshes.of_data(evaluated.data), evaluated.data.materials
            materials = tuple(map(reader.materials.of_material, slots))
            surfaces = reader.materials.surfaces(slots)
            item = Scattered(path, matrix, None, mesh, materials, surfaces, uids_of(slots))
        found.setdefault(instancer, []).append(item)
    return found
