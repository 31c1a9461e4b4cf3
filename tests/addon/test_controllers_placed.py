"""Controllers as a level designer places them: on instances, and in a scene of centimetres."""

import numpy as np
import pytest
import staging as s
from recording import draw, select
from test_paths_and_dummies import controlled, line
from test_vehicle_rigging import FOUR, RADIUS, ground, model, rig, solid, wheel_points

pytestmark = pytest.mark.usefixtures("bpy")


def figure():
    """A collection of two loose meshes, 1.7 m tall, whose name gives them a role."""
    kit = s.collection("Actors", linked=False)
    s.cube("Torso", kit, location=(0, 0, 0.7), scale=(0.5, 0.4, 1.4))
    s.cube("Head", kit, location=(0, 0, 1.55), scale=(0.3, 0.3, 0.3))
    return kit


def test_a_controller_makes_one_body_of_a_collection_instance(bpy):
    ground()
    kit, bpy.context.scene.frame_end, bpy.context.scene.render.fps = figure(), 4, 30
    hero = controlled(s.instance("Hero", kit), "CHARACTER", target=(0, -2, 0))
    controlled(s.instance("Dog", kit, location=(3, 0, 0)), "GOVERNOR", goal="FOLLOW", leader=hero)
    tram = controlled(s.instance("Tram", kit, location=(8, 0, 0)), "PATH", curve=line())
    controlled(s.instance("Wagon", kit, location=(6, 0, 0)), "PATH", leader=tram)
    result = s.exported()
    dog, character, train = result.scene.controllers
    assert (dog.route.leader, character.body, train.wagons) == ("Hero", "Hero", ("Wagon",))
    assert len(result.scene.entries) == 5 and result.codes == []
    capsule = result["Hero"].colliders[0].shape
    assert capsule.height + 2 * capsule.radius == pytest.approx(1.7)

    bpy.ops.rigidkit.bake()
    bpy.context.scene.frame_set(4)
    assert s.shown()["Hero/Head"][:3, 3] == pytest.approx((0, -0.2, 1.55), abs=0.01)


def test_to_follow_an_instanced_car_is_to_follow_its_chassis(bpy):
    garage = s.collection("Garage")
    rig(*model(into=garage))
    taxi = s.instance("Taxi", garage, location=(9, 0, 0))
    controlled(s.cube("Dog", location=(5, 0, 0)), "GOVERNOR", goal="FOLLOW", leader=taxi)
    dog = next(each for each in s.exported().scene.controllers if each.body == "Dog")
    assert dog.route.leader == "Taxi/Car"


def test_rig_vehicle_takes_wheels_that_are_collection_instances(bpy):
    car, _ = model([])
    kit = s.collection("Wheel", linked=False)
    tire = solid("Tire", wheel_points((0, 0, 0)), np.eye(4), kit)
    solid("Rim", wheel_points((0, 0, 0), radius=0.2), np.eye(4), kit)
    wheels = [s.instance("Corner", kit, location=(*place, RADIUS)) for place in FOUR]
    tire.rigidkit.role = "PROP"
    with pytest.raises(RuntimeError, match="bodies of their own"):
        rig(car, wheels)
    tire.rigidkit.role = "AUTO"
    rig(car, wheels)
    result = s.exported()
    tires = result.scene.controllers[0].tires
    assert [each.radius for each in tires] == pytest.approx([RADIUS] * 4, abs=1e-3)
    assert len(result.scene.entries) == 5


@pytest.mark.parametrize("kind", ["CHARACTER", "GOVERNOR", "PATH"])
def test_a_new_controller_has_the_same_metres_under_any_unit_scale(bpy, kind):
    from rigidkit.addon.settings.controls import read_control

    controls = []
    for unit in (1, 0.01):
        bpy.context.scene.unit_settings.scale_length = unit
        select(obj := s.cube())
        bpy.ops.rigidkit.set_controller(type=kind)
        controls.append(vars(read_control(obj, unit, str)))
    assert controls[1] == controls[0]
    group = getattr(obj.rigidkit.controller, kind.lower())
    group.speed = 7
    bpy.ops.rigidkit.set_controller(type=kind)
    assert group.speed == 7


