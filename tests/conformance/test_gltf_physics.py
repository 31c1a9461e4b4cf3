"""All that the glTF target claims to hold, run in Havok beside RigidKit's own engine.

The bodies start askew and away from the origin, so that no wrong axis, sign or frame can hide.
"""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gltf_exports import export, scene_of
from rigidkit.engine import (
    Ball,
    Body,
    Box,
    Collider,
    ConeTwist,
    Cylindrical,
    Distance,
    Fixed,
    Freedom,
    Generic,
    Hinge,
    Keyframes,
    Material,
    Motor,
    MultiSphere,
    Prismatic,
    Sphere,
    Spring,
    Suspension,
    TriangleMesh,
    Wheel,
)

from .scenes.answers import NEAR, SECONDS, TURNED, angle_between

ASKEW = tuple(Rotation.from_rotvec((0.4, -0.7, 1.1)).as_quat())
TILTED = tuple(Rotation.from_rotvec((0.3, 0.2, -0.9)).as_quat())
AT = np.array((1.0, 2.0, 3.0))
FLOOR = Body(Box((40, 40, 1)), name="Floor", motion="static", position=(0, 0, -0.5))
LOCKED = Freedom((0, 0))
SCENES = {}


def case(build):
    SCENES[build.__name__] = build()


def block(**fields):
    given = {"name": "A", "position": AT, "rotation": ASKEW, "mass": 2} | fields
    return Body(Box((0.3, 0.5, 0.8)), **given)


def held(kind, gravity=(0, 0, -9.81), body=None, **fields):
    """A block on a joint to a static post, which overlaps it."""
    post = Body(Sphere(0.4), name="Post", motion="static", position=AT + 0.1, rotation=TILTED)
    joint = kind("A", "Post", **{"name": "Joint", "rotation": TILTED} | fields)
    return scene_of(body or block(), post, joints=[joint], gravity=gravity)


def floating(kind, **fields):
    return held(kind, (0, 0, 0), **fields)


@case
def thrown():
    return scene_of(block(velocity=(1, -2, 3)), gravity=(0, 0, -0.5))


@case
def spun():
    """About a principal axis, which no axis of the body is, and a centre that is off its origin."""
    lump = Collider(Box((0.3, 0.5, 0.8)), (0.2, 0.1, -0.3), TILTED)
    spin = (Rotation.from_quat(ASKEW) * Rotation.from_quat(TILTED)).apply((0.6, 0, 0))
    body = Body([lump], name="A", position=AT, rotation=ASKEW, angular_velocity=spin)
    return scene_of(body, gravity=(0, 0, 0))


@case
def inertia():
    """A steady torque, about no principal axis, turns it as far as the whole tensor allows."""
    body = Body([Collider(Box((0.3, 1, 3)), rotation=TILTED)], name="A", rotation=ASKEW, mass=5)
    return floating(Hinge, body=body, axis=(1, 2, 0), motor=Motor(10, 0.3))


@case
def kinematic():
    return scene_of(block(motion="kinematic", velocity=(1, 2, 3), angular_velocity=(0.3, 0, 0.2)))


@case
def keyframed():
    """A lift raises a crate, and a second body runs a loop of its own."""
    rise = Keyframes([0, 2], [(0, 0, 0), (0, 0, 0.5)], [(0, 0, 0, 1)] * 2)
    round_trip = Keyframes([0, 1, 2.2], [AT, AT * 2, AT], [ASKEW, TILTED, ASKEW], loop=True)
    return scene_of(
        Body(Box((2, 2, 0.2)), name="Lift", motion="kinematic", keyframes=rise),
        Body(Box((0.4, 0.4, 0.4)), name="Crate", position=(0, 0, 0.3)),
        block(motion="kinematic", keyframes=round_trip),
    )


