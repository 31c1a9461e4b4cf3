"""All that a Scene can use."""

from __future__ import annotations

from dataclasses import dataclass

from ... import engine
from ...engine import Body, WorldSettings
from ...engine.values import ALL_BITS
from ..scene import Scene
from ..templates import disabled_in
from .usage import (
    Users,
    bodies,
    controllers,
    described,
    dynamic_bodies,
    filtered,
    freedoms,
    joints,
    materials,
    materials_of,
    placements,
    shapes,
    surroundings,
    when_felt,
)


@dataclass(frozen=True, eq=False)
class Feature:
    key: str  # a finding's code is the target's name, a hyphen and this
    title: str  # as the subject of a sentence
    users: Users
    fields: tuple[str, ...]  # those of the Scene's definitions that it answers for


FEATURES: list[Feature] = []  # in the order of the manual's table


def _feature(key: str, title: str, users: Users, fields: str = "") -> Feature:
    FEATURES.append(Feature(key, title, users, tuple(fields.split())))
    return FEATURES[-1]


def _world(key: str, title: str, fields: str) -> Feature:
    def users(scene: Scene) -> list[None]:
        usual = WorldSettings()
        pairs = ((getattr(scene.settings, name), getattr(usual, name)) for name in fields.split())
        return [None] if any(own != default for own, default in pairs) else []

    return _feature(key, title, users, fields)


def _shape(key: str, title: str, kind: type) -> Feature:
    return _feature(key, title, shapes(kind), kind.__name__)


def _joint(key: str, title: str, *kinds: type, fields: str = "") -> Feature:
    names = " ".join(kind.__name__ for kind in kinds)
    return _feature(key, title, joints(lambda joint: isinstance(joint, kinds)), f"{names} {fields}")


def _sleeps_otherwise(body: Body) -> bool:
    return body.asleep or not body.can_sleep


LEVEL = _feature(
    "level",
    "Each object's place in the level",
    lambda scene: [None] if len(scene.entries) > 1 else [],
    "name position rotation visual bodies scenery",
)
GRAVITY = _world("gravity", "The scene's own gravity", "gravity")
TICK_RATE = _world("tick-rate", "The tick rate", "tick_rate")
TUNING = _world(
    "tuning",
    "The world's tuning of sleep, overlap and distance",
    "sleep sleep_speed sleep_time penetration_tolerance penetration_correction "
    "simulation_distance length_scale",
)

BOX = _shape("box", "A box", engine.Box)
SPHERE = _shape("sphere", "A sphere", engine.Sphere)
CAPSULE = _shape("capsule", "A capsule", engine.Capsule)
CYLINDER = _shape("cylinder", "A cylinder", engine.Cylinder)
CONE = _shape("cone", "A cone", engine.Cone)
MULTI_SPHERE = _shape("multi-sphere", "A multi-sphere", engine.MultiSphere)
HULL = _shape("hull", "A hull", engine.Hull)
MESH = _shape("mesh", "A triangle mesh", engine.TriangleMesh)
COMPOUND = _feature(
    "compound", "A compound", bodies(lambda body: len(body.colliders) > 1), "shape colliders"
)

FRICTION = _feature(
    "friction", "Friction", materials(lambda _: True), "material friction friction_combine"
)
RESTITUTION = _feature(
    "restitution",
    "Bounce",
    materials(lambda material: material.restitution),
    "restitution restitution_combine",
)
STATIC_FRICTION = _feature(
    "static-friction",
    "Static friction",
    materials(lambda material: material.static_friction not in (None, material.friction)),
    "static_friction",
)
ROLLING_FRICTION = _feature(
    "rolling-friction",
    "Rolling friction",
    materials(lambda material: material.rolling_friction),
    "rolling_friction",
)
PART_MATERIALS = _feature(
    "part-materials",
    "More than one physics material on a body",
    bodies(lambda body: not body.trigger and len(set(materials_of(body))) > 1),
    "region_materials",
)

