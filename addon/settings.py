"""The `rigidkit` property groups on objects, collections and scenes.

Users' files store these names and the enum items' numbers, so neither may ever change. Lengths
and speeds are in Blender's units, like Blender's own: the reader applies the unit scale.
"""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..exporter.settings import Metrics, Settings

GROUP = "rigidkit"

_ROLES = (
    ("NONE", "None", "No role, whatever the collections around it say", 1),
    ("TERRAIN", "Terrain", "Static level geometry", 2),
    ("PROP", "Prop", "Falls, tumbles and can be pushed", 3),
    ("ACTOR", "Actor", "Moves and stays upright, as a character does", 4),
    ("COLLECTIBLE", "Collectible", "Stays in place and reports what touches it", 5),
    ("PROJECTILE", "Projectile", "Moves fast without passing through walls", 6),
    ("TRIGGER", "Trigger", "A volume that reports what enters it", 7),
    ("WATER", "Water", "A body of water", 8),
)
_BODY_TYPES = (
    ("AUTO", "From Role", "Actors stay upright, and other moving bodies tumble", 0),
    ("DYNAMIC", "Dynamic", "Moves, but never tumbles", 1),
    ("RIGID", "Rigid Body", "Moves and tumbles", 2),
)
_CENTERS = (
    ("SHAPE", "Shape", "The centre of the collider's volume", 0),
    ("ORIGIN", "Origin", "The object's origin, as in Blender's own simulation", 1),
    ("CUSTOM", "Custom", "A point in the object's own coordinates", 2),
)
_FORMATS = (
    ("JSON", "JSON", "NAME.rk.json: text that any language can read", 1),
    ("BINARY", "Binary", "NAME.rkb: arrays that a game can map without parsing", 2),
)
_BITS = 32


def _field(kind: Any, name: str, description: str, **more: Any) -> Any:
    """A property that takes no keyframes, and that a library override may change."""
    more.setdefault("options", set())
    more.setdefault("override", {"LIBRARY_OVERRIDABLE"})
    return kind(name=name, description=description, **more)


def _length(name: str, description: str, default: float) -> Any:
    return _field(FloatProperty, name, description, default=default, min=1e-4, unit="LENGTH")


def _layers(name: str, description: str, default: list[bool]) -> Any:
    return _field(
        BoolVectorProperty, name, description, size=_BITS, subtype="LAYER", default=default
    )


class RigidKitTimer(bpy.types.PropertyGroup):
    """Marks the float custom property of the same `name` as a timer."""


class RigidKitObjectSettings(bpy.types.PropertyGroup):
    role: _field(
        EnumProperty,
        "Role",
        "What the object is in the game, which decides its motion and its kind of collider",
        items=(("AUTO", "From Collection", "The role of its collection, if any", 0), *_ROLES),
    )
    body_type: _field(EnumProperty, "Type", "Whether a moving body may tumble", items=_BODY_TYPES)
    actor: _field(
        BoolProperty, "Actor", "Flag the body for the game's sensors. It does not affect physics"
    )
    ghost: _field(BoolProperty, "Ghost", "Report overlaps, and let other bodies pass through")
    never_sleeps: _field(BoolProperty, "Never Sleeps", "Keep simulating the body when it rests")
    use_bounds: _field(
        BoolProperty,
        "Bounds",
        "Collide with the chosen or fitted shape. When off, a moving body is a sphere of the "
        "given radius, and a static one is its mesh",
        default=True,
    )
    radius: _length(
        "Radius", "The sphere about the origin when Bounds is off. Scale does not affect it", 1.0
    )
    use_density: _field(BoolProperty, "Use Density", "Work out the mass from the collider's volume")
    density: _field(
        FloatProperty,
        "Density",
        "Kilograms per cubic metre: wood is about 500, water 1000 and steel 7800",
        default=1000.0,
        min=1e-3,
        soft_max=25000.0,
        step=1000,
        precision=1,
    )
    velocity: _field(
        FloatVectorProperty,
        "Velocity",
        "Velocity at the start, along the world's axes",
        subtype="VELOCITY",
        unit="VELOCITY",
    )
    angular_velocity: _field(
        FloatVectorProperty,
        "Spin",
        "Angle turned per second at the start, about the world's axes",
        subtype="EULER",
        unit="ROTATION",
    )
    center_of_mass_mode: _field(
        EnumProperty, "Centre of Mass", "The point that the body balances on", items=_CENTERS
    )
    center_of_mass: _field(
        FloatVectorProperty,
        "Centre",
        "The centre of mass, in the object's own coordinates",
        subtype="TRANSLATION",
    )
    use_group: _field(BoolProperty, "Group", "Set the groups apart from Blender's collision layers")
    group: _layers("Group", "The groups that the body is in", [True] + [False] * (_BITS - 1))
    use_mask: _field(BoolProperty, "Mask", "Set the mask apart from Blender's collision layers")
    mask: _layers("Mask", "The groups that the body collides with", [True] * _BITS)
    use_ray_mask: _field(BoolProperty, "Ray Mask", "Let only some rays hit the body")
    ray_mask: _layers("Ray Mask", "The kinds of ray that hit the body", [True] * _BITS)
    timers: _field(
        CollectionProperty,
        "Timers",
        "The float custom properties that count up as the simulation runs",
        type=RigidKitTimer,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )


