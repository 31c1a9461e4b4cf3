"""Opening files: safely, and with one clear error for each way in which that can fail."""

import gzip
import os
import sys
from errno import ENOENT

import pytest
import staging as s

from rigidkit.exporter.findings import RigidKitError

pytestmark = pytest.mark.usefixtures("bpy")


def read_file(*arguments):
    from rigidkit.addon.files import read_file

    return read_file(*arguments)


def refusal(path, *arguments):
    with pytest.raises(RigidKitError) as caught:
        read_file(path, *arguments)
    assert str(caught.value).startswith(f"{path}: ")
    return caught.value.finding


@pytest.fixture
def level(bpy, tmp_path):
    s.sphere()
    bpy.data.scenes.new("Menu")
    return s.save(tmp_path / "level é.blend")


def test_the_active_scene_or_the_named_one(level):
    source = read_file(level)
    assert (source.scene, source.path, len(source.objects)) == ("Scene", str(level), 1)
    assert read_file(level, "Menu").objects == ()
    finding = refusal(level, "Mneu")
    assert (finding.code, finding.remedy) == ("scene-unknown", "Choose from 'Menu', 'Scene'.")


def test_a_missing_file_and_a_folder(tmp_path):
    assert refusal(tmp_path / "none.blend").message == f"Cannot read it: {os.strerror(ENOENT)}."
    assert refusal(tmp_path).code == "file-unreadable"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\x89PNG\r\n" + bytes(99), "not a .blend"),
        (gzip.compress(b"some archive" * 9, mtime=0), "not a .blend"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
    ids=["picture", "archive", "pointer"],
)
def test_another_kind_of_file(tmp_path, content, words):
    (tmp_path / "odd.blend").write_bytes(content)
    finding = refusal(tmp_path / "odd.blend")
    assert (finding.code, words in finding.message) == ("file-wrong-kind", True)


@pytest.mark.parametrize("packing", ["none", "gzip", "zstandard"])
def test_a_truncated_file_is_never_taken_for_the_open_one(level, packing):
    s.save(level, compress=packing == "zstandard")
    whole = gzip.compress(level.read_bytes()) if packing == "gzip" else level.read_bytes()
    for length in (0, 5, 13, len(whole) // 3, len(whole) * 9 // 10):
        level.write_bytes(whole[:length])
        assert refusal(level).code == "file-truncated"


def test_a_blender_without_zstandard_reads_a_compressed_file_with_no_warning(level, monkeypatch):
    s.save(level, compress=True)
    monkeypatch.setitem(sys.modules, "zstandard", None)
    source = read_file(level)
    assert len(source.objects) == 1
    assert [(each.code, each.severity) for each in source.findings] == [("game-unreadable", "note")]


def test_a_damaged_file(level):
    level.write_bytes(level.read_bytes().replace(b"DNA1", b"????"))
    assert refusal(level).code == "file-damaged"


def test_a_file_from_a_blender_that_this_one_cannot_follow(tmp_path):
    (tmp_path / "new.blend").write_bytes(b"BLENDER17-02v0903" + bytes(99) + b"ENDB" + bytes(28))
    finding = refusal(tmp_path / "new.blend")
    assert (finding.code, "Blender 9.3" in finding.message) == ("file-too-new", True)


def test_a_real_file_from_blender_5(bpy, shared):
    path = shared / "corpus/modern/gltf_io/00_extras.blend"
    if bpy.app.version < (4, 5):
        assert refusal(path).code == "file-too-new"
    else:
        warned = ("newer-blender", None) in s.codes(read_file(path))
        assert warned == (bpy.app.version < (5, 2))


@pytest.mark.parametrize("way", ["open", "scenes", "objects"])
def test_scripts_never_run(bpy, tmp_path, way):
    sign = tmp_path / "ran"
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(sign)!r}, 'w').close()")
    script.use_module = True
    s.cube("Sum").driver_add("location", 0).driver.expression = "2 ** 3"
    scripted = s.cube("Scripted").driver_add("location", 0).driver
    scripted.expression = f"open({str(sign)!r}, 'w').close() or 1"
    path = s.save(tmp_path / "trap.blend")
    bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=True)
    sign.unlink()  # with scripts on, they do run
    source = read_file(path, None, None, None, way)
    assert not sign.exists()
    assert s.place(s.objects(source)["Sum"]) == (8, 0, 0)
    appended = [("file-appended", None)] * (way != "open")
    assert s.codes(source) == [*appended, ("driver-not-run", "Scripted")]