MASS = _feature(
    "mass",
    "A moving body's mass",
    dynamic_bodies(lambda _: True),
    "motion mass center_of_mass inertia",
)
VELOCITY = _feature(
    "velocity",
    "A starting velocity",
    bodies(lambda body: any(body.velocity) or any(body.angular_velocity)),
    "velocity angular_velocity",
)
DAMPING = _feature(
    "damping",
    "Damping",
    dynamic_bodies(lambda body: body.linear_damping or body.angular_damping),
    "linear_damping angular_damping",
)
GRAVITY_SCALE = _feature(
    "gravity-scale",
    "A body's own scale of gravity",
    dynamic_bodies(lambda body: body.gravity_scale != 1),
    "gravity_scale",
)
DUMMY = _feature(
    "dummy", "A dynamic body with no shape", dynamic_bodies(lambda body: not body.colliders)
)
LOCKS = _feature(
    "locks",
    "A locked axis",
    dynamic_bodies(lambda body: any(body.lock_position) or any(body.lock_rotation)),
    "lock_position lock_rotation",
)
KINEMATIC = _feature(
    "kinematic",
    "Kinematic or keyframed motion",
    bodies(lambda body: body.motion == "kinematic" or body.keyframes),
    "keyframes times positions rotations loop",
)
HANDOVERS = _feature(
    "handovers",
    "A handover between keyframes and physics",
    bodies(lambda body: body.keyframes and body.keyframes.handovers),
    "handovers",
)
TRIGGER = _feature("trigger", "A trigger", bodies(lambda body: body.trigger), "trigger")
TEMPLATES = _feature("templates", "Starting disabled", disabled_in, "enabled spawns_with")
CONTINUOUS = _feature(
    "continuous", "Continuous collision", dynamic_bodies(lambda body: body.continuous), "continuous"
)
FILTERS = _feature("filters", "A collision filter", filtered, "group mask")
RAY_MASK = _feature(
    "ray-mask", "A ray mask", bodies(lambda body: body.ray_mask != ALL_BITS), "ray_mask"
)
SLEEP = _feature(
    "sleep",
    "Starting asleep or never sleeping",
    dynamic_bodies(_sleeps_otherwise),
    "asleep can_sleep",
)
SLEEP_SPEEDS = _feature(
    "sleep-speeds",
    "A body's own threshold for sleep",
    dynamic_bodies(lambda body: body.sleep_speed is not None or body.sleep_spin is not None),
    "sleep_spin",
)
PROPERTIES = _feature("properties", "A game property", described, "properties role actor")
MARKERS = _feature(
    "markers", "A marker", lambda scene: (marker.name for marker in scene.markers), "markers"
)
CLIPS = _feature(
    "clips",
    "A cloth's clip",
    lambda scene: (entry.name for entry in scene.entries if entry.clip),
    "clip",
)
PLAYBACK = _feature(
    "playback", "The recorded motion of scenery", placements(lambda each: each.keyframes)
)
CARRIERS = _feature(
    "carriers", "A cloth's tie to a body", placements(lambda each: each.carrier), "carrier"
)

FIXED = _joint("fixed", "A fixed joint", engine.Fixed, fields="body base collide")
BALL = _joint("ball", "A ball joint", engine.Ball, fields="joints base_position base_rotation")
HINGE = _joint("hinge", "A hinge", engine.Hinge, fields="axis limit")
PRISMATIC = _joint("prismatic", "A slider or a suspension", engine.Prismatic, engine.Suspension)
CYLINDRICAL = _joint("cylindrical", "A piston", engine.Cylindrical, fields="slide turn")
DISTANCE = _joint("distance", "A rod or a rope", engine.Distance)
CONE_TWIST = _joint("cone-twist", "A cone-twist joint", engine.ConeTwist, fields="swing twist")
GENERIC = _joint("generic", "A generic joint", engine.Generic, fields="linear angular")
WHEEL = _joint("wheel", "A wheel joint", engine.Wheel, fields="axle travel steer spin")
PATH = _joint("path", "A path joint", engine.Path, fields="points closed smooth turning")
MOTORS = _feature(
    "motors",
    "A joint's motor or friction",
    freedoms(lambda freedom: freedom.motor and freedom.motor.target is None),
    "motor speed max_force",
)
SERVOS = _feature(
    "servos",
    "A servo",
    freedoms(lambda freedom: freedom.motor and freedom.motor.target is not None),
    "target",
)
SPRINGS = _feature(
    "springs",
    "A joint's spring",
    freedoms(lambda freedom: freedom.spring),
    "spring stiffness damping rest",
)
BREAKING = _feature(
    "breaking",
    "A joint's breaking force",
    joints(lambda joint: joint.break_force is not None or joint.break_torque is not None),
    "break_force break_torque",
)

# Each stands for all of its fields: a target that runs none of them still takes all along as data.
GOVERNOR = _feature("governor", "A governor", controllers(engine.Governor), "controllers Governor")
CHARACTER = _feature(
    "character", "A character controller", controllers(engine.Character), "Character"
)
VEHICLE = _feature(
    "vehicle",
    "A vehicle on ray-cast wheels",
    controllers(engine.Vehicle, lambda vehicle: any(not tire.joint for tire in vehicle.tires)),
    "Vehicle",
)
JOINTED_VEHICLE = _feature(
    "jointed-vehicle",
    "A vehicle on jointed wheels",
    controllers(engine.Vehicle, lambda vehicle: any(tire.joint for tire in vehicle.tires)),
)
PATH_FOLLOWER = _feature(
    "path-follower", "A path follower", controllers(engine.PathFollower), "PathFollower"
)

WATER = _feature(
    "water",
    "Water's buoyancy",
    when_felt(surroundings(engine.Water)),
    "surroundings Water watertight",
)
AIR = _feature("air", "Air resistance", when_felt(surroundings(engine.Air)), "Air")
FORCE_FIELD = _feature(
    "force-field", "A force field", when_felt(surroundings(engine.ForceField)), "ForceField"
)
EXPLOSION = _feature(
    "explosion", "An explosion", when_felt(surroundings(engine.Explosion)), "Explosion"
)
SOFT_BODY = _feature(
    "soft-body",
    "A rope, a real-time cloth or particles",
    lambda scene: (entry.name for entry in scene.soft_bodies),
    "soft_bodies",
)
BONES = _feature(
    "bones",
    "A limb's tie to its bone",
    lambda scene: (entry.name for entry in scene.bodies if entry.bone),
    "bone",
)
FRACTURE = _feature(
    "fracture",
    "A breakable body",
    lambda scene: (entry.name for entry in scene.bodies if entry.fracture),
    "fracture",
)
