"""Bake to Keyframes, held against the poses that Blender itself then evaluates."""

import math
from pathlib import Path

import numpy as np
import pytest
import staging
from scipy.spatial.transform import Rotation
from staging import add, assign, body, cube, keyed

MODES = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "QUATERNION", "AXIS_ANGLE")
CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


@pytest.fixture
def scene(bpy):
    return assign(bpy.context.scene, frame_start=3, frame_end=18)


def thrown(name, spin=(7, -11, 5), **attributes):
    """A box that tumbles through the air, and meets nothing."""
    obj = cube(name, **attributes)
    assign(obj.rigidkit, role="PROP", shape="BOX", velocity=(1, 0, 2), angular_velocity=spin)
    assign(obj.rigidkit, use_mask=True, mask=[False] * len(obj.rigidkit.mask))
    return obj


def exported_bytes():
    from rigidkit.exporter.formats import encode
    from rigidkit.exporter.pipeline import prepare

    scene, findings = prepare(staging.read())
    return encode(scene, ["json", "binary"]), findings


def played(scene, objects):
    """(F, N, 4, 4)."""
    frames = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        frames.append([np.array(obj.matrix_world) for obj in objects])
    return np.array(frames)


def simulated(scene, objects, unit=1.0):
    """What `played` should give, from a world that is stepped in whole ticks."""
    from rigidkit.exporter.pipeline import prepare

    scene.render.fps = 20
    scene.frame_set(scene.frame_start)
    starts = [np.array(obj.matrix_world) for obj in objects]
    world, frames = prepare(staging.read())[0].world(), []
    for _ in range(scene.frame_start, scene.frame_end + 1):
        frames.append([pose(world[obj.name], unit) for obj in objects])
        assert world.step(1 / 20) == 3
    return np.array(frames) @ np.linalg.inv(frames[0]) @ starts


def pose(handle, unit):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat(handle.rotation).as_matrix()
    matrix[:3, 3] = np.array(handle.position) / unit
    return matrix


def check_bake(bpy, objects, unit=1.0):
    """It plays the simulation, and leaves no trace in an export, nor once it is cleared."""
    scene = bpy.context.scene
    expected, export = simulated(scene, objects, unit), exported_bytes()
    before, actions = [state(obj) for obj in objects], set(bpy.data.actions)
    assert bpy.ops.rigidkit.bake() == {"FINISHED"}
    assert played(scene, objects) == pytest.approx(expected, abs=1e-4)
    assert exported_bytes() == export
    assert bpy.ops.rigidkit.clear_bake() == {"FINISHED"}
    scene.frame_set(scene.frame_start)
    assert [state(obj) for obj in objects] == before
    assert set(bpy.data.actions) == actions


def state(obj):
    data = obj.animation_data
    return (
        [getattr(obj, name)[:] for name in CHANNELS],
        [row[:] for row in obj.matrix_parent_inverse],
        obj.rigid_body and (obj.rigid_body.kinematic, obj.rigid_body.type),
        [constraint.enabled for constraint in obj.constraints],
        data and (data.action and data.action.name, getattr(data, "action_slot_handle", None)),
        obj.is_property_set("rigidkit"),
    )


def curves(obj):
    from rigidkit.addon.read.curves import played_by

    return played_by(obj.animation_data)


def keys(obj, path):
    rows = [[key.co[1] for key in c.keyframe_points] for c in curves(obj) if c.data_path == path]
    return np.array(rows).T


def outcome(scene, **options):
    from rigidkit.addon.baking.bake import Bake

    job = Bake.of(scene)
    return job.write(job.simulate(), **options)


@pytest.mark.parametrize(("fps", "base", "ticks"), [(24, 1, 60), (30, 1.001, 50), (120, 1, 45)])
def test_frame_f_holds_the_state_at_its_time(bpy, scene, fps, base, ticks):
    assign(scene.render, fps=fps, fps_base=base)
    scene.use_gravity, scene.rigidkit.tick_rate = False, ticks
    obj = thrown("Box", spin=(0, 0, 9))
    body(obj, linear_damping=0, angular_damping=0)
    bpy.ops.rigidkit.bake()
    times = np.arange(16) * base / fps
    matrices = played(scene, [obj])[:, 0]
    assert matrices[:, :3, 3] == pytest.approx(np.outer(times, (1, 0, 2)), abs=1e-5)
    assert keys(obj, "rotation_euler")[:, 2] == pytest.approx(9 * times, abs=1e-4)