@case
def tapered_capsule():
    """Each lands on one end, as it cannot turn."""
    shape = MultiSphere([(0, 0.1, 0.2), (0.3, 0.2, 1.2)], [0.4, 0.15])
    bodies = (
        Body(shape, name=name, position=(x, 0, 1.5), rotation=turn, lock_rotation=(1, 1, 1))
        for name, x, turn in (("A", -2, (0, 0, 0, 1)), ("B", 2, (1, 0, 0, 0)))
    )
    return scene_of(FLOOR, *bodies)


@case
def static_friction():
    """It holds on a slope that it would slide down, were it moving."""
    grip, slope = Material(0.3, static_friction=0.9), Rotation.from_rotvec((0.4, 0, 0))
    pose = {"rotation": slope.as_quat(), "material": grip}
    ramp = Body(Box((20, 20, 1)), name="Ramp", motion="static", **pose)
    return scene_of(
        ramp, Body(Box((1, 1, 0.2)), name="A", position=slope.apply((0, 0, 0.6)), **pose)
    )


@case
def region_materials():
    """Two pucks slide on the two halves of one mesh."""
    points = [(x, y, 0) for y in (-9, 0, 9) for x in (-9, 9)]
    mesh = TriangleMesh(points, [(0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4)], [0, 0, 1, 1])
    halves = Collider(mesh, region_materials=[Material(0.2), Material(0.8)])
    pucks = (
        Body(Box((1, 1, 0.1)), name=name, position=(-6, y, 0.05), velocity=(1, 0, 0))
        for name, y in (("A", -2), ("B", 2))
    )
    return scene_of(Body([halves], name="Floor", motion="static"), *pucks)


@case
def compound_trigger():
    """One ball passes through each part, and one between them."""
    parts = [Collider(Box((1, 1, 1)), (0, y, 0)) for y in (-2, 3)]
    balls = (
        Body(Sphere(0.2), name=f"At {y}", position=(0, y, 1), velocity=(0, 0, -1))
        for y in (-2, 0, 3)
    )
    zone = Body(parts, name="Zone", motion="static", trigger=True)
    return scene_of(zone, *balls, gravity=(0, 0, 0))


@case
def locks():
    free = {"velocity": (1, 0, 0), "angular_velocity": (0, 0, 0.5)}
    return scene_of(block(lock_position=(0, 1, 1), lock_rotation=(1, 1, 0), **free))


@case
def weld():
    return held(Fixed, position=AT + 0.2)


@case
def ball_with_friction():
    """Friction holds it out sideways."""
    return held(Ball, position=AT + 0.1, friction=50)


@case
def ball_spinning():
    body = Body(Sphere(0.3), name="A", position=AT, angular_velocity=(0.2, -0.3, 0.4))
    return held(Ball, body=body)


@case
def hinge_to_the_world():
    joint = Hinge("A", name="Joint", axis=(1, 2, 3), limit=(-0.3, 0.9), motor=Motor(-1, 20))
    return scene_of(block(), joints=[joint])


@case
def hinge_from_the_world():
    joint = Hinge(None, "A", position=AT, axis=(1, 2, 3), limit=(-0.3, 0.9), motor=Motor(1, 20))
    return scene_of(block(), joints=[joint])


@case
def hinge_past_half_a_turn():
    return floating(Hinge, limit=(-0.2, 4.5), motor=Motor(2, 20))


@case
def hinge_spring():
    return held(Hinge, position=AT + 0.2, axis=(1, 0, 0), spring=Spring(8, 3, rest=0.4))


@case
def hinge_spring_at_its_start():
    start = (Rotation.from_quat(TILTED) * Rotation.from_rotvec((0, 0, 0.7))).as_quat()
    return floating(Hinge, base_rotation=start, spring=Spring(8, 2))


@case
def servo():
    return floating(Hinge, motor=Motor(2, 20, target=-0.8))


@case
def slider_motor():
    return held(Prismatic, axis=(0, 1, 0), motor=Motor(-0.3, 100))


@case
def suspension():
    return held(Suspension, limit=(-1, 1), spring=Spring(60, 20))


