"""A clip's preview with no window: what it would draw, what it follows and what it leaves."""

import numpy as np
import painting as p
import pytest
import staging as s
from pytest import approx
from test_cloth_panel import section

from rigidkit.exporter import load
from rigidkit.exporter.findings import RigidKitError

FRAMES = 10


@pytest.fixture
def keeper(bpy):
    from rigidkit.addon.cloth import keeper

    bpy.context.scene.frame_end = FRAMES
    yield keeper
    keeper.stop()


def flag(bpy, **settings):
    """It hangs from one edge, and swings down."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2, location=(0, 0, 3))
    obj = s.assign(bpy.context.object, name="Flag")
    obj.vertex_groups.new(name="Pins").add(range(3), 1, "REPLACE")
    cloth = s.modifier(obj, "CLOTH")
    cloth.settings.vertex_group_mass, cloth.point_cache.frame_end = "Pins", FRAMES
    s.assign(obj.rigidkit.cloth, **settings)
    return obj


def begin(keeper, *cloths):
    session = keeper.start(s.blender().context.view_layer, cloths)
    keeper.work()
    return session


def drawn(show, frame):
    """The corners of each figure, in the world."""
    show.pause_at(frame)
    return [one.positions @ one.matrix[:3, :3].T + one.matrix[:3, 3] for one in show.figures()]


def blenders(bpy, *objects):
    """The vertices of each, in the world, at every frame."""
    frames = []
    for frame in range(1, FRAMES + 1):
        bpy.context.scene.frame_set(frame)
        copies = [obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) for obj in objects]
        frames.append([[c.matrix_world @ v.co for v in c.data.vertices] for c in copies])
    return frames


def gap(first, second):
    distances = np.linalg.norm(np.array(first)[:, None] - np.array(second), axis=2)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())


def evaluated(bpy, obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def test_it_draws_what_the_exported_file_plays(bpy, keeper, tmp_path):
    obj = flag(bpy, loop="RANGE", lead_in="FRAMES", lead_in_frames=2, use_blend=True, blend=3)
    obj.data.materials.append(bpy.data.materials.new("Red"))
    s.assign(obj.data.materials[0], use_nodes=False, diffuse_color=(1, 0, 0, 1))
    show = begin(keeper, obj).show
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "flag"))
    clip = load(tmp_path / "flag.rkb").scenery[0].clip
    assert show.clip == clip
    assert gap(drawn(show, 5)[0], clip.sample(5 / 24)[0] + (0, 0, 3)) < 1e-6
    assert (show.frames, show.blended) == (8, [5, 6, 7])
    assert f"Frames 8, 0.333 s From Frame 3 Triangles 8, 1 part Targets {len(clip.targets)}" in (
        section(obj).text
    )


@pytest.mark.parametrize("unit", [1, 0.5])
def test_a_character_keeps_step_with_its_cloth_after_a_lead_in(bpy, keeper, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    rig, skin = p.rigged()
    s.keyed(rig, "location", {1: (0, 0, 0), FRAMES: (1, 0, 0)})
    obj = s.assign(flag(bpy, lead_in="FRAMES", lead_in_frames=3), parent=rig)
    s.keyed(s.cube("Stranger"), "location", {1: (9, 0, 0), FRAMES: (8, 0, 0)})
    show = begin(keeper, obj).show
    assert show.uids == {obj.session_uid, skin.session_uid}
    for frame, wanted in enumerate(blenders(bpy, obj, skin)[3:]):
        cloth, body = drawn(show, frame)
        assert gap(cloth, unit * np.array(wanted[0])) < 0.002  # the clip's and the keyframes'
        assert gap(body, unit * np.array(wanted[1])) < 1e-5


def test_a_body_that_carries_the_cloth_is_held_where_it_starts(bpy, keeper):
    cart = s.body(s.cube("Cart"), kinematic=True)
    s.keyed(cart, "location", {1: (0, 0, 0), FRAMES: (2, 0, 0)})
    obj = s.assign(flag(bpy), parent=cart)
    cloth, body = drawn(begin(keeper, obj).show, FRAMES - 1)
    assert gap(body, s.CORNERS) < 1e-5
    assert gap(cloth, np.array(blenders(bpy, obj)[-1][0]) - (2, 0, 0)) < 0.002


def test_what_depends_on_a_cloth_is_never_posed(bpy, keeper):
    obj = flag(bpy)
    s.keyed(s.cube("Tassel", parent=obj), "location", {1: (0, 0, 0), FRAMES: (1, 0, 0)})
    assert begin(keeper, obj).show.uids == {obj.session_uid}


def test_a_character_that_is_too_large_to_record_is_named(bpy, keeper, monkeypatch):
    from rigidkit.addon.cloth import actors, status

    monkeypatch.setattr(actors, "MOST_BYTES", 100)
    rig, _ = p.rigged()
    session = begin(keeper, s.assign(flag(bpy), parent=rig))
    assert not session.show.actors and status.warnings(session)[0].endswith(": Arm")


def test_settings_are_followed_and_other_edits_wait_for_refresh(bpy, keeper):
    obj = flag(bpy)
    bpy.ops.object.effector_add(type="WIND")
    wind, session = bpy.context.object, begin(keeper, obj)
    obj.rigidkit.cloth.tolerance = 0.05
    keeper.work()
    assert 0.001 < session.show.clip.error <= 0.05
    s.assign(obj.rigidkit.cloth, use_range=True, frame_start=2, frame_end=6)
    keeper.work()
    calm = session.show.clip
    assert (session.show.frames, session.is_outdated) == (5, False)

    wind.field.strength = 2000
    bpy.context.view_layer.update()
    keeper.work()
    assert session.is_outdated and session.show.clip is calm
    session.refresh()
    keeper.work()
    assert not session.is_outdated and session.show.clip != calm

    bpy.data.objects.remove(obj)
    keeper.work()
    assert keeper.current() is None


def test_the_clock_loops_or_holds_and_starts_again(bpy, keeper):
    obj = flag(bpy)
    session = begin(keeper, obj)
    session.show.advance(0.5)  # 12 frames
    assert session.show.frame == FRAMES - 1
    session.show.advance(16 / 24)  # past the 9 frames and the hold of 18
    assert session.show.tick == approx(1)
    obj.rigidkit.cloth.loop = "RANGE"
    keeper.work()
    session.show.advance(12.5 / 24)
    assert session.show.frame == 3
    bpy.context.window_manager.rigidkit_clip_frame = 100
    assert (session.show.frame, session.show.playing) == (FRAMES - 1, False)
    bpy.ops.rigidkit.clip_control(action="STEP")
    assert session.show.frame == 0


def test_the_file_and_a_played_cache_are_left_alone(bpy, keeper, tmp_path):
    rig, skin = p.rigged()
    obj = s.assign(flag(bpy), parent=rig)
    s.modifier(skin, "COLLISION")
    s.play(1, 5)

    def state():
        cache = obj.modifiers[0].point_cache
        flags = [(each.name, each.display_type, each.visible_camera) for each in bpy.data.objects]
        points = [vertex.co[:] for vertex in evaluated(bpy, obj).data.vertices]
        return flags, points, cache.info, cache.is_outdated, bpy.context.scene.frame_current

    before = state()
    begin(keeper, obj)
    assert {evaluated(bpy, each).display_type for each in (obj, skin, rig)} == {"BOUNDS"}
    assert state() == before
    path = s.save(tmp_path / "during.blend")
    keeper.stop()
    assert evaluated(bpy, obj).display_type == "TEXTURED" and state() == before
    begin(keeper, obj)
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    assert keeper.current() is None
    assert {each.display_type for each in bpy.data.objects} == {"TEXTURED"}


def test_a_save_in_mid_simulation_holds_no_temporary_data(bpy, keeper, tmp_path):
    obj = flag(bpy)
    obj.modifiers[0].settings.mass = 0.123  # so that no earlier simulation is remembered
    session = keeper.start(bpy.context.view_layer, [obj])
    keeper.work(0)
    assert session.is_simulating and len(bpy.data.scenes) > 1
    path = s.save(tmp_path / "during.blend", copy=True)
    with bpy.data.libraries.load(str(path)) as (stored, _):
        assert (stored.objects, len(stored.scenes)) == (["Flag"], 1)
    keeper.work()
    assert session.show.frames == FRAMES


def test_a_cloth_that_gives_no_clip_is_an_error_and_ends_it(bpy, keeper):
    obj = s.assign(flag(bpy), hide_render=True)
    with pytest.raises(RigidKitError, match="Flag gives no clip"):
        begin(keeper, obj)
    assert keeper.current() is None