def test_every_rotation_mode_with_deltas_scale_and_mirror(bpy, scene):
    scene.unit_settings.scale_length = 0.5
    objects = []
    for mode in MODES:
        obj = thrown(mode, rotation_euler=(7, 2, 0.3), scale=(-1, 2, 3), delta_scale=(2, 1, 1))
        assign(obj, rotation_mode=mode, location=(1, 2, 3), delta_location=(0, 4, 0))
        assign(obj, delta_rotation_euler=(0.3, 1, -2), delta_rotation_quaternion=(1, 2, 3, 4))
        objects.append(obj)
    keyed(objects[0], "delta_rotation_euler", {3: (0, 0, 1), 18: (1, 2, 0)})
    keyed(objects[6], "delta_location", {3: (0, 0, 1), 18: (1, 2, 0)})
    check_bake(bpy, objects, unit=0.5)


def test_rotation_keys_start_as_authored_and_never_jump(bpy, scene):
    objects = [thrown(mode, (0, 12, 0), rotation_mode=mode) for mode in MODES]
    locked = thrown("Locked", (0, 0, 12), rotation_euler=(7, math.pi / 2, 0.3))
    bpy.ops.rigidkit.bake()
    assert keys(locked, "rotation_euler")[0] == pytest.approx((7, math.pi / 2, 0.3), abs=1e-5)
    for obj in [*objects, locked]:
        values = np.hstack([v for path in CHANNELS[1:4] if len(v := keys(obj, path))])
        assert 0.1 < np.abs(np.diff(values, axis=0)).max() <= 12 / 24 + 1e-3, obj.name


def test_children_of_every_kind_of_parent(bpy, scene):
    still = add("Still", location=(1, 2, 3), rotation_euler=(1, 2, 3), scale=(-2, 2, 2))
    uneven = add("Uneven", rotation_euler=(0, 1, 0), scale=(1, 2, 3))
    moving, growing = add("Moving"), add("Growing")
    keyed(moving, "rotation_euler", {1: (0, 0, 0), 18: (1, 2, 3)})
    keyed(growing, "scale", {1: (1, 1, 1), 18: (2, 2, 2)})
    rig = add("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Bone").tail = (0, 1, 1)
    bpy.ops.object.mode_set(mode="OBJECT")
    for frame in (1, 18):
        rig.pose.bones[0].location = (frame / 9, 0, 1)
        rig.pose.bones[0].keyframe_insert("location", frame=frame)
    top = thrown("Top", spin=(3, 0, 0))
    between = add("Between", parent=top, location=(0, 2, 0))
    parents = (still, uneven, moving, growing, between, top)
    objects = [thrown(f"In {p.name}", parent=p, rotation_euler=(1, 0, 1)) for p in parents]
    objects.append(thrown("In Bone", parent=rig, parent_type="BONE", parent_bone="Bone"))
    objects.append(thrown("In Vertex", parent=cube("Mesh"), parent_type="VERTEX"))
    objects[0].matrix_parent_inverse = moving.matrix_basis.inverted()
    trigger = cube("Stays Behind", parent=top)
    trigger.rigidkit.role = "TRIGGER"
    check_bake(bpy, [top, trigger, *objects])
    noted = {(finding.code, finding.object) for finding in outcome(scene).findings}
    assert noted == {("parent-inverse-changed", f"In {name}") for name in ("Uneven", "Growing")}


def test_a_rigid_body_under_another_does_not_lag(bpy, scene):
    top = thrown("Top")
    child = thrown("Child", parent=top, location=(0, 3, 0))
    body(top), body(child)
    check_bake(bpy, [top, child])


