"""The objects that evaluating would not change, and that are read as the file has them.

Most of a level is such, and a dependency graph costs more than all the rest of reading it.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import bpy


def bare_among(objects: Iterable[Any]) -> set[Any]:
    """There are none where the file links: only a graph tells what it needs of its libraries."""
    if bpy.data.libraries:
        return set()
    has_still_looks = cache(_has_still_looks)
    return {
        obj
        for obj in objects
        if _stands_alone(obj)
        and _has_fixed_shape(obj)
        and all(
            # Evaluating fills an empty slot of the object's own with the mesh's material.
            has_still_looks(material) if (material := slot.material) else slot.link == "DATA"
            for slot in obj.material_slots[:]
        )
    }


def _stands_alone(obj: Any) -> bool:
    """Whether its own channels place it, and Blender makes nothing of it for us to read."""
    return not (
        obj.parent
        or obj.animation_data
        or obj.constraints
        or obj.rigid_body_constraint
        or obj.instance_type in ("VERTS", "FACES")
        or (obj.field and obj.field.type != "NONE")  # it may comb another's hair
    )


def _has_fixed_shape(obj: Any) -> bool:
    kind, data = obj.type, obj.data
    if kind != "MESH":
        return kind in ("EMPTY", "LIGHT", "CAMERA") and not getattr(data, "animation_data", None)
    return not (obj.modifiers or data.shape_keys or data.animation_data or data.is_editmode)


def _has_still_looks(material: Any) -> bool:
    return not any(block and block.animation_data for block in (material, material.node_tree))
