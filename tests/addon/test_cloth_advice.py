"""Advice on cloth: each mistake is named, its remedy silences it, and Blender bears it out."""

import math
import re

import draping as d
import numpy as np
import painting as p
import pytest
import staging as s
from live_checks import assert_true_to, catch_up

from conftest import ROOT
from rigidkit.exporter.pipeline import prepare

PIECES, INSIDE, DISTANCE = "cloth-in-pieces", "cloth-starts-inside", "cloth-distance-too-large"
NONE, OPEN = "cloth-no-collider", "cloth-collider-open"
LATE, UNRIGGED = "cloth-subdivided-late", "cloth-pins-unrigged"
ADVICE = {PIECES, INSIDE, DISTANCE, NONE, OPEN, LATE, UNRIGGED}

pytestmark = pytest.mark.usefixtures("bpy")


def advice():
    return {one.code: one for one in prepare(s.read())[1] if one.code in ADVICE}


def only(code):
    found = advice()
    assert set(found) == {code}
    assert found[code].object == "Cloth"
    return found[code]


def grid(side=6, at=(0, 0, 0), first=0):
    steps = np.linspace(-0.5, 0.5, side)
    corners = [first + side * row + column for row, column in np.ndindex(side - 1, side - 1)]
    quads = [(c, c + 1, c + side + 1, c + side) for c in corners]
    return [np.add((x, y, 0), at) for y in steps for x in steps], quads


def made(name, points, faces, edges=(), **attributes):
    mesh = s.blender().data.meshes.new(name)
    mesh.from_pydata(points, edges, faces)
    return s.add(name, mesh, **attributes)


def cloth(height=0.1, pins=(), mesh=None, edges=(), **attributes):
    """By default a level square metre, centred over the origin."""
    obj = made("Cloth", *(mesh or grid()), edges, location=(0, 0, height), **attributes)
    obj.vertex_groups.new(name="Pins").add(pins, 1, "REPLACE")
    return d.simulated(obj)


def collider(obj):
    s.modifier(obj, "COLLISION")
    return obj


def table(without=None, half=1.0):
    """A cube whose top is at z = 0, perhaps without the face that looks along `without`."""
    obj = s.cube("Table", location=(0, 0, -half))
    points = [half * np.sign(vertex.co) for vertex in obj.data.vertices]
    faces = [face.vertices[:] for face in obj.data.polygons if face.normal[:] != without]
    obj.data.clear_geometry()
    obj.data.from_pydata(points, [], faces)
    return obj


def solver(obj):
    return next(one for one in obj.modifiers if one.type == "CLOTH")


def two_pieces(apart, **more):
    (a, first), (b, second) = grid(), grid(at=(1 + apart, 0, 0), first=36)
    return cloth(mesh=(a + b, first + second), **more)


def test_sound_scenes_get_no_advice():
    collider(table())
    cloth()
    s.cube("Floor", location=(0, 0, -3), scale=(9, 9, 1))  # which it will never reach
    flag = cloth(pins=range(6), rotation_euler=(math.pi / 2, math.pi / 2, 0))
    flag.location = (5, 0, 2)
    s.cube("Pole", location=(4.5, 0, 1), scale=(0.03, 0.03, 2))
    assert advice() == {}


def test_pieces_that_meet_will_open():
    two_pieces(0, pins=(0, 71))
    found = only(PIECES)
    assert found.severity == "warning" and "2 loose pieces" in found.message
    assert "Merge" in found.remedy


@pytest.mark.parametrize(("pins", "severity"), [((0, 71), "note"), ((0,), "warning")])
def test_pieces_apart_are_a_fault_if_one_falls_off(pins, severity):
    two_pieces(0.2, pins=pins)
    assert only(PIECES).severity == severity


def test_sewn_pieces_are_one():
    two_pieces(0.2, pins=(0,), edges=[(5, 36), (35, 66)])
    assert advice() == {}


@pytest.mark.parametrize("unit", [1, 0.5])
@pytest.mark.parametrize("mirror", [1, -1])
def test_vertices_inside_are_counted_and_measured(bpy, unit, mirror):
    bpy.context.scene.unit_settings.scale_length = unit
    collider(table()).scale.x = mirror
    obj = cloth()
    for index in (14, 15, 20):
        obj.data.vertices[index].co.z = -0.18
    assert f"3 vertices inside 'Table', up to {80 * unit:g} mm deep" in only(INSIDE).message


