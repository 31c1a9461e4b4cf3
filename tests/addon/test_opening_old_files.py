"""Old files that Blender opens only in part, or not at all."""

import pytest
import staging as s

from old_blends import RIGID, OldFile, box
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.legacy.openers import advice


def read_file(path, **options):
    from rigidkit.addon.files import read_file

    return read_file(path, **options)


def yard(version=(249, 2), **layout):
    old = OldFile(version, **layout)
    cube = old.mesh("Cube", *box())
    old.object("Crate", cube, RIGID, "box", loc=(0, 0, 2), mass=3)
    old.object("Floor", cube)
    return old


def told(source, code):
    (finding,) = (finding for finding in source.findings if finding.code == code)
    return finding


def test_a_refused_file_is_read_by_its_objects(bpy, tmp_path):
    path = yard().save(tmp_path / "yard.blend")
    path.write_bytes(path.read_bytes().replace(b"SC\0\0", b"??\0\0"))  # no Blender opens that
    source = read_file(path)
    assert "cannot open the file" in told(source, "file-appended").message
    crate = s.objects(source)["Crate"]
    assert (s.place(crate), crate.rigid_body.mass, source.path) == ((0, 0, 2), 3, str(path))


def test_appending_scenes_keeps_them_apart(bpy, tmp_path):
    old = yard()
    old.scene("Yard", gravity=4)
    old.scene("Menu", [old.object("Title")])
    path = old.save(tmp_path / "yard.blend")
    source = read_file(path, way="scenes")
    assert "its scenes were appended" in told(source, "file-appended").message
    assert (source.scene, list(s.objects(source))) == ("Yard", ["Crate", "Floor"])
    assert source.gravity == (0, 0, -4)
    assert list(s.objects(read_file(path, scene="Menu", way="scenes"))) == ["Title"]


def test_appended_rigid_bodies_are_in_a_world(bpy, tmp_path):
    from rigidkit.addon import origin

    s.sphere()
    bpy.ops.rigidbody.object_add()
    path = s.save(tmp_path / "ball.blend")
    (opened,), (appended,) = (read_file(path, way=way).objects for way in ("open", "objects"))
    assert opened.rigid_body.in_world and appended.rigid_body == opened.rigid_body
    bpy.ops.wm.read_homefile(use_empty=True)
    assert origin.path() == ""


def test_half_a_file_is_not_appended_from(bpy, tmp_path):
    path = tmp_path / "yard.blend"
    path.write_bytes(yard().bytes()[:-200])
    with pytest.raises(RigidKitError, match="truncated"):
        read_file(path, way="scenes")


def test_a_big_endian_file_opens_or_names_the_blenders_that_open_it(bpy, tmp_path):
    path = yard(pointer=4, order=">").save(tmp_path / "mac.blend")
    if bpy.app.version < (5, 0):
        assert s.objects(read_file(path))["Crate"].rigid_body.mass == 3
        return
    with pytest.raises(RigidKitError, match=r"Blender 4\.2 or 4\.5 may open it") as caught:
        read_file(path)
    assert (caught.value.finding.code, caught.value.path) == ("file-refused", str(path))


@pytest.mark.parametrize(
    ("header", "running", "start"),
    [
        (b"BLENDER_v225", (5, 3), "Blender 4.2 or 4.5 may open it"),
        (b"BLENDER-v279", (4, 2), "Blender 4.5 or 5 may open it"),
        (b"BLENDER-v279", (4, 3), "Blender 4.2 or 4.5 or 5 may open it"),
        (b"BLENDER_V242", (4, 5), "Blender 4.2 may open it"),
        (b"BLENDER-v404", (4, 5), "Blender 5 may open it"),
        (b"BLENDER17-01v0502", (5, 1), "Blender 4.5 may open it"),
        (b"nothing", (4, 5), "Open it in the Blender that made it"),
    ],
)
def test_which_blenders_are_worth_trying(tmp_path, header, running, start):
    (tmp_path / "a.blend").write_bytes(header + bytes(32))
    assert advice(tmp_path / "a.blend", running).startswith(start)


def test_a_library_named_with_backslashes_is_found_and_a_lost_one_is_named(bpy, tmp_path):
    from rigidkit.addon.dependencies import dependencies

    props = OldFile((249, 2))
    props.group("Barrel", [props.object("Cask", props.mesh("Cask", *box()), RIGID, "box", mass=7)])
    props.scene(objects=[])
    props.save(tmp_path / "props.blend")
    old = yard()
    old.object("Here", dup_group=old.linked("//..\\props.blend", b"GR", "Barrel"))
    old.object("Gone", dup_group=old.linked("//..\\trees.blend", b"GR", "Oak"))
    (tmp_path / "levels").mkdir()
    path = old.save(tmp_path / "levels" / "yard.blend")
    for way in ("open", "scenes"):
        source = read_file(path, way=way)
        assert s.objects(source)["Here/Cask"].rigid_body.mass == 7
        assert "trees.blend' is missing, and with it 'Oak'" in told(source, "library-lost").message
        watched = {(path.parent / each.path).resolve() for each in dependencies()}
        assert {tmp_path / "props.blend", tmp_path / "trees.blend"} <= watched


def test_an_object_on_a_layer_that_is_off_keeps_its_place_and_its_looks(bpy, tmp_path):
    old = yard()
    old.object("Shot", old.mesh("Shot", *box()), RIGID, "box", loc=(4, 5, 6), lay=2)
    shot = s.objects(read_file(old.save(tmp_path / "yard.blend")))["Shot"]
    assert (s.place(shot), shot.game.template, shot.renderable) == ((4, 5, 6), True, True)


def test_a_constraint_beside_an_old_joint_is_baked_and_unbaked(bpy, tmp_path):
    from rigidkit.addon.baking.hindrances import against_pose
    from rigidkit.addon.read import read

    old = yard()
    ball = old.object("Ball", old.mesh("Ball", *box()), RIGID, "box", loc=(9, 0, 0))
    old.joint(ball, None, "ball", pivot=(1, 0, 0))
    old.object("Start", loc=(5, 6, 7))
    read_file(old.save(tmp_path / "yard.blend"))
    scene, ball = bpy.context.scene, bpy.data.objects["Ball"]
    assert against_pose(ball, "Ball") is None
    follow = ball.constraints.new("COPY_LOCATION")
    follow.target = bpy.data.objects["Start"]
    scene.frame_end = 3
    assert bpy.ops.rigidkit.bake() == {"FINISHED"}
    scene.frame_set(3)
    assert not follow.enabled
    assert s.place(s.objects(read(scene))["Ball"]) == (5, 6, 7)


def test_keys_that_blender_drops_are_reported(bpy, shared):
    path = shared / "corpus/legacy/yofrankie/effects/fx_splash.blend"
    for way in ("open", "scenes"):
        source = read_file(path, way=way)
        has_keys = any(item.keyframed for item in source.objects)
        assert (("old-animation-lost", None) in s.codes(source)) != has_keys


def test_a_load_that_raises_but_succeeds_gets_a_note(bpy, shared):
    source = read_file(shared / "corpus/legacy/yofrankie/chars/frankie.blend")
    assert told(source, "file-repaired").severity == "note"
    assert "MeshFrankie" in s.objects(source)
