"""Getting objects out of the viewport's way, while the file keeps its own flags.

Only the evaluated copies are changed, which nothing saves. They are shown as their bounds, not
hidden: Blender would write that back to the view layer.
"""

from __future__ import annotations

from collections.abc import Set
from typing import Any

import bpy

from .. import handlers

_VEILED = {"display_type": "BOUNDS", "visible_camera": False, "visible_shadow": False}


def cover(layer: Any, veiled: Set[int], bared: Set[int] = frozenset()) -> None:
    """Both hold session_uids. Blender bares an object whenever it copies it anew."""
    layer.update()
    graph, changed = layer.depsgraph, False
    covered = _with_rigs(veiled)
    for obj in covered | _with_rigs(bared):
        copy = obj.evaluated_get(graph)
        if not copy.is_evaluated:  # it is disabled, and this is the object itself
            continue
        for name, value in _VEILED.items():
            wanted = value if obj in covered else getattr(obj, name)
            if getattr(copy, name) != wanted:
                setattr(copy, name, wanted)
                changed = True
    if changed:
        with handlers.muted():
            layer.id_data.update_tag()  # or a viewport keeps the picture that it has smoothed
            graph.update()


def _with_rigs(uids: Set[int]) -> set[Any]:
    """Their bones would stick out of the figures that are drawn in other poses."""
    objects = [obj for obj in bpy.data.objects if obj.session_uid in uids]
    return {*objects, *filter(None, (obj.find_armature() for obj in objects))}