class RigidKitCollectionSettings(bpy.types.PropertyGroup):
    role: _field(
        EnumProperty,
        "Role",
        "The role of the objects in this collection and in those inside it",
        items=(("AUTO", "From Name", "Terrain, Props, Actors and so on give roles", 0), *_ROLES),
    )


# Blender 4.5 began to ask that a path say whether it understands "//"; 4.2 refuses the option.
_RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class RigidKitSceneSettings(bpy.types.PropertyGroup):
    """A value counts only once it is assigned; `property_unset` lets rigidkit.toml through."""

    small: _length("Small", "Objects up to this long get one simple shape", Metrics.small)
    large: _length("Large", "Static objects from this long may get a triangle mesh", Metrics.large)
    fast: _field(
        FloatProperty,
        "Fast",
        "Bodies from this speed get continuous collision",
        default=Metrics.fast,
        min=1e-4,
        unit="VELOCITY",
    )
    tolerance: _length("Tolerance", "How far a collider may stray from its mesh", 0.02)
    max_parts: _field(
        IntProperty, "Max Parts", "The most shapes in a compound", default=Metrics.max_parts, min=1
    )
    max_hull_vertices: _field(
        IntProperty,
        "Hull Vertices",
        "The most vertices in a convex hull",
        default=Metrics.max_hull_vertices,
        min=4,
    )
    auto: _field(
        BoolProperty,
        "Auto",
        "Let RigidKit choose every shape, and make every other visible mesh static level geometry",
    )
    keep_addon_properties: _field(
        BoolProperty, "Add-on Properties", "Also export the custom properties that add-ons left"
    )
    tick_rate: _field(
        FloatProperty,
        "Tick Rate",
        "Simulation steps per second",
        default=Settings.tick_rate,
        min=1.0,
        max=10000.0,
        soft_max=480.0,
        step=100,
        precision=0,
    )
    export_folder: _field(
        StringProperty,
        "Folder",
        "Where Export writes. Empty, or a leading //, stands for the folder of the .blend",
        subtype="DIR_PATH",
        options=_RELATIVE,
    )
    export_formats: _field(
        EnumProperty,
        "Formats",
        "The files that Export writes",
        items=_FORMATS,
        default={"JSON", "BINARY"},
        options={"ENUM_FLAG"},
    )


_OWNERS = (
    (bpy.types.Object, RigidKitObjectSettings),
    (bpy.types.Collection, RigidKitCollectionSettings),
    (bpy.types.Scene, RigidKitSceneSettings),
)


def is_registered() -> bool:
    return GROUP in bpy.types.Object.bl_rna.properties


def register() -> None:
    """Does nothing where the settings are there already, as after `files.read_file`."""
    if is_registered():
        return
    bpy.utils.register_class(RigidKitTimer)
    for owner, group in _OWNERS:
        bpy.utils.register_class(group)
        setattr(owner, GROUP, _field(PointerProperty, "RigidKit", "Game physics", type=group))


def unregister() -> None:
    if not getattr(RigidKitTimer, "is_registered", False):
        return
    for owner, group in reversed(_OWNERS):
        delattr(owner, GROUP)
        bpy.utils.unregister_class(group)
    bpy.utils.unregister_class(RigidKitTimer)
