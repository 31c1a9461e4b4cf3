"""Constraints and RigidKit's joint settings, from the open file to the Scene's joints."""

import math

import numpy as np
import pytest
import staging as s
from pytest import approx

from native_files import write
from rigidkit.engine.joints import definitions as joints
from rigidkit.engine.joints.parts import FREE, LOCKED, Freedom, Motor, Spring
from rigidkit.exporter import RigidKitError, load


@pytest.fixture
def pair(bpy):
    post = s.body(s.cube("Post"), type="PASSIVE")
    return post, s.body(s.cube("Door", location=(2, 0, 0)))


def by_name(result):
    return {joint.name: joint for joint in result.scene.joints}


def reported(result):
    return {(one.code, one.object) for one in result.findings}


def game(holder, **settings):
    s.assign(holder.rigidkit.joint, **settings)


def test_ends_that_are_missing_or_are_no_bodies(bpy, pair):
    post, door = pair
    s.constraint("Loose", "HINGE", None, door)
    game(s.constraint("Nailed", "HINGE", None, door), to_world=True)
    game(s.constraint("Empty", "HINGE", None, None), to_world=True)
    s.constraint("Painted", "FIXED", s.cube("Backdrop"), door)
    s.constraint("Far", "FIXED", bpy.data.objects.new("Unlinked", None), door)
    s.constraint("Role", "FIXED", post, s.cube("Crate", s.collection("Props")))
    cart = s.body(s.cube("Cart"), collision_shape="COMPOUND")
    hook = s.body(s.cube("Hook", parent=cart))
    s.constraint("Tow", "POINT", post, hook)
    s.constraint("Inner", "FIXED", cart, hook)
    result = s.exported()
    ends = {name: (joint.base, joint.body) for name, joint in by_name(result).items()}
    assert ends == {"Nailed": (None, "Door"), "Role": ("Post", "Crate"), "Tow": ("Post", "Cart")}
    assert reported(result) == {
        ("constraint-missing-end", "Loose"),
        ("constraint-missing-end", "Empty"),
        ("constraint-end-not-body", "Painted"),
        ("constraint-end-not-body", "Far"),
        ("constraint-end-is-part", "Tow"),
        ("constraint-end-is-part", "Inner"),
        ("constraint-one-body", "Inner"),
    }


def test_constraints_that_are_off_or_outside_the_world_or_the_scene(bpy, pair):
    s.constraint("Off", "FIXED", *pair, enabled=False, disable_collisions=False)
    stray = s.constraint("Stray", "FIXED", *pair, disable_collisions=False)
    bpy.context.scene.collection.objects.unlink(
        s.constraint("Unseen", "FIXED", *pair, at=(0, 0, 3))
    )
    bpy.context.scene.rigidbody_world.constraints = bpy.data.collections.new("Others")
    for name in ("Off", "Unseen"):
        bpy.context.scene.rigidbody_world.constraints.objects.link(bpy.data.objects[name])
    result = s.exported()
    found = by_name(result)
    assert set(found) == {stray.name, "Unseen"} and found["Unseen"].position == (0, 0, 3)
    assert (found["Stray"].collide, found["Unseen"].collide) == (True, False)
    assert reported(result) == {("constraint-disabled", "Off"), ("outside-world", "Stray")}


def test_collisions_between_the_ends_are_as_in_blender(bpy):
    for y, (enabled, disable) in enumerate([(1, 1), (1, 0), (0, 1), (0, 0)]):
        floor = s.body(s.cube(f"Floor {y}", location=(0, 3 * y, 0)), type="PASSIVE")
        crate = s.body(s.cube(f"Crate {y}", location=(0, 3 * y, 1)))
        s.constraint("Free", "GENERIC", floor, crate, enabled=enabled, disable_collisions=disable)
    world = s.exported().scene.world()
    world.step(1)
    s.play(1, 25)
    fell = [s.shown()[f"Crate {y}"][2, 3] < 0 for y in range(4)]
    assert [world[f"Crate {y}"].position[2] < 0 for y in range(4)] == fell
    assert fell[:2] == [True, False]


