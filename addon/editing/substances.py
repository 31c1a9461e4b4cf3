"""Material presets: a surface for Blender's material, and a density for the object."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import bpy

from ..read.physics import read_surface
from ..read.text import name_of
from .access import assign, is_editable, is_local, stored
from .bodies import Refused


class Substance(NamedTuple):
    """Two frictions multiply, so each is about the root of that of the substance on itself."""

    friction: float
    restitution: float
    density: float  # kg/m³

    def __str__(self) -> str:
        return f"Friction {self.friction:g}, bounce {self.restitution:g}, {self.density:g} kg/m³"


SUBSTANCES = {
    "WOOD": Substance(0.65, 0.2, 600.0),
    "METAL": Substance(0.6, 0.15, 7800.0),  # solid steel
    "STONE": Substance(0.8, 0.1, 2500.0),
    "RUBBER": Substance(1.1, 0.8, 1100.0),
    "PLASTIC": Substance(0.55, 0.35, 950.0),
    "GLASS": Substance(0.6, 0.25, 2500.0),
    "ICE": Substance(0.08, 0.05, 917.0),  # lower than the root, as all things slide on it
    "CARDBOARD": Substance(0.7, 0.05, 60.0),  # a box, with the air in it
    "FOAM": Substance(0.9, 0.3, 30.0),
}
NONE = "NONE"
_LINKED = "has a linked material. Tick Separate Material to use a copy"
_SURFACE_FIELDS = (
    *("use_friction", "friction", "use_static_friction", "rolling_friction", "friction_combine"),
    *("use_restitution", "restitution", "restitution_combine"),
)
# The materials that are made for objects that have none. They look as no material does.
_STAND_INS = {key: f"RigidKit {key.capitalize()}" for key in SUBSTANCES}


def substance_of(material: Any) -> str | None:
    """The preset that the material's surface has, NONE for no settings, or None for its own."""
    surface = read_surface(material)
    if surface.friction is None and surface.restitution is None:
        return NONE
    for key, one in SUBSTANCES.items():
        pairs = ((surface.friction, one.friction), (surface.restitution, one.restitution))
        if all(value is not None and math.isclose(value, wanted) for value, wanted in pairs):
            return key
    return None


def materials_of(obj: Any) -> list[Any]:
    """One for each slot, and None for an empty one or for the lack of any."""
    return [slot.material for slot in obj.material_slots] or [None]


def apply(obj: Any, key: str, copies: dict[Any, Any] | None = None) -> list[Any]:
    """Give the preset to the object and to all of its materials, and return those.

    With `copies`, a material that has other users is first replaced by its copy in there.
    """
    if copies is None and not all(is_editable(one) for one in materials_of(obj) if one):
        raise Refused(_LINKED)
    coated = [apply_to_slot(obj, index, key, copies) for index in range(len(materials_of(obj)))]
    if key != NONE:
        assign(obj, use_density=True, density=SUBSTANCES[key].density)
    elif stored(obj, "density") in {one.density for one in SUBSTANCES.values()}:
        obj.rigidkit.property_unset("density")
        assign(obj, use_density=False)
    return coated


def apply_to_slot(obj: Any, index: int, key: str, copies: dict[Any, Any] | None = None) -> Any:
    """The surface alone. Returns the material that the slot has afterwards."""
    material = before = materials_of(obj)[index]
    if material is None or is_stand_in(material):
        material = _stand_in(key)
    elif copies is not None and (material in copies or material.library or is_shared(obj, index)):
        if material not in copies:
            copies[material] = material.copy()
        material = copies[material]
    elif not is_editable(material):
        raise Refused(_LINKED)
    if material != before:
        _put(obj, index, material)
    if material is not None:
        _coat(material, key)
    return material


def other_users(scene: Any, changed: dict[Any, list[Any]]) -> int:
    """How many more objects have one of the materials of these, which are given by object."""
    materials = {one for each in changed.values() for one in each if one and not is_stand_in(one)}
    others = (obj for obj in scene.objects if obj not in changed) if materials else ()
    return sum(any(slot.material in materials for slot in obj.material_slots) for obj in others)


def is_stand_in(material: Any) -> bool:
    return name_of(material) in _STAND_INS.values()


def is_shared(obj: Any, index: int) -> bool:
    """Whether a slot's material has other users, also by way of the object's mesh."""
    slot = obj.material_slots[index]
    return _has_others(slot.material) or (slot.link == "DATA" and _has_others(obj.data))


def _has_others(block: Any) -> bool:
    return bool(block.users - block.use_fake_user > 1)


def _stand_in(key: str) -> Any:
    if key == NONE:
        return None
    materials: Any = bpy.data.materials
    return materials.get((_STAND_INS[key], None)) or materials.new(_STAND_INS[key])


def _put(obj: Any, index: int, material: Any) -> None:
    """For this object alone."""
    if not is_local(obj) or not (obj.material_slots or is_local(obj.data)):
        raise Refused("is from a library, so it cannot be given a material")
    if not obj.material_slots:
        obj.data.materials.append(None)
    slot = obj.material_slots[index]
    if _has_others(obj.data) or not is_local(obj.data):
        slot.link = "OBJECT"
    slot.material = material


def _coat(material: Any, key: str) -> None:
    for name in _SURFACE_FIELDS:
        material.rigidkit.property_unset(name)
    if key != NONE:
        friction, bounce, _ = SUBSTANCES[key]
        assign(material, use_friction=True, friction=friction)
        # The greater bounce counts, so that rubber bounces on a plain floor, which has none.
        assign(material, use_restitution=True, restitution=bounce, restitution_combine="MAXIMUM")
    material.update_tag()
