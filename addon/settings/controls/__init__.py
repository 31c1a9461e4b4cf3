"""`obj.rigidkit.controller`: the kind of controller, and a group of settings for each kind.

Each kind's module declares its group and reads it.
"""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import EnumProperty, PointerProperty

from ....exporter.controls.control import Control
from ...units import decimal
from ..fields import field
from ..stated import stated
from . import character, dummy, governor, path, vehicle, wheel

TYPES = (
    ("NONE", "None", "Only forces move it", 0),
    ("GOVERNOR", "Governor", "Drives the body to a velocity: it may patrol, or follow another", 1),
    ("CHARACTER", "Character", "Walks, climbs steps, jumps and rides platforms", 2),
    ("VEHICLE", "Vehicle", "The chassis of a vehicle on wheels", 3),
    ("WHEEL", "Wheel", "One of a vehicle's wheels", 4),
    ("PATH", "Path", "Follows a curve whatever is in its way, as a lift or a train does", 5),
    ("DUMMY", "Dummy", "Has no shape and no gravity, and only anchors joints", 6),
)

_READERS = {
    "GOVERNOR": governor.read,
    "CHARACTER": character.read,
    "VEHICLE": vehicle.read,
    "WHEEL": wheel.read,
    "PATH": path.read,
    "DUMMY": dummy.read,
}

_POWERS_OF_LENGTH = {"LENGTH": 1, "VELOCITY": 1, "ACCELERATION": 1, "AREA": 2}


def _group(name: str, kind: type) -> Any:
    return field(PointerProperty, name, "Its settings while it is of this type", type=kind)


class RigidKitControllerSettings(bpy.types.PropertyGroup):
    type: field(EnumProperty, "Controller", "What makes the body go", items=TYPES)
    governor: _group("Governor", governor.RigidKitGovernorSettings)
    character: _group("Character", character.RigidKitCharacterSettings)
    vehicle: _group("Vehicle", vehicle.RigidKitVehicleSettings)
    wheel: _group("Wheel", wheel.RigidKitWheelSettings)
    path: _group("Path", path.RigidKitPathSettings)
    dummy: _group("Dummy", dummy.RigidKitDummySettings)


CLASSES = (
    governor.RigidKitGovernorSettings,
    character.RigidKitCharacterSettings,
    vehicle.RigidKitVehicleSettings,
    wheel.RigidKitWheelSettings,
    path.RigidKitPathSettings,
    dummy.RigidKitDummySettings,
    RigidKitControllerSettings,
)


def type_of(obj: Any) -> str:
    controller = stated(obj, "controller")
    return (controller and controller.type) or "NONE"


def group_of(obj: Any) -> Any:
    """The settings of the object's kind of controller, or None."""
    kind = type_of(obj)
    return getattr(obj.rigidkit.controller, kind.lower()) if kind in _READERS else None


def set_type(obj: Any, kind: str, unit: float) -> None:
    """The defaults are in metres, so under a unit scale they are stored in the scene's units."""
    obj.rigidkit.controller.type = kind
    group = group_of(obj)  # looking stores it, which drawing the panel then need not
    for each in group.bl_rna.properties if group is not None and unit != 1 else ():
        power = _POWERS_OF_LENGTH.get(each.unit)
        if power and not each.is_array and not group.is_property_set(each.identifier):
            setattr(group, each.identifier, decimal(each.default) / unit**power)
    obj.update_tag()


def read_control(obj: Any, unit: float, name: Callable[[Any], str]) -> Control | None:
    group = group_of(obj)
    return None if group is None else _READERS[type_of(obj)](group, unit, name)


def curve_of(obj: Any) -> Any:
    """The curve object that the controller follows, or None. Each group calls it `curve`."""
    return getattr(group_of(obj), "curve", None)
