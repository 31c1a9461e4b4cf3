"""`obj.rigidkit`: what the object is in the game, and a group for each feature."""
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
    PointerProperty,
)

from .bake import RigidKitBake
from .body import RigidKitBodySettings
from .cloth import RigidKitClothSettings
from .controls import RigidKitControllerSettings
from .explosion import RigidKitExplosionSettings
from .fields import field, length
from .fracture import RigidKitFractureSettings
from .inherited import ROLES, max_parts_field, max_triangles_field, playback_field
from .joint import RigidKitJointSettings
from .ragdoll import RigidKitRagdollSettings
from .soft import RigidKitSoftSettings
from .water import RigidKitWaterSettings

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
_BITS = 32


def _layers(name: str, description: str, default: list[bool]) -> Any:
    return field(
        BoolVectorProperty, name, description, size=_BITS, subtype="LAYER", default=default
    )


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
    max_parts: max_parts_field()
    use_max_triangles: field(
        BoolProperty, "Use Max Triangles", "Overrule the scene's limit of triangles"
    )
    max_triangles: max_triangles_field()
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
    playback: playback_field()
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
    body: field(PointerProperty, "Body", "For what is no mesh", type=RigidKitBodySettings)
    joint: field(
        PointerProperty, "Joint", "Additions to the constraint", type=RigidKitJointSettings
    )
    cloth: field(PointerProperty, "Cloth", "How its motion is exported", type=RigidKitClothSettings)
    controller: field(
        PointerProperty, "Controller", "What makes it go", type=RigidKitControllerSettings
    )
    water: field(PointerProperty, "Water", "How it bears bodies", type=RigidKitWaterSettings)
    explosion: field(
        PointerProperty, "Explosion", "A blast from its origin", type=RigidKitExplosionSettings
    )
    soft: field(
        PointerProperty, "Soft", "As a rope, a cloth or particles", type=RigidKitSoftSettings
    )
    ragdoll: field(PointerProperty, "Ragdoll", "Its bones, as bodies", type=RigidKitRagdollSettings)
    fracture: field(
        PointerProperty, "Fracture", "How it breaks into pieces", type=RigidKitFractureSettings
    )
    bake: field(PointerProperty, "Bake", "What a bake replaced", type=RigidKitBake)
