"""What the overlay hands to the GPU, read back as the shader reads it."""

import numpy as np
import pytest
import staging
from scipy.spatial.transform import Rotation


@pytest.fixture
def overlay(bpy):
    from rigidkit.addon import overlay

    overlay.switch_on(bpy.context)
    yield overlay
    overlay.show_run(None)


def look(bpy, overlay):
    from rigidkit.addon import live

    live.refresh(bpy.context.scene)
    return overlay.update(bpy.context)


def painted(pages, layer):
    """The ends in the world, (S, 2, 3), and the slots' colours, (S, 4), of the strokes seen."""
    ends, colors = [np.empty((0, 2, 3))], [np.empty((0, 4))]
    for page in (page for page in pages if page.layers.get(layer)):
        strokes = page.packed(layer).reshape(-1, 2, 4)
        strokes = strokes[strokes[:, 0, 3] >= 0]
        poses = page.poses[strokes[:, 0, 3].astype(int)]
        turns, seen = Rotation.from_quat(poses[:, 1]).as_matrix(), poses[:, 2, 3] > 0
        ends.append((strokes[..., :3] @ turns.transpose(0, 2, 1) + poses[:, :1, :3])[seen])
        colors.append(poses[seen, 2])
    return np.concatenate(ends), np.concatenate(colors)


def outlines(picture):
    return painted(picture.bodies.pages, "colliders")


def points(ends):
    return np.unique(np.reshape(ends, (-1, 3)).round(4) + 0.0, axis=0)


def middles(picture):
    """The X of each box that is drawn."""
    return sorted(outlines(picture)[0].reshape(-1, 24, 3).mean(axis=1)[:, 0].round(3).tolist())


def box(name, role="PROP", into=None, **attributes):
    obj = staging.cube(name, into, **attributes)
    staging.assign(obj.rigidkit, role=role, shape="BOX")
    return obj


