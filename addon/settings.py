"""The `rigidkit` property groups on objects, materials, collections and scenes.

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

from ..engine import WorldSettings
from ..exporter.settings import Metrics, Settings
from . import controls, groups
from .bake_settings import RigidKitBake
from .cloth_settings import RigidKitClothSettings
from .fields import amount, field, length, share
from .joint_settings import RigidKitJointSettings

GROUP = "rigidkit"

ROLES = (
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
SHAPES = (
    ("AUTO", "Automatic", "The rigid body's shape, or else the cheapest within the tolerance", 0),
    ("SPHERE", "Sphere", "The tightest sphere", 1),
    ("CAPSULE", "Capsule", "The tightest capsule. An actor's stands upright", 2),
    ("BOX", "Box", "The tightest box", 3),
    ("CYLINDER", "Cylinder", "The tightest cylinder. An actor's stands upright", 4),
    ("CONE", "Cone", "The tightest cone", 5),
    ("HULL", "Convex Hull", "One convex shape, which covers hollows", 6),
    ("COMPOUND", "Compound", "As many convex parts as it takes, however small the object is", 7),
    ("MESH", "Mesh", "The triangles themselves. A moving body gets a compound", 8),
)
_CENTERS = (
    ("SHAPE", "Shape", "The centre of the collider's volume", 0),
    ("ORIGIN", "Origin", "The object's origin, as in Blender's own simulation", 1),
    ("CUSTOM", "Custom", "A point in the object's own coordinates", 2),
)
FORMATS = (
    ("JSON", "JSON", "NAME.rk.json: text that any language can read", 1),
    ("BINARY", "Binary", "NAME.rkb: arrays that a game can map without parsing", 2),
    ("GLTF", "glTF", "NAME.glb: materials, animations and the KHR physics extensions", 4),
    ("GODOT", "Godot", "NAME.tscn and its .glb: a scene that Godot 4 opens with no plug-in", 8),
    ("UNREAL", "Unreal", "A folder NAME, with an FBX for each prop and its colliders", 16),
)
PLAYBACKS = (
    ("AUTO", "Inherit", "As the collection says, or else the scene, or else rigidkit.toml", 0),
    ("PHYSICS", "Physics", "Export bodies, which the game simulates", 1),
    ("NODES", "Nodes", "Simulate at export, and give each piece an animation and no collider", 2),
    ("SKIN", "Skin", "Simulate at export, into one skinned mesh with a bone for each piece", 3),
)
_COMBINES = (
    ("MULTIPLY", "Multiply", "The product of the two surfaces' values, as in Blender", 0),
    ("AVERAGE", "Average", "Their mean. Wins over Multiply", 1),
    ("MINIMUM", "Minimum", "The lesser, so that ice is slippery for all. Wins over Average", 2),
    ("MAXIMUM", "Maximum", "The greater, so that rubber bounces on anything. Always wins", 3),
)
_BITS = 32


def _layers(name: str, description: str, default: list[bool]) -> Any:
    return field(
        BoolVectorProperty, name, description, size=_BITS, subtype="LAYER", default=default
    )


def _max_parts() -> Any:
    description = "The most shapes in a compound"
    return field(IntProperty, "Max Parts", description, default=Metrics.max_parts, min=1)


def _max_triangles() -> Any:
    description = "A mesh collider with more triangles is simplified"
    return field(IntProperty, "Max Triangles", description, default=1000, min=1)


def _playback() -> Any:
    description = "Whether the game simulates moving bodies, or plays their simulation"
    return field(EnumProperty, "Playback", description, items=PLAYBACKS)


class RigidKitTimer(bpy.types.PropertyGroup):
    """Marks the float custom property of the same `name` as a timer."""


class RigidKitSilence(bpy.types.PropertyGroup):
    """Its `name` is the code of a finding."""


class RigidKitObjectSettings(bpy.types.PropertyGroup):
    role: field(
        EnumProperty,
        "Role",
        "What the object is in the game, which decides its motion and its kind of collider",
        items=(("AUTO", "From Collection", "The role of its collection, if any", 0), *ROLES),
    )
    body_type: field(EnumProperty, "Type", "Whether a moving body may tumble", items=_BODY_TYPES)
    shape: field(EnumProperty, "Shape", "The kind of collider", items=SHAPES)
    collider: field(
        BoolProperty, "Collider", "Serve as a collider of the parent, and stay unseen in the game"
    )
    part: field(BoolProperty, "Part", "Add its shape to the body above it, and be drawn with that")
    use_tolerance: field(BoolProperty, "Use Tolerance", "Overrule the scene's tolerance")
    tolerance: length(
        "Tolerance", "How far the collider may stray. A Mesh is simplified to it", 0.02
    )
    use_max_parts: field(BoolProperty, "Use Max Parts", "Overrule the scene's limit of parts")
    max_parts: _max_parts()
    use_max_triangles: field(
        BoolProperty, "Use Max Triangles", "Overrule the scene's limit of triangles"
    )
    max_triangles: _max_triangles()
    actor: field(
        BoolProperty, "Actor", "Flag the body for the game's sensors. It does not affect physics"
    )
    ghost: field(BoolProperty, "Ghost", "Report overlaps, and let other bodies pass through")
    never_sleeps: field(BoolProperty, "Never Sleeps", "Keep simulating the body when it rests")
    template: field(
        BoolProperty, "Template", "Start disabled, with its children, for the game to spawn"
    )
    continuous: field(
        BoolProperty, "Continuous", "Use continuous collision, however slowly the body starts"
    )
    inertia_scale: field(
        FloatProperty,
        "Inertia Scale",
        "How many times as hard to turn the body is as its shape and mass make it",
        default=1.0,
        min=1e-3,
        soft_min=0.1,
        soft_max=10.0,
    )
    loop: field(BoolProperty, "Loop", "Repeat the Animated motion, as the timeline does")
    playback: _playback()
    use_bounds: field(
        BoolProperty,
        "Bounds",
        "Collide with the chosen or fitted shape. When off, a moving body is a sphere of the "
        "given radius, and a static one is its mesh, unless its shape is Sphere",
        default=True,
    )
    radius: length(
        "Radius", "The sphere about the origin when Bounds is off. Scale does not affect it", 1.0
    )
    use_density: field(BoolProperty, "Use Density", "Work out the mass from the collider's volume")
    density: field(
        FloatProperty,
        "Density",
        "Kilograms per cubic metre: wood is about 500, water 1000 and steel 7800",
        default=1000.0,
        min=1e-3,
        soft_max=25000.0,
        step=1000,
        precision=1,
    )
    velocity: field(
        FloatVectorProperty,
        "Velocity",
        "Velocity at the start, along the world's axes",
        subtype="VELOCITY",
        unit="VELOCITY",
    )
    angular_velocity: field(
        FloatVectorProperty,
        "Spin",
        "Angle turned per second at the start, about the world's axes",
        subtype="EULER",
        unit="ROTATION",
    )
    center_of_mass_mode: field(
        EnumProperty, "Centre of Mass", "The point that the body balances on", items=_CENTERS
    )
    center_of_mass: field(
        FloatVectorProperty,
        "Centre",
        "The centre of mass, in the object's own coordinates",
        subtype="TRANSLATION",
    )
    use_group: field(BoolProperty, "Group", "Set the groups apart from Blender's collision layers")
    group: _layers("Group", "The groups that the body is in", [True] + [False] * (_BITS - 1))
    use_mask: field(BoolProperty, "Mask", "Set the mask apart from Blender's collision layers")
    mask: _layers("Mask", "The groups that the body collides with", [True] * _BITS)
    use_ray_mask: field(BoolProperty, "Ray Mask", "Let only some rays hit the body")
    ray_mask: _layers("Ray Mask", "The kinds of ray that hit the body", [True] * _BITS)
    timers: field(
        CollectionProperty,
        "Timers",
        "The float custom properties that count up as the simulation runs",
        type=RigidKitTimer,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )
    silenced: field(
        CollectionProperty,
        "Silenced",
        "The kinds of finding that are not told of this object",
        type=RigidKitSilence,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )
    body: field(
        PointerProperty, "Body", "For what is no mesh", type=groups.body.RigidKitBodySettings
    )
    joint: field(
        PointerProperty, "Joint", "Additions to the constraint", type=RigidKitJointSettings
    )
    cloth: field(PointerProperty, "Cloth", "How its motion is exported", type=RigidKitClothSettings)
    controller: field(
        PointerProperty, "Controller", "What makes it go", type=controls.RigidKitControllerSettings
    )
    water: field(
        PointerProperty, "Water", "How it bears bodies", type=groups.water.RigidKitWaterSettings
    )
    explosion: field(
        PointerProperty,
        "Explosion",
        "A blast from its origin",
        type=groups.explosion.RigidKitExplosionSettings,
    )
    soft: field(
        PointerProperty,
        "Soft",
        "As a rope, a cloth or particles",
        type=groups.soft.RigidKitSoftSettings,
    )
    ragdoll: field(
        PointerProperty,
        "Ragdoll",
        "Its bones, as bodies",
        type=groups.ragdoll.RigidKitRagdollSettings,
    )
    fracture: field(
        PointerProperty,
        "Fracture",
        "How it breaks into pieces",
        type=groups.fracture.RigidKitFractureSettings,
    )
    bake: field(PointerProperty, "Bake", "What a bake replaced", type=RigidKitBake)


class RigidKitMaterialSettings(bpy.types.PropertyGroup):
    collides: field(
        BoolProperty, "Collides", "Let faces with this material shape colliders", default=True
    )
    use_friction: field(BoolProperty, "Use Friction", "Overrule the rigid body's friction")
    friction: amount("Friction", "Resistance while sliding", 0.5, soft_max=2.0)
    use_static_friction: field(
        BoolProperty, "Use Static Friction", "Grip differently at rest than while sliding"
    )
    static_friction: amount("Static Friction", "Resistance at rest", 0.6, soft_max=2.0)
    rolling_friction: amount(
        "Rolling Friction",
        "The force against rolling, as a share of the load: 0.01 on a road, 0.3 in sand",
        0.0,
        soft_max=1.0,
        precision=3,
    )
    friction_combine: field(
        EnumProperty, "Friction Combine", "How two surfaces' frictions combine", items=_COMBINES
    )
    use_restitution: field(BoolProperty, "Use Bounce", "Overrule the rigid body's bounciness")
    restitution: share("Bounce", "The share of the speed that a bounce gives back", 0.5)
    restitution_combine: field(
        EnumProperty, "Bounce Combine", "How two surfaces' bounces combine", items=_COMBINES
    )


class RigidKitCollectionSettings(bpy.types.PropertyGroup):
    role: field(
        EnumProperty,
        "Role",
        "The role of the objects in this collection and in those inside it",
        items=(("AUTO", "From Name", "Terrain, Props, Actors and so on give roles", 0), *ROLES),
    )
    playback: _playback()


# Blender 4.5 began to ask that a path say whether it understands "//"; 4.2 refuses the option.
RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class RigidKitSceneSettings(bpy.types.PropertyGroup):
    """A value counts only once it is assigned; `property_unset` lets rigidkit.toml through."""

    small: length("Small", "Objects up to this long get one convex shape", Metrics.small)
    large: length("Large", "Static objects from this long are level geometry", Metrics.large)
    fast: field(
        FloatProperty,
        "Fast",
        "Bodies from this speed get continuous collision",
        default=Metrics.fast,
        min=1e-4,
        unit="VELOCITY",
    )
    tolerance: length("Tolerance", "How far a collider may stray from its mesh", 0.02)
    max_parts: _max_parts()
    max_triangles: _max_triangles()
    max_hull_vertices: field(
        IntProperty,
        "Hull Vertices",
        "The most vertices in a convex hull",
        default=Metrics.max_hull_vertices,
        min=4,
    )
    auto: field(
        BoolProperty,
        "Auto",
        "Let RigidKit choose every shape, and make every other visible mesh static level geometry",
    )
    keep_addon_properties: field(
        BoolProperty, "Add-on Properties", "Also export the custom properties that add-ons left"
    )
    stretch_fast: field(
        BoolProperty,
        "Stretch Fast",
        "Stretch fast bodies' shapes along their travel, for engines with no continuous collision",
    )
    playback: _playback()
    playback_tolerance: length(
        "Key Tolerance",
        "How far any point of a played body may stray from its simulation",
        Settings.playback_tolerance,
        1e-6,
    )
    tick_rate: field(
        FloatProperty,
        "Tick Rate",
        "Simulation steps per second",
        default=WorldSettings.tick_rate,
        min=1.0,
        max=10000.0,
        soft_max=480.0,
        step=100,
        precision=0,
    )
    sleep: field(BoolProperty, "Sleep", "Stop simulating bodies that rest", default=True)
    sleep_speed: field(
        FloatProperty,
        "Sleep Speed",
        "A body counts as still while no point of it is faster",
        default=WorldSettings.sleep_speed,
        min=0.0,
        unit="VELOCITY",
    )
    sleep_time: amount(
        "Sleep Time",
        "How long touching bodies must be still before they sleep",
        WorldSettings.sleep_time,
        unit="TIME_ABSOLUTE",
    )
    penetration_tolerance: length(
        "Overlap Allowed", "How far bodies may overlap before they are pushed apart", 0.001, 1e-6
    )
    penetration_correction: share(
        "Overlap Push",
        "The share of an overlap that each tick pushes out",
        WorldSettings.penetration_correction,
    )
    simulation_distance: length(
        "Sim Distance", "Bodies farther than this from the game's viewer wait", 100.0
    )
    length_scale: length(
        "Length Scale",
        "The size of a typical thing, for worlds far from human size",
        WorldSettings.length_scale,
    )
    air: field(
        PointerProperty, "Air", "Its resistance, and the wind", type=groups.air.RigidKitAirSettings
    )
    playtests: field(
        CollectionProperty,
        "Playtests",
        "What must be true when the level runs",
        type=groups.playtests.RigidKitPlaytest,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )
    active_playtest: field(IntProperty, "Playtest", "The one that the panel shows", min=0)
    recovered: field(BoolProperty, "Recovered", "The game engine's settings were brought across")
    export_folder: field(
        StringProperty,
        "Folder",
        "Where Export writes. Empty, or a leading //, stands for the folder of the .blend",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    export_formats: field(
        EnumProperty,
        "Formats",
        "The files that Export writes",
        items=FORMATS,
        default={"JSON", "BINARY"},
        options={"ENUM_FLAG"},
    )
    export_check: field(
        BoolProperty, "Check First", "Check the level on Export, and write nothing if it fails"
    )


_INNER = (
    RigidKitTimer,
    RigidKitSilence,
    RigidKitJointSettings,
    RigidKitClothSettings,
    RigidKitBake,
    *controls.CLASSES,
    *groups.CLASSES,
)
_OWNERS = (
    (bpy.types.Object, RigidKitObjectSettings),
    (bpy.types.Material, RigidKitMaterialSettings),
    (bpy.types.Collection, RigidKitCollectionSettings),
    (bpy.types.Scene, RigidKitSceneSettings),
)


def is_registered() -> bool:
    return GROUP in bpy.types.Object.bl_rna.properties


def register() -> None:
    """Does nothing where the settings are there already, as after `files.read_file`."""
    if is_registered():
        return
    for inner in _INNER:
        bpy.utils.register_class(inner)
    for owner, group in _OWNERS:
        bpy.utils.register_class(group)
        setattr(owner, GROUP, field(PointerProperty, "RigidKit", "Game physics", type=group))


def unregister() -> None:
    if not getattr(RigidKitTimer, "is_registered", False):
        return
    for owner, group in reversed(_OWNERS):
        delattr(owner, GROUP)
        bpy.utils.unregister_class(group)
    for inner in reversed(_INNER):
        bpy.utils.unregister_class(inner)
