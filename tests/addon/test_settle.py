"""Settle, held against where the meshes end up in Blender."""

import itertools
import math

import numpy as np
import pytest
import staging
from staging import add, assign, cube, keyed


@pytest.fixture
def floor(bpy):
    """An untagged plane at a height of zero."""
    bpy.ops.mesh.primitive_plane_add(size=40)
    return assign(bpy.context.object, name="Floor")


def settle(bpy, *objects):
    """The findings' codes and objects."""
    from rigidkit.addon.baking.operators import last_outcome

    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    assert bpy.ops.rigidkit.settle() == {"FINISHED"}
    bpy.context.view_layer.update()
    return [(one.code, one.object) for one in last_outcome(bpy.context.scene).findings]


def points(obj):
    return np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])


def lowest(obj):
    return points(obj)[:, 2].min()


def ball(bpy, radius, location):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius, location=location)
    return bpy.context.object


def test_only_the_selection_moves_and_only_its_pose_changes(bpy, floor):
    bpy.context.scene.unit_settings.scale_length = 0.1
    shelf = cube("Shelf", location=(0, 0, 3), scale=(5, 5, 1))
    shelf.rigidkit.role = "PROP"
    box = cube("Box", location=(0, 0, 8), rotation_euler=(0.2, 0, 1), scale=(-1, 2, 0.5))
    box.rotation_mode = "QUATERNION"
    rock = cube("Rock", location=(9, 0, 5))
    rock.rigidkit.role = "TERRAIN"
    assert settle(bpy, box, rock) == []
    assert np.sort(points(box)[:, 2])[:4] == pytest.approx(3.5, abs=5e-3)
    assert lowest(rock) == pytest.approx(0, abs=5e-3)
    assert shelf.location[:] == (0, 0, 3)
    assert (box.scale[:], box.rotation_mode) == ((-1, 2, 0.5), "QUATERNION")
    assert not any(each.is_property_set("rigidkit") for each in (box, floor, bpy.context.scene))
    assert not bpy.data.actions and not bpy.context.scene.rigidbody_world


def test_children_and_instances_go_along(bpy, floor):
    top = cube("Top", location=(0, 0, 9))
    leg = cube("Leg", parent=top, location=(0, 0, -2))
    kit = staging.collection("Kit", linked=False)
    cube("Crate", into=kit, location=(0, 0, 3))
    host = staging.instance("Host", kit, location=(7, 0, 4))
    assert settle(bpy, top, leg, host) == []
    assert leg.location[:] == (0, 0, -2)
    assert lowest(leg) == pytest.approx(0, abs=5e-3)
    assert lowest(top) == pytest.approx(2, abs=5e-3)
    assert host.location.z == pytest.approx(0.5 - 3, abs=5e-3)


def test_a_child_of_an_unevenly_scaled_parent_keeps_its_shape(bpy, floor):
    parent = add("Parent", scale=(1, 2, 3), rotation_euler=(0.3, 0, 0))
    box = cube("Box", parent=parent, location=(0, 0, 3), scale=(1, 1, 0.2))
    bpy.context.view_layer.update()
    before = points(box) - points(box)[0]
    assert settle(bpy, box) == [("parent-inverse-changed", "Box")]
    after = points(box) - points(box)[0]
    assert after @ after.T == pytest.approx(before @ before.T, abs=1e-4)
    assert np.sort(points(box)[:, 2])[:4] == pytest.approx(0, abs=5e-3)


def test_copies_in_one_place_and_sunken_things_ease_out(bpy, floor):
    balls = [ball(bpy, 0.5, (0, 0, 0.5)) for _ in range(5)]
    sunk = cube("Sunk", location=(9, 9, -0.3))
    assert settle(bpy, sunk, *balls) == []
    assert sunk.location[:] == pytest.approx((9, 9, 0.5), abs=0.01)
    for one, other in itertools.combinations(balls, 2):
        assert (one.location - other.location).length > 0.98
    assert all(each.location.length < 4 and each.location.z > 0.49 for each in balls)


def test_a_box_in_a_wall_comes_out_of_its_side(bpy, floor):
    cube("Wall", scale=(1, 5, 9))
    box = cube("Box", location=(0.7, 0, 0.5))
    assert settle(bpy, box) == []
    assert 0.99 < box.location.x < 1.2
    assert lowest(box) == pytest.approx(0, abs=5e-3)


def test_a_ball_stops_on_a_gentle_slope(bpy, floor):
    floor.rotation_euler.x = math.radians(3)
    round_thing = ball(bpy, 0.1, (0, 0, 2))
    assert settle(bpy, round_thing) == []
    assert round_thing.location[:] == pytest.approx((0, 0, 0.1), abs=0.2)


def test_a_small_tray_that_falls_too_is_still_hollow(bpy, floor):
    bpy.ops.mesh.primitive_cube_add(size=0.2, location=(0, 0, 0.2))
    tray = bpy.context.object
    sides = [face.vertices[:] for face in tray.data.polygons if face.normal.z < 0.5]
    corners = [vertex.co[:] for vertex in tray.data.vertices]
    tray.data.clear_geometry()
    tray.data.from_pydata(corners, [], sides)
    staging.modifier(tray, "SOLIDIFY", thickness=0.02, use_even_offset=True)
    die = cube("Die", location=(0, 0, 0.6), scale=(0.04, 0.04, 0.04))
    assert settle(bpy, tray, die) == []
    assert lowest(die) == pytest.approx(0.02, abs=0.007)


