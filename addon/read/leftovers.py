"""Telling the artist's custom properties from those that add-ons leave behind.

Up to Blender 4.5 an add-on's settings are stored among the custom properties, and stay there
when it is gone. Nothing in the file marks them, so those of well-known add-ons go by name.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import bpy

# Patterns for whole names. None may match a name that an artist would choose, like "arm_length".
_KNOWN = {
    "Blender": r"_RNA_UI|cycles(_visibility|_curves)?|(active_)?selection_sets?",
    "A.N.T. Landscape": r"ant_landscape",
    "Archimesh and Archipack": r"archi(mesh|pack)[._]\w+",
    "Armory": (
        r"arm_(rb_|soft_body_|traitlist|propertylist|proxy_|tilesheet|lod)\w*"
        r"|arm_(cached|export|mobile|spawn|visible|instanced|animation_enabled|sorting_index)"
        r"|(my_)?(clip)?traitlist(_index)?"
        r"|game_export|geometry_cached|soft_body_margin|edit_tracks_prop"
    ),
    "Blender for Unreal Engine": (
        r"bfu_\w+|ExportEnum|computedStaticMeshLightMapRes|(use)?socketcustomName"
    ),
    "BlenderKit": r"blenderkit",
    "Blenvy": r"components_meta",
    "FLIP Fluids": r"flip_fluid",
    "Hard Ops and BoxCutter": r"hops|bc",
    "MACHIN3tools": r"M3|MM|DM",
    "Modifier tools": r"MAR_\w+|ml_modifier_active_index",
    "Other renderers": r"luxcore|octane|vray|yafaray|pov|renderman",
    "Rigify": r"rigify_\w+",
    "Simple Curve": r"s_curve",
    "The Lightmapper": r"TLM_\w+",
}
_KNOWN_NAME = re.compile("|".join(_KNOWN.values()))

# Early Armory used everyday words, which are its own only beside another of its properties.
_ARMORY_SIGN = re.compile(_KNOWN["Armory"])
_EARLY_ARMORY = frozenset({"spawn", "game_visible"})


def registered_names() -> frozenset[str]:
    """What enabled add-ons store among an object's custom properties. Blender 5 stores it apart."""
    if bpy.app.version >= (5, 0):
        return frozenset()
    properties: Any = bpy.types.Object.bl_rna.properties
    return frozenset(item.identifier for item in properties if item.is_runtime)


def leftover_names(values: Mapping[str, Any], registered: frozenset[str]) -> set[str]:
    names = {name for name in values if name in registered or _KNOWN_NAME.fullmatch(name)}
    if any(map(_ARMORY_SIGN.fullmatch, names)):
        names |= _EARLY_ARMORY & values.keys()
    # An add-on's group appears, empty, as soon as its panel is drawn. No panel lets one be typed.
    names.update(name for name, value in values.items() if is_group(value) and not len(value))
    return names


def is_group(value: Any) -> bool:
    return hasattr(value, "to_dict")
