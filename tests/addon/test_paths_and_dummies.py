"""Path bodies and dummies, from Blender's objects to the running Scene."""

import math
from pathlib import Path

import numpy as np
import pytest
import staging as s
from recording import draw

from rigidkit.engine import PathFollower
from rigidkit.exporter import load
from rigidkit.exporter.findings import RigidKitError

pytestmark = pytest.mark.usefixtures("bpy")

RAILWAY = Path(__file__).parents[2] / "sample_blends" / "railway.blend"


def line(name="Line", points=((0, 0, 0), (10, 0, 0)), into=None, **attributes):
    curve = s.blender().data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for point in points for value in (*point, 1)])
    return s.add(name, curve, into, **attributes)


def controlled(obj, kind, **settings):
    obj.rigidkit.controller.type = kind
    s.assign(getattr(obj.rigidkit.controller, kind.lower()), **settings)
    return obj


def found(result):
    return {(finding.code, finding.object) for finding in result.findings}


def test_the_settings_arrive_in_metres_and_seconds(bpy):
    bpy.context.scene.unit_settings.scale_length = 0.5
    curve = line(location=(0, 2, 0), scale=(-2, 1, 1))
    settings = {"speed": -3, "acceleration": 4, "pause": 1.5, "wheelbase": 2}
    controlled(s.cube("Tram"), "PATH", curve=curve, repeat="LOOP", turning="LEVEL", **settings)
    result = s.exported()
    halved = {"speed": -1.5, "acceleration": 2, "pause": 1.5, "wheelbase": 1}
    assert result.scene.controllers == (
        PathFollower("Tram", [(0, 1, 0), (-10, 1, 0)], repeat="loop", turning="level", **halved),
    )
    assert result["Tram"].motion == "kinematic" and result.codes == []


def test_it_goes_where_blenders_follow_path_does(bpy):
    bpy.ops.curve.primitive_bezier_curve_add(radius=4, location=(1, 2, 3), rotation=(0.4, 0, 1))
    curve, guide = bpy.context.object, s.add("Guide")
    curve.data.resolution_u = 32
    following = s.assign(guide.constraints.new("FOLLOW_PATH"), target=curve)
    following.use_fixed_location = True
    places = []
    for share in np.linspace(0, 1, 6):
        following.offset_factor = share
        places.append(s.shown()["Guide"][:3, 3])
    controlled(s.cube("Cab", location=places[0]), "PATH", curve=curve)
    cab = s.exported().scene.world()["Cab"].controller
    for share, place in zip(np.linspace(0, 1, 6), places, strict=True):
        cab.distance = share * cab.length
        assert cab.body.position == pytest.approx(place, abs=2e-3)


def test_a_bezier_curve_keeps_its_straights_and_corners(bpy):
    """Two straights of 10 m at a right angle, and then a quarter of a circle."""
    curve = bpy.data.curves.new("Bent", "CURVE")
    knots = curve.splines.new("BEZIER").bezier_points
    knots.add(3)
    for knot, (x, y) in zip(knots, ((0, 0), (10, 0), (10, 10), (8, 12)), strict=True):
        s.assign(knot, co=(x, y, 0), handle_left_type="VECTOR", handle_right_type="VECTOR")
    s.assign(knots[2], handle_right_type="FREE", handle_right=(10, 11.1046, 0))
    s.assign(knots[3], handle_left_type="FREE", handle_left=(9.1046, 12, 0))
    controlled(s.cube("Cab"), "PATH", curve=s.add("Bent", curve))
    cab = s.exported().scene.world()["Cab"].controller
    assert cab.length == pytest.approx(20 + math.pi, abs=2e-3)
    for distance in np.arange(0.25, 20, 0.5):
        cab.distance = distance
        place = min(distance, 10), max(distance - 10, 0), 0
        assert cab.body.position == pytest.approx(place, abs=2e-3)


def test_each_instance_of_a_train_has_its_own_curve_and_wagons():
    kit = s.collection("Kit", linked=False)
    ahead = controlled(s.cube("Engine", kit, location=(5, 0, 0)), "PATH", curve=line(into=kit))
    for name, x in (("Tender", 3), ("Van", 1)):
        ahead = controlled(s.cube(name, kit, location=(x, 0, 0)), "PATH", leader=ahead)
    s.instance("A", kit)
    s.instance("B", kit, location=(0, 9, 0), rotation_euler=(0, 0, math.pi / 2))
    result = s.exported()
    trains = {each.body: each.wagons for each in result.scene.controllers}
    assert trains == {f"{n}/Engine": (f"{n}/Tender", f"{n}/Van") for n in "AB"}
    world = result.scene.world()
    world.step(0.5)
    assert world["A/Van"].position == pytest.approx((1.125, 0, 0))
    assert world["B/Van"].position == pytest.approx((0, 10.125, 0), abs=1e-5)


def test_what_cannot_move_as_it_is_set_is_reported(bpy):
    curve = line()
    controlled(s.cube("Unset"), "PATH")
    controlled(s.cube("Lost"), "PATH", curve=line("Away", into=s.collection("X", linked=False)))
    controlled(s.cube("Dot"), "PATH", curve=line("Point", [(1, 1, 1)] * 3))
    first, second = s.cube("First"), s.cube("Second")
    controlled(first, "PATH", leader=controlled(second, "PATH", leader=first))
    controlled(s.cube("Arrived", location=(11, 0, 0)), "PATH", curve=curve, repeat="ONCE")
    carrier = s.cube("Carrier")
    controlled(carrier, "PATH", curve=line("Child", parent=carrier))
    keyed = s.keyed(
        s.body(s.cube("Keyed"), kinematic=True), "location", {1: (0, 0, 0), 9: (1, 1, 1)}
    )
    controlled(keyed, "PATH", curve=curve).rigidkit.velocity = (1, 0, 0)
    result = s.exported()
    reported = " ".join(f"{f.code} {f.object} {f.message}" for f in result.findings)
    assert all(name in reported for name in ("Unset", "Lost", "Dot", "First", "Second"))
    assert {
        ("path-no-room", "Arrived"),
        ("path-curve-moves", "Carrier"),
        ("keyframes-unused", "Keyed"),
        ("velocity-unused", "Keyed"),
    } == {each for each in found(result) if each[0] != "path-incomplete"}
    moved = [each.body.name for each in result.scene.world().controllers]
    assert moved == ["Arrived", "Carrier", "Keyed"]
    keyed.rigidkit.controller.path.speed = 1e6
    with pytest.raises(RigidKitError, match=r"Keyed.*at most 10000 m/s"):
        s.exported()


