"""Keeping RigidKit's settings on a library override in Blender 5.

Where the library's own block has no `rigidkit` group, Blender 5 records the override's whole group
as one replaced pointer, which it cannot apply when it loads the file, so the settings are lost.
Given an empty group to compare with, it records each setting. A linked block is never saved.
"""

from __future__ import annotations

from itertools import chain
from typing import Any

import bpy

from ..settings import GROUP


def _before_saving(*_: Any) -> None:
    blocks: Any = chain(bpy.data.objects, bpy.data.materials, bpy.data.collections, bpy.data.scenes)
    for block in blocks:
        override = block.override_library
        if block.library or not (override and override.reference and block.is_property_set(GROUP)):
            continue
        paths = _match_groups(block.rigidkit, override.reference.rigidkit, GROUP)
        for whole in [one for one in override.properties if one.rna_path in paths]:
            override.properties.remove(whole)
        override.operations_update()


def _match_groups(group: Any, reference: Any, path: str) -> set[str]:
    """Make each group within `group` in `reference` too, by looking at it. Returns their paths."""
    paths = {path}
    for item in group.bl_rna.properties:
        name = item.identifier
        if item.type == "POINTER" and item.is_runtime and group.is_property_set(name):
            inner = getattr(group, name)
            if isinstance(inner, bpy.types.PropertyGroup):
                paths |= _match_groups(inner, getattr(reference, name), f"{path}.{name}")
    return paths


def register() -> None:
    if bpy.app.version >= (5, 0):
        handler: Any = bpy.app.handlers.persistent(_before_saving)
        bpy.app.handlers.save_pre.append(handler)


def unregister() -> None:
    if _before_saving in bpy.app.handlers.save_pre:
        bpy.app.handlers.save_pre.remove(_before_saving)
