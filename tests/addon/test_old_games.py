"""Old games, written by the test writer, loaded by Blender and taken to the Scene."""

import gzip
import math
import runpy
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numpy as np
import pytest

from old_blends import (
    ACTOR,
    CHARACTER,
    COMPOUND,
    DYNAMIC,
    GHOST,
    NAVMESH,
    NEVER_SLEEPS,
    NO_COLLISION,
    RIGID,
    SENSOR,
    SOFT,
    STATIC,
    OldFile,
    Timer,
    box,
)
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.pipeline import prepare
from rigidkit.exporter.settings import Layer

SAMPLE = Path(__file__).resolve().parents[2] / "sample_blends" / "legacy"


class Read:
    def __init__(self, path, **overrides):
        from rigidkit.addon.files import read_file

        layer = Layer(**overrides)
        self.scene, self.findings = prepare(read_file(path, overrides=layer), layer)
        self.entries = {entry.name: entry for entry in self.scene.entries}
        self.bodies = {entry.name: entry.body for entry in self.scene.bodies}

    def told(self, code):
        return [finding.object for finding in self.findings if finding.code == code]

    def shapes(self, name):
        return [type(collider.shape).__name__ for collider in self.bodies[name].colliders]


@pytest.fixture
def read(bpy, tmp_path):
    return lambda old, **overrides: Read(old.save(tmp_path / "game.blend"), **overrides)


def sheet(count):
    """A strip of squares along X, in the XY plane."""
    points = [(x, y, 0) for x in range(count + 1) for y in (0, 1)]
    return points, [(2 * x, 2 * x + 2, 2 * x + 3, 2 * x + 1) for x in range(count)]


@pytest.mark.parametrize(("version", "pointer"), [((249, 2), 4), ((279, 0), 8)])
def test_types_flags_and_numbers_come_across(read, version, pointer):
    old = OldFile(version, pointer)
    ice = old.material("Ice", friction=0.1, reflect=0.7)
    cube = old.mesh("Cube", *box(), [ice, old.material("Tar", friction=9)])
    state = {"on": True, "hp": -5, "speed": 2.5, "word": "héllo", "age": Timer(1.5)}
    numbers = {"mass": 6, "damping": 0.5, "rdamping": 0.75, "formfactor": 0.8, "locks": "yZ"}
    old.object("Crate", cube, RIGID | NEVER_SLEEPS, "box", state, **numbers)
    old.object("Slider", cube, DYNAMIC, inertia=0.27, size=(2, 2, 2))
    old.object("Wall", cube, locks="x")
    old.object("Orb", cube, STATIC | ACTOR, "sphere", inertia=3)
    old.object("Mist", cube, STATIC | ACTOR | GHOST, "hull")
    old.object("Eye", cube, SENSOR, "cylinder")
    old.object("Decor", cube, NO_COLLISION)
    old.object("Nav", cube, NAVMESH, bricks=3)
    old.object("Spot", None, STATIC, properties={"team": 1})
    old.script("logic.py")
    old.scene(gravity=16, ticrate=120)
    game = read(old)

    assert game.bodies.keys() == {"Crate", "Slider", "Wall", "Orb", "Mist", "Eye"}
    crate, slider = game.bodies["Crate"], game.bodies["Slider"]
    assert (crate.motion, crate.mass, crate.can_sleep) == ("dynamic", 6, False)
    assert np.allclose(crate.inertia, np.eye(3) * 6 / 6 * 0.8 / 0.4)  # a cube has m a² / 6
    assert (crate.linear_damping, crate.angular_damping) == pytest.approx(np.log([2, 4]))
    assert (crate.lock_position, crate.lock_rotation) == ((0, 1, 0), (0, 0, 1))
    material = crate.colliders[0].material
    assert (material.friction, material.restitution) == (0.1, 0.7)
    assert {name: (p.type, p.value) for name, p in game.entries["Crate"].properties.items()} == {
        "on": ("bool", True),
        "hp": ("int", -5),
        "speed": ("float", 2.5),
        "word": ("string", "héllo"),
        "age": ("timer", 1.5),
    }
    assert (slider.colliders[0].shape.radius, slider.lock_rotation) == (0.27, (1, 1, 1))
    assert game.told("game-radius-unscaled") == ["Slider"]
    assert (game.bodies["Orb"].motion, game.bodies["Orb"].colliders[0].shape.radius) == (
        "static",
        3,
    )
    shapes = [game.shapes(name) for name in ("Crate", "Wall", "Mist", "Eye")]
    assert shapes == [["Box"], ["TriangleMesh"], ["Hull"], ["Cylinder"]]
    assert {name for name, body in game.bodies.items() if body.trigger} == {"Mist", "Eye"}
    assert {one.name for one in game.scene.bodies if not one.actor} == {"Wall", "Eye"}
    assert {one.name for one in game.scene.scenery} == {"Decor", "Nav"}
    assert game.entries["Spot"].properties["team"].value == 1
    assert (game.scene.settings.gravity, game.scene.settings.tick_rate) == ((0, 0, -16), 120)
    (left,) = (one.message for one in game.findings if one.code == "game-left-behind")
    assert "3 logic bricks, 1 script, 1 navigation mesh setting." in left


