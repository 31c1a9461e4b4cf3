"""Rig Vehicle, its presets and its panel, against the measures that the models were built to."""

import math
import re

import numpy as np
import pytest
import staging as s
from recording import draw
from scipy.spatial.transform import Rotation

from conftest import ROOT
from rigidkit.engine import Cylinder, Wheel

pytestmark = pytest.mark.usefixtures("bpy")

RADIUS, WIDTH, G = 0.35, 0.25, 9.81
FOUR = [(x, y) for y in (-1.3, 1.3) for x in (0.8, -0.8)]


def solid(name, points, place, into=None):
    """The hull of `points`, given in the world, on an object whose matrix is `place`."""
    from mathutils import Matrix

    from rigidkit.engine.hull import convex_hull

    local = (points - place[:3, 3]) @ np.linalg.inv(place[:3, :3]).T
    mesh = s.blender().data.meshes.new(name)
    mesh.from_pydata(local.tolist(), [], convex_hull(local).tolist())
    return s.add(name, mesh, into, matrix_world=Matrix(place.tolist()))


def wheel_points(hub, radius=RADIUS, width=WIDTH, sides=9, steer=0):
    """With an odd number of sides, the middle of its bounds is not its hub."""
    turns = np.arange(sides) * math.tau / sides
    ring = [(x, radius * np.cos(a), radius * np.sin(a)) for a in turns for x in (-width, width)]
    return Rotation.from_euler("z", steer, True).apply(np.multiply(ring, (0.5, 1, 1))) + hub