def test_a_constraint_has_its_say_at_the_start_and_is_then_off(bpy, scene):
    hand = add("Hand", location=(0, 0, 4), rotation_euler=(1, 0, 0), scale=(2, 2, 2))
    keyed(hand, "location", {3: (0, 0, 4), 18: (5, 0, 4)})
    obj = thrown("Held")
    obj.constraints.new("COPY_TRANSFORMS").target = hand
    obj.constraints.new("LIMIT_LOCATION").enabled = False
    dropped = thrown("Dropped")
    body(dropped, kinematic=True)
    grip = assign(dropped.constraints.new("COPY_LOCATION"), target=hand, name="Grip")
    for frame, held in ((6, False), (3, True)):
        grip.enabled = held
        grip.keyframe_insert("enabled", frame=frame)
    keyed(dropped, "rigid_body.kinematic", {3: True, 9: False})
    check_bake(bpy, [obj, dropped])


def handed_over():
    floor = cube("Floor", scale=(9, 9, 1), location=(0, 0, -3))
    body(floor, type="PASSIVE", collision_shape="BOX")
    obj = cube("Stone")
    body(obj, collision_shape="BOX")
    keyed(obj, "location", {3: (0, 0, 0), 8: (1, 0, 1), 18: (9, 9, 9)})
    keyed(obj, "rigid_body.kinematic", {3: True, 7: False})
    obj["glow"] = 0.0
    for frame in (18, 3):
        obj["glow"] = float(frame)
        obj.keyframe_insert('["glow"]', frame=frame)
    cube("Moss", parent=obj, location=(0, 0, 1), scale=(0.2, 0.2, 0.2))
    return obj


def test_a_handover_plays_its_keys_and_not_blenders_simulation(bpy, scene):
    check_bake(bpy, [handed_over()])


def test_other_channels_go_on_playing(bpy, scene):
    obj = handed_over()
    keyed(obj, "scale", {3: (1, 1, 1), 18: (2, 3, 4)})
    bpy.ops.rigidkit.bake()
    scene.frame_set(18)
    assert obj["glow"] == 18
    assert obj.matrix_world.to_scale()[:] == pytest.approx((2, 3, 4), abs=1e-5)


def test_the_authored_scene_outlasts_saving_renaming_and_a_second_bake(bpy, scene, tmp_path):
    stone = handed_over()
    thrown("Box", location=(5, 5, 5))
    export, before = exported_bytes(), state(stone)
    bpy.ops.rigidkit.bake()
    scene.frame_set(14)
    bpy.ops.rigidkit.bake(tolerance=0.01)
    scene.frame_set(12)
    bpy.data.orphans_purge()
    staging.reopen(tmp_path / "baked.blend")
    assert sorted(bpy.data.actions.keys()) == ["Box Bake", "Stone Bake", "StoneAction"]
    assert exported_bytes() == export

    stone = assign(bpy.data.objects["Stone"], name="Rock")
    twin = stone.copy()
    bpy.context.scene.collection.objects.link(twin)
    bpy.ops.rigidkit.clear_bake()
    bpy.context.scene.frame_set(3)
    assert state(stone) == state(twin) == before
    assert bpy.data.actions.keys() == ["StoneAction"]


def test_reading_a_bake_disturbs_neither_the_objects_nor_the_viewport(bpy, scene):
    obj = handed_over()
    bpy.ops.rigidkit.bake()
    staging.play(1, 12)
    before, updated = (state(obj), obj.matrix_world.copy()), []

    def note(scene, depsgraph):
        updated.extend(u.id.name for u in depsgraph.updates if u.is_updated_transform)

    bpy.app.handlers.depsgraph_update_post.append(note)
    staging.read()
    bpy.context.view_layer.update()
    bpy.app.handlers.depsgraph_update_post.remove(note)
    assert (state(obj), obj.matrix_world) == before
    assert not updated
    assert not any(curve.mute for curve in curves(obj))


def test_objects_that_share_an_action_get_their_own_slots_back(bpy, scene):
    one, other = thrown("One"), thrown("Other")
    keyed(one, "location", {3: (1, 2, 3)})
    data = assign(other.animation_data_create(), action=one.animation_data.action)
    if hasattr(data, "action_slot"):
        data.action_slot = data.action.slots.new("OBJECT", "Second")
        keyed(other, "location", {3: (4, 5, 6)})
    check_bake(bpy, [one, other])


