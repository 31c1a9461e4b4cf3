"""What Godot holds of each feature."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....engine import Body, Collider, Cone, ConeTwist, Joint, MultiSphere, Path, TriangleMesh
from ....engine.joints.layout import Angles, freedoms_of, layout_of
from ...scene import Scene
from ...templates import disabled_in
from .. import features as f
from .. import usage
from ..abilities import Ability, Converted, Held, Limitation, Lost
from ..conversions import Conversion, Means, Substitute, to_convex_parts, to_hull
from ..surroundings import beyond_rigid
from . import freedoms
from .kinds import is_pushed, release_time
from .motors import with_motors_in_hinges

# Of a round shape's hull. Godot Physics tests each edge of a hull against each edge of the other.
ROUND_VERTICES = 64


def _hull_of(kind: type) -> Conversion:
    def convert(collider: Collider, means: Means) -> Substitute | None:
        metrics = replace(means.metrics, max_hull_vertices=ROUND_VERTICES)
        return to_hull(kind)(collider, replace(means, metrics=metrics))

    return convert


def _needs_solid(body: Body) -> bool:
    """Two of Godot's triangle meshes pass through each other."""
    return is_pushed(body) and any(isinstance(c.shape, TriangleMesh) for c in body.colliders)


def _moves_with_materials(body: Body) -> bool:
    return body.motion != "static" and not body.trigger and len(set(usage.materials_of(body))) > 1


def _returns_to_keys(body: Body) -> bool:
    return bool(body.keyframes and len(body.keyframes.handovers) > (release_time(body) is not None))


def _is_pyramid(joint: Joint) -> bool:
    cone = isinstance(joint, ConeTwist) and layout_of(joint).angles is Angles.CONE
    return cone and not freedoms.is_plain_cone(joint)


def _half_disabled(scene: Scene) -> Iterator[str]:
    """Godot Physics goes on solving a joint as long as one of its bodies is simulated."""
    absent = set(disabled_in(scene))
    moving = {e.name for e in scene.bodies if e.enabled and e.body.motion == "dynamic"}
    for joint in scene.joints:
        if (ends := {joint.body, joint.base}) & absent and ends & moving:
            yield joint.name


def _generic_motors(scene: Scene) -> Iterator[str]:
    for joint in with_motors_in_hinges(scene.joints):
        driven = any(each.motor and each.motor.target is None for each in freedoms_of(joint))
        if driven and not isinstance(joint, Path) and freedoms.class_of(joint) == freedoms.GENERIC:
            yield joint.name


_JOLT = "In Godot's Project Settings, set Physics > 3D > Physics Engine to Jolt Physics."
_DRIVE = "Drive it from a script: its metadata has the settings."
_GENERIC = Held("`Generic6DOFJoint3D`")
_SETTINGS = Lost(
    "the project's own settings apply",
    "Set them in Godot's Project Settings, under Physics.",
    severity="note",
    key="settings",
)

