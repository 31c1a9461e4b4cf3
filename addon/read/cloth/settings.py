"""RigidKit's settings on a cloth or a soft body."""

from __future__ import annotations

from typing import Any

from ....exporter.cloth.bake import ClothSettings
from ...settings.soft import group_of
from ...settings.stated import stated
from ...units import scaled
from ..physics import choice

_KINDS = ("CLOTH", "SOFT_BODY")


def simulation_of(obj: Any) -> Any:
    """Its Cloth or Soft Body modifier, or None."""
    return next((modifier for modifier in obj.modifiers if modifier.type in _KINDS), None)


def read_cloth_settings(obj: Any, unit: float) -> ClothSettings | None:
    """None for an object that gives no clip of Blender's simulation."""
    if simulation_of(obj) is None or group_of(obj) is not None:
        return None
    given = stated(obj, "cloth")
    return clip_settings(obj, unit) if given is None or given.export else None


def clip_settings(obj: Any, unit: float) -> ClothSettings:
    if (given := stated(obj, "cloth")) is None:
        return ClothSettings()
    # Left alone, it is a millimetre whatever the unit scale.
    is_stated = given.is_property_set("tolerance")
    return ClothSettings(
        frames=(given.frame_start, given.frame_end) if given.use_range else None,
        lead_in={"AUTO": None, "FRAMES": given.lead_in_frames}.get(given.lead_in, 0),
        loop=None if given.loop == "NONE" else choice(given.loop),
        blend=given.blend if given.use_blend else None,
        tolerance=scaled(given.tolerance, unit) if is_stated else ClothSettings.tolerance,
        max_triangles=given.max_triangles if given.use_max_triangles else None,
        later_modifiers=given.later_modifiers,
        split=choice(given.split) or "material",
    )
