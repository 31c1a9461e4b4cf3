"""Check, Save Report and Check First, with the real checks."""

from pathlib import Path

import pytest
import staging as s
from recording import draw

FROZEN = Path(__file__).parent / "frozen" / "checks_1.blend"
CHANGED = "has changed since its check"


@pytest.fixture
def crate(bpy):
    """A metre wide, and 20 cm deep in the floor."""
    s.body(s.cube("Floor", location=(0, 0, -0.5), scale=(8, 8, 1)), type="PASSIVE")
    return s.body(s.cube("Crate", location=(0, 0, 0.3)), collision_shape="BOX", mass=50)


@pytest.fixture
def project(tmp_path, crate):
    (tmp_path / "rigidkit.toml").write_text("[check]\nseconds = 0.5\nstrict = true\n")
    s.save(tmp_path / "level.blend")
    return tmp_path


def listed():
    from rigidkit.addon.checking.listing import listing

    draw()
    return [(one.code, one.object) for one in listing(s.blender().context.scene).rows]


def test_a_fault_is_found_fixed_and_gone(bpy, crate, project):
    assert bpy.ops.rigidkit.check() == {"FINISHED"}
    assert not any(block.is_property_set("rigidkit") for block in (crate, bpy.context.scene))
    assert listed() == [("starts-inside", "Crate")]
    assert "The check failed, with 1 warning. See Findings." in draw(crate).text
    assert bpy.ops.rigidkit.fix(name="Crate", code="starts-inside") == {"FINISHED"}
    assert crate.location[:] == pytest.approx((0, 0, 0.5), abs=0.005)
    shown = draw()
    assert CHANGED in shown.text and "rigidkit.fix" not in shown.operators
    assert bpy.ops.rigidkit.fix(name="Crate", code="starts-inside") == {"CANCELLED"}
    bpy.ops.rigidkit.check()
    assert "The check passed." in draw().text and not listed()


def test_a_result_is_outdated_by_what_differs_and_by_nothing_else(bpy, crate, project):
    scene = bpy.context.scene
    bpy.ops.rigidkit.check()
    scene.frame_set(3)
    assert CHANGED not in draw(crate).text
    scene.frame_set(1)
    edits = (crate.location, "x", 1), (crate.rigid_body, "mass", 9), (scene.gravity, "z", -2)
    for owner, name, value in edits:
        before = getattr(owner, name)
        setattr(owner, name, value)
        assert CHANGED in draw().text
        setattr(owner, name, before)
        assert CHANGED not in draw().text
    scene.rigidkit.playtests.add().body = crate
    assert CHANGED in draw().text


def test_a_silence_holds_at_once_and_in_later_checks_until_it_is_taken_back(bpy, crate, project):
    bpy.ops.rigidkit.check()
    for _ in range(2):
        bpy.ops.rigidkit.silence(name="Crate", code="starts-inside")
    assert crate.rigidkit.silenced.keys() == ["starts-inside"]
    shown = draw()
    assert "The check passed." in shown.text and "Crate: starts inside" in shown.text
    bpy.ops.rigidkit.check()
    assert not listed()
    bpy.ops.rigidkit.unsilence(name="Crate", code="starts-inside")
    assert CHANGED in draw().text
    bpy.ops.rigidkit.check()
    assert listed() == [("starts-inside", "Crate")]


def test_check_first_holds_an_export_back(bpy, crate, project):
    bpy.context.scene.rigidkit.export_check = True
    with pytest.raises(RuntimeError, match="failed its check"):
        bpy.ops.rigidkit.export()
    assert not list(project.glob("*.rkb")) and listed() == [("starts-inside", "Crate")]
    bpy.ops.rigidkit.export(filepath="//unchecked", use_check=False)
    crate.location.z = 0.5
    bpy.ops.rigidkit.export()
    assert sorted(file.stem for file in project.glob("*.rkb")) == ["level", "unchecked"]
    assert "The check passed." in draw().text


def test_a_collection_is_checked_alone(bpy, crate, project):
    s.body(s.cube("Shelf", s.collection("Kit"), location=(0, 0, 9)), type="PASSIVE")
    bpy.ops.rigidkit.export(collection="Kit", use_check=True)
    assert "The check passed (one collection only)." in draw().text


def test_the_report_is_written_where_it_is_asked_for(bpy, crate, project):
    crate.name = "<b>Crate"
    bpy.ops.rigidkit.check(filepath="//reports/")
    bpy.ops.rigidkit.save_report(filepath=str(project / "level.blend"))
    for file in (project / "reports" / "level.html", project / "level.blend.html"):
        text = file.read_text("utf-8")
        assert "&lt;b&gt;Crate" in text and "<b>Crate" not in text and "starts-inside" in text
    with pytest.raises(RuntimeError, match="Cannot write here"):
        bpy.ops.rigidkit.check(filepath="//level.blend/report.html")


def test_the_stored_settings_come_back(bpy):
    """Blender 4.2 wrote the file, which stands for those of users: never make it anew."""
    from rigidkit.addon.read import read

    with bpy.data.libraries.load(str(FROZEN)) as (stored, wanted):
        wanted.scenes = stored.scenes
    (scene,) = wanted.scenes
    assert scene.rigidkit.export_check
    (crate,) = read(scene).objects
    assert crate.game.silenced == {"starts-inside", "would-tunnel"}
