"""The sample files: what they hold, that they export cleanly, and that they come to rest."""

import math
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from conftest import ROOT
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
)
from rigidkit.exporter.pipeline import prepare

FOLDER = ROOT / "sample_blends"
NAMES = ("level", "stack", "gallery", "machines", "props")
CLOTHS = ("flag", "cape")  # tests/conformance/test_cloth_samples.py simulates them
# How far each body is placed above where it must rest, in metres. All others start at rest.
DROPS = {
    "level": {"Ball": 0.7},
    "stack": {},
    "gallery": {
        **dict.fromkeys(("Crate", "Ball", "Pill", "Barrel", "Bollard", "Gem", "Table"), 0.2),
        "Die": 0.5,  # through the bowl's mouth, to its floor
    },
}

pytestmark = pytest.mark.blender


@pytest.fixture(scope="module")
def exported(_blender):
    from rigidkit.addon.files import read_file

    return cache(lambda name, folder=FOLDER: prepare(read_file(folder / f"{name}.blend")))


def by_name(things):
    return {thing.name: thing for thing in things}


def shape_types(item):
    return [type(collider.shape) for collider in item.body.colliders]


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.blend")))
def test_a_sample_is_small_opens_in_4_2_and_names_no_folder(name):
    zstandard = pytest.importorskip("zstandard", reason="it comes with the bpy wheel")
    path = FOLDER / f"{name}.blend"
    with path.open("rb") as file:
        content = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True).read()
    assert path.stat().st_size < 300_000
    assert content.startswith(b"BLENDER-v402")
    # A string that starts with one slash; two stand for the file's own folder. "DATA" begins
    # the file's next block, after whatever bytes ended the last.
    assert re.findall(rb"(?<![ -~])/[A-Za-z]{3,}(?:/[ -~]*)?(?<!DATA)\0", content) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_exports_with_no_warning(exported, name):
    scene, findings = exported(name)
    assert len(scene.bodies) > 15
    assert [finding for finding in findings if finding.severity != "note"] == []


@pytest.mark.parametrize("name", CLOTHS)
def test_a_cloth_sample_needs_no_advice(exported, name):
    scene, findings = exported(name)
    (cloth,) = (entry.sources[0] for entry in scene.scenery if entry.sources[0].cloth_setup)
    assert (cloth.name, cloth.cloth.loop) == (name.title(), "best")
    assert findings == ()


@pytest.mark.parametrize("name", DROPS)
def test_a_sample_comes_to_rest_where_it_should(exported, name):
    world = exported(name)[0].world()
    world.step(5)
    moving = [body for body in world.bodies if body.definition.motion == "dynamic"]
    assert set(DROPS[name]) <= {body.name for body in moving}
    for body in moving:
        expected = np.subtract(body.definition.position, (0, 0, DROPS[name].get(body.name, 0)))
        assert body.position == pytest.approx(expected, abs=0.03), body.name
    assert [body.name for body in moving if not body.asleep] == []


def test_the_level_shows_each_role_and_each_type_of_property(exported):
    scene, _ = exported("level")
    bodies = by_name(scene.bodies)
    roles = {"Island": "terrain", "Crate": "prop", "Player": "actor", "Coin": "collectible"}
    assert {name: bodies[name].role for name in roles} == roles
    assert shape_types(bodies["Player"]) == [Capsule]
    assert shape_types(bodies["Island"]) == [TriangleMesh]
    assert Box in shape_types(bodies["Gate"]) and len(shape_types(bodies["Gate"])) > 2
    assert bodies["Exit"].body.trigger and bodies["Coin"].body.trigger
    assert [marker.name for marker in scene.markers] == ["Spawn"]
    types = sorted(value.type for value in bodies["Player"].properties.values())
    assert types == ["array", "bool", "float", "group", "int", "reference", "string", "timer"]


def test_the_menhirs_collider_is_decimated(exported):
    (collider,) = by_name(exported("level")[0].bodies)["Menhir"].body.colliders
    assert len(collider.shape.triangles) == 0.3 * 1280


def test_the_gallery_shows_every_shape(exported):
    bodies = by_name(exported("gallery")[0].bodies)
    expected = {
        "Crate": [Box],
        "Ball": [Sphere],
        "Pill": [Capsule],
        "Barrel": [Cylinder],
        "Bollard": [Cone],
        "Gem": [Hull],
        "Bowl": [TriangleMesh],
        "Table": [Box] * 5,
    }
    assert {name: shape_types(bodies[name]) for name in expected} == expected