def test_upbge_gives_the_objects_own_surface_groups_and_characters(read):
    old = OldFile(upbge=2)
    cube = old.mesh("Cube", *box(), [old.material("Dead", friction=0.1)])
    old.object("Crate", cube, RIGID, "box", friction=2, reflect=0.25, col_group=6, col_mask=-2)
    old.object("Hero", cube, CHARACTER, inertia=0.7, step_height=0.25, jump_speed=6, loc=(5, 0, 0))
    old.object("Block", cube, CHARACTER, "box", loc=(9, 0, 0), fall_speed=5, margin=0.5)
    old.object("Flag", old.mesh("Strip", *sheet(1)), SOFT | NEVER_SLEEPS, col_group=4, col_mask=3)
    old.scene(gravity=4.9)
    game = read(old, auto=True)
    crate = game.bodies["Crate"]
    assert (crate.group, crate.mask, crate.colliders[0].material.friction) == (6, 0xFFFE, 2)
    hero = next(one for one in game.scene.controllers if one.body == "Hero")
    # Bullet's character falls at 29.4 m/s² in any scene, so it jumps v² / 58.8 high.
    assert (hero.step_height, hero.jump_height) == pytest.approx((0.25, 36 / 58.8))
    assert game.bodies["Hero"].gravity_scale * 4.9 == pytest.approx(29.4)
    assert game.bodies["Hero"].colliders[0].shape.radius == 0.7
    assert (game.shapes("Block"), game.told("game-reshaped")) == (["Capsule"], ["Block"])
    flag = game.scene.soft_bodies[0].body
    assert (flag.group, flag.mask, flag.can_sleep) == (4, 3, False)
    assert not game.told("game-value-unusable") + game.told("settings-unused")
    (left,) = (one.message for one in game.findings if one.code == "game-left-behind")
    assert left.endswith(": 1 custom collision margin, 1 fall speed limit.")


def test_a_number_out_of_range_is_told_of_wherever_it_has_an_effect(read):
    old = OldFile(upbge=2)
    cube, strip = old.mesh("Cube", *box()), old.mesh("Strip", *sheet(1))
    wrong = {
        "mass": 0, "inertia": -1, "damping": 7, "rdamping": -1, "formfactor": -1,
        "friction": 3e38, "reflect": 2,
    }  # fmt: skip
    for field, value in wrong.items():
        old.object(field, cube, RIGID, **{field: value})
    for field in ("step_height", "jump_speed", "max_slope"):
        old.object(field, cube, CHARACTER, **{field: -2})
    old.object("Flag", strip, SOFT, mass=-1)
    old.object("Wall", cube, mass=0, inertia=0, damping=-1, formfactor=-1)
    old.object("Puck", cube, RIGID, "box", formfactor=0)
    old.scene(ticrate=30000)
    game = read(old)
    told = [name or "the scene" for name in game.told("game-value-unusable")]
    others = ["step_height", "jump_speed", "max_slope", "Flag", "the scene"]
    assert sorted(told) == sorted([*wrong, *others])
    assert "Its mass of 0 is out of range, so 0.001 is used." in [f.message for f in game.findings]
    assert game.bodies["mass"].mass == 0.001
    assert game.bodies["Puck"].lock_rotation == (1, 1, 1)  # Bullet turns nothing of no inertia


def test_a_character_cannot_fall_where_there_is_no_gravity(read):
    old = OldFile()
    old.object("Hero", old.mesh("Cube", *box()), CHARACTER)
    old.scene(gravity=0)
    assert read(old).told("game-value-unusable") == ["Hero"]