def test_pins_and_exempt_vertices_may_be_inside():
    collider(table())
    obj = cloth(pins=[14])
    obj.data.vertices[14].co.z = obj.data.vertices[21].co.z = -0.2
    only(INSIDE)
    obj.vertex_groups.new(name="Tucked").add([21], 1, "REPLACE")
    solver(obj).collision_settings.vertex_group_object_collisions = "Tucked"
    assert advice() == {}


@pytest.mark.parametrize(("half", "expected"), [(0.7, {INSIDE}), (4, set())])
def test_cloth_may_be_in_a_room_but_not_in_a_body(half, expected):
    collider(table(half=half))
    cloth(-half)
    assert set(advice()) == expected


def test_cloth_that_cuts_through_a_sheet():
    collider(made("Floor", *grid(2), scale=(4, 4, 4)))
    cloth(0.03, rotation_euler=(1, 0, 0))
    assert "cuts through 'Floor'" in only(INSIDE).message


def test_the_first_frame_is_that_of_the_cache():
    rising = collider(table())
    s.keyed(rising, "location", {-20: (0, 0, -1), 1: (0, 0, -0.7)})
    obj = cloth()
    obj.data.vertices[0].co.z = 1
    assert "On frame 1," in only(INSIDE).message
    solver(obj).point_cache.frame_start = -20
    assert advice() == {}


@pytest.mark.parametrize(("distance", "thickness"), [(0.08, 0.01), (0.01, 0.08)])
def test_the_gap_is_the_one_that_blender_keeps(distance, thickness):
    top = collider(table())
    obj = cloth(0.04)
    solver(obj).collision_settings.distance_min, top.collision.thickness_outer = distance, thickness
    found = only(DISTANCE)
    gap = float(re.search(r"keep them (\S+) mm apart", found.message)[1]) / 1000
    assert d.stepped(obj, range(1, 25))[-1, :, 2].mean() == pytest.approx(gap, abs=0.002)
    assert "40 mm in all" in found.remedy
    solver(obj).collision_settings.distance_min = top.collision.thickness_outer = 0.02
    assert advice() == {}


def test_a_dolls_cloth_hovers_at_the_default_distance():
    collider(table())
    cloth(0.04, scale=(0.1, 0.1, 0.1))
    assert "hover" in only(DISTANCE).message


@pytest.mark.parametrize(("distance", "puckers"), [(0.018, False), (0.023, True)])
def test_self_collision_is_too_wide_where_blender_moves_a_cloth_at_rest(bpy, distance, puckers):
    bpy.context.scene.use_gravity = False
    obj = cloth(scale=(0.25, 0.25, 0.25))  # with edges of 50 mm
    s.assign(solver(obj).collision_settings, use_self_collision=True, self_distance_min=distance)
    assert set(advice()) == ({DISTANCE} if puckers else set())
    frames = d.stepped(obj, range(1, 6))
    assert (np.abs(frames[-1] - frames[0]).max() > 0.001) == puckers


def test_with_nothing_to_hold_or_catch_it(bpy):
    collider(table()).location.x = 9
    cloth()
    assert "falls for ever" in only(NONE).message
    bpy.context.scene.gravity = (9, 0, -1)  # towards the table
    assert advice() == {}


@pytest.mark.parametrize(("height", "pins"), [(0.1, range(6)), (2, ())])
def test_a_table_that_is_no_collider_is_named(height, pins):
    collider(s.cube("Floor", location=(0, 0, -3), scale=(9, 9, 1)))
    top = table()
    cloth(height, pins)
    assert "pass through 'Table'" in only(NONE).message
    collider(top)
    assert advice() == {}


def test_a_collider_outside_the_collision_collection_does_not_count():
    top, chosen = collider(table()), s.collection("Chosen")
    solver(cloth()).collision_settings.collection = chosen
    assert "'Table'" in only(NONE).message
    chosen.objects.link(top)
    assert advice() == {}


def test_a_hidden_copy_may_collide_for_what_is_drawn():
    table()
    proxy = collider(table(half=0.95))
    proxy.location.z, proxy.hide_render = -1, True
    proxy.hide_set(True)
    cloth()
    assert advice() == {}