@case
def piston():
    return held(Cylindrical, slide=Freedom((-0.4, 0.1)), turn=Freedom(motor=Motor(0.5, 20)))


@case
def rope():
    ball = Body(Sphere(0.1), name="A", position=AT)
    return held(Distance, body=ball, base_position=AT + np.array((0, 0, 1)), limit=(0, 1.3))


@case
def rod():
    """Gravity pushes the ball toward its anchor."""
    ball = Body(Sphere(0.1), name="A", position=AT)
    return held(Distance, body=ball, base_position=AT - np.array((0, 0, 1)), rotation=(0, 0, 0, 1))


@case
def bungee():
    ball = Body(Sphere(0.1), name="A", position=AT, mass=2)
    return held(Distance, body=ball, base_position=AT + np.array((0, 0, 1)), spring=Spring(99, 12))


def _limb(swing, toward):
    """It sticks out level, and falls `toward` an axis of its joint until the cone stops it."""
    limb = Body(Sphere(0.2), name="A", position=AT, rotation=ASKEW)
    lying = Rotation.align_vectors([(1, 0, 0), (0, 0, -1)], [(0, 0, 1), toward])[0]
    frame = {"position": AT - np.array((0.5, 0, 0)), "rotation": lying.as_quat()}
    return held(ConeTwist, body=limb, swing=swing, **frame)


@case
def cone():
    return _limb(0.6, (0.6, 0.8, 0))


@case
def elliptic_cone_about_x():
    return _limb((0.3, 0.9), (0, 1, 0))


@case
def elliptic_cone_about_y():
    return _limb((0.3, 0.9), (1, 0, 0))


@case
def cone_twist():
    body = Body(Sphere(0.2), name="A", position=AT, angular_velocity=(0, 0, 1))
    return floating(ConeTwist, body=body, rotation=(0, 0, 0, 1), twist=(-0.1, 0.5))


@case
def generic():
    linear = Freedom((-0.1, 0.2), Motor(1, 90)), Freedom((-0.3, 0.4), Motor(-1, 90)), LOCKED
    return held(Generic, linear=linear, angular=(LOCKED, Freedom((-2, 1), Motor(-1, 9)), LOCKED))


@case
def wheel():
    return held(Wheel, travel=Freedom(spring=Spring(90, 20)), spin=Freedom(motor=Motor(0.5, 20)))


@case
def steered_wheel():
    steer, spin = Freedom((-0.2, 0.6), Motor(1, 20)), Freedom(motor=Motor(0.7, 20))
    return held(Wheel, travel=Freedom(spring=Spring(90, 20)), steer=steer, spin=spin)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gltf")
    for name, scene in SCENES.items():
        (folder / f"{name}.glb").write_bytes(export(scene)[0])
    return [folder / f"{name}.glb" for name in SCENES]


@pytest.fixture(scope="module")
def readings(files, reader):
    return dict(zip(SCENES, reader("gltf_havok").read(files, SECONDS), strict=True))


@pytest.mark.parametrize("name", SCENES)
def test_havok_agrees_with_our_engine(name, readings):
    world = SCENES[name].world()
    world.step(SECONDS)
    assert readings[name].complaints == []
    for entry in SCENES[name].bodies:
        ours, theirs = world[entry.name], readings[name].bodies[entry.name]
        assert theirs.position == pytest.approx(ours.position, abs=NEAR), entry.name
        assert angle_between(theirs.rotation, ours.rotation) < TURNED, entry.name


def test_every_part_of_a_trigger_reports(readings):
    assert readings["compound_trigger"].overlaps == {("Zone", "At -2"), ("Zone", "At 3")}


@pytest.mark.parametrize("checker", ["gltf_validator", "gltf_schemas"])
def test_the_files_are_valid(checker, files, reader):
    readings = zip(SCENES, reader(checker).read(files, 0), strict=True)
    assert {name: each.complaints for name, each in readings if each.complaints} == {}