def test_children_join_or_ride_their_topmost_parent(read):
    old = OldFile()
    cube = old.mesh("Cube", *box())
    cart = old.object("Cart", None, RIGID | COMPOUND, "sphere", inertia=0.1, mass=50)
    arm = old.object("Arm", None, NO_COLLISION, parent=cart, loc=(1, 0, 0))
    old.object("Tip", cube, STATIC | COMPOUND, "box", {"hp": 2}, parent=arm, loc=(1, 0, 0))
    aura = old.object("Aura", cube, STATIC | ACTOR | GHOST, parent=cart, loc=(0, 3, 0))
    old.object("Wheel", cube, RIGID, parent=aura, inertia=0.3, loc=(0, -3, -1))
    old.object("Flash", cube, NO_COLLISION, parent=cart, lay=2)
    old.object("Spare", cube, RIGID, "box", parent=cart, lay=2, mass=4)
    house = old.object("House", cube, loc=(20, 0, 0))
    old.object("Vase", cube, RIGID, "box", parent=house, loc=(0, 0, 3))
    game = read(old)

    assert game.bodies.keys() == {"Cart", "Aura", "Spare", "House", "Vase"}
    cart = game.bodies["Cart"]
    places = sorted((type(one.shape).__name__, one.position) for one in cart.colliders)
    assert places == [("Box", (2, 0, 0)), ("Sphere", (0, 0, -1)), ("Sphere", (0, 0, 0))]
    assert (cart.mass, cart.center_of_mass) == (50, (0, 0, 0))
    assert len(game.entries["Cart"].visual.triangles) == 24
    assert not game.entries["Flash"].enabled
    assert game.entries["Tip"].properties["hp"].value == 2
    assert (game.told("game-child-carried"), game.told("game-ghost-welded")) == (
        ["Wheel"],
        ["Aura"],
    )
    assert not game.told("settings-unused") + game.told("trigger-falls")
    assert (game.bodies["Vase"].motion, game.bodies["Spare"].enabled) == ("static", False)
    world = game.scene.world()
    world["Cart"].velocity = (4, 0, 0)
    world.step(0.25)
    apart = np.subtract(world["Aura"].position, world["Cart"].position)
    assert world["Aura"].position[0] > 0.5 and np.linalg.norm(apart) == pytest.approx(3, abs=0.01)


def test_joints_keep_their_pivots_axes_and_limits(read):
    old = OldFile()
    cube = old.mesh("Cube", *box(0.2, 0.2, 0.2))

    def hung(name, x, **fields):
        return old.object(name, cube, RIGID, "box", loc=(x, 1, 0), damping=0.9, **fields)

    # Each is held 1 m along -Y from its centre, so that it swings down about X.
    old.joint(hung("Ball", 0, size=(2, 2, 2)), None, "ball", (0, -0.5, 0))
    old.joint(hung("Hinge", 5), None, "hinge", (0, -1, 0), limits={3: (-0.3, 0.3)})
    old.joint(hung("Door", 10), None, "hinge", (0, -1, 0), (0, math.pi / 2, 0))
    cone = {3: (0, 0.1), 4: (0, 0.5), 5: (0, 0.2)}  # its X is our Y, so its Y is our -X
    old.joint(hung("Cone", 15), None, "cone_twist", (0, -1, 0), (0, 0, math.pi / 2), cone)
    post = old.object("Post", cube, loc=(20, 0, 0))
    rail = dict.fromkeys(range(6), (0, 0)) | {2: (-0.25, 0.25)}
    old.joint(hung("Rail", 20), post, "generic", limits=rail, collide=False)
    old.joint(hung("Loose", 25), None, "ball", enabled=False)
    old.joint(old.object("Lamp", None), post, "ball")
    game = read(old)
    assert any("1 switched-off joint, 1 bodiless joint." in one.message for one in game.findings)

    joints = {joint.name: joint for joint in game.scene.joints}
    assert joints.keys() == {f"{name} Joint" for name in ("Ball", "Hinge", "Door", "Cone", "Rail")}
    assert joints["Ball Joint"].position == pytest.approx((0, 0, 0))
    assert (joints["Rail Joint"].collide, joints["Ball Joint"].collide) == (False, True)
    world = game.scene.world()
    world.step(0.75)
    heights = [world[name].position[2] for name in ("Hinge", "Door", "Cone", "Rail")]
    assert heights == pytest.approx([-math.sin(0.3), 0, -math.sin(0.5), -0.25], abs=0.02)


