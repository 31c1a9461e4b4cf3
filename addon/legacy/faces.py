"""The faces that had collision off, by themselves or by their material."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.legacy import translating_notes as notes
from ...exporter.legacy.translation import shape_of
from ..read.meshes import NO_COLLISION, bulk
from ..read.text import name_of
from .games import Games
from .matching import old_object, old_surface


def passable_faces(
    objects: Iterable[Any], games: Games, findings: list[Finding]
) -> dict[Any, Array]:
    """By mesh, for those that have any. The game engine's primitives paid no heed to them."""
    found = {}
    for obj in objects:
        old = old_object(obj, games) if obj.type == "MESH" else None
        if old and obj.data not in found and shape_of(old, True) in ("mesh", "hull"):
            found[obj.data] = _by_material(obj, games) | _by_flag(obj, games, findings)
    return {mesh: faces for mesh, faces in found.items() if faces.any()}


def mark(mesh: Any, faces: Array) -> None:
    mesh.attributes.new(NO_COLLISION, "BOOLEAN", "FACE").data.foreach_set("value", faces)
    mesh.update()


@contextmanager
def marked(passable: Mapping[Any, Array]) -> Iterator[None]:
    """Only an attribute gets through the modifiers, so the meshes have one for a while."""
    with ExitStack() as undo:
        for mesh, faces in passable.items():
            if NO_COLLISION not in mesh.attributes and not mesh.is_editmode:
                mark(mesh, faces)
                undo.callback(_unmark, mesh)
        yield


def _unmark(mesh: Any) -> None:
    mesh.attributes.remove(mesh.attributes[NO_COLLISION])


def _by_material(obj: Any, games: Games) -> Array:
    off = [not old_surface(slot.material, games).collides for slot in obj.material_slots]
    if not any(off):
        return np.zeros(len(obj.data.polygons), bool)
    slots = bulk(obj.data.polygons, "material_index", np.int32, 1)[:, 0]
    return np.take(off, slots, mode="clip")


def _by_flag(obj: Any, games: Games, findings: list[Finding]) -> Array | bool:
    game = games.stated.get(obj.data.library)
    solid = game.solid_faces.get(name_of(obj.data)) if game else None
    if solid is not None and len(solid) != len(obj.data.polygons):
        findings.append(notes.faces_changed(name_of(obj)))
        return False
    return False if solid is None else ~solid