def test_the_props_get_the_shapes_that_they_were_modelled_from(exported):
    bodies = by_name(exported("props")[0].bodies)
    expected = {
        "Ball": [Sphere],
        "Barrel": [Cylinder],
        "Crate": [Box],
        "Egg": [MultiSphere],
        "Table": [Box] * 5,
        "Chair": [Box] * 7,
        "Doorway": [Box] * 3,
        "Pylon": [Box, Cone],
        "Hammer": [Box, Cylinder],
        "Dumbbell": [Cylinder, Sphere, Sphere],
        "Hill": [TriangleMesh],
    }
    assert {name: sorted(shape_types(bodies[name]), key=str) for name in expected} == expected


def test_the_props_stand_and_the_vessels_hold_a_marble(exported):
    world = exported("props")[0].world()
    floors = {"Mug": 0.008, "Bucket": 0.012}
    for name in floors:
        start = np.add(world[name].position, (0, 0, 0.15))
        world.add(Body(Sphere(0.015), name=f"In {name}", mass=0.02, position=start))
    world.step(1.5)
    for name, floor in floors.items():
        height = world[f"In {name}"].position[2] - world[name].position[2]
        assert height == pytest.approx(floor + 0.015, abs=0.011), name
        assert math.dist(world[f"In {name}"].position[:2], world[name].position[:2]) < 0.11
    for name in ("Table", "Chair", "Barrel", "Crate", "Arch", "Pylon", *floors):
        assert world[name].position == pytest.approx(world[name].definition.position, abs=0.05)


def test_the_machines_do_what_they_show(exported):
    scene = exported("machines")[0]
    world = scene.world()

    def moved(name):
        return np.subtract(world[name].position, world[name].definition.position)

    world.step(3)
    assert moved("Cargo") == pytest.approx((0, 0, 2.13), abs=0.01), "the lift is at the top"
    world.step(3)
    assert moved("Cargo") == pytest.approx((0, 0, 0), abs=0.01)
    assert world["Sails"].angular_velocity == pytest.approx((0, -1, 0), abs=0.01)
    assert moved("Pad") == pytest.approx((0, 0, -(10 + 20) * 9.81 / 1962), abs=0.01)
    assert moved("Crate on ice")[1] < -2.9 and np.abs(moved("Crate on sand")).max() < 0.01
    assert np.abs(moved("Barrel")).max() < 0.15, "the bridge holds"
    assert moved("Target")[0] > 1 and world["Target"].position[2] > 0, "knocked off, onto the lawn"


def test_the_untagged_sample_has_no_physics(exported):
    scene, findings = exported("untagged")
    assert scene.bodies == ()
    assert [finding.code for finding in findings] == ["no-bodies"]


def test_the_untagged_samples_selection_tumbles_as_props_and_stays_in_the_yard(bpy):
    from rigidkit.addon.read import read

    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "untagged.blend"), use_scripts=False)
    bpy.context.scene.rigidkit.auto = True
    selection = {item.name: item for item in bpy.context.selected_objects}
    for item in selection.values():
        item.rigidkit.role = "PROP"
    scene, findings = prepare(read(bpy.context.scene))
    assert [finding for finding in findings if finding.severity != "note"] == []
    world = scene.world()
    world.step(4)
    fallen = [n for n, item in selection.items() if world[n].position[2] < item.location.z - 0.5]
    assert len(fallen) >= 10
    assert min(world[name].position[2] for name in selection) > 0, "the lawn's top"


def test_the_files_are_what_the_script_builds(bpy, exported, tmp_path):
    if bpy.app.version[:2] != (4, 2):
        pytest.skip("the samples are built with bpy 4.2")
    subprocess.run([sys.executable, FOLDER / "build.py", "-o", tmp_path], check=True, timeout=120)
    for name in (*NAMES, *CLOTHS, "untagged"):
        built, stored = exported(name, tmp_path)[0], exported(name)[0]
        assert list(by_name(built.joints)) == list(by_name(stored.joints))
        assert list(by_name(built.scenery)) == list(by_name(stored.scenery))
        for new, old in zip(built.bodies, stored.bodies, strict=True):
            assert (new.name, new.properties) == (old.name, old.properties)
            assert shape_types(new) == shape_types(old)
            # Not to the bit: sines differ in their last place between machines.
            assert new.body.position == pytest.approx(old.body.position, abs=1e-5)
            assert new.body.mass == pytest.approx(old.body.mass, rel=1e-3)
