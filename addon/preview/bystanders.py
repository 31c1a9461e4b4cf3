"""Which objects Blender may be made to evaluate again, and which it may not."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

# Each of these keeps a cache, or feeds one.
_SIMULATING = {"CLOTH", "SOFT_BODY", "PARTICLE_SYSTEM", "COLLISION", "FLUID", "DYNAMIC_PAINT"}


def guarded(scene: Any) -> set[Any]:
    """Those that would outdate a simulation of Blender's own, and their parents.

    A rigid body world with no bake has nothing to lose while it is at its first frame.
    """
    waiting = [obj for obj in scene.objects if _simulates(obj)]
    if world := scene.rigidbody_world:
        cache = world.point_cache
        if cache.is_baked or (world.enabled and scene.frame_current > cache.frame_start):
            groups = filter(None, (world.collection, world.constraints))
            waiting += [obj for group in groups for obj in group.all_objects]
    if waiting:  # a force field has no cache of its own
        waiting += [obj for obj in scene.objects if obj.field and obj.field.type != "NONE"]
    found: set[Any] = set()
    while waiting:
        if (obj := waiting.pop()) is not None and obj not in found:
            found.add(obj)
            waiting.append(obj.parent)
    return found


def spare(graph: Any, busy: Container[Any]) -> Any:
    """One that is cheap and harmless to evaluate, or None. Lamps are best: little reads them."""
    objects = [copy.original for copy in graph.view_layer_eval.objects]
    parents = {obj.parent for obj in objects}
    idle = (
        obj
        for obj in objects
        if obj not in busy and obj not in parents
        if not (obj.rigid_body or obj.rigid_body_constraint or len(obj.modifiers))
    )
    return min(idle, key=lambda obj: (obj.type != "LIGHT", obj.type == "MESH"), default=None)


def _simulates(obj: Any) -> bool:
    return any(modifier.type in _SIMULATING for modifier in obj.modifiers)