def test_the_panel_offers_a_mass_to_what_has_one():
    car, wheels = model()
    settings = rig(car, wheels)
    hero = controlled(s.cube("Hero"), "CHARACTER")

    def shown(obj):
        layout = draw(obj, folded=False)
        return layout.pressed & {"Dynamic", "Animated"}, "rigidkit.weigh" in layout.operators

    assert shown(wheels[0]) == ({"Animated"}, False)
    assert shown(hero) == ({"Animated"}, True)
    settings.wheels = "JOINTS"
    car.update_tag()
    assert shown(wheels[0]) == ({"Dynamic"}, True)


def test_a_vehicle_is_the_same_on_a_steep_ramp_on_its_side_and_on_its_roof():
    garage = s.collection("Garage")
    rig(*model(into=garage))
    for number, tilt in enumerate([(50, 0, 0), (-90, 0, 30), (0, 90, 0), (0, -90, 0), (0, 180, 0)]):
        s.instance(
            "Wreck", garage, location=(9 + 9 * number, 0, 0), rotation_euler=np.radians(tilt)
        )
    result = s.exported()
    assert len(result.scene.controllers) == 6 and result.codes == []
    for vehicle in result.scene.controllers:
        assert (*vehicle.forward, *vehicle.up) == pytest.approx((0, -1, 0, 0, 0, 1), abs=1e-4)


def test_a_body_that_a_controlled_parent_leaves_behind_is_reported():
    tram = controlled(s.cube("Tram"), "PATH", curve=line())
    s.cube("Bell", parent=tram)
    s.cube("Zone", parent=tram).rigidkit.role = "TRIGGER"
    s.body(s.cube("Door", parent=tram, location=(0, 2, 0)), kinematic=True)
    s.cube("Cargo", parent=tram, location=(0, 0, 1)).rigidkit.role = "PROP"
    told = {(each.code, each.object) for each in s.exported().findings}
    assert told == {("parent-simulated", "Zone"), ("parent-simulated", "Door")}


def test_the_remedy_for_a_keyframed_leader_leaves_no_finding():
    lure = s.keyed(s.add("Lure"), "location", {1: (0, 9, 0), 10: (9, 9, 0)})
    controlled(s.cube("Dog"), "GOVERNOR", goal="FOLLOW", leader=lure)
    assert s.exported().codes == ["leader-still"]
    controlled(lure, "DUMMY", motion="ANIMATED")
    result = s.exported()
    assert result.codes == [] and result.scene.controllers[0].route.leader == "Lure"


def test_a_patrol_tells_that_its_curve_does_not_move():
    beat = s.keyed(line(), "location", {1: (0, 0, 0), 10: (0, 9, 0)})
    controlled(s.cube("Guard"), "GOVERNOR", goal="PATROL", curve=beat)
    assert s.exported().codes == ["path-curve-moves"]


def test_a_mesh_that_holds_a_constraint_keeps_its_controller_panel(bpy):
    select(tram := s.body(controlled(s.cube("Tram"), "PATH")))
    bpy.ops.rigidbody.constraint_add()
    assert draw(tram).menus["rigidkit.set_controller"] == "Path"
    assert "rigidkit.set_controller" not in draw(s.constraint("Pin", "POINT", tram, None)).menus


def test_stretch_fast_leaves_characters_and_vehicles_as_they_stand(bpy):
    car, wheels = model()
    rig(car, wheels)
    for obj in (car, controlled(s.cube("Hero"), "CHARACTER"), s.cube("Shot")):
        obj.rigidkit.role = "PROJECTILE"
    plain = s.exported()
    bpy.context.scene.rigidkit.stretch_fast = True
    result = s.exported()
    changed = [name for name in ("Car", "Hero", "Shot") if result[name] != plain[name]]
    assert changed == ["Shot"]
