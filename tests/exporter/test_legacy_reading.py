"""What the game engine's fields mean, version by version."""

import io
import json
import math

import pytest

import old_blends as b
from blend_writing import Item
from old_blends import OldFile, box
from rigidkit.exporter.legacy.game import GameCharacter, GameSoft, GameSurface, Link
from rigidkit.exporter.legacy.reading import game_in, read_game
from rigidkit.exporter.properties import Property


def game(old):
    return game_in(io.BytesIO(old.bytes()))


def read_object(version=(279, 0), upbge=None, **settings):
    old = OldFile(version, upbge=upbge)
    old.object("Crate", **settings)
    return game(old).objects["Crate"]


def read_joint(kind, version=(279, 0), upbge=None, **settings):
    old = OldFile(version, upbge=upbge)
    old.joint(old.object("Door"), None, kind, **settings)
    return game(old).objects["Door"].joints[0]


@pytest.mark.parametrize(
    ("flags", "physics"),
    [
        (b.NO_COLLISION, "none"),
        (b.RIGID & ~b.STATIC, "none"),
        (b.OCCLUDER, "occluder"),
        (b.NAVMESH, "navmesh"),
        (b.STATIC | 1 << 10, "static"),
        (b.DYNAMIC, "dynamic"),
        (b.RIGID | b.SOFT, "rigid"),
        (b.SOFT, "soft"),
        (b.SENSOR | b.DYNAMIC, "sensor"),
        (b.CHARACTER | b.SENSOR, "character"),
    ],
)
def test_the_type_comes_from_the_flags_and_not_from_the_panel(flags, physics):
    assert read_object(flags=flags, body_type=3).physics == physics


@pytest.mark.parametrize(
    ("place", "name"),
    {
        1: "compound",
        2: "actor",
        6: "hovers",
        8: "anisotropic",
        9: "ghost",
        12: "never_sleeps",
    }.items(),
)
def test_each_flag(place, name):
    assert [key for key, on in vars(read_object(flags=1 << place)).items() if on is True] == [name]


def test_numbers_locks_and_groups():
    numbers = dict(mass=2, inertia=3, formfactor=0.5, damping=0.25, rdamping=0.75, margin=0.125)
    one = read_object(**numbers, max_vel=9, locks="yXZ", col_group=-32768, lay=1 << 24 | 6)
    assert (one.mass, one.radius, one.form_factor, one.speed_limits) == (2, 3, 0.5, (0, 9))
    assert (one.damping, one.rotation_damping, one.margin) == (0.25, 0.75, 0.125)
    assert (one.lock_location, one.lock_rotation) == ((False, True, False), (True, False, True))
    assert (one.group, one.mask, one.layers) == (0x8000, 0xFFFF, 6)


def test_early_versions_are_repaired():
    first = read_object((247, 1), flags=b.ACTOR | 1)
    assert (first.physics, first.margin, first.group, first.mask) == ("dynamic", 0.06, 1, 255)
    assert read_object((247, 2), flags=b.ACTOR | 1).physics == "none"
    no_actor = (b.RIGID | b.GHOST) & ~b.ACTOR
    before, after = (read_object((247, sub), flags=no_actor) for sub in (2, 3))
    assert (before.physics, before.ghost) == ("static", False)
    assert (after.physics, after.ghost) == ("rigid", True)


@pytest.mark.parametrize(("version", "joined"), [((248, 4), "Car Axle Wheel"), ((248, 5), "Car")])
def test_a_compound_once_took_in_all_under_it(version, joined):
    old = OldFile(version)
    wheel = old.object("Wheel")
    wheel["parent"] = old.object("Axle", parent=old.object("Car", flags=b.RIGID | b.COMPOUND))
    old.object("Leaf", parent=old.object("Tree"))
    assert {name for name, one in game(old).objects.items() if one.compound} == set(joined.split())


def test_bounds_moved_to_a_field_of_their_own():
    both = dict(flags=b.STATIC | 1 << 11, boundtype=2, collision_boundtype=7)
    assert read_object((260, 0), **both).bounds == "cylinder"
    assert read_object((260, 1), **both).bounds == "capsule"
    assert read_object(collision_boundtype=7).bounds is None
    assert [read_object(bounds=name).bounds for name in b.BOUNDS] == list(b.BOUNDS)


def test_soft_bodies_and_characters():
    soft = dict(flag=2, linStiff=0.75, kMT=0.5, kDF=0.25, kDP=0.125, kPR=2)
    assert read_object(flags=b.SOFT, soft=soft).soft == GameSoft(0.75, False, 0.5, 0.25, 0.125, 2)
    assert read_object(flags=b.SOFT, soft=soft | {"flag": 8}).soft.shape_matching == 0
    assert read_object(flags=b.RIGID, soft=soft).soft is None
    walker = read_object(upbge=2, flags=b.CHARACTER, step_height=0.5, jump_speed=4, max_slope=1)
    assert walker.character == GameCharacter(0.5, 4, 55, 1)