def test_an_nla_strip_gives_the_motion_up_to_a_handover(bpy, scene):
    obj = thrown("Box")
    body(obj)
    keyed(obj, "location", {3: (1, 2, 3), 18: (9, 2, 3)})
    data = obj.animation_data
    data.nla_tracks.new().strips.new("Carry", 3, data.action)
    data.action = None
    keyed(obj, "rigid_body.kinematic", {3: True, 9: False})
    check_bake(bpy, [obj])


def test_the_keys_win_over_blenders_own_bake_which_is_kept(bpy, scene):
    obj = thrown("Box")
    body(obj)
    cache = assign(scene.rigidbody_world.point_cache, frame_start=3, frame_end=18)
    with bpy.context.temp_override(point_cache=cache):
        bpy.ops.ptcache.bake(bake=True)
    scene.render.fps = 20
    blenders = played(scene, [obj])
    check_bake(bpy, [obj])
    assert cache.is_baked
    assert played(scene, [obj]) == pytest.approx(blenders)


def test_a_bake_that_was_pushed_down_is_still_a_bake(bpy, scene):
    obj = thrown("Box", location=(1, 2, 3))
    export, before = exported_bytes(), state(obj)
    bpy.ops.rigidkit.bake()
    data = obj.animation_data
    data.nla_tracks.new().strips.new("Fall", 0, data.action)
    data.action = None
    scene.frame_set(9)
    assert exported_bytes() == export
    bpy.ops.rigidkit.clear_bake()
    assert state(obj) == before


def test_reduced_keys_hold_the_tolerance_at_every_corner(bpy, scene):
    scene.frame_end = 60
    parent = add("Parent", scale=(3, 3, 3))
    objects = [thrown(mode, (0.5, 0.3, 0.2), rotation_mode=mode, parent=parent) for mode in MODES]
    expected = simulated(scene, objects)
    bpy.ops.rigidkit.bake(tolerance=0.2)
    corners = np.column_stack([staging.CORNERS, np.ones(8)]).T
    errors = np.linalg.norm((played(scene, objects) - expected) @ corners, axis=2)
    assert 0.05 < errors.max() <= 0.2
    assert all(len(keys(obj, "location")) < 30 for obj in objects)


def test_an_instance_of_one_body_is_keyed_and_others_are_named(bpy, scene):
    single, double = (staging.collection(name, linked=False) for name in ("Single", "Double"))
    thrown("Crate", into=single, location=(1, 0, 0))
    thrown("Left", into=double), thrown("Right", into=double)
    host = staging.instance("Host", single, location=(0, 5, 0), rotation_euler=(0, 0, 1))
    staging.instance("Pair", double)
    scene.render.fps = 20
    world = staging.exported().scene.world()
    assert [(f.code, f.object) for f in outcome(scene).findings] == [("bake-skipped", "Pair")]
    scene.frame_set(13)
    world.step(0.5)
    crate = np.array(host.matrix_world @ bpy.data.objects["Crate"].matrix_basis)
    assert crate == pytest.approx(pose(world["Host/Crate"], 1), abs=1e-4)


def test_what_cannot_play_keys_is_named_and_left_alone(bpy, scene, tmp_path):
    thrown("Linked")
    path = staging.save(tmp_path / "library.blend")
    staging.start_over()
    scene = assign(bpy.context.scene, frame_end=5)
    scene.collection.objects.link(staging.link(path, "objects", "Linked"))
    thrown("Driven").driver_add("location", 0).driver.expression = "frame"
    thrown("Blended").animation_data_create().action_blend_type = "ADD"
    result = outcome(scene)
    assert {f.object for f in result.findings} == {"Linked", "Driven", "Blended"}
    assert not bpy.data.actions


def test_edits_during_the_simulation_are_respected(bpy, scene):
    from rigidkit.addon.baking.bake import Bake
    from rigidkit.exporter.findings import RigidKitError

    gone, moved, renamed = map(thrown, ("Gone", "Moved", "Renamed"))
    job = Bake.of(scene)
    bpy.data.objects.remove(gone)
    moved.location.x, renamed.name = 4, "Gone"
    run = job.simulate()
    scene.frame_end += 1
    with pytest.raises(RigidKitError, match="frames or units changed"):
        job.write(run)
    assert not bpy.data.actions
    scene.frame_end -= 1
    assert [(f.code, f.object) for f in job.write(run).findings] == [("moved-meanwhile", "Moved")]
    assert renamed.animation_data.action and not moved.animation_data


