"""Getting objects out of the viewport's way, while the file keeps its own flags.

Only the evaluated copies are changed, which nothing saves. They are shown as their bounds, not
hidden: Blender would write that back to the view layer.
"""

from __future__ import annotations

from collections.abc import Set
from typing import Any

from .. import handlers

_VEILED = {"display_type": "BOUNDS", "visible_camera": False, "visible_shadow": False}


def cover(layer: Any, veiled: Set[int], bared: Set[int] = frozenset()) -> None:
    """Both hold session_uids. Blender bares an object whenever it copies it anew."""
    layer.update()
    graph, changed = layer.depsgraph, False
    for obj in layer.objects:
        if obj.session_uid not in veiled and obj.session_uid not in bared:
            continue
        copy = obj.evaluated_get(graph)
        if not copy.is_evaluated:  # it is disabled, and this is the object itself
            continue
        for name, value in _VEILED.items():
            wanted = value if obj.session_uid in veiled else getattr(obj, name)
            if getattr(copy, name) != wanted:
                setattr(copy, name, wanted)
                changed = True
    if changed:
        with handlers.muted():
            layer.id_data.update_tag()  # or a viewport keeps the picture that it has smoothed
            graph.update()