def test_each_instance_joins_its_own_bodies_at_its_own_size(bpy):
    ground = s.body(s.cube("Ground"), type="PASSIVE")
    kit = s.collection("Kit", linked=False)
    frame, drawer = (s.body(s.cube(name, kit)) for name in ("Frame", "Drawer"))
    s.constraint("Rail", "SLIDER", frame, drawer, kit, at=(1, 0, 0), lin_x=(0, 0.4))
    s.constraint("Bolt", "FIXED", ground, frame, kit)
    s.instance("A", kit, location=(0, 5, 0))
    s.instance("B", kit, location=(0, 9, 0), scale=(2, 2, 2))
    found = by_name(s.exported())
    assert set(found) == {"A/Rail", "A/Bolt", "B/Rail", "B/Bolt"}
    rail, bolt = found["B/Rail"], found["B/Bolt"]
    assert (rail.base, rail.body, bolt.base) == ("B/Frame", "B/Drawer", "Ground")
    assert (rail.position, rail.limit, found["A/Rail"].limit) == ((2, 9, 0), (0, 0.8), (0, 0.4))


@pytest.mark.parametrize("gravity", [-9.81, -981])
def test_at_a_unit_scale_a_spring_sags_and_a_joint_breaks_as_in_blender(bpy, pair, gravity):
    bpy.context.scene.unit_settings.scale_length, bpy.context.scene.gravity.z = 0.01, gravity
    springs = {"use_spring_z": True, "spring_stiffness_z": 50, "use_spring_ang_x": True}
    breaking = {"use_breaking": True, "breaking_threshold": 3}
    s.constraint(
        "J", "GENERIC_SPRING", *pair, at=(100, 0, 0), lin_x=(-5, 20), **springs, **breaking
    )
    scene = s.exported().scene
    (joint,), weight = scene.joints, -scene.settings.gravity[2]  # of 1 kg
    assert (joint.position, joint.linear[0].limit) == ((1, 0, 0), (-0.05, 0.2))
    assert weight / joint.linear[2].spring.stiffness == approx(0.01 * -gravity / 50)
    assert 0.01 * weight / joint.angular[0].spring.stiffness == approx(-gravity / 10)
    assert joint.break_force / weight == approx(3 * 24 * 10 / -gravity)
    assert joint.break_torque / (0.01 * weight) == approx(3 * 24 * 10 / -gravity)


def test_rigidkits_own_kinds_and_additions(bpy, pair):
    door = pair[1]
    motor = {"use_motor": True, "motor_spin": 2, "motor_torque": 30, "motor_force": 70}
    spring = {"use_spring_z": True, "spring_stiffness_z": 900, "spring_damping_z": 40}
    game(s.constraint("Hinge", "HINGE", *pair), **motor, use_break_torque=True, break_torque=5)
    game(s.constraint("Slider", "SLIDER", *pair, use_breaking=True), **motor, use_break_force=True)
    game(s.constraint("Rod", "POINT", *pair, at=(0, 0, 4)), type="DISTANCE")
    rope = s.constraint("Rope", "POINT", door, None, at=(0, 0, 4), lin_x=(-1, 6))
    game(rope, type="DISTANCE", to_world=True, anchor=s.add("Eye", location=(2, 0, 0.5)))
    cone = s.constraint("Cone", "POINT", *pair, ang_z=(-0.25, 0.5))
    game(cone, type="CONE_TWIST", swing=(0.5, math.pi), friction=3)
    game(s.constraint("Strut", "FIXED", *pair, lin_z=(-0.1, 0.3), **spring), type="SUSPENSION")
    game(s.constraint("Wheel", "FIXED", *pair, **spring), type="WHEEL", **motor)
    found = by_name(s.exported())

    def expect(name, kind, **fields):
        fields = {"position": (0, 0, 0), **fields}
        assert found[name] == kind("Door", fields.pop("base", "Post"), name=name, **fields)

    expect("Hinge", joints.Hinge, motor=Motor(2, 30), break_torque=5)
    sliding = {"axis": (1, 0, 0), "motor": Motor(1, 70)}
    expect("Slider", joints.Prismatic, **sliding, break_force=1000, break_torque=2400)
    expect("Rod", joints.Distance, position=(2, 0, 0), base_position=(0, 0, 4))
    ends = {"base": None, "position": (2, 0, 0.5), "base_position": (0, 0, 4)}
    expect("Rope", joints.Distance, **ends, limit=(0, 6))
    expect("Cone", joints.ConeTwist, swing=(0.5, math.pi), twist=(-0.5, 0.25), friction=3)
    expect("Strut", joints.Suspension, limit=(-0.1, 0.3), spring=Spring(900, 40))
    travel, spin = Freedom(spring=Spring(900, 40)), Freedom(motor=Motor(2, 30))
    expect("Wheel", joints.Wheel, travel=travel, steer=LOCKED, spin=spin)


