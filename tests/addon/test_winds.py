"""Force fields against Blender's own simulation; the air and explosions from the panel."""

import itertools
import math

import numpy as np
import pytest
import staging as s
from live_checks import assert_true_to, catch_up
from recording import draw

from rigidkit.engine import Air, Explosion
from rigidkit.exporter import load

pytestmark = pytest.mark.usefixtures("bpy")

PLACES = [(2, 0.5, 1), (-1, 2, -1.5), (0.5, -1, 3), (-4, -3, 0.6), (1, -5, -2)]
TILT = (0.3, -0.4, 0.2)
WITHIN = {"use_min_distance": True, "distance_min": 2.5, "use_max_distance": True}
CASES = {
    "wind": ("WIND", {"strength": 60}),
    "wind that fades": ("WIND", {"strength": 200, "falloff_power": 1.5, "flow": 3}),
    "wind in front": ("WIND", {"strength": 60, "z_direction": "POSITIVE"}),
    "tube": ("WIND", {"strength": 90, "falloff_type": "TUBE", "radial_falloff": 0.7}),
    "cone": ("WIND", {"strength": 200, "falloff_type": "CONE", "radial_falloff": 0.3}),
    "force": ("FORCE", {"strength": 50}),
    "shell": ("FORCE", {"strength": 30, "falloff_power": 2, "distance_max": 5, **WITHIN}),
    "line": ("FORCE", {"strength": 50, "shape": "LINE", "falloff_power": 1}),
    "plane": ("FORCE", {"strength": 50, "shape": "PLANE", "z_direction": "NEGATIVE"}),
    "gravitation": ("FORCE", {"strength": -100, "use_gravity_falloff": True}),
    "vortex": ("VORTEX", {"strength": 4, "falloff_power": 0.5, "flow": 0.5}),
    "point vortex": ("VORTEX", {"strength": 8, "shape": "POINT"}),
    "drag": ("DRAG", {"linear_drag": 0.02, "quadratic_drag": 3}),
}


def field(kind, name="Field", **settings):
    bpy = s.blender()
    bpy.ops.object.effector_add(type=kind, rotation=TILT)
    obj = s.assign(bpy.context.object, name=name)
    s.assign(obj.field, **settings)
    return obj


def boxes(places=PLACES):
    """Weightless, and passing through each other."""
    s.blender().context.scene.use_gravity = False
    usual = {"linear_damping": 0, "collision_shape": "BOX", "collision_collections": [False] * 20}
    return [s.body(s.cube(f"Box{n}", location=at), **usual) for n, at in enumerate(places)]


def both_moves(bodies, seconds=1):
    """(N, 3) each: how far the bodies go here, and in Blender. In its units."""
    scene = s.blender().context.scene
    start = np.array([obj.location for obj in bodies])
    world = s.exported().scene.world()
    world.step(seconds)
    ours = np.array([world[obj.name].position for obj in bodies]) / scene.unit_settings.scale_length
    s.play(1, 1 + round(seconds * scene.render.fps))
    return ours - start, np.array([obj.matrix_world.translation for obj in bodies]) - start


def assert_alike(ours, blenders, within=0.03):
    sizes = np.linalg.norm(blenders, axis=1)
    assert sizes.max() > 0.1
    assert (np.linalg.norm(ours - blenders, axis=1) <= within * sizes + 1e-4).all()


@pytest.mark.parametrize("case", CASES)
def test_a_field_moves_boxes_as_blenders_does(case):
    bodies, (kind, settings) = boxes(), CASES[case]
    field(kind, **settings)
    if kind == "DRAG":
        field("FORCE", "Push", strength=100)
    assert_alike(*both_moves(bodies))


def test_the_frame_rate_the_weights_and_a_mirror_count(bpy):
    bodies, scene = boxes(), bpy.context.scene
    scene.render.fps = 60
    s.assign(scene.rigidbody_world.effector_weights, all=0.5, wind=0.8)
    field("WIND", strength=300).scale = (2, 1, -3)
    field("VORTEX", "Whirl", strength=12)
    assert_alike(*both_moves(bodies))


@pytest.mark.parametrize("gravity", [-9.81, -5])
def test_a_unit_scale_keeps_the_paths(bpy, gravity):
    """Gravity at its default stays the Earth's, so a quarter of the size takes half the time."""
    bodies, scene = boxes(), bpy.context.scene
    scene.gravity.z = gravity
    field("VORTEX", strength=4, falloff_power=0.5)
    field("FORCE", "Push", strength=300, use_gravity_falloff=True, flow=0.3)
    field("DRAG", "Brake", linear_drag=0.01, quadratic_drag=0.2)
    scene.unit_settings.scale_length = 0.25
    world = s.exported().scene.world()
    world.step(0.5 if gravity == -9.81 else 1)
    s.play(1, 25)
    ours = np.array([world[obj.name].position for obj in bodies]) * 4
    blenders = np.array([obj.matrix_world.translation for obj in bodies])
    assert_alike(ours - PLACES, blenders - PLACES)


def test_keyed_strength_and_motion_play_as_in_blender(bpy):
    bodies, bpy.context.scene.frame_end = boxes(), 60
    push = s.keyed(field("FORCE"), "field.strength", {1: 20, 20: 40, 50: 10})
    s.keyed(push, "location", {1: (0, 0, 0), 50: (-2, -1, 0)})
    assert_alike(*both_moves(bodies, seconds=2))