def test_triggers_and_what_is_hidden_are_no_obstacle(bpy, floor):
    cube("Trigger", location=(0, 0, 3)).rigidkit.role = "TRIGGER"
    cube("Hidden", location=(0, 0, 6)).hide_set(True)
    cube("Cutter", location=(0, 0, 9), display_type="WIRE", hide_render=True)
    coin = cube("Coin", location=(0, 0, 60), scale=(0.1, 0.1, 0.02))
    coin.rigidkit.role = "COLLECTIBLE"
    assert settle(bpy, coin) == []
    assert lowest(coin) == pytest.approx(0, abs=5e-3)


def test_only_what_is_within_reach_becomes_a_body(bpy, floor, monkeypatch):
    from rigidkit.addon.baking import things

    made, as_it_is = [], things._as_it_is
    monkeypatch.setattr(things, "_as_it_is", lambda piece: made.append(piece) or as_it_is(piece))
    for index in range(5):
        cube(f"Far {index}", location=(30, 9 * index, 0), scale=(1, 1, 1 + index))
    settle(bpy, cube("Box", location=(0, 0, 4)))
    assert [len(piece.mesh.triangles) for piece in made] == [2]


def test_what_cannot_settle_stays_and_is_named(bpy, floor):
    lost, moving = cube("Lost", location=(50, 0, 5)), cube("Keyed")
    keyed(moving, "location", {1: (0, 0, 5), 9: (0, 0, 7)})
    on_top, lamp = cube("On Top", location=(0, 0, 9)), add("Lamp", location=(0, 5, 5))
    assert settle(bpy, lost, moving, on_top, lamp) == [
        ("settle-skipped", "Keyed"),
        ("settle-skipped", "Lamp"),
        ("settle-lost", "Lost"),
    ]
    assert (lost.location[:], moving.location[:]) == ((50, 0, 5), (0, 0, 5))
    assert lowest(on_top) == pytest.approx(5.5, abs=5e-3)


def test_one_that_is_still_moving_is_named(bpy, floor, monkeypatch):
    monkeypatch.setattr("rigidkit.addon.baking.dropping.LONGEST", 0.3)
    assert settle(bpy, cube("Box", location=(0, 0, 9))) == [("settle-restless", "Box")]


def test_with_no_ground_or_no_selection_it_says_so(bpy):
    with pytest.raises(RuntimeError, match="Select the objects"):
        bpy.ops.rigidkit.settle()
    with pytest.raises(RuntimeError, match="Nothing else is visible"):
        settle(bpy, cube())


def test_cancelling_changes_nothing(bpy, floor):
    from rigidkit.addon.baking.settle import Settle

    def progress(done, total):
        if done / total > 0.6:
            raise KeyboardInterrupt

    box = cube(location=(0, 0, 9))
    with pytest.raises(KeyboardInterrupt):
        Settle.of(bpy.context.scene, [box]).simulate(progress)
    assert box.location[:] == (0, 0, 9)


def test_one_that_is_wedged_in_counts_as_resting(bpy, floor):
    cube("Ceiling", location=(0, 0, 1.45), scale=(30, 30, 1))
    box = cube("Box", location=(0, 0, 0.475))
    assert settle(bpy, box) == []
    assert box.location[:] == pytest.approx((0, 0, 0.475), abs=0.05)


@pytest.mark.parametrize("mirror", [1, -1])
def test_one_that_is_buried_is_named(bpy, floor, mirror):
    cube("Slab", location=(3, 0, 2), rotation_euler=(0, 0, 0.5), scale=(9 * mirror, 3, 2))
    inside, on_top = cube("Inside", location=(6, 1.6, 2)), cube("On Top", location=(3, 0, 5))
    beside = cube("Beside", location=(6, -2, 2))
    cube("Shelf", location=(6, -2, 1), scale=(1, 1, 0.2))
    assert settle(bpy, inside, on_top, beside) == [("settle-buried", "Inside")]


def test_a_room_and_a_sky_bury_nothing(bpy, floor):
    cube("Sky", scale=(99, 99, 99))
    room = cube("Room", location=(0, 0, 4), scale=(6, 6, 6))
    room.data = room.data.copy()
    room.data.flip_normals()
    box = cube("Box", location=(0, 0, 3))
    assert settle(bpy, box) == []
    assert lowest(box) == pytest.approx(1, abs=5e-3)


def test_a_selected_collider_drops_its_body(bpy, floor):
    box = cube("Box", location=(0, 0, 3))
    collider = cube("Collider", parent=box)
    collider.rigidkit.collider = True
    assert settle(bpy, collider) == []
    assert lowest(box) == pytest.approx(0, abs=5e-3)
    assert collider.location[:] == (0, 0, 0)