def test_a_soft_body_is_cloth_that_its_joints_pin(read):
    old = OldFile((249, 2))
    blade = old.object("Blade", old.mesh("Strip", *sheet(4)), SOFT, mass=0.5, soft={"kPR": 2})
    old.joint(blade, None, "ball", (0.1, 0, 0))
    old.joint(blade, None, "ball", (0, 0.9, 0.2))
    game = read(old)
    (entry,) = game.scene.soft_bodies
    assert any("1 soft body pressure setting" in one.message for one in game.findings)
    pinned = [tuple(entry.body.points[index]) for index in entry.holders]
    assert (sorted(pinned), entry.body.mass) == ([(0, 0, 0), (0, 1, 0)], 0.5)


def test_faces_with_collision_off_are_drawn_and_do_not_collide(read, bpy):
    early, late = (OldFile((242, 0), 4), OldFile((249, 2))), OldFile()  # TFace, then MTFace
    strips = [(old, old.mesh("Strip", *sheet(3), solid=[True, False, False])) for old in early]
    paints = [late.material("Solid"), late.material("Leaves", collides=False)]
    for old, mesh in (*strips, (late, late.mesh("Strip", *sheet(3), paints, [0, 1, 1]))):
        old.object("Floor", mesh)
        game = read(old, legacy=True)
        shape = game.bodies["Floor"].colliders[0].shape
        assert (len(shape.triangles), np.max(shape.points)) == (2, 1)
        assert len(game.entries["Floor"].visual.triangles) == 6
        assert "rigidkit_no_collision" not in bpy.data.meshes["Strip"].attributes


def test_a_physics_decimate_shapes_the_collider(read):
    old = OldFile()
    old.object("Floor", old.mesh("Strip", *sheet(20)), decimate=0.25)
    game = read(old, legacy=True)
    assert len(game.bodies["Floor"].colliders[0].shape.triangles) <= 10
    assert len(game.entries["Floor"].visual.triangles) == 40


def test_layers_that_are_off_hold_templates_whose_instances_are_live(read):
    old = OldFile()
    cube = old.mesh("Cube", *box())
    shot = old.object("Shot", cube, RIGID, "box", lay=2, loc=(0, 0, 5))
    old.object("Both", cube, lay=3)
    old.object("Gun", dup_group=old.group("Triggers", [shot]), loc=(9, 0, 0))
    game = read(old)
    enabled = {name: body.enabled for name, body in game.bodies.items()}
    assert enabled == {"Shot": False, "Both": True, "Gun/Shot": True}
    assert (game.bodies["Shot"].position, game.bodies["Shot"].trigger) == ((0, 0, 5), False)
    assert not game.bodies["Gun/Shot"].trigger  # the name of its group is no role
    assert game.entries["Shot"].visual is not None


def pendulums(folder):
    """A library whose group holds a jointed pair, and places a group of a further library."""
    (folder / "props").mkdir()
    inner = OldFile((249, 2), 4)
    inner.group("Stone", [inner.object("Bob", inner.mesh("Cube", *box()), RIGID, mass=9)])
    inner.save(folder / "props" / "stone.blend")
    library = OldFile()
    cube = library.mesh("Cube", *box())
    hook = library.object("Hook", cube, loc=(0, 0, 4))
    bob = library.object("Bob", cube, RIGID, "box", {"hp": 1}, mass=7, loc=(0, 0, 2))
    library.joint(bob, hook, "ball", (0, 0, 2))
    pile = library.object("Pile", dup_group=library.linked("//stone.blend", b"GR", "Stone"))
    unused = library.object("Unused", cube, RIGID, lay=2)
    library.group("Swing", [hook, bob, pile, unused], layer=1)
    return library.save(folder / "props" / "swing.blend")


def test_linked_groups_bring_their_own_libraries_settings(read, tmp_path):
    pendulums(tmp_path)
    old = OldFile()
    old.object("Bob", old.mesh("Cube", *box()), RIGID, mass=2)
    group = old.linked("//props\\swing.blend", b"GR", "Swing")
    for name, x in (("A", 10), ("B", 20)):
        old.object(name, dup_group=group, loc=(x, 0, 0))
    game = read(old)
    masses = sorted(body.mass for body in game.bodies.values() if body.motion == "dynamic")
    assert masses == [2, 7, 7, 9, 9]
    for joint, (name, x) in zip(game.scene.joints, (("A", 10), ("B", 20)), strict=True):
        assert (joint.body, joint.position) == (f"{name}/Hook", (x, 0, 4))
        assert joint.base.startswith(f"{name}/Bob")