def test_a_bare_empty_on_a_path_has_no_shape_unless_it_shows_one():
    curve = line()
    controlled(s.add("Hook"), "PATH", curve=curve)
    controlled(s.add("Sweeper", empty_display_type="CUBE"), "PATH", curve=curve)
    s.cube("Deck", parent=controlled(s.add("Group"), "PATH", curve=curve))
    result = s.exported()
    assert [len(result.shapes(name)) for name in ("Hook", "Sweeper", "Group")] == [0, 1, 1]


def test_dummies_make_a_universal_joint_that_carries_two_tonnes(bpy):
    bob = s.body(s.cube("Bob", location=(0, 0, -2)), mass=2000, linear_damping=0, angular_damping=0)
    s.assign(bob.rigidkit, velocity=(0.12, 0.16, 0), angular_velocity=(0.08, -0.06, 0))
    hook = controlled(s.add("Hook"), "DUMMY", motion="HELD")
    swivel, cross = controlled(s.add("Swivel"), "DUMMY"), controlled(s.cube("Cross"), "DUMMY")
    s.constraint("Weld", "FIXED", hook, swivel)
    s.constraint("Upper", "HINGE", swivel, cross, turn=(math.pi / 2, 0, 0))
    s.constraint("Lower", "HINGE", cross, bob, turn=(0, math.pi / 2, 0))
    result = s.exported()
    assert result.codes == [] and result["Hook"].motion == "static"
    assert result.bodies["Cross"].visual is not None
    for dummy in (result["Swivel"], result["Cross"]):
        assert (dummy.colliders, dummy.gravity_scale, dummy.mass) == ((), 0, 200)
        np.testing.assert_allclose(dummy.inertia, np.eye(3) * 200 / 6, rtol=1e-6)  # as a cube's
    world, rate = result.scene.world(), math.sqrt(9.81 * 2 / (2**2 + 1 / 6))
    world.step(0.75)
    swing = np.array((0.12, 0.16)) / rate * math.sin(rate * 0.75)
    assert world["Bob"].position[:2] == pytest.approx(swing, rel=0.01)
    assert world["Cross"].position == pytest.approx((0, 0, 0), abs=1e-4)


def test_an_animated_dummy_needs_no_rigid_body_and_a_lone_one_floats(bpy):
    bpy.context.scene.frame_end = 13
    hand = s.keyed(s.add("Hand"), "location", {1: (0, 0, 0), 13: (1, 0, 0)})
    controlled(hand, "DUMMY", motion="ANIMATED")
    s.constraint("Grip", "FIXED", hand, s.body(s.cube("Case", location=(0, 0, -1))))
    lone = controlled(s.cube("Lone", location=(9, 0, 0)), "DUMMY", use_mass=True, mass=7)
    s.cube("Hull", parent=lone).rigidkit.collider = True
    result = s.exported()
    assert found(result) == {("dummy-unused", "Lone"), ("dummy-colliders", "Lone")}
    world = result.scene.world()
    world.step(0.55)
    assert world["Case"].position == pytest.approx((1, 0, -1), abs=1e-3)
    assert (world["Lone"].position, result["Lone"].mass) == ((9, 0, 0), 7)


def test_the_panels_show_what_applies_and_what_comes_of_it(bpy):
    lift = controlled(s.cube("Lift"), "PATH")
    assert {"curve", "leader"} <= set(draw(lift).fields) and "speed" not in draw(lift).fields
    controlled(lift, "PATH", curve=line(), speed=2, pause=0.5)
    wagon = controlled(s.cube("Wagon", location=(2, 0, 0)), "PATH", leader=lift)
    shown = draw(lift)
    # Each way: 8 m at 2 m/s, 2 s lost to starting and braking, and the pause.
    assert "Travel 8 m Round Trip 13.0 s Pulls 1 wagon" in shown.text
    assert not {"leader", "wheelbase"} & set(shown.fields)
    assert not {"curve", "speed"} & set(draw(wagon).fields)
    shown = draw(controlled(s.add("Knot"), "DUMMY"))
    assert "Mass 1 kg" in shown.text and "Density" not in shown.text
    assert "rigidkit.set_shape" not in shown.menus


def test_the_sample_exports_cleanly_and_sets_off_with_its_cargo(bpy, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(RAILWAY), load_ui=False)
    result = s.exported()
    assert result.codes == []
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "railway"))
    scene = load(tmp_path / "railway.rkb")
    assert scene.controllers == result.scene.controllers
    world = scene.world()
    assert world["Locomotive"].controller.length == pytest.approx(18 + 10 * math.pi, rel=1e-3)
    world.step(2.5)  # a second after its pause, and half a second after the lift is up to speed
    assert world["Freight 1"].position[0] == pytest.approx(0.6 + 0.5, abs=5e-3)
    assert world["Crate"].position[2] == pytest.approx(0.722 + 0.75 + 0.75, abs=5e-3)