def box_points(size, center):
    return (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * size + center


def model(places=FOUR, *, size=1.0, heading=0, matrices=None, names=None, into=None):
    """A body 4 m by 1.8 m by 1 m that faces -Y until it is turned. Returns it and its wheels."""
    turn = Rotation.from_euler("z", heading, True)
    clouds = [box_points((1.8, 4, 1), (0, 0, 0.8)), *(wheel_points((*p, RADIUS)) for p in places)]
    names = ["Car", *(names or (f"Wheel {number}" for number in range(len(places))))]
    matrices = matrices or [np.eye(4)] * len(clouds)
    made = zip(names, clouds, matrices, strict=True)
    car, *wheels = (solid(name, size * turn.apply(c), place, into) for name, c, place in made)
    return car, wheels


def select(*objects):
    layer = s.blender().context.view_layer
    layer.update()
    for obj in layer.objects:
        obj.select_set(obj in objects)
    layer.objects.active = objects[0]


def rig(car, wheels, **options):
    select(*wheels, car)
    assert s.blender().ops.rigidkit.rig_vehicle(**options) == {"FINISHED"}
    return car.rigidkit.controller.vehicle


def exported(name="Car"):
    """The vehicle, the bodies by name, and the whole result."""
    result = s.exported()
    vehicle = next(each for each in result.scene.controllers if each.body == name)
    return vehicle, {entry.name: entry.body for entry in result.scene.bodies}, result


def turned(body, vector):
    return Rotation.from_quat(body.rotation).apply(vector)


def hubs(vehicle, body):
    return turned(body, [tire.position for tire in vehicle.tires]) + body.position


def warnings(result):
    return {(each.code, each.object) for each in result.findings if each.severity == "warning"}


def ground():
    s.cube("Ground", location=(0, 0, -0.5), scale=(900, 900, 1)).rigidkit.role = "TERRAIN"


@pytest.mark.parametrize("seed", range(6))
def test_wheels_are_found_whatever_their_origins_scales_mirrors_and_parents(bpy, seed):
    from mathutils import Matrix

    chance = np.random.default_rng(seed)

    def matrix(rotation):
        place, scale = np.eye(4), chance.uniform(0.3, 3, 3) * chance.choice((-1, 1), 3)
        place[:3, :3], place[:3, 3] = rotation.as_matrix() * scale, chance.uniform(-3, 3, 3)
        return place

    heading = chance.uniform(0, 360)
    # The chassis' axes are upright, but neither Z nor -Y need be what it seems.
    own = Rotation.from_euler("xz", (90 * seed, heading + 25 * (seed % 2)), True)
    matrices = [matrix(own), *(matrix(Rotation.random(random_state=chance)) for _ in FOUR)]
    names = ["Tire.FL", "Tire.FR", "TireRearLeft", "tire_back_right"]
    car, wheels = model(heading=heading, matrices=matrices, names=names)
    folder = s.add("Folder", scale=(1, 2, 3), rotation_euler=(1, 2, 3))
    bpy.context.view_layer.update()
    wheels[0].parent, wheels[0].matrix_parent_inverse = folder, folder.matrix_world.inverted()
    rig(car, wheels)

    vehicle, bodies, result = exported()
    turn = Rotation.from_euler("z", heading, True)
    expected = turn.apply([(*place, RADIUS) for place in FOUR])
    assert hubs(vehicle, bodies["Car"]) == pytest.approx(expected, abs=1e-4)
    assert [tire.radius for tire in vehicle.tires] == pytest.approx([RADIUS] * 4, abs=1e-4)
    assert [tire.steers for tire in vehicle.tires] == [True, True, False, False]
    assert turned(bodies["Car"], vehicle.forward) == pytest.approx(turn.apply((0, -1, 0)), abs=1e-4)
    assert turned(bodies["Car"], vehicle.up) == pytest.approx((0, 0, 1), abs=1e-4)
    assert not warnings(result)

    car.matrix_world = Matrix.Translation((5, 0, 0)) @ car.matrix_world
    vehicle, bodies, _ = exported()
    assert hubs(vehicle, bodies["Car"]) == pytest.approx(expected + np.array((5, 0, 0)), abs=1e-4)


@pytest.mark.parametrize(
    ("places", "flip", "front", "steered"),
    [
        (FOUR, False, -1, 2),
        (FOUR, True, 1, 2),
        ([(0, 1.4), (0.8, -1.2), (-0.8, -1.2)], False, 1, 1),
        ([(x, y) for y in (1.5, -0.7, -1.5) for x in (0.8, -0.8)], False, 1, 2),
        ([(x, y) for y in (-1.6, -0.8, 0.8, 1.6) for x in (0.8, -0.8)], False, -1, 4),
        ([*FOUR, (0.54, 1.3), (-0.54, 1.3)], False, -1, 2),
    ],
    ids=["car", "flipped", "tricycle", "six", "eight", "twin tires"],
)
def test_the_front_axles_steer(places, flip, front, steered):
    rig(*model(places), flip=flip)
    vehicle, _, result = exported()
    assert len(vehicle.tires) == len(places) and vehicle.forward == (0, front, 0)
    assert [np.sign(t.position[1]) for t in vehicle.tires if t.steers] == [front] * steered
    assert not warnings(result)


def test_caps_go_with_their_wheel_and_spares_with_the_chassis():
    car, wheels = model()
    cap = solid("Cap", wheel_points((0.93, -1.3, RADIUS), 0.2, 0.04), np.eye(4))
    spare = solid("Spare", wheel_points((0.9, 0, 1.0)), np.eye(4))
    stone = s.cube("Stone", location=(9, 0, 0.5))
    rig(car, [*wheels, cap, spare, stone])
    assert (cap.parent, spare.parent, stone.parent) == (wheels[0], car, None)
    assert [tire.body for tire in exported()[0].tires] == [wheel.name for wheel in wheels]


def test_refusals_say_why_and_change_nothing(bpy):
    car, wheels = model()
    floor = s.cube("Floor", location=(0, 0, -0.5), scale=(30, 30, 1))
    abreast = solid("Third", wheel_points((0, -1.3, RADIUS)), np.eye(4))
    far = solid("Far", wheel_points((3, 1.3, RADIUS)), np.eye(4))
    for objects, why in (
        ([car, *wheels[:2]], "Car: The selection has 2 wheels"),
        ([car, *wheels[:2], abreast], "all on one axle"),
        ([floor, car, *wheels], "Floor: .* lies below the wheels"),
        (wheels, "only wheels"),
        ([car, *wheels, far], 'Far: It is too far from "Car"'),
        ([s.add("Empty")], "holds no mesh"),
    ):
        select(*objects)
        with pytest.raises(RuntimeError, match=why):
            bpy.ops.rigidkit.rig_vehicle()
    with pytest.raises(RuntimeError, match="holds no vehicle"):
        bpy.ops.rigidkit.vehicle_preset()
    assert not any(obj.parent or obj.is_property_set("rigidkit") for obj in bpy.data.objects)


def test_copies_and_instances_have_wheels_of_their_own(bpy):
    garage = s.collection("Garage")
    car, wheels = model(into=garage)
    rig(car, wheels)
    bpy.ops.object.duplicate()
    s.instance("Parked", garage, location=(10, 0, 0))
    result = s.exported()
    assert {each.body: each.tires[0].body for each in result.scene.controllers} == {
        "Car": "Wheel 0",
        "Car.001": "Wheel 0.001",
        "Parked/Car": "Parked/Wheel 0",
        "Parked/Car.001": "Parked/Wheel 0.001",
    }
    assert {len(each.tires) for each in result.scene.controllers} == {4}


def test_jointed_wheels_are_cylinders_with_a_mass_and_start_straight():
    car, wheels = model(FOUR[1:])
    wheels.append(solid("Bent", wheel_points((*FOUR[0], RADIUS), steer=25), np.eye(4)))
    s.body(wheels[0], mass=12)
    rig(car, wheels).wheels = "JOINTS"
    vehicle, bodies, result = exported()
    assert [tire.joint for tire in vehicle.tires] == [joint.name for joint in result.scene.joints]
    assert {(type(joint), joint.base) for joint in result.scene.joints} == {(Wheel, "Car")}
    bent, (collider,) = bodies["Bent"], bodies["Bent"].colliders
    assert collider.shape == Cylinder(RADIUS, WIDTH)
    assert np.abs(turned(bent, turned(collider, (0, 0, 1)))) == pytest.approx((1, 0, 0), abs=1e-5)
    hub = turned(bent, collider.position) + bent.position
    assert hub == pytest.approx((*FOUR[0], RADIUS), abs=1e-5)
    assert bent.mass == pytest.approx(250 * math.pi * RADIUS**2 * WIDTH, rel=1e-4)
    assert bodies["Wheel 0"].mass == 12
    assert "25°" in next(f.message for f in result.findings if f.code == "wheel-straightened")


@pytest.mark.parametrize(("wheels", "size"), [("RAYS", 1), ("JOINTS", 1), ("RAYS", 0.1)])
def test_it_stands_as_modelled_and_pulls_with_torque_over_radius(wheels, size):
    settings = rig(*model(size=size))
    settings.wheels = wheels
    ground()
    vehicle, bodies, result = exported()
    world = result.scene.world()
    world.step(0.25)
    assert world["Car"].position == pytest.approx((0, 0, 0), abs=0.002)
    world["Car"].controller.throttle = 0.5
    world.step(0.5)
    chassis, wheel = bodies["Car"].mass, bodies["Wheel 0"].mass
    force = 0.5 * settings.torque / (size * RADIUS) - 0.015 * (chassis + 4 * wheel) * G
    inertia = chassis + 4 * 1.5 * wheel  # a rolling cylinder takes half as much again
    assert -world["Car"].velocity[1] == pytest.approx(0.5 * force / inertia, rel=0.04)
    assert vehicle.tires[0].radius == pytest.approx(size * RADIUS)


def test_presets_scale_with_the_rig_and_not_with_the_unit(bpy):
    def tuned(preset, size, unit=1.0):
        s.start_over()
        bpy.context.scene.unit_settings.scale_length = unit
        car, wheels = model(size=size / unit)
        rig(car, wheels)
        select(wheels[2])
        bpy.ops.rigidkit.vehicle_preset(preset=preset)
        vehicle, bodies, _ = exported()
        return vehicle, bodies["Car"]

    (sports, body), (truck, _) = tuned("SPORTS_CAR", 1), tuned("TRUCK", 2)
    assert 0.29 <= sports.drag_coefficient <= 0.4 and sports.rolling_resistance == 0.015
    assert 0.6 <= truck.drag_coefficient <= 0.9 and 0.006 <= truck.rolling_resistance <= 0.01
    assert 1000 <= body.mass <= 1600 and RADIUS < body.center_of_mass[2] < 0.8
    toy, small = tuned("SPORTS_CAR", 0.25)
    ratios = small.mass / body.mass, toy.torque / sports.torque, toy.power / sports.power
    assert ratios == pytest.approx((0.25**3, 0.25**4, 0.25**3.5), rel=0.06)
    same, twin = tuned("SPORTS_CAR", 1, unit=0.01)
    for name in ("torque", "power", "frontal_area", "reverse_speed"):
        assert getattr(same, name) == pytest.approx(getattr(sports, name))
    assert twin.center_of_mass == pytest.approx(body.center_of_mass, abs=1e-5)
    assert same.tires[0].travel == sports.tires[0].travel


def test_rigging_keeps_a_stated_mass_and_rigging_again_the_tuning():
    car, wheels = model()
    s.body(car, mass=900)
    rig(car, wheels).torque = 1234
    rig(car, wheels, flip=True)
    vehicle, bodies, _ = exported()
    assert (bodies["Car"].mass, vehicle.torque, vehicle.forward) == (900, 1234, (0, 1, 0))


def test_the_panel_adds_up_the_settings():
    car, wheels = model()
    assert "rigidkit.rig_vehicle" in draw(car, folded=False).operators
    s.body(car, mass=1200)
    s.assign(rig(car, wheels), power=100, drag_coefficient=0.3, frontal_area=2, grip=0.8)
    air = 1.225 * 0.3 * 2 / 2
    top = np.roots([air, 0, 0.015 * 1200 * G, -100e3]).real.max()
    shown = draw(car, folded=False)
    assert f"Top Speed {3.6 * top:.0f} km/h It Takes 100 kW, 134 hp" in shown.text
    speeds = np.linspace(0, top, 10_000)
    distance = (1200 * speeds / (0.8 * 1200 * G + air * speeds**2)).mean() * top
    assert float(re.search(r"Stops In (\S+) m", shown.text)[1]) == pytest.approx(distance, rel=0.01)
    assert {"chassis", "steers", "radius"} <= set(draw(wheels[0], folded=False).fields)


def test_a_vehicle_can_be_put_together_by_hand_from_empties():
    car, _ = model([])
    s.assign(car.rigidkit.controller, type="VEHICLE")
    assert ("vehicle-no-wheels", "Car") in warnings(s.exported())
    for x, y in FOUR:
        controller = s.add("Hub", parent=car, location=(x, y, 0.4)).rigidkit.controller
        s.assign(s.assign(controller, type="WHEEL").wheel, use_radius=True, radius=0.4)
    vehicle, _, result = exported()
    assert [(t.radius, t.position) for t in vehicle.tires] == [(0.4, (*p, 0.4)) for p in FOUR]
    assert not warnings(result)


def test_what_hinders_a_vehicle_is_told():
    from rigidkit.exporter.findings import RigidKitError

    car, wheels = model()
    settings = rig(car, wheels)
    s.constraint("Hinge", "HINGE", s.body(car, linear_damping=0.5), s.body(wheels[0]))
    s.assign(s.cube("Stray").rigidkit.controller, type="WHEEL")
    wheels[1].rigidkit.shape = "BOX"
    car.rigidkit.center_of_mass = (0, 1.5, 0.5)
    for wheel in wheels:
        s.assign(wheel.rigidkit.controller.wheel, drives=False, use_radius=True, radius=0.04)
    _, bodies, result = exported()
    assert warnings(result) == {
        ("wheel-joint-left-out", "Hinge"),
        ("wheel-loose", "Stray"),
        ("vehicle-overrules", "Car"),
        ("vehicle-overrules", "Wheel 1"),
        ("vehicle-hindered", "Car"),
    }
    told = " ".join(each.message for each in result.findings)
    assert all(words in told for words in ("wheels drives", "tips over", "drags on the ground"))
    assert not result.scene.joints and bodies["Stray"].colliders
    settings.forward = "POS_X"
    with pytest.raises(RigidKitError, match=r"Car: .* Front is not an axis"):
        s.exported()


def test_the_overlay_draws_a_rim_on_each_wheel_and_the_travel_on_the_chassis():
    from rigidkit.addon.overlay.playing import RunPicture

    s.assign(rig(*model()), bump=0.1, droop=0.2)
    s.assign(s.add("Anchor").rigidkit.controller, type="DUMMY")
    picture = RunPicture(s.exported().scene)

    def ends(name, layer="wheels"):
        page, slot = picture.bodies.place_of(name)
        return page.layers[layer][slot][..., :3].reshape(-1, 3)

    reach = np.linalg.norm(ends("Wheel 3") - (*FOUR[3], RADIUS), axis=1)
    assert set(reach.round(4)) == {0, RADIUS}
    heights = ends("Car")[:, 2]
    assert (heights.min(), heights.max()) == pytest.approx((RADIUS - 0.2, RADIUS + 0.1))
    assert len(ends("Anchor", "colliders")) == 2 * 12  # an octahedron's edges


def test_a_truck_from_the_corpus_is_rigged_as_imported(bpy, shared):
    bpy.ops.import_scene.gltf(filepath=str(shared / "corpus/props/kenney/vehicle-truck-red.glb"))
    bpy.ops.rigidkit.rig_vehicle()
    vehicle, bodies, _ = exported("body")
    assert {t.body for t in vehicle.tires if t.steers} == {"wheel-front-left", "wheel-front-right"}
    origins = [bpy.data.objects[tire.body].matrix_world.translation for tire in vehicle.tires]
    assert hubs(vehicle, bodies["body"]) == pytest.approx(np.array(origins), abs=1e-3)


def test_the_sample_has_a_vehicle_of_each_kind_and_no_finding():
    from rigidkit.addon.files import read_file
    from rigidkit.exporter.pipeline import prepare

    scene, findings = prepare(read_file(ROOT / "sample_blends" / "drive.blend"))
    assert findings == ()
    assert {
        (each.body, len(each.tires), bool(each.tires[0].joint)) for each in scene.controllers
    } == {
        ("Sports Car", 4, False),
        ("Truck", 6, True),
    }