ABILITIES: dict[f.Feature, Ability] = {
    f.GRAVITY: Converted(
        "each body's `gravity_scale` or `constant_force`",
        remedy="Bodies that the game adds fall by the project's gravity: give them the same.",
    ),
    f.TICK_RATE: _SETTINGS,
    f.TUNING: _SETTINGS,
    f.BOX: Held("`BoxShape3D`"),
    f.SPHERE: Held("`SphereShape3D`"),
    f.CAPSULE: Held("`CapsuleShape3D`"),
    f.CYLINDER: Held("`CylinderShape3D`"),
    f.CONE: Converted("a hull", by=_hull_of(Cone)),
    f.MULTI_SPHERE: Converted("a hull", by=_hull_of(MultiSphere)),
    f.HULL: Held("`ConvexPolygonShape3D`"),
    f.MESH: Converted(
        "convex parts",
        remedy="To preview what is exported, set its shape to Compound.",
        by=to_convex_parts,
        only=Limitation(
            "`ConcavePolygonShape3D`", "A dynamic body's triangle mesh", usage.bodies(_needs_solid)
        ),
    ),
    f.COMPOUND: Held("A `CollisionShape3D` for each part"),
    f.FRICTION: Held("`PhysicsMaterial`, fitted to Godot's rule"),
    f.RESTITUTION: Held("`PhysicsMaterial`, fitted to Godot's rule"),
    f.STATIC_FRICTION: Lost(
        "the sliding friction also holds at rest",
        "If it must stay on a slope, raise its friction.",
        severity="note",
    ),
    f.ROLLING_FRICTION: Lost(
        "round things roll on for longer", "Give them angular damping.", severity="note"
    ),
    f.PART_MATERIALS: Lost(
        "all of it has the material of its largest part",
        "Give it one physics material, or join two bodies.",
        only=Limitation(
            "A `StaticBody3D` for each",
            "More than one physics material on a moving body",
            usage.bodies(_moves_with_materials),
        ),
    ),
    f.LEVEL: Held("The scene's nodes"),
    f.MASS: Held("`RigidBody3D`"),
    f.VELOCITY: Held("`linear_velocity`, `angular_velocity`"),
    f.DAMPING: Held("`linear_damp`, `angular_damp`"),
    f.GRAVITY_SCALE: Held("`gravity_scale`"),
    f.DUMMY: Held("A `RigidBody3D` with no shape"),
    f.LOCKS: Held("`axis_lock_*`"),
    f.KINEMATIC: Held("`AnimatableBody3D`, `AnimationPlayer`"),
    f.HANDOVERS: Lost(
        "physics keeps the body once it has it",
        "Set `freeze` from a script in Godot, and move the body from there.",
        only=Limitation(
            "`freeze`, keyed",
            "A handover from physics to keyframes",
            usage.bodies(_returns_to_keys),
        ),
    ),
    f.TRIGGER: Held("`Area3D`"),
    f.TEMPLATES: Converted(
        "a joint that needs Jolt Physics to let go",
        remedy=_JOLT,
        severity="warning",
        only=Limitation(
            "`process_mode`, `visible`",
            "A joint between a template and a body in the level",
            _half_disabled,
        ),
    ),
    f.CONTINUOUS: Held("`continuous_cd`"),
    f.FILTERS: Held("`collision_layer`, `collision_mask`"),
    f.RAY_MASK: Lost(
        "rays see the body by its collision layer",
        "Give it a group of its own, and leave that out of the ray's mask.",
        severity="note",
    ),
    f.SLEEP: Held("`sleeping`, keyed; `can_sleep`"),
    f.SLEEP_SPEEDS: _SETTINGS,
    f.PROPERTIES: Held("Metadata"),
    f.MARKERS: Held("`Node3D`"),
    f.CLIPS: Held("Blend shapes, `AnimationPlayer`"),
    f.PLAYBACK: Held("`AnimationPlayer`"),
    f.CARRIERS: Held("A child node"),
    f.FIXED: _GENERIC,
    f.BALL: Held("`PinJoint3D`"),
    f.HINGE: Held("`HingeJoint3D` or `Generic6DOFJoint3D`"),
    f.PRISMATIC: _GENERIC,
    f.CYLINDRICAL: _GENERIC,
    f.DISTANCE: Converted("a light link between two joints"),
    f.CONE_TWIST: Converted(
        "a generic joint with a limit on each axis",
        remedy="For a true cone, give it one swing angle, an even twist and no friction.",
        only=Limitation(
            "`ConeTwistJoint3D`",
            "A cone-twist joint that is uneven or has friction",
            usage.joints(_is_pyramid),
        ),
    ),
    f.GENERIC: _GENERIC,
    f.WHEEL: _GENERIC,
    f.PATH: Lost("the body moves freely", "Keyframe the body, or use a PathFollow3D in Godot."),
    f.MOTORS: Converted(
        "a motor that needs Jolt Physics",
        remedy=_JOLT,
        severity="warning",
        only=Limitation(
            "A hinge's `motor`", "A motor or friction outside a plain hinge", _generic_motors
        ),
    ),
    f.SERVOS: Converted(
        "a damped spring, which needs Jolt Physics", remedy=_JOLT, severity="warning"
    ),
    f.SPRINGS: Converted("a spring that needs Jolt Physics", remedy=_JOLT, severity="warning"),
    f.BREAKING: Lost(
        "the joint never breaks", "Free the joint from a script: its metadata has the force."
    ),
    f.GOVERNOR: Lost("nothing drives the body", _DRIVE),
    f.CHARACTER: Converted("a `CharacterBody3D` that stands still", remedy=_DRIVE),
    f.VEHICLE: Converted("a parked `VehicleBody3D` with no air drag or power limit", remedy=_DRIVE),
    f.JOINTED_VEHICLE: Converted(
        "a parked one with its wheels held straight", remedy=_DRIVE, severity="warning"
    ),
    f.PATH_FOLLOWER: Converted("a keyframed body"),
    **beyond_rigid("metadata"),
}
