"""Which of an object's modifiers shape its visual, and which its collider."""

from __future__ import annotations

import re
from typing import Any, Literal

from bpy.types import Object

from ..settings.soft import group_of
from .stand_ins import is_being_edited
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


def is_simulated(obj: Object) -> bool:
    return any(modifier.show_viewport and is_simulation(modifier) for modifier in obj.modifiers[:])


def is_played(obj: Object) -> bool:
    """Whether a cloth or a soft body can give a clip. It may be off in the viewport, for speed."""
    own = (one for one in obj.modifiers if one.type in ("CLOTH", "SOFT_BODY"))
    return obj.type == "MESH" and any(one.show_viewport or one.show_render for one in own)


def variants(obj: Object) -> tuple[list[bool] | None, list[bool] | None]:
    """Which modifiers are on for the visual, and which for the collider.

    The first is None where the object as it stands is the visual, and the second where the
    visual is the collider.
    """
    if not (stack := obj.modifiers[:]):
        return [] if is_being_edited(obj.original) else None, None
    shown = [modifier.show_viewport for modifier in stack]
    decimates = [is_physics_decimate(modifier) for modifier in stack]
    visual = [
        on and not decimate and not is_simulation(modifier)
        for modifier, on, decimate in zip(stack, shown, decimates, strict=True)
    ]
    base = obj.rigid_body is not None and obj.rigid_body.mesh_source == "BASE"
    collider = [
        decimate or (on and not base) for on, decimate in zip(visual, decimates, strict=True)
    ]
    as_it_stands = visual == shown and not is_being_edited(obj.original)
    return None if as_it_stands else visual, None if collider == visual else collider


def undecimated(obj: Object) -> list[bool] | None:
    """Which modifiers are on for the mesh that a `physics` Decimate starts from.

    None where there is no such Decimate, or that mesh is the visual.
    """
    base = obj.rigid_body is not None and obj.rigid_body.mesh_source == "BASE"
    decimates = [is_physics_decimate(modifier) for modifier in obj.modifiers]
    return [False] * len(decimates) if base and any(decimates) and not all(decimates) else None


def deformation(obj: Object) -> Literal["cloth", "soft body", "skin"] | None:
    modifiers: list[Any] = obj.modifiers[:]
    # RigidKit's own soft bodies do not run Blender's simulation.
    types = {modifier.type for modifier in modifiers if group_of(obj) is None}
    if "CLOTH" in types:
        return "cloth"
    if "SOFT_BODY" in types:
        return "soft body"
    rigged = any(modifier.type == "ARMATURE" and modifier.object for modifier in modifiers)
    return "skin" if rigged or (obj.parent and obj.parent_type == "ARMATURE") else None