def test_what_upbge_adds():
    added = dict(
        friction=2, reflect=0.5, gameflag2=256, lay=4, components=[Item("PythonComponent")]
    )
    new, old = read_object((306, 11), 36, **added), read_object(**added)
    assert (new.surface, new.continuous, new.layers, new.components) == (
        GameSurface(2, 0.5), True, 1, 1,
    )  # fmt: skip
    assert (old.surface, old.continuous, old.layers, old.components) == (None, False, 4, 0)


def test_materials_took_over_from_faces():
    early, late = OldFile((249, 2)), OldFile((260, 0))
    for old in (early, late):
        old.material("Leaves", friction=1.5, reflect=0.25, collides=False)
        old.mesh("Whole", *box(), solid=[1] * 6)
        old.mesh("Open", *box(), solid=[1, 1, 1, 1, 1, 0])["mface"][0]["v3"] = 0  # a loose edge
    early, late = game(early), game(late)
    assert early.materials == {"Leaves": GameSurface(1.5, 0.25)}
    assert {name: faces.tolist() for name, faces in early.solid_faces.items()} == {
        "Open": [True, True, True, True, False]
    }
    assert late.materials == {"Leaves": GameSurface(1.5, 0.25, collides=False)}
    assert late.solid_faces == {}


@pytest.mark.parametrize(("version", "rate"), [((248, 2), 60), ((249, 2), 30), ((279, 0), 30)])
def test_scenes(version, rate):
    old = OldFile(version)
    objects = [old.object("Crate", lay=2), old.linked("//..\\a.blend", b"OB", "Tree")]
    old.scene("Moon", objects, lay=5, gravity=1.5, ticrate=30)
    scene = game(old).scenes["Moon"]
    assert (scene.gravity, scene.tick_rate, scene.layers) == (1.5, rate, 5)
    assert scene.placed == {Link("Crate"): 2, Link("Tree", "//..\\a.blend"): 1}


def test_a_joint_heeds_only_its_own_limits():
    limits = dict.fromkeys(range(6), (-1, 2))
    heeded = {
        kind: [axis for axis, one in enumerate(read_joint(kind, limits=limits).limits) if one]
        for kind in b.JOINTS
    }
    assert heeded == dict(ball=[], hinge=[3], cone_twist=[3, 4, 5], generic=[0, 1, 2, 3, 4, 5])
    assert read_joint("hinge", (249, 2), limits=limits).limits == (None,) * 6
    assert read_joint("generic", (249, 2), limits=limits).limits == ((-1, 2),) * 6
    some = read_joint("generic", limits={0: (0, 0), 1: (1, -1), 4: (-1, 2)})
    assert some.limits == ((0, 0), None, None, None, (-1, 2), None)


def test_a_joint_was_once_turned_in_degrees():
    assert read_joint("hinge", (250, 12), turn=(0, 90, 0)).turn == (0, math.pi / 2, 0)
    assert read_joint("hinge", (250, 13), turn=(0, 1.5, 0)).turn == (0, 1.5, 0)


def test_a_joints_switches():
    plain = read_joint("ball", breaking=5)  # only UPBGE's can break
    assert (plain.target, plain.collide, plain.enabled, plain.breaking) == (None, True, True, None)
    other = read_joint("ball", upbge=2, collide=False, enabled=False, breaking=5)
    assert (other.collide, other.enabled, other.breaking) == (False, False, 5)


def test_text_in_either_encoding():
    found = read_object(properties={"café": "€5", b"th\xe9": b"cr\xe8me"}).properties
    assert found == {"café": Property("string", "€5"), "thé": Property("string", "crème")}


def test_each_unusable_value_is_replaced_and_told():
    old = OldFile()
    old.object("Mass", mass=math.nan)
    old.object("Float", properties={"speed": math.inf})
    old.object("Vector", prop=[Item("bProperty", name="way", type=4)])
    old.object("Twice", prop=[Item("bProperty", name="hp", type=1, data=n) for n in (1, 2)])
    old.object("Bounds", flags=b.STATIC | 1 << 11, collision_boundtype=6)
    old.joint(old.object("Vehicle"), None, 11)
    old.object(b"Caf\xe9")
    old.object(b"Caf\xe8")
    found = game(old)
    assert sorted(one.object for one in found.findings) == sorted(found.objects)
    assert found.objects["Mass"].mass == 1
    assert found.objects["Float"].properties == {"speed": Property("float", 0)}
    assert found.objects["Twice"].properties == {"hp": Property("int", 2)}
    assert (found.objects["Vector"].properties, found.objects["Vehicle"].joints) == ({}, ())