def view_of(overlay, scene, **parts):
    bodies = [entry.body for entry in scene.bodies]
    start = {
        "positions": np.array([body.position for body in bodies]),
        "rotations": np.array([body.rotation for body in bodies]),
        "asleep": np.zeros(len(bodies), bool),
    }
    return overlay.RunView(scene, **{**start, **parts})


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_box_is_drawn_on_its_meshs_corners_before_and_after_a_move(bpy, overlay, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    crate = box("Crate", location=(1, 2, 3), rotation_euler=(0.1, 0.2, 0.3), scale=(10, -20, 30))
    for _ in range(2):
        ends, _ = outlines(look(bpy, overlay))
        corners = [unit * (crate.matrix_world @ vertex.co) for vertex in crate.data.vertices]
        assert len(ends) == 12 and points(ends) == pytest.approx(points(corners), abs=2e-4)
        staging.assign(crate, location=(-7, 0, 1), rotation_euler=(2, 0, 1))


def test_colours_tell_the_motions_apart_and_only_dynamic_bodies_have_a_centre(bpy, overlay):
    box("Prop", location=(4, 0, 0)), box("Ground", "TERRAIN"), box("Zone", "TRIGGER")
    staging.body(staging.cube("Lift"), kinematic=True)
    picture = look(bpy, overlay)
    assert len(np.unique(outlines(picture)[1], axis=0)) == 4
    assert points(painted(picture.bodies.pages, "centers")[0][:, 0]).tolist() == [[4, 0, 0]]


def test_a_move_sends_one_pages_poses_and_a_still_frame_nothing(bpy, overlay):
    crate = box("Crate")
    box("Other")
    (page,) = look(bpy, overlay).bodies.pages
    page.sent.update(poses="sent", colliders="sent")
    overlay.update(bpy.context)
    assert page.sent.keys() == {"poses", "colliders"}
    crate.location.x = 5
    bpy.context.view_layer.update()
    assert middles(overlay.update(bpy.context)) == [0, 5]
    assert page.sent.keys() == {"colliders"}


def test_it_follows_adding_renaming_reshaping_and_deleting(bpy, overlay):
    first = box("First")
    look(bpy, overlay)
    second = box("Second", location=(3, 0, 0))
    assert middles(look(bpy, overlay)) == [0, 3]
    second.name = "Renamed"
    assert middles(look(bpy, overlay)) == [0, 3]
    bpy.data.objects.remove(first)
    second.scale.x = 4
    assert points(outlines(look(bpy, overlay))[0])[[0, -1], 0].tolist() == [1, 5]


def test_outlines_that_one_frame_has_no_time_for_come_with_the_next(bpy, overlay):
    from rigidkit.addon import live

    boxes = [box(f"Box {k}", location=(k, 0, 0)) for k in range(3)]
    live.refresh(bpy.context.scene)
    assert len(middles(overlay.update(bpy.context, seconds=-1))) == 1
    for each in boxes:
        each.location.x += 10
    bpy.context.view_layer.update()
    assert middles(overlay.update(bpy.context)) == [10, 11, 12]


def test_moving_a_rigid_body_does_not_list_the_scenes_objects_again(bpy, overlay):
    crate = staging.body(staging.cube())
    focus = look(bpy, overlay).focus
    crate.location.x = 5
    bpy.context.view_layer.update()
    assert overlay.update(bpy.context).focus is focus


def test_it_follows_selecting_and_hiding_also_of_instances(bpy, overlay):
    kit = staging.collection("Kit", linked=False)
    box("Part", into=kit)
    crate, copy = box("Crate"), staging.instance("Copy", kit, location=(3, 0, 0))
    assert len(set(outlines(look(bpy, overlay))[1][:, 3])) == 1
    copy.select_set(True)
    ends, colors = outlines(look(bpy, overlay))
    assert colors[ends[:, 0, 0] > 2, 3].min() > colors[ends[:, 0, 0] < 2, 3].max()
    switches = bpy.context.window_manager.rigidkit_overlay
    switches.scope = "SELECTED"
    assert middles(look(bpy, overlay)) == [3]
    switches.scope = "ALL"
    copy.hide_set(True)
    assert middles(look(bpy, overlay)) == [0]
    copy.hide_set(False), crate.hide_set(True)
    assert middles(look(bpy, overlay)) == [3]


def test_the_greatest_error_is_marked_and_labelled(bpy, overlay):
    from rigidkit.addon.overlay.labels import error_labels

    box("Exact")
    for name in ("Ball", "Twin"):
        box(name, location=(5, 0, 0)).rigidkit.shape = "SPHERE"
    picture = look(bpy, overlay)
    (mark,) = points(painted(picture.bodies.pages, "errors")[0])
    assert np.abs(mark - (5, 0, 0)) == pytest.approx([0.5] * 3, abs=1e-3)
    screen, room = np.array([200, 100]), np.array([20, 10])
    (label,) = error_labels(picture, np.diag([0.1, 0.1, 0.1, 1]), screen, room)
    assert label.text == f"sinks {500 * (3**0.5 - 1):.0f} mm"
    assert (label.x, label.y) == pytest.approx((100 + 10 * mark[0], 50 + 5 * mark[1]))
    assert not error_labels(picture, np.eye(4), screen, room)


def test_a_preview_of_several_pages_is_drawn_at_its_poses(bpy, overlay):
    from rigidkit.engine import Body, Box
    from rigidkit.exporter.scene import Scene, SceneBody

    count, random = 2500, np.random.default_rng(0)
    bodies = (Body(Box((1, 2, 3)), name=str(k), center_of_mass=(0, 0, 1)) for k in range(count))
    scene = Scene(bodies=tuple(map(SceneBody, bodies)))
    places, turns = random.uniform(-9, 9, (count, 3)), Rotation.random(count, random_state=0)
    view = view_of(
        overlay,
        scene,
        positions=places,
        rotations=turns.as_quat(),
        asleep=np.arange(count) % 5 == 0,
        velocities=np.tile((4.0, 0, 0), (count, 1)),
        contacts=(places[:3], np.eye(3)),
    )
    picture = overlay.playing.RunPicture(scene)
    picture.show(view, sleeping=True)
    ends, colors = outlines(picture)
    corner = places + turns.apply((-0.5, -1, -1.5))
    assert ends[::12, 0] == pytest.approx(corner, abs=1e-5)
    assert ((np.ptp(colors[::12, :3], axis=1) < 0.1) == view.asleep).all()
    arrows, _ = painted([picture.loose], "velocities")
    assert arrows[:, 1] == pytest.approx(places + turns.apply((0, 0, 1)) + (1, 0, 0), abs=1e-5)
    assert painted([picture.loose], "contacts")[0][:, 0] == pytest.approx(places[:3], abs=1e-5)


def test_a_hinges_needle_turns_with_its_body_until_the_preview_ends(bpy, overlay):
    post = staging.body(staging.cube("Post"), type="PASSIVE")
    door = staging.body(staging.cube("Door", location=(2, 0, 0), rotation_euler=(0, 0.4, 0)))
    staging.constraint("Hinge", "HINGE", post, door, at=(1, 0, 0), ang_z=(-1, 1))
    moving = 1  # the needle comes first
    still, _ = painted(look(bpy, overlay).joints.pages, "joints")

    view = view_of(overlay, staging.exported().scene)
    quarter = Rotation.from_euler("z", 90, degrees=True)
    view.positions[0] = 1, 1, 0
    view.rotations[0] = (quarter * Rotation.from_quat(view.rotations[0])).as_quat()
    overlay.show_run(view)
    ends, _ = painted(overlay.update(bpy.context).joints.pages, "joints")
    expected = (still[:moving] - (1, 0, 0)) @ quarter.as_matrix().T + (1, 0, 0)
    assert ends[:moving] == pytest.approx(expected, abs=1e-5)
    assert ends[moving:] == pytest.approx(still[moving:], abs=1e-5) and len(ends) > moving

    overlay.show_run(None)
    assert middles(overlay.update(bpy.context)) == [0, 2]


def test_a_fault_in_drawing_is_told_once_and_never_raised(bpy, overlay, capsys):
    for _ in range(3):  # there is no viewport here
        overlay.drawing._guarded(print)
    assert capsys.readouterr().err.count("Traceback") == 1 and overlay.drawing.fault()
    bpy.context.window_manager.rigidkit_overlay.show = False
    overlay.drawing._guarded(print)
    assert not overlay.drawing.fault()


def test_looking_stores_nothing_in_the_file(bpy, overlay):
    crate = staging.body(staging.cube())
    assert len(outlines(look(bpy, overlay))[0]) == 12
    assert not crate.is_property_set("rigidkit") and list(bpy.data.objects) == [crate]