def test_noise_has_blenders_statistics(bpy):
    (box,), scene = boxes(PLACES[:1]), bpy.context.scene
    scene.rigidkit.tick_rate = 24
    box.rigidkit.never_sleeps = True
    field("WIND", strength=0, flow=0, noise=10, seed=5).rotation_euler = (0, 0, 0)
    world, states = s.exported().scene.world(), []
    for frame in range(1, 251):
        scene.frame_set(frame)
        states.append((world[box.name].velocity[2], box.matrix_world.translation.z))
        world.step(1 / 24)
    speeds, places = np.array(states).T
    ours, blenders = np.diff(speeds) * 24, np.diff(places, 2) * 24**2
    assert ours.mean() == pytest.approx(blenders.mean(), abs=0.03)
    assert ours.std() == pytest.approx(blenders.std(), rel=0.2)


def test_turbulence_has_blenders_statistics():
    bodies = boxes(list(itertools.product(np.arange(5) * 3.3, repeat=3)))
    field("TURBULENCE", strength=20, size=2)
    ours, blenders = both_moves(bodies, seconds=0.5)
    spread = math.sqrt(blenders.var(axis=0).sum())
    assert math.sqrt(ours.var(axis=0).sum()) == pytest.approx(spread, rel=0.2)
    assert ours.mean(axis=0) == pytest.approx(blenders.mean(axis=0), abs=0.3 * spread)


def test_fields_ride_on_bodies_and_in_instances_and_survive_the_file(bpy, tmp_path):
    bpy.context.scene.frame_end = 25
    kit = s.collection("Kit", linked=False)
    cart = s.body(s.cube("Cart", kit), kinematic=True)
    s.keyed(cart, "rotation_euler", {1: (0, 0, 0), 25: (0, math.pi / 2, 0)})
    fan = s.assign(field("WIND", "Fan"), parent=cart, location=(0, 0, 1))
    bpy.context.scene.collection.objects.unlink(fan)
    kit.objects.link(fan)
    s.instance("One", kit, location=(10, 0, 0), scale=(2, 2, 2))
    s.keyed(field("FORCE", "Pulse"), "field.strength", {1: 0, 25: 48}).select_set(True)
    bpy.ops.rigidkit.set_field_loop()
    result = s.exported()
    assert [finding.code for finding in result.findings] == []
    carried, pulse = result.scene.surroundings
    assert (carried.name, carried.body, carried.keyframes) == ("One/Fan", "One/Cart", None)

    bpy.ops.rigidkit.export(filepath=str(tmp_path / "fans"))
    assert load(tmp_path / "fans.rkb").surroundings == (carried, pulse)
    world = result.scene.world()
    world.step(1)
    assert world.surroundings[0].position == pytest.approx((12, 0, 0), abs=1e-4)
    world.step(13 / 24)  # a loop lasts 25 frames
    assert world.surroundings[1].strength == pytest.approx(1, abs=0.03)


def test_what_is_not_held_is_reported(bpy):
    boxes(PLACES[:1])
    field("HARMONIC", "Spring")
    field("WIND", "Absorbed", use_absorption=True)
    field("WIND", "Idle", apply_to_location=False)
    field("VORTEX", "Weightless")
    s.assign(field("WIND", "Hidden"), hide_viewport=True, hide_render=True)
    s.keyed(field("WIND", "Keyed"), "field.flow", {1: 0, 9: 1})
    chosen = s.collection("Chosen")
    for obj in list(bpy.context.scene.objects):
        chosen.objects.link(obj)
    field("WIND", "Outside")
    s.assign(bpy.context.scene.rigidbody_world.effector_weights, vortex=0, collection=chosen)
    result = s.exported()
    assert {(f.code, f.object) for f in result.findings if "Box" not in f.object} == {
        ("force-field-not-exported", "Spring"),
        ("field-approximated", "Absorbed"),
        ("setting-keyframed", "Keyed"),
        *(("field-left-out", name) for name in ("Idle", "Weightless", "Hidden", "Outside")),
    }
    assert [each.name for each in result.scene.surroundings] == ["Absorbed", "Keyed"]


def test_the_panels_make_air_and_an_explosion(bpy):
    scene, wind = bpy.context.scene, field("WIND", strength=48)
    scene.unit_settings.scale_length = 0.5
    s.body(s.cube())
    assert "Pushes each body with 2 N" in draw(wind, folded=False).text
    empty = s.add("Mine", location=(2, 0, 0))
    assert not any(block.is_property_set("rigidkit") for block in (scene, wind))
    assert {"rigidkit.set_air", "rigidkit.set_explosion"} <= set(draw(empty).operators)
    assert not empty.is_property_set("rigidkit")

    bpy.ops.rigidkit.set_air()
    bpy.ops.rigidkit.set_explosion()
    scene.rigidkit.air.wind = (20, 0, 0)
    shown = draw(empty).text
    assert "crate with 64.3 N" in shown and "at 10 m/s" in shown
    air, _, explosion = s.exported().scene.surroundings
    assert air == Air(wind=(10, 0, 0))
    assert explosion == Explosion(name="Mine", position=(1, 0, 0), time=1)


def test_the_live_model_follows_a_fields_settings(bpy):
    scene, wind = bpy.context.scene, field("WIND")
    s.body(s.cube())
    assert_true_to(catch_up(scene), scene)
    wind.field.use_absorption = True
    assert [finding.code for finding in catch_up(scene).findings] == ["field-approximated"]
    scene.rigidbody_world.effector_weights.wind = 0
    assert [finding.code for finding in catch_up(scene).findings] == ["field-left-out"]
