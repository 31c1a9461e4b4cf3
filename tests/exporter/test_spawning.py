"""Templates: what the artist's tick disables, and the copies that a world makes of them."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from hand_built import build, empty, instance, thing
from lively_scene import lively_scene
from rigidkit import engine as rk
from rigidkit.engine import Body, Box, Sphere, WorldSettings
from rigidkit.exporter import RigidKitError, load, save
from rigidkit.exporter.checks.checking import check
from rigidkit.exporter.checks.subject import Subject
from rigidkit.exporter.properties import Property
from rigidkit.exporter.scene import Placement, Scene, SceneBody
from rigidkit.exporter.settings import Settings
from rigidkit.exporter.soft.entry import SceneSoftBody
from rigidkit.exporter.source import GameSettings, RigidBody
from rigidkit.exporter.templates import at_start, named_in

BOX, TEMPLATE = RigidBody(shape="box"), GameSettings(template=True)
QUARTER = (0, 0, math.sqrt(0.5), math.sqrt(0.5))  # takes X to Y


def states(scene):
    return {each.name: (each.enabled, each.spawns_with) for each in named_in(scene)}


def test_a_template_takes_along_what_is_under_it_and_is_no_part_of_its_parent():
    result = build(
        thing("Gun", rigid_body=BOX),
        thing("Flash", parent="Gun", game=TEMPLATE),
        empty("Squad", game=TEMPLATE),
        thing("Guard", parent="Squad", rigid_body=BOX),
        thing("Helmet", parent="Guard"),
        empty("Nothing", game=TEMPLATE),
    )
    assert states(result.scene) == {
        "Gun": (True, None),
        "Flash": (False, None),
        "Squad": (False, None),
        "Guard": (False, "Squad"),
    }
    assert not result.findings


def test_an_instance_is_a_template_only_by_its_instancer():
    scene = build(
        empty("Here"),
        empty("Later", game=TEMPLATE),
        instance("Here", "Crate", rigid_body=BOX, game=TEMPLATE),
        instance("Later", "Crate", rigid_body=BOX),
    ).scene
    assert states(scene) == {
        "Here/Crate": (True, None),
        "Later": (False, None),
        "Later/Crate": (False, "Later"),
    }


def test_inertia_scale_and_continuous_reach_the_body():
    plain, tuned = build(
        thing("A", rigid_body=BOX),
        thing("B", rigid_body=BOX, game=GameSettings(inertia_scale=2.5, continuous=True)),
    ).scene.bodies
    assert np.array(tuned.body.inertia) == approx(2.5 * np.array(plain.body.inertia))
    assert (plain.body.continuous, tuned.body.continuous) == (False, True)


def test_the_checks_do_not_judge_a_template_where_it_stands():
    def codes(enabled):
        ground = Body(Box((9, 9, 1)), name="Ground", motion="static")
        stray = Body(Sphere(0.5), name="Stray", position=(20, 0, 0), enabled=enabled)
        scene = Scene(bodies=(SceneBody(ground), SceneBody(stray)))
        return [each.object for each in check(Subject(scene, Settings())).findings]

    assert (codes(True), codes(False)) == (["Stray"], [])


def flail():
    """A ball on an arm, which a marker holds together with a rope; and a weight that is tied on."""
    ball = Body(Sphere(0.1), name="Ball", position=(2, 0, 0), velocity=(0, 1, 0), enabled=False)
    weight = Body(
        Sphere(0.1), name="Weight", position=(2, 0, -1), velocity=(0, 1, 0), enabled=False
    )
    rope = rk.Rope([(1, 0, 1), (1, 0, 2)], name="Tassel", enabled=False)
    fuse = {"fuse": Property("timer", 0.0)}
    return Scene(
        WorldSettings(gravity=(0, 0, 0)),
        (SceneBody(ball, properties=fuse, spawns_with="Flail"), SceneBody(weight)),
        markers=(Placement("Flail", (1, 0, 0), enabled=False),),
        joints=(rk.Hinge("Ball", name="Arm", position=(1, 0, 0)), rk.Fixed("Weight", "Ball")),
        soft_bodies=(SceneSoftBody(rope, spawns_with="Flail"),),
    )


def test_a_copy_is_moved_as_one_and_leaves_the_template_alone():
    world = flail().world()
    world.step(1)
    assert world.spawn("Flail", (10, 0, 0), QUARTER) == "Flail#1"
    assert world.pose("Flail#1")[0] == approx((10, 0, 0))
    assert world["Weight#1"].position == approx((10, 1, -1))
    assert world.soft_bodies[1].positions == approx(np.array([(10, 0, 1), (10, 0, 2)]))
    world.step(0.5)  # at 1 rad/s about the copy's own pivot
    assert world["Ball#1"].position == approx((10 - math.sin(0.5), math.cos(0.5), 0), abs=0.01)
    assert world.properties("Ball#1") == {"fuse": approx(0.5)}
    assert world["Ball"].position == (2, 0, 0) and not world["Ball"].enabled

    before = world.snapshot()
    world.despawn("Flail#1")
    assert (len(world.bodies), len(world.joints), len(world.soft_bodies)) == (2, 2, 1)
    assert world.spawn("Flail") == "Flail#2"
    world.restore(before)
    assert world.properties("Ball#1") == {"fuse": approx(0.5)} and world.spawn("Flail") == "Flail#2"


def test_bad_spawns_say_why_and_add_nothing():
    world = flail().world()
    with pytest.raises(KeyError, match="nothing in the scene is named 'Mace'"):
        world.spawn("Mace")
    with pytest.raises(ValueError, match="position"):
        world.spawn("Flail", (0, math.nan, 0))
    with pytest.raises(KeyError, match="no copy is named 'Flail'"):
        world.despawn("Flail")
    assert len(world.bodies) == 2
    with pytest.raises(ValueError, match="spawn what it came from"):
        world.spawn(world.spawn("Flail"))


def test_a_copy_of_a_whole_level_runs_as_the_level_does():
    def part(entry):
        return replace(entry, body=replace(entry.body, enabled=False), spawns_with="All")

    scene = lively_scene()
    scene = replace(scene, surroundings=tuple(s for s in scene.surroundings if s._bodies))
    parts = {key: tuple(map(part, getattr(scene, key))) for key in ("bodies", "soft_bodies")}
    plain = scene.world()
    copied = replace(scene, markers=(Placement("All", enabled=False),), **parts).world()
    copied.spawn("All", (64, 0, 0))
    for world in (plain, copied):
        world.step(0.3)
    for name in (each.name for each in scene.bodies):
        moved = np.add(plain[name].position, (64, 0, 0))
        assert copied[f"{name}#1"].position == approx(moved, abs=1e-3), name
    count = len(plain.bodies)
    copied.despawn("All#1")
    assert len(copied.bodies) == count


def test_a_controller_that_is_partly_a_template_waits_and_is_copied_whole():
    engine = Body(Sphere(0.5), name="Engine", motion="kinematic", enabled=False)
    wagon = Body(Sphere(0.5), name="Wagon", motion="kinematic", position=(-2, 0, 0))
    truck = Body(Sphere(0.5), name="Truck", position=(0, 9, 0))
    wheel = Body(Sphere(0.3), name="Wheel", position=(1, 9, 0), enabled=False)
    scene = Scene(
        bodies=tuple(map(SceneBody, (engine, wagon, truck, wheel))),
        joints=(rk.Wheel("Wheel", "Truck", name="Hub", spin=rk.Freedom(motor=rk.Motor(0, 0))),),
        controllers=(
            rk.PathFollower("Engine", [(-9, 0, 0), (9, 0, 0)], wagons=["Wagon"]),
            rk.Vehicle("Truck", [rk.Tire(0.3, joint="Hub")]),
        ),
    )
    assert at_start(scene).controllers == ()
    world = scene.world()
    world.spawn("Engine", (0, 0, 5))
    world.step(0.5)
    assert world["Wagon"].position == (-2, 0, 0)
    assert world["Wagon#1"].position == approx((-1.5, 0, 5))
    with pytest.raises(ValueError, match="has not started"):
        world["Truck"].controller.throttle = 1
    world["Wheel"].enabled = True
    assert world["Truck"].controller.throttle == 0


def test_a_file_whose_part_names_no_template_is_refused(tmp_path):
    save(flail(), path := tmp_path / "flail.rk.json")
    assert load(path) == flail()
    path.write_text(path.read_text().replace('"spawns_with": "Flail"', '"spawns_with": "Mace"'))
    with pytest.raises(RigidKitError, match=r'bodies\[0\].spawns_with.*"Mace"'):
        load(path)
