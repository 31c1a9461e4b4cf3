"""The Godot export, in Godot, on both of its physics back ends."""

from dataclasses import replace

import numpy as np
import pytest
from staging import add, assign, blender, body, cube, keyed, modifier

from gltf_exports import scene_of
from godot_exports import save
from rigidkit import engine as rk
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.scene import Placement

from .godot_cases import CASES, CUBE, SECONDS
from .readers import godot_project

ENGINES = ("GodotPhysics3D", "Jolt Physics")
NAMES = [
    *("Crate.001", "Crate_001", "crate_001", 'say "hi"\\', "a/b:c@d%e", "..", " ", "two\nlines"),
    *("🧱", "wall-noimp", "front_wheel.002", "a$col", "x-colonly_col", "Joints", "Skeleton3D"),
    *("AnimationPlayer", "CollisionShape3D", "RigidKit", "[node]", "; x", "Mesh", "Node"),
]
TEXT = 'a "quoted" \\ line\nand\tanother 🧱 ]'
PROPERTIES = {
    "health": Property("int", -(2**52)),
    "speed": Property("float", 2.0),
    "tiny": Property("float", 1e-30),
    "open": Property("bool", False),
    "age": Property("timer", 0.5),
    TEXT: Property("string", TEXT),
    "rigidkit": Property("array", (Property("int", 1), Property("string", ""))),
    "_edit_lock_": Property("group", {"gold": Property("int", 5)}),
    "door": Property("reference", Reference("object", NAMES[3])),
    "paint": Property("reference", Reference("material", "Red")),
    "nothing": Property("reference", None),
}


def named():
    """A row of bodies, each welded to the world, and a marker."""
    bodies = [rk.Body(CUBE, name=name, position=(2 * x, 0, 0)) for x, name in enumerate(NAMES)]
    scene = scene_of(*bodies, joints=[rk.Fixed(name, name=name) for name in NAMES])
    return replace(scene, markers=(Placement("Spawn", (1, 2, 3), properties=PROPERTIES),))


def painted():
    """Meshes whose names are hints to the importer, and animations that end or loop."""
    blender().context.scene.render.fps, blender().context.scene.frame_end = 24, 33
    crate = body(cube("col"), type="PASSIVE")
    crate.data.materials.append(blender().data.materials.new("paint_alpha"))
    keyed(cube("lid-noimp", parent=crate), "location", {1: (0, 0, 2), 25: (0, 0, 3)})
    keyed(cube("Cloud"), "location", {1: (5, 0, 0), 29: (5, 4, 0)})
    fan = keyed(cube("Fan"), "location", {1: (9, 0, 0), 17: (9, 0, 1), 33: (9, 0, 0)})
    fan.rigidkit.loop = True
    crate.shape_key_add(name="Basis")
    for name, end in (("Dent", 0.25), ("Bulge", 0.75)):
        key = crate.shape_key_add(name=name)
        key.data[0].co.z -= end
        for frame, key.value in ((13, end), (1, 0)):
            key.keyframe_insert("value", frame=frame)
    skinned()
    add("Spawn", location=(1, 2, 3))["team"] = "red"


def skinned():
    """A flag on one bone, which rises by a metre."""
    bpy = blender()
    rig = bpy.context.view_layer.objects.active = add("Rig", bpy.data.armatures.new("Rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    assign(rig.data.edit_bones.new("Pole"), head=(0, 7, 0), tail=(0, 7, 1))
    bpy.ops.object.mode_set(mode="OBJECT")
    keyed(rig, 'pose.bones["Pole"].location', {1: (0, 0, 0), 13: (0, 1, 0)})
    flag = cube("Flag", parent=rig)
    flag.vertex_groups.new(name="Pole").add(range(8), 1, "REPLACE")
    modifier(flag, "ARMATURE", object=rig)


@pytest.fixture(scope="module")
def runs(reader, workshop):
    """What the probe saw, by the back end and the scene's name."""
    reader("godot")
    scenes = {name: case.scene for name, case in CASES.items()} | {"it's 100% [named] 🧱": named()}
    files = [save(scene, workshop.folder, name) for name, scene in scenes.items()]
    export = workshop.export([workshop.author("painted", painted)], ["godot"])["painted"]
    files.append(export.file("godot"))
    seen = {}
    for engine in ENGINES:
        results = godot_project.run(files, SECONDS, engine)
        seen[engine] = dict(zip([*CASES, "named", "painted"], results, strict=True))
    return seen


def probe(runs, name, engine=ENGINES[0]):
    seen, complaints = runs[engine][name]
    assert complaints == []
    return seen


def turn_of(rotation):
    *axis, w = np.array(rotation) * np.copysign(1, rotation[3])
    return 2 * np.array(axis) / np.sinc(np.arctan2(np.linalg.norm(axis), w) / np.pi)


@pytest.mark.parametrize(
    ("engine", "name"),
    [(e, name) for e in ENGINES for name in CASES if "Jolt" in e or not CASES[name].needs_jolt],
)
def test_godot_gives_the_answer(runs, engine, name):
    seen, case = probe(runs, name, engine), CASES[name]
    for question, answer in case.answers.items():
        owner, quantity = question.split(".")
        end = {key: godot_project.ours(v) for key, v in seen["entries"][owner]["end"].items()}
        got = turn_of(end["rotation"]) if quantity == "turn" else end[quantity]
        assert tuple(got) == pytest.approx(answer, abs=case.within), question
    assert set(map(tuple, seen["overlaps"])) == case.overlaps


def test_every_name_keeps_its_body_and_its_joint(runs):
    seen = probe(runs, "named")
    for x, name in enumerate(NAMES):
        entry = seen["entries"][name]
        assert seen["tree"][entry["node"]] == "RigidBody3D"
        assert entry["end"]["position"] == pytest.approx([2 * x, 0, 0], abs=0.01)


def test_properties_are_metadata_of_their_types(runs):
    spawn = probe(runs, "named")["entries"]["Spawn"]
    assert spawn["properties"] == {
        "health": -(2**52),
        "speed": 2.0,
        "tiny": pytest.approx(1e-30, rel=1e-9, abs=0),
        "open": False,
        "age": 0.5,
        TEXT: TEXT,
        "rigidkit": [1, ""],
        "_edit_lock_": {"gold": 5},
        "door": {"kind": "object", "name": NAMES[3]},
        "paint": {"kind": "material", "name": "Red"},
        "nothing": None,
    }
    assert [type(spawn["properties"][key]) for key in ("health", "speed")] == [int, float]
    assert spawn["own"]["timers"] == ["age"]


def test_meshes_hang_on_their_bodies_and_no_name_is_taken_for_a_hint(runs):
    tree = probe(runs, "painted")["tree"]
    assert [path for path, kind in tree.items() if kind == "StaticBody3D"] == ["col"]
    assert tree["col/col_mesh"] == tree["col/lidNoimp"] == "MeshInstance3D"
    assert tree["Spawn"] == "Node3D"


def test_all_animations_play_at_once_and_only_loops_come_round(runs):
    seen = probe(runs, "painted")
    assert seen["morphs"] == {"col_mesh": 0.75}
    ends = {"col/lidNoimp": (0, 0, 3), "Cloud": (5, 4, 0), "Pole": (0, 7, 1), "Fan": (9, 0, 1)}
    for path, place in ends.items():
        assert godot_project.ours(seen["places"][path]) == pytest.approx(place, abs=0.03), path
