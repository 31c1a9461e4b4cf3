"""Which of an object's modifiers shape its visual, and which its collider."""

from __future__ import annotations

import re
from typing import Any, Literal

from bpy.types import Object

from .text import name_of

_PHYSICS = re.compile(r"physics(\.\d+)?", re.IGNORECASE)

# Evaluating one of these would read or fill a cache, and give a simulated shape.
_SIMULATIONS = frozenset({"CLOTH", "SOFT_BODY", "DYNAMIC_PAINT", "FLUID"})


def is_physics_decimate(modifier: Any) -> bool:
    return modifier.type == "DECIMATE" and _PHYSICS.fullmatch(name_of(modifier)) is not None


def is_simulation(modifier: Any) -> bool:
    if modifier.type == "PARTICLE_SYSTEM":
        system = modifier.particle_system
        return bool(system.settings.type != "HAIR" or system.use_hair_dynamics)
    return modifier.type in _SIMULATIONS


def uses_base_mesh(obj: Object) -> bool:
    return obj.rigid_body is not None and obj.rigid_body.mesh_source == "BASE"


def for_visual(obj: Object) -> list[bool]:
    return [
        modifier.show_viewport and not is_simulation(modifier) and not is_physics_decimate(modifier)
        for modifier in obj.modifiers
    ]


def for_collider(obj: Object) -> list[bool]:
    base = uses_base_mesh(obj)
    return [
        is_physics_decimate(modifier) or (shown and not base)
        for modifier, shown in zip(obj.modifiers, for_visual(obj), strict=True)
    ]


def deformation(obj: Object) -> Literal["cloth", "soft body", "skin"] | None:
    modifiers: list[Any] = list(obj.modifiers)
    types = {modifier.type for modifier in modifiers}
    if "CLOTH" in types:
        return "cloth"
    if "SOFT_BODY" in types:
        return "soft body"
    rigged = any(modifier.type == "ARMATURE" and modifier.object for modifier in modifiers)
    return "skin" if rigged or (obj.parent and obj.parent_type == "ARMATURE") else None