def test_a_path_is_the_centre_line_of_any_kind_of_curve(bpy, pair):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2, location=(0, 0, 5))
    ring = bpy.context.object
    s.assign(ring.data, bevel_depth=0.3, dimensions="2D", fill_mode="BOTH")
    bpy.ops.curve.primitive_nurbs_path_add(location=(0, 3, 0))
    line = s.assign(bpy.context.object, scale=(3, 1, 1))
    line.data.splines.new("POLY")
    for name, path in (("Ring", ring), ("Line", line), ("None", None)):
        game(s.constraint(name, "POINT", *pair), type="PATH", path=path)
    result = s.exported()
    found = by_name(result)
    assert (found["Ring"].closed, found["Line"].closed) == (True, False)
    radii = np.linalg.norm(np.subtract(found["Ring"].points, (0, 0, 5)), axis=1)
    assert radii == approx([2] * 48, abs=0.005)
    points = np.array(found["Line"].points)
    assert points[[0, -1]] == approx(np.array([(-6, 3, 0), (6, 3, 0)]), abs=1e-4)
    assert (np.diff(points[:, 0]) > 0).all()
    assert reported(result) == {("path-splines", "Line"), ("joint-incomplete", "None")}
    assert len(bpy.data.curves) == 2 and ring.data.bevel_depth == approx(0.3)


def test_extreme_values_are_taken_as_meant_or_refused_by_name(bpy, pair):
    huge = {"use_breaking": True, "breaking_threshold": 3e38, "lin_x": (-3e38, 0)}
    s.constraint("Huge", "GENERIC", *pair, ang_x=(-math.tau, math.tau), **huge).scale = (0, 0, 0)
    s.constraint("Old", "GENERIC_SPRING", *pair, spring_type="SPRING1", use_spring_x=True)
    result = s.exported()
    joint = by_name(result)["Huge"]
    assert (joint.break_force, joint.linear[0].limit[1], joint.angular[0]) == (None, 0, FREE)
    assert reported(result) == {("legacy-spring", "Old")}
    game(s.constraint("Knot", "POINT", *pair, lin_x=(-1, 0)), type="DISTANCE")
    with pytest.raises(RigidKitError, match="Knot: It cannot be a joint"):
        s.exported()


def test_rigidkits_own_kinds_run_from_a_file_as_their_settings_say(bpy, tmp_path):
    def hung(name, x, kind, at=(0, 0, 0), blender=(), **settings):
        cube = s.body(s.cube(name, location=(x, 0, 0)), linear_damping=0.9, angular_damping=0.9)
        holder = s.constraint(
            name, "GENERIC", cube, None, at=np.add((x, 0, 0), at), **dict(blender)
        )
        game(holder, type=kind, to_world=True, **settings)
        return holder

    spring = {"use_spring_z": True, "spring_stiffness_z": 98.1, "spring_damping_z": 10}
    hung("Rope", 0, "DISTANCE", at=(0, 0, 1), blender={"lin_x": (0, 1.5)})
    hung("Strut", 5, "SUSPENSION", blender=spring)
    hung("Wheel", 10, "WHEEL", blender=spring, use_motor=True, motor_spin=3)
    arm = hung("Arm", 15, "CONE_TWIST", at=(-1, 0, 0), swing=(0.5, 0.5))
    arm.rotation_euler.y = math.pi / 2
    bpy.ops.curve.primitive_bezier_circle_add(radius=2, location=(22, 0, 0))
    hung("Train", 20, "PATH", path=bpy.context.object, use_motor=True, motor_speed=math.pi)
    world = load(write(s.exported().scene, tmp_path, "kinds", ["binary"])[0]).world()
    world.step(2)
    expected = {
        "Rope": (0, 0, -0.5),
        "Strut": (5, 0, -0.1),
        "Wheel": (10, 0, -0.1),
        "Arm": (14 + math.cos(0.5), 0, -math.sin(0.5)),
        "Train": (24, 0, 0),  # half a lap
    }
    for name, place in expected.items():
        assert world[name].position == approx(place, abs=0.02), name
    assert world["Wheel"].angular_velocity == approx((3, 0, 0), abs=0.05)
    assert abs(world["Train"].rotation[2]) == approx(1, abs=1e-3), "it has turned with the track"