@pytest.mark.parametrize("height", [0.1, 1.5])
@pytest.mark.parametrize(("without", "expected"), [((0, 0, 1), {OPEN}), ((0, 0, -1), set())])
def test_a_hole_matters_only_where_the_cloth_lies(height, without, expected):
    collider(table(without))
    cloth(height)
    assert set(advice()) == expected


def test_a_plane_and_split_seams_are_no_holes():
    top = table()
    s.modifier(top, "EDGE_SPLIT")
    collider(top)
    collider(made("Shelf", *grid(3), location=(0, 0, 0.2)))
    cloth()
    assert advice() == {}


def test_a_mask_makes_a_hole_only_above_collision():
    top = made("Body", *grid(9), scale=(2, 2, 2))
    top.vertex_groups.new(name="Covered").add([40], 1, "REPLACE")
    s.modifier(collider(top), "MASK", vertex_group="Covered", invert_vertex_group=True)
    cloth()
    assert advice() == {}
    top.modifiers.move(1, 0)
    assert "'Body'" in only(OPEN).message


def test_subdivision_after_a_coarse_cloth():
    obj = cloth(pins=[0])
    s.modifier(obj, "SUBSURF", "Smooth", levels=3)
    assert "'Smooth'" in only(LATE).message and "200 mm" in only(LATE).message
    obj.modifiers.move(1, 0)
    s.modifier(obj, "SUBSURF", levels=1)  # after a fine one, it is the usual finish
    assert advice() == {}


def rigged_cape():
    cape = d.worn(frames=5, period=8)
    cape.name = "Cloth"
    solver(cape).collision_settings.use_collision = False
    return cape


def pins_move(cape):
    return np.ptp(d.stepped(cape, range(1, 6))[:, ::6], axis=0).max() > 0.01


def test_pins_on_bones_need_no_advice():
    cape = rigged_cape()
    assert advice() == {} and pins_move(cape)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda cape: cape.modifiers.remove(cape.modifiers[0]), "no armature moves its pins"),
        (lambda cape: cape.vertex_groups["Lower"].remove(range(0, 36, 6)), "no weight"),
    ],
)
def test_pins_that_stay_behind(spoil, said):
    cape = rigged_cape()
    spoil(cape)
    assert said in only(UNRIGGED).message and not pins_move(cape)


def test_an_armature_after_cloth():
    rigged_cape().modifiers.move(0, 1)
    assert "above Cloth" in only(UNRIGGED).remedy


def test_a_bone_may_carry_the_whole_cloth():
    cape = rigged_cape()
    cape.modifiers.remove(cape.modifiers[0])
    cape.parent_type, cape.parent_bone = "BONE", "Lower"
    assert advice() == {} and pins_move(cape)


def test_a_cloth_with_no_parent_belongs_to_the_character_at_its_pins():
    rig, body = p.rigged()
    obj = cloth(max(vertex.co.z for vertex in body.data.vertices) + 0.05, pins=[14, 15])
    solver(obj).collision_settings.use_collision = False
    assert f"'{rig.name}'" in only(UNRIGGED).remedy
    obj.location.x = 9
    assert advice() == {}
    obj.location.x, rig.data.pose_position = 0, "REST"
    assert advice() == {}


def test_instances_share_one_piece_of_advice():
    kit = s.collection("Kit", linked=False)
    two_pieces(0, pins=(0, 71), into=kit)
    s.instance("Left", kit), s.instance("Right", kit)
    assert [one.object for one in prepare(s.read())[1] if one.code == PIECES] == ["Cloth"]


def test_the_tabs_advice_follows_edits(bpy):
    scene, top, obj = bpy.context.scene, table(), cloth()
    edits = [
        (lambda: None, {NONE}),
        (lambda: collider(top), set()),
        (lambda: s.assign(top.collision, thickness_outer=0.11), {DISTANCE}),
        (lambda: s.assign(top, location=(0, 0, -2)), set()),
        (lambda: s.assign(obj, location=(0, 0, -1), rotation_euler=(1, 0, 0)), {INSIDE}),
        (lambda: top.modifiers.clear(), {NONE}),
        (lambda: bpy.data.objects.remove(top), {NONE}),
    ]
    for number, (edit, expected) in enumerate(edits):
        edit()
        model = catch_up(scene)
        assert {one.code for one in model.findings} & ADVICE == expected, number
        assert_true_to(model, scene, str(number))