def test_a_scene_with_nothing_dynamic_says_so(bpy, scene):
    cube()
    with pytest.raises(RuntimeError, match="nothing to bake"):
        bpy.ops.rigidkit.bake()
    assert bpy.ops.rigidkit.clear_bake() == {"CANCELLED"}


def test_a_bake_that_was_stored_by_blender_4_2_is_read_and_cleared(bpy):
    """The file holds `handed_over()`, baked over frames 3 to 18 and saved at frame 12."""
    assign(bpy.context.scene, frame_start=3, frame_end=18)
    stone = handed_over()
    export, channels = exported_bytes(), state(stone)[:3]
    path = Path(__file__).parent / "frozen" / "bake_1.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    assert exported_bytes() == export
    bpy.ops.rigidkit.clear_bake()
    bpy.context.scene.frame_set(3)
    assert state(bpy.data.objects["Stone"])[:3] == channels
    bpy.context.scene.frame_set(18)
    assert bpy.data.objects["Stone"]["glow"] == 18


@pytest.mark.parametrize("mode", MODES)
def test_any_rotation_comes_back_from_its_values(bpy, mode):
    """Among them those of a box on any of its sides, where Eulers lock, and ones very near."""
    from rigidkit.addon.baking.rotations import values_of

    random, square = np.random.default_rng(5), Rotation.create_group("O")
    nudges = random.normal(size=(24, 3)) * 10.0 ** random.integers(-9, -2, (24, 1))
    turns = [Rotation.from_quat(random.normal(size=(24, 4))), square]
    matrices = np.array([t.as_matrix() for t in [*turns, square * Rotation.from_rotvec(nudges)]])
    near = random.normal(size=(3, 3 if len(mode) == 3 else 4)) * 9
    obj = add("Probe", rotation_mode=mode)
    path = "rotation_euler" if len(mode) == 3 else f"rotation_{mode.lower()}"
    values = values_of(matrices, mode, near)
    for index in np.ndindex(3, 24):
        setattr(obj, path, values[index])
        assert np.array(obj.matrix_basis)[:3, :3] == pytest.approx(matrices[index], abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_reduction_holds_any_tolerance_for_any_path(bpy, seed):
    from rigidkit.addon.baking.reduction import kept_frames

    random, frames = np.random.default_rng(seed), np.arange(1 + 20 * seed)
    paths = random.normal(size=(9, len(frames), 3)).cumsum(axis=1).cumsum(axis=1)
    paths[0], paths[1] = 4, np.outer(frames, (1, 2, 3))
    kept = kept_frames(paths, np.zeros((9, len(frames), 1)), 0.5 * seed + 0.1)
    assert kept[:2].sum(axis=1).tolist() == [1, min(2, len(frames))]
    for path, keys in zip(paths, kept, strict=True):
        line = np.transpose([np.interp(frames, frames[keys], axis[keys]) for axis in path.T])
        assert np.linalg.norm(line - path, axis=1).max() <= 0.5 * seed + 0.1


def test_reading_sees_through_a_librarys_bake_and_past_its_overrides(bpy, scene, tmp_path):
    """Blender's bulk writes pass over an override, and would give its value to the next object."""
    thrown("A Prop", location=(1, 2, 3))
    bpy.ops.rigidkit.bake()
    scene.frame_set(12)
    path = staging.save(tmp_path / "library.blend")
    staging.start_over()
    scene = assign(bpy.context.scene, frame_start=9)
    linked = staging.link(path, "objects", "A Prop")
    scene.collection.objects.link(linked)
    assert staging.place(staging.objects()["A Prop"]) == (1, 2, 3)
    assert bpy.ops.rigidkit.clear_bake() == {"CANCELLED"}

    linked.override_hierarchy_create(scene, bpy.context.view_layer)
    cube("Hidden", location=(4, 5, 6), hide_viewport=True), cube("Shown")
    flags = {obj: obj.hide_viewport for obj in bpy.data.objects}
    assert staging.place(staging.objects()["Hidden"]) == (4, 5, 6)
    assert {obj: obj.hide_viewport for obj in bpy.data.objects} == flags