@pytest.mark.parametrize(
    ("settings", "is_played"),
    [
        ({}, False),
        ({"mass": 5}, False),
        ({"flags": b.NO_COLLISION, "type": 10}, False),  # a lamp
        ({"flags": b.NO_COLLISION}, True),
        ({"flags": b.DYNAMIC}, True),
        ({"flags": b.STATIC | b.GHOST}, True),
        ({"bounds": "box"}, True),
        ({"properties": {"hp": 1}}, True),
        ({"bricks": 1}, True),
    ],
)
def test_an_old_file_is_a_game_if_somebody_made_it_one(settings, is_played):
    old = OldFile()
    old.object("Crate", old.mesh("Cube", *box()), **settings)
    old.script("notes")
    found = game(old)
    assert (found.is_played, found.scripts) == (is_played, 1)


def test_so_is_one_saved_for_the_game_engine_or_by_upbge():
    old = OldFile()
    old.scene(engine="BLENDER_GAME")
    assert game(old).is_played and game(OldFile(upbge=2)).is_played


# Real files, against what another reader found in them.

TYPES = {"NO_COLLISION": "none", "RIGID_BODY": "rigid", "SOFT_BODY": "soft"}
NUMBERS = dict(mass="mass", radius="inertia", form_factor="formfactor", damping="damping")


def test_the_corpus(shared):
    folder = shared / "corpus/legacy"
    files = json.loads((folder / "expected.json").read_text())["files"]
    assert len(files) == len(list(folder.rglob("*.blend")))
    for path, expected in files.items():
        found = read_game(folder / path)
        assert found.version == (expected["version"], expected["subversion"])
        assert (found.upbge, found.findings) == (expected.get("upbgeversion"), ())
        assert found.is_played and found.objects.keys() == expected["objects"].keys()
        for name, raw in expected["objects"].items():
            check_object(found.objects[name], raw, found)
        assert {name: (one.friction, one.elasticity) for name, one in found.materials.items()} == {
            name: (raw["friction"], raw["reflect"]) for name, raw in expected["materials"].items()
        }
        for name, raw in expected["scenes"].items():
            scene, world = found.scenes[name], raw.get("gm") or expected["worlds"][raw["world"]]
            assert (scene.gravity, scene.layers) == (world["gravity"], raw["lay"])
            assert scene.tick_rate == world.get("ticrate", 60)


def check_object(one, raw, found):
    derived, flags = raw["derived"], raw["derived"]["gameflag"]
    assert one.physics == TYPES.get(derived["physics_type"], derived["physics_type"].lower())
    assert b.BOUNDS.get(one.bounds) == (derived["bounds_type"] if derived["use_bounds"] else None)
    assert (one.actor, one.ghost, one.never_sleeps) == tuple(
        bool(flags & flag) for flag in (b.ACTOR, b.GHOST, b.NEVER_SLEEPS)
    )
    if found.version >= (248, 5) or not raw["parent"]:
        assert one.compound == bool(flags & b.COMPOUND)
    assert [getattr(one, ours) for ours in NUMBERS] == [raw[key] for key in NUMBERS.values()]
    assert (one.rotation_damping, one.margin) == (raw["rdamping"], raw.get("margin", 0.06))
    locks = sum(4 << axis for axis, on in enumerate(one.lock_location + one.lock_rotation) if on)
    assert locks == raw["gameflag2"] & 0xFC
    assert (one.group, one.mask) == (raw.get("col_group", 1), raw.get("col_mask", 255) % 65536)
    if found.upbge:
        assert one.surface == GameSurface(raw["friction"], raw["reflect"], raw["rolling_friction"])
    else:
        assert one.layers == raw["lay"] % (1 << 20)
    assert one.properties == {
        item["name"]: Property(item["type_name"].lower(), item["value"])
        for item in raw["properties"]
    }
    assert [
        (joint.name, b.JOINTS[joint.kind], joint.target and joint.target.name, *joint.pivot)
        for joint in one.joints
    ] == [
        tuple(joint[key] for key in ("name", "type", "target", "pivX", "pivY", "pivZ"))
        for joint in raw.get("joints", ())
    ]


def test_no_file_of_blender_2_8_or_later_is_a_game(shared):
    games = {path: read_game(path) for path in (shared / "corpus/modern").rglob("*.blend")}
    assert {path.parent.name for path, one in games.items() if one} == {"pre28_rigidbody"}
    assert not any(one.is_played for one in games.values() if one)