def test_a_library_on_a_windows_share_is_not_taken_for_a_relative_one(bpy):
    from rigidkit.addon.legacy.games import _path_of

    library = SimpleNamespace(filepath=r"\\server\share\props.blend", parent=None)
    assert PureWindowsPath(_path_of(library)) == PureWindowsPath(library.filepath)


def test_a_modern_level_takes_props_from_an_old_game(bpy, tmp_path):
    with bpy.data.libraries.load(str(pendulums(tmp_path)), link=True) as (_, wanted):
        wanted.collections = ["Swing"]
    bpy.ops.object.collection_instance_add(collection="Swing")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.rigidbody.object_add()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    game = Read(tmp_path / "level.blend")
    assert sorted(one.mass for one in game.bodies.values() if one.motion == "dynamic") == [1, 7, 9]
    assert game.scene.settings.gravity == (0, 0, -9.81)
    assert Read(tmp_path / "level.blend", legacy=False).bodies.keys() == {"Cube"}
    assert len(game.told("read-as-game")) == 2

    bpy.data.objects.remove(bpy.data.objects["Swing"])
    scene, layer = bpy.context.scene, bpy.context.view_layer
    bpy.data.collections["Swing"].override_hierarchy_create(scene, layer)
    bpy.ops.wm.save_mainfile()
    overridden = Read(tmp_path / "level.blend")
    (joint,) = overridden.scene.joints
    assert (overridden.bodies[joint.base].mass, joint.body) == (7, "Hook")


def test_only_a_game_is_read_as_one_unless_it_is_overruled(read, bpy, tmp_path):
    still, played = OldFile(), OldFile()
    still.object("Cube", still.mesh("Cube", *box()))
    played.object("Cube", played.mesh("Cube", *box()), RIGID)
    for old, usual in ((still, False), (played, True)):
        for legacy, expected in ((None, usual), (True, True), (False, False)):
            game = read(old, legacy=legacy)
            assert (bool(game.bodies), bool(game.told("read-as-game"))) == (expected, expected)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "erased.blend"))
    assert Read(tmp_path / "erased.blend", legacy=True).told("no-game") == [None]


def test_the_editor_reads_an_unrecovered_game_and_says_what_it_cannot(read, bpy):
    from rigidkit.addon.legacy.joining import take_units_for_metres
    from rigidkit.addon.read import read as read_scene

    def state(**how):
        source = read_scene(bpy.context.scene, **how)
        masses = [item.rigid_body.mass for item in source.objects if item.rigid_body]
        return masses, {finding.code for finding in source.findings} - {"file-repaired"}

    old = OldFile()
    cube = old.mesh("Cube", *box())
    old.object("Crate", cube, RIGID, mass=3)
    old.object("Drum", cube, RIGID, mass=4)
    read(old)
    assert state() == ([3, 4], {"read-as-game"})
    bpy.data.objects["Drum"].name = "Renamed"
    assert state() == ([3], {"read-as-game", "game-unmatched"})
    units = bpy.context.scene.unit_settings
    units.system, units.scale_length = "METRIC", 0.01
    with pytest.raises(RigidKitError, match="Press Recover"):
        state()
    (note,) = take_units_for_metres(bpy.context.scene, None)
    assert (note.code, units.scale_length) == ("game-unit-ignored", 1)
    bpy.context.view_layer.objects.active = bpy.data.objects["Crate"]
    bpy.ops.rigidbody.object_add()
    assert state() == ([1], {"game-ignored"})
    assert state(legacy=True)[0] == [3]


def test_the_sample_is_what_its_script_writes(bpy):
    written = runpy.run_path(str(SAMPLE / "build.py"))["quarry"]().bytes()
    assert gzip.decompress((SAMPLE / "quarry.blend").read_bytes()) == written
    game = Read(SAMPLE / "quarry.blend")
    assert (len(game.bodies), {one.severity for one in game.findings}) == (9, {"note"})


def test_what_recover_stored_comes_back(bpy):
    """Blender 4.2 saved it: the sample, recovered, with one face of Ground off. Never remake it."""
    game = Read(Path(__file__).parent / "frozen" / "recovered_1.blend")
    assert bpy.context.scene.rigidkit.recovered
    assert (game.shapes("Table"), game.shapes("Exit")) == (["Box"] * 3, ["Box"])
    assert game.bodies["Exit"].colliders[0].material.friction == 0.25
    assert len(game.bodies["Ground"].colliders[0].shape.triangles) == 10
    assert game.bodies["Shot"].colliders[0].shape.radius == 0.2
