"""`obj.rigidkit.explosion`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ...engine import Explosion
from ...exporter.surroundings.wind_settings import ExplosionSettings
from ..units import decimal, scaled
from .fields import amount, field, length
from .stated import enabled

_FUSES = (
    ("TIME", "Time", "It goes off by itself", 0),
    ("GAME", "Game", "It waits until the game sets it off", 1),
)


class RigidKitExplosionSettings(bpy.types.PropertyGroup):
    enabled: field(BoolProperty, "Explosion", "Throw and break what is around its origin")
    fuse: field(EnumProperty, "Set Off By", "What makes it go off", items=_FUSES)
    time: amount("Time", "Seconds after the start", 1.0, unit="TIME_ABSOLUTE")
    impulse: field(
        FloatProperty,
        "Impulse",
        "Newton seconds on each square metre that faces it, at its centre. A negative one pulls",
        default=Explosion.impulse,
        min=-1e9,
        max=1e9,
        precision=0,
        step=5000,
    )
    radius: length("Radius", "How far it reaches, whatever the object's scale", Explosion.radius)
    falloff: amount(
        "Falloff",
        "How it fades to its radius: 0 not at all, 1 evenly, and more for a sharper blast",
        Explosion.falloff,
        soft_max=4.0,
    )
    max_speed: field(
        FloatProperty,
        "Top Speed",
        "The most speed that it gives to anything, however light",
        default=Explosion.max_speed,
        min=1e-3,
        unit="VELOCITY",
    )
    cover: field(BoolProperty, "Cover", "Bodies shield what lies behind them", default=True)


def explodes(obj: Any) -> bool:
    return enabled(obj, "explosion") is not None


def set_explodes(obj: Any, enabled: bool, unit: float) -> None:
    """A new one gets its defaults in metres, `unit` of which make one of Blender's."""
    if not (enabled or explodes(obj)):
        return
    group = obj.rigidkit.explosion
    group.enabled = enabled
    for name in ("radius", "max_speed"):
        if not group.is_property_set(name):
            setattr(group, name, getattr(group, name) / unit)
    obj.update_tag()


def read_explosion(obj: Any, unit: float) -> ExplosionSettings | None:
    if not explodes(obj):
        return None
    group = obj.rigidkit.explosion
    return ExplosionSettings(
        impulse=decimal(group.impulse),
        radius=scaled(group.radius, unit),
        time=decimal(group.time) if group.fuse == "TIME" else None,
        falloff=decimal(group.falloff),
        max_speed=scaled(group.max_speed, unit),
        cover=group.cover,
    )


CLASSES = (RigidKitExplosionSettings,)
