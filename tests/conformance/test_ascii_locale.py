"""A Python that takes file names for ASCII exports what any other does."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there does a locale decide")

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def exported(source, out, environment):
    line = [sys.executable, "-P", "-m", "rigidkit", "export", source, "-o", out]
    done = subprocess.run(
        [*line, "--format", "json,godot"], env=os.environ | environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return {path.name: path.read_bytes() for path in out.iterdir() if path.is_file()}


def test_a_level_its_library_and_its_settings_in_other_scripts(bpy, tmp_path):
    (folder := tmp_path / "уровни").mkdir()
    kit, level = str(folder / "kït.blend"), str(folder / "lével.blend")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.wm.save_as_mainfile(filepath=kit)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(kit, link=True) as (_, taken):
        taken.objects = ["Cube"]
    bpy.context.scene.collection.objects.link(*taken.objects)
    bpy.ops.wm.save_as_mainfile(filepath=level)
    (folder / "rigidkit.toml").write_text("[export]\nauto = true\n")  # or the cube is no body

    files = exported(level, tmp_path / "ascii", ASCII)
    assert files == exported(level, tmp_path / "usual", {"PYTHONUTF8": "1"})
    scene = files["lével.tscn"].decode()
    assert "./lével.godot.glb" in scene and "BoxShape3D" in scene
