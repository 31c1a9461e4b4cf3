"""A governor from its panel to the Scene, and through a file."""

import math

import numpy as np
import pytest
import staging as s
from pytest import approx
from recording import draw
from scipy.spatial.transform import Rotation

from rigidkit.engine import Follow, Governor
from rigidkit.exporter import load, save

pytestmark = pytest.mark.usefixtures("bpy")


def governed(name="Guard", into=None, at=(0, 0, 0), **settings):
    obj = s.cube(name, into, location=at)
    obj.rigidkit.controller.type = "GOVERNOR"
    s.assign(obj.rigidkit.controller.governor, **settings)
    return obj


def line(points, into=None, **attributes):
    curve = s.blender().data.curves.new("Way", "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for point in points for value in (*point, 1)])
    return s.add("Way", curve, into, **attributes)


def controllers(result):
    return {each.body: each for each in result.scene.controllers}


def test_every_setting_reaches_the_file_in_metres(bpy, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.5
    strength = {"form": "SERVO", "scale": 0.3, "gain": 40, "max_correction": 7, "max_force": 90}
    way = {"target": (2, 0, 4), "axes": (True, False, True), "speed": 6, "forward": "POS_X"}
    guard = governed(use_max_force=True, turn_rate=2, **strength, **way)
    governed("Dog", at=(9, 0, 0), goal="FOLLOW", leader=guard, distance=3, use_turn=False)
    curve = line([(0, 0, 0), (4, 0, 0)], location=(0, 8, 0))
    governed("Sentry", at=(0, 8, 0), goal="PATROL", curve=curve, target=(1, 1, 1))
    result = s.exported()
    found = controllers(result)
    expected = {"gain": 40, "max_correction": 7, "max_force": 90, "turn_rate": 2, "speed": 3}
    expected |= {"form": "servo", "axes": (True, False, True), "forward": (1, 0, 0)}
    assert found["Guard"] == Governor("Guard", (1, 0, 2), 0.3, **expected)
    assert found["Dog"].route == Follow("Guard", 1.5)
    assert found["Sentry"].route.points == ((0, 4, 0), (2, 4, 0))
    assert found["Sentry"].target == (0, 0, 0)
    locks = {entry.name: entry.body.lock_rotation for entry in result.scene.bodies}
    assert (locks["Guard"], locks["Dog"]) == ((True, True, False), (False, False, False))
    assert not result.findings
    save(result.scene, tmp_path / "yard.rk.json")
    assert load(tmp_path / "yard.rk.json").controllers == result.scene.controllers


@pytest.mark.parametrize("scale", [(1, -1, 1), (-1, -1, -1), (-1, 1, 1)])
def test_the_front_of_a_mirrored_object_is_where_blender_shows_it(scale):
    s.assign(governed(), scale=scale, rotation_euler=(0, 0, 1))
    scene = s.exported().scene

    front = Rotation.from_quat(scene.bodies[0].rotation).apply(scene.controllers[0].forward)
    assert front == approx(-s.shown()["Guard"][:3, 1], abs=1e-6)


def test_a_leader_with_no_body_marks_a_place():
    cart = s.body(s.cube("Cart", location=(5, 0, 0), rotation_euler=(0, 0, math.pi / 2)))
    hitch, post = s.add("Hitch", parent=cart, location=(0, 2, 0)), s.add("Post", location=(1, 2, 3))
    governed("Trailer", goal="FOLLOW", leader=hitch)
    governed("Dog", at=(0, 5, 0), goal="FOLLOW", leader=post)
    found = controllers(s.exported())
    assert found["Trailer"].route.leader == "Cart"
    assert found["Trailer"].route.point == approx((0, 2, 0))
    assert found["Dog"].route == Follow(None, point=(1, 2, 3))


def test_each_instance_has_its_own_curve_and_leader():
    post = s.collection("Post", linked=False)
    guard = governed(into=post, goal="PATROL", curve=line([(0, 0, 0), (4, 0, 0)], post))
    governed("Dog", post, (0, 3, 0), goal="FOLLOW", leader=guard)
    s.instance("North", post, location=(0, 20, 0))
    s.instance("South", post, location=(0, -20, 0))
    found = controllers(s.exported())
    for name, y in (("North", 20), ("South", -20)):
        assert found[f"{name}/Guard"].route.points == ((0, y, 0), (4, y, 0))
        assert found[f"{name}/Dog"].route.leader == f"{name}/Guard"


def test_what_cannot_work_is_reported(bpy):
    governed("No curve", goal="PATROL")
    governed("No leader", goal="FOLLOW")
    governed("Elsewhere", goal="FOLLOW", leader=bpy.data.objects.new("Unlinked", None))
    governed("Dot", goal="PATROL", curve=line([(1, 1, 1), (1, 1, 1)]))
    vain = governed("Vain", goal="FOLLOW")
    vain.rigidkit.controller.governor.leader = s.add("Nose", parent=vain)
    moving = s.keyed(s.add("Moving"), "location", {1: (0, 0, 0), 9: (5, 0, 0)})
    governed("Late", goal="FOLLOW", leader=moving)
    governed("Grounded", target=(0, 0, 1))
    governed("Idle", axes=(False, False, False))
    governed("Stiff").lock_rotation = (False, False, True)
    result = s.exported()
    lost = ("No curve", "No leader", "Elsewhere", "Dot", "Vain")
    assert {(each.code, each.object) for each in result.findings if each.severity != "note"} == {
        *(("route-missing", name) for name in lost),
        ("leader-still", "Late"),
        *(("governor-hindered", name) for name in ("Grounded", "Idle", "Stiff")),
    }
    assert [controllers(result)[name].route for name in lost] == [None] * 5


def test_the_panel_shows_what_applies():
    guard = governed()
    fields = set(draw(guard).fields)
    assert {"target", "scale", "max_correction", "turn_rate"} <= fields
    assert not {"curve", "leader", "gain"} & fields
    servo = {"form": "SERVO", "gain": 250, "use_max_force": True, "max_force": 2000}
    s.assign(guard.rigidkit.controller.governor, goal="FOLLOW", use_turn=False, **servo)
    guard.update_tag()
    shown = draw(guard)
    assert {"leader", "distance", "gain"} <= set(shown.fields)
    assert not {"target", "scale", "turn_rate"} & set(shown.fields)
    assert "At 500 kg it responds in 2 s" in shown.text
    assert "500 kg 4 m/s²" in shown.text


def test_the_preview_follows_a_curve_that_is_moved(bpy):
    from rigidkit.addon import live

    curve = line([(0, 0, 0), (4, 0, 0)])
    governed(goal="PATROL", curve=curve)
    live.refresh(bpy.context.scene)
    curve.location.y = 3
    bpy.context.view_layer.update()
    live.refresh(bpy.context.scene)
    route = live.model(bpy.context.scene).controllers["Guard"].route
    assert np.array(route.points) == approx(np.array([(0, 3, 0), (4, 3, 0)]))
