"""Each kind of joint against closed forms. Cases run side by side, in bodies that meet nothing."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from scipy.special import ellipk

from rigidkit.engine import (
    Ball,
    Body,
    Box,
    ConeTwist,
    Cylindrical,
    Distance,
    Fixed,
    Freedom,
    Generic,
    Hinge,
    Motor,
    Path,
    Prismatic,
    Sphere,
    Spring,
    Suspension,
    World,
)
from worlds import G, turn

X, Y, Z = np.eye(3)
HERE = (0, 0, 0)
LOCKED = Freedom((0, 0))
TICK = 1 / 60


def block(world, position=HERE, mass=6.0, **settings):
    """A cube with an inertia of mass / 6."""
    return world.add(Body(Box((1, 1, 1)), position=position, mass=mass, mask=0, **settings))


def record(world, seconds, read):
    return np.array([(world.step(TICK), read())[1] for _ in range(round(seconds / TICK))])


def period(samples):
    at = np.flatnonzero(samples[:-1] * samples[1:] < 0)
    crossings = at + samples[at] / (samples[at] - samples[at + 1])
    return 2 * np.diff(crossings).mean() * TICK


def rotation(body):
    return Rotation.from_quat(body.rotation)


def test_pendulums_and_springs_keep_their_period_and_energy():
    world, swing = World(sleep=False), 1.0
    start = (math.sin(swing), 0, -math.cos(swing))
    bobs = [world.add(Body(Sphere(0.1), position=start, mask=0)) for _ in range(4)]
    world.add(Ball(bobs[0], position=HERE))
    world.add(Hinge(bobs[1], position=HERE, axis=Y))
    world.add(Distance(bobs[2], base_position=HERE))
    world.add(Distance(bobs[3], base_position=HERE, limit=(0, 1)))
    ring = [(math.sin(a), 0, -math.cos(a)) for a in np.linspace(0, math.tau, 13)[:-1] + swing]
    bobs.append(block(world, start))
    world.add(Path(bobs[4], points=ring, closed=True, smooth=True))
    bouncing = world.add(Suspension(block(world), spring=Spring(300)))
    twisting = world.add(Hinge(block(world), spring=Spring(16, rest=0.5)))

    def read():
        return [b.position[0] for b in bobs] + [bouncing.offset + 6 * G / 300, twisting.angle - 0.5]

    seen = record(world, 4.5, read).T
    simple = 4 * math.sqrt(1 / G) * ellipk(math.sin(swing / 2) ** 2)
    solid = simple * math.sqrt(1 + 0.4 * 0.1**2)
    periods = [solid, solid, simple, simple, simple, math.tau * math.sqrt(6 / 300), math.tau / 4]
    assert [period(own) for own in seen] == approx(periods, rel=0.003)
    assert abs(seen[:, -80:]).max(axis=1) == approx([start[0]] * 5 + [6 * G / 300, 0.5], rel=0.01)


def test_springs_sag_by_weight_over_stiffness_and_sleep():
    world = World()
    strut = world.add(Suspension(block(world, mass=500), spring=Spring(4e4, 6e3)))
    stiff = world.add(Prismatic(block(world), spring=Spring(1e8, 1e3)))
    cord = world.add(Distance(block(world), base_position=Z, spring=Spring(600, 100, rest=1.5)))
    rope = world.add(Distance(block(world), base_position=Z, limit=(0, 2)))
    world.step(3)
    assert strut.offset == approx(-500 * G / 4e4, rel=0.005)
    assert stiff.offset == approx(0, abs=1e-5)
    assert cord.offset == approx(1.5 + 6 * G / 600, abs=1e-3)
    assert rope.offset == approx(2, abs=1e-4)
    assert rope.force == approx((0, 0, 6 * G), rel=1e-3)
    assert all(body.asleep for body in world.bodies)


def test_motors_reach_their_speed_or_give_their_force():
    world = World()
    fast = world.add(Hinge(block(world), motor=Motor(-100, 1e6)))
    weak = world.add(Hinge(block(world), motor=Motor(50, 2)))
    lifts = [world.add(Prismatic(block(world), motor=Motor(1, 6 * G * k))) for k in (0.9, 1.1, 3)]
    stalled = world.add(Hinge(block(world), motor=Motor(3, 40), limit=(-1, 0.5)))
    servo = world.add(Hinge(block(world, X), position=HERE, axis=Y, motor=Motor(2, 500, -0.7)))
    braked = block(world, angular_velocity=(3, 0, 0))
    world.add(Ball(braked, friction=2))
    beside = block(world)
    hinge = world.add(Hinge(beside, axis=X))
    world.add(Generic(beside, angular=(Freedom(motor=Motor(5, 1e3)), Freedom(), Freedom())))
    world.step(1)
    assert fast.angle == approx(-100, rel=1e-3)
    assert weak.definition.body.angular_velocity[2] == approx(2, rel=1e-3)
    assert weak.torque == approx((0, 0, 2), abs=1e-3)
    speeds = [lift.definition.body.velocity[2] for lift in lifts]
    assert speeds == approx([-0.1 * G, 0.1 * G, 1], rel=1e-3)
    assert (stalled.angle, servo.angle) == approx((0.5, -0.7), abs=1e-3)
    assert braked.angular_velocity == approx((1, 0, 0), abs=1e-3)
    assert hinge.angle == approx(5, rel=0.01)

    world.step(1)
    assert servo.definition.body.asleep and not stalled.definition.body.asleep
    stalled.set_motor(Motor(-3, 1e7))
    servo.set_motor(Motor(4, 500, 0.3))
    world.step(1)
    assert (stalled.angle, servo.angle) == approx((-1, 0.3), abs=1e-3)


def test_each_axis_stops_at_the_limit_of_its_sign():
    world, frame, cases = World(gravity=HERE), turn("xyz", (20, -35, 50)), []
    axes, ends = Rotation.from_quat(frame).as_matrix().T, {-1: -0.2, 1: 0.6}
    for axis in range(3):
        one = tuple(Freedom((-0.2, 0.6)) if axis == other else LOCKED for other in range(3))
        for sign, end in ends.items():
            push, there = 3 * sign * axes[axis], end * axes[axis]
            placed = {"rotation": frame, "axis": np.eye(3)[axis]}
            sliding = [block(world, velocity=push) for _ in range(3)]
            turning = [block(world, angular_velocity=push) for _ in range(5)]
            for joint in (
                Generic(sliding[0], rotation=frame, linear=one, angular=[LOCKED] * 3),
                Prismatic(sliding[1], limit=(-0.2, 0.6), **placed),
                Cylindrical(sliding[2], slide=one[axis], **placed),
                Generic(turning[0], rotation=frame, angular=one),
                Generic(turning[1], rotation=frame, angular=[one[axis]] * 3),
                Hinge(turning[2], limit=(-0.2, 0.6), **placed),
                Cylindrical(turning[3], turn=one[axis], **placed),
                ConeTwist(turning[4], twist=(-0.2, 0.6), **placed),
            ):
                world.add(joint)
            cases += [(body, there, HERE) for body in sliding]
            cases += [(body, HERE, there) for body in turning]
    for swing, axis, angle in [((0.3, 0.8), X, 0.3), ((0.3, 0.8), -Y, 0.8), ((0, 2), Y, 2)]:
        body = block(world, angular_velocity=5 * axis)
        world.add(ConeTwist(body, swing=swing))
        cases.append((body, HERE, angle * axis))
    wound = world.add(Hinge(block(world, angular_velocity=30 * Z), limit=(0, 10)))
    world.step(0.5)
    for body, position, turned in cases:
        assert body.position == approx(position, abs=1e-3)
        assert rotation(body).as_rotvec() == approx(turned, abs=1e-3)
    assert wound.angle == approx(10, abs=1e-3)


def test_joints_break_just_over_their_strength_and_not_just_under():
    world, weight, joints = World(), 6 * G, []
    for share in (0.99, 1.01):
        joints += [
            Ball(block(world), position=Z, break_force=share * weight),
            Fixed(block(world, 2 * X), position=HERE, break_torque=share * 2 * weight),
        ]
    twice = block(world)  # two welds share a load
    joints += [Fixed(twice, position=s * X, break_force=0.51 * weight) for s in (-1, 1)]
    joints = [world.add(joint) for joint in joints]
    world.step(0.5)
    assert [joint.broken for joint in joints] == [True, True, False, False, False, False]
    assert joints[0].definition.body.velocity[2] == approx(-G * 0.5, rel=0.01)
    assert joints[0].force == HERE
    assert joints[3].torque == approx((0, -2 * weight, 0), abs=0.05)


def test_a_weak_joint_does_not_stop_what_breaks_it():
    world = World(gravity=HERE)
    body = block(world, velocity=10 * X)
    world.add(Fixed(body, break_force=100))
    world.step(TICK)
    assert body.velocity[0] >= 10 - 100 * TICK / 6


def test_paths_carry_bodies_around_corners_and_bends():
    world = World()
    triangle = [HERE, (3, 0, 0), (3, 4, 0)]
    circle = [(2 * math.sin(a), 2 - 2 * math.cos(a), 0) for a in np.linspace(0, math.tau, 17)[:-1]]
    drive = {"closed": True, "motor": Motor(4, 1e6)}
    patrol, train, bead = block(world), block(world), block(world, (-1, 0.2, 1))
    laps = world.add(Path(patrol, points=triangle, turning="fixed", **drive))
    world.add(Path(train, points=circle, smooth=True, turning="follow", **drive))
    slide = world.add(Path(bead, points=[(-2, 0, 2), (2, 0, -2)]))
    world.step(0.5)
    assert slide.offset == approx(math.sqrt(2) + G / math.sqrt(2) * 0.5**2 / 2, abs=0.01)
    world.step(3.5)
    assert laps.offset == approx(16, abs=0.2)  # a corner may cost a tick
    assert patrol.position == approx((3, laps.offset - 15, 0), abs=1e-3)
    assert rotation(patrol).magnitude() < 1e-4
    assert train.position == approx((2 * math.sin(8), 2 - 2 * math.cos(8), 0), abs=0.02)
    assert rotation(train).as_rotvec() == approx((0, 0, 8 - math.tau), abs=0.01)
    assert bead.position == approx((2, 0, -2), abs=1e-3)


def test_a_moving_kinematic_base_carries_its_load():
    world = World()
    base = block(world, motion="kinematic", velocity=(0, 0, 1), angular_velocity=(0, 0, 2))
    rider = block(world, 2 * X)
    weld = world.add(Fixed(rider, base))
    world.add(Fixed(base, block(world, motion="static")))  # holds nothing, and does no harm
    world.step(1)
    outward = np.array([math.cos(2), math.sin(2), 0])
    assert rider.position == approx(2 * outward + Z, abs=1e-3)
    assert weld.force == approx(6 * G * Z - 6 * 2**2 * 2 * outward, abs=1.5)


def test_joined_bodies_collide_only_if_asked():
    world, heights = World(), []
    for x, collide in ((0, False), (5, True)):
        base = world.add(Body(Box((1, 1, 1)), position=(x, 0, 0), motion="static"))
        body = world.add(Body(Box((1, 1, 1)), position=(x, 0, 1.2)))
        heights.append(world.add(Prismatic(body, base, limit=(-1, 0), collide=collide)))
    world.step(1)
    assert [joint.offset for joint in heights] == approx([-1, -0.2], abs=1e-3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Hinge("a", name="Door", limit=(1, 0)), "joint 'Door': limit must give the lower"),
        (lambda: Hinge("a", axis=HERE), "axis must not be zero"),
        (lambda: Ball("a", position=(0, math.nan, 0)), "position must lie between"),
        (lambda: Fixed("a", "a"), "must differ"),
        (lambda: Distance("a"), "give the base_position"),
        (lambda: Suspension("a"), "give it a spring"),
        (lambda: ConeTwist("a", swing=45), "radians"),
        (lambda: Path("a", points=[X, X]), "point 0 is the same as the next"),
        (lambda: Motor(1, -1), "max_force"),
    ],
)
def test_bad_joints_are_refused_by_name(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_handle_says_what_its_joint_lacks():
    world = World()
    hinge = world.add(Hinge(block(world)))
    with pytest.raises(ValueError, match="no motor"):
        hinge.set_motor(Motor(1, 1))
    with pytest.raises(ValueError, match=r"freedoms \(turn\)"):
        _ = hinge.offset