@pytest.mark.parametrize("seed", range(6))
def test_the_count_inside_a_box_is_the_formulas_in_any_pose(bpy, seed):
    random = np.random.default_rng(seed)
    box = collider(s.cube("Box"))
    half = abs(box.data.vertices[0].co.x)
    box.location, box.rotation_euler = random.uniform(-0.2, 0.2, 3), random.uniform(-3, 3, 3)
    box.scale = random.choice([-1, 1], 3) * random.uniform(0.25, 0.5, 3) / half
    obj = cloth(0, mesh=grid(12), rotation_euler=random.uniform(-3, 3, 3))
    bpy.context.view_layer.update()
    local = [box.matrix_world.inverted() @ obj.matrix_world @ one.co for one in obj.data.vertices]
    depths = ((half - np.abs(local)) * np.abs(box.scale)).min(axis=1)
    count, depth = re.search(r"has (\d+) .* up to (\S+) mm", only(INSIDE).message).groups()
    assert (depths > 0.002).sum() <= int(count) <= (depths > 0).sum()
    assert float(depth) / 1000 == pytest.approx(depths.max(), rel=0.01)


@pytest.mark.parametrize("fault", ["no faces", "no size", "not finite", "edit mode", "rigid body"])
@pytest.mark.parametrize("name", ["Cloth", "Table"])
def test_advice_bears_odd_objects_and_leaves_nothing_behind(bpy, name, fault):
    collider(table()), cloth()
    obj = bpy.context.view_layer.objects.active = bpy.data.objects[name]
    if fault == "no faces":
        obj.data.clear_geometry()
    elif fault == "no size":
        obj.scale = (0, 0, 0)
    elif fault == "not finite":
        obj.data.vertices.foreach_set("co", [math.nan] * 3 * len(obj.data.vertices))
    elif fault == "edit mode":
        bpy.ops.object.mode_set(mode="EDIT")
    else:
        s.body(obj, type="PASSIVE")
    lost_its_table = name == "Table" and fault in ("no faces", "not finite")
    assert set(advice()) == ({NONE} if lost_its_table else set())
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.scenes)) == (2, 2, 1)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda cape, body: body.modifiers.remove(body.modifiers["Collision"]), NONE),
        (lambda cape, body: s.assign(body.collision, thickness_outer=0.12), DISTANCE),
        (lambda cape, body: s.assign(cape, location=(0, -0.12, 0)), INSIDE),
        (lambda cape, body: cape.modifiers.remove(cape.modifiers["Armature"]), UNRIGGED),
        (lambda cape, body: s.modifier(cape, "SUBSURF"), LATE),
    ],
)
def test_each_mistake_is_found_on_the_samples_knight(bpy, spoil, code):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_blends/cape.blend"), use_scripts=False)
    spoil(bpy.data.objects["Cape"], bpy.data.objects["Armour"])
    assert set(advice()) == {code}


@pytest.mark.parametrize("bond", ["SURFACE_DEFORM", "VERTEX"])
def test_what_rides_on_a_cloth_is_said_to_stay_behind_and_is_no_missing_collider(bond):
    proxy, fine = cloth(pins=range(6)), made("Fine", *grid(9))
    assert "'Fine'" in only(NONE).message
    assert ("cloth-not-followed", "Fine") not in s.codes(s.read())
    if bond == "VERTEX":
        s.assign(fine, parent=proxy, parent_type=bond, parent_vertices=(14, 0, 0))
    else:
        s.modifier(fine, bond, target=proxy)
    assert not advice()
    assert ("cloth-not-followed", "Fine") in s.codes(s.read())
    proxy.rigidkit.cloth.export = False  # now both rest
    assert ("cloth-not-followed", "Fine") not in s.codes(s.read())


def test_a_scene_of_cloth_alone_is_not_warned_that_it_has_no_physics():
    cloth(pins=range(6))
    assert [(one.code, one.severity) for one in prepare(s.read())[1]] == [("no-bodies", "note")]
