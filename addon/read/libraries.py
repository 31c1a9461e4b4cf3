"""Linked files that are missing, or that no longer hold what was linked from them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy

from ...exporter.findings import Finding, RigidKitError
from ...exporter.legacy.openers import FIRST_WITHOUT_GAMES
from .. import origin
from ..legacy.games import Games, is_recovered
from .layout import Layout
from .text import listed, name_of

# Without one of these an object would be lost or misshapen; without others, only its looks.
_SHAPING = frozenset(
    {"OBJECT", "COLLECTION", "MESH", "CURVE", "META", "ARMATURE", "LATTICE", "ACTION", "PARTICLE"}
)
_REMEDY = "Put it back, or in Blender's Outliner right-click the library and choose Relocate."


def check_libraries(layout: Layout, depsgraph: Any) -> list[Finding]:
    """Raises RigidKitError where the scene's objects depend on something that is missing.

    An old game only gets a warning: its libraries may be gone for good, and the rest is of use.
    """
    if not len(bpy.data.libraries):
        return []
    collections = [*layout.scene.collection.children_recursive, *layout.instanced]
    used = [*collections, *(block.original for block in depsgraph.ids)]
    missing = [block for block in dict.fromkeys(used) if block.is_missing]
    lost = [block for block in missing if _shapes_objects(block)]
    if lost and _is_old_game():
        message = f"{_described(lost)} The rest is read without them."
        return [Finding("library-lost", "warning", None, message, _REMEDY)]
    if lost:
        message = f"{_described(lost)} Objects would be lost, so it is not read."
        raise RigidKitError("library-missing", message, _REMEDY, path=origin.path())
    if missing:
        message = f"{_described(missing)} No object is lost, but some may look different."
        return [Finding("library-incomplete", "warning", None, message, _REMEDY)]
    absent = sorted(_path(library) for library in bpy.data.libraries if library.is_missing)
    if absent:
        message = f"The library {listed(absent)} is missing, but this scene does not use it."
        return [Finding("library-incomplete", "warning", None, message, _REMEDY)]
    return []


def _is_old_game() -> bool:
    is_old = origin.version() < FIRST_WITHOUT_GAMES
    return is_old or is_recovered() or None in Games().played


def _shapes_objects(block: Any) -> bool:
    return block.id_type in _SHAPING or (block.id_type == "NODETREE" and block.type != "SHADER")


def _described(blocks: Iterable[Any]) -> str:
    names: dict[Any, list[str]] = {}
    for block in blocks:
        names.setdefault(block.library, []).append(name_of(block))
    sentences = []
    for library, lost in names.items():
        some = listed(sorted(lost)[:3]) + (f" and {len(lost) - 3} more" if len(lost) > 3 else "")
        fault = "is missing, and with it" if library.is_missing else "no longer holds"
        sentences.append(f"The library '{_path(library)}' {fault} {some}.")
    return " ".join(sorted(sentences))


def _path(library: Any) -> str:
    return name_of(library, "filepath")
