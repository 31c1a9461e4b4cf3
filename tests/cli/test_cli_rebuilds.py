"""Which files a second export skips. The worker's code runs in this process, on a real Blender."""

import io
import json
import os
import shutil
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest
from command_runs import files_in, run

from rigidkit.cli.rebuilds import building, skipping
from rigidkit.cli.workers import worker

TRIANGLES = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


@pytest.fixture(autouse=True)
def here(bpy, tmp_path, monkeypatch):
    def pool(jobs, *_):
        with redirect_stdout(io.StringIO()):
            outcomes = {key: worker._attempt(job, io.BytesIO()) for key, job in jobs.items()}
        return nullcontext(SimpleNamespace(outcomes=outcomes.items))

    monkeypatch.setattr(building, "Pool", pool)
    monkeypatch.chdir(tmp_path)


def save(bpy, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(name), relative_remap=False)


def put(name, text="one"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def export(*arguments):
    return json.loads(run("export", *arguments, "--json").stdout)["files"]


def rebuilt(*flags, paths=("in",), out="out"):
    entries = export(*paths, "-o", out, *flags)
    assert all(entry["ok"] for entry in entries), entries
    return [Path(entry["path"]).name for entry in entries if not entry["skipped"]]


def code(*arguments):
    (entry,) = export(*arguments)
    return None if entry["ok"] else entry["findings"][-1]["code"]


def test_a_skipped_file_is_told_as_before_and_nothing_is_written(bpy):
    put("in/rock.obj", "mtllib gone.mtl\n" + TRIANGLES)
    save(bpy, "in/empty.blend")
    first = export("in", "-o", "out")
    assert "materials-missing" in [finding["code"] for finding in first[1]["findings"]]
    times = {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}
    assert export("in", "-o", "out") == [entry | {"skipped": True} for entry in first]
    told = run("export", "in", "-o", "out")
    assert told.stdout.count("(unchanged)") == 2 and "[materials-missing]" in told.stderr
    assert f"; 2 unchanged. With warnings: {first[0]['path']}, {first[1]['path']}." in told.stderr
    assert {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")} == times


def test_the_file_the_settings_the_versions_and_the_outputs_each_count(bpy, monkeypatch):
    save(bpy, "in/a.blend")
    assert rebuilt() and not rebuilt("--jobs", 3, "--timeout", 9, "--format", "json,binary")
    assert rebuilt("--force")
    for text in ("[world]\ntick_rate = 30", "[world]\ntick_rate = 31"):
        put("rigidkit.toml", text)
        assert rebuilt() and not rebuilt()
    put("in/RigidKit.toml", "")
    assert rebuilt()
    put("out/a.rkb", "edited")
    assert rebuilt()
    os.remove("out/a.rk.json")
    assert rebuilt()
    bpy.context.scene.gravity.z = -1
    save(bpy, "in/a.blend")
    assert rebuilt() and json.loads(Path("out/a.rk.json").read_text())["world"]["gravity"][2] == -1
    monkeypatch.setattr(skipping, "__version__", "9.9")
    assert rebuilt()
    assert ".".join(map(str, bpy.app.version[:2])) in skipping._blender_version()
    monkeypatch.setattr(skipping, "_blender_version", lambda: "9.9")
    assert rebuilt() and rebuilt("--auto") and rebuilt("--auto", "--check")


def test_libraries_textures_and_caches_count_and_their_neighbours_do_not(bpy):
    bpy.data.meshes.new("Deep").use_fake_user = True
    save(bpy, "project/kit/deep.blend")
    for link, name in (("deep", "project/kit/near.blend"), ("near", "project/in/a.blend")):
        bpy.ops.wm.read_homefile(use_empty=True)
        save(bpy, name)
        path = os.path.abspath(f"project/kit/{link}.blend")
        with bpy.data.libraries.load(path, link=True, relative=True) as (there, wanted):
            wanted.meshes, wanted.objects = there.meshes, there.objects
        obj = wanted.objects[0] if wanted.objects else bpy.data.objects.new("Near", *wanted.meshes)
        bpy.context.scene.collection.objects.link(obj)
        save(bpy, name)
    images = {"wood.png": "FILE", "tile.<UDIM>.png": "TILED", "f[0]_001.png": "SEQUENCE"}
    for name, source in images.items():
        image = bpy.data.images.new(name, 1, 1, tiled=source == "TILED")
        image.source, image.filepath_raw, image.use_fake_user = source, f"//{name}", True
    own = bpy.data.objects.new("Own", bpy.data.meshes.new("Own"))
    bpy.context.scene.collection.objects.link(own)
    own.modifiers.new("Cache", "MESH_CACHE").filepath = "//wave.pc2"
    own.modifiers.new("Nodes", "NODES").bake_directory = "//baked"
    save(bpy, "project/in/a.blend")
    put("project/in/wood.png")

    def again(top="project"):
        return rebuilt(paths=[f"{top}/in"], out=f"{top}/out")

    assert again()
    for name in (
        *("wood.png", "tile.1002.png", "f[0]_007.png", "wave.pc2", "baked/7/blobs/00001.blob"),
        *("blendcache_a/c_000001_00.bphys", "../kit/blendcache_near/c_000001_00.bphys"),
    ):
        put(f"project/in/{name}", "two")
        assert again(), name
    with open("project/kit/deep.blend", "ab") as library:
        library.write(b"\0")
    assert again()
    os.remove("project/in/wood.png")
    assert again()
    put("project/in/other.png")
    shutil.copytree("project", "checkout", copy_function=shutil.copy)
    assert not again() and not again("checkout")
    put("checkout/in/wave.pc2", "three")
    assert again("checkout") and not again()


def test_a_mesh_files_companions_count_even_while_they_are_missing():
    put("in/rock.obj", "mtllib stone.mtl\nusemtl Stone\n" + TRIANGLES)
    assert rebuilt() and not rebuilt()
    put("in/stone.mtl", "newmtl Stone\nmap_Kd maps/stone.png\n")
    assert rebuilt() and not rebuilt()
    put("in/maps/stone.png")
    assert rebuilt() and not rebuilt()


def test_a_file_that_is_saved_during_its_export_is_exported_again(bpy, monkeypatch):
    save(bpy, "in/a.blend")
    make = worker._make

    def meddle(*arguments):
        with open("in/a.blend", "ab") as file:
            file.write(b"\0")
        return make(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(worker, "_make", meddle)
        assert rebuilt()
    assert rebuilt() and not rebuilt()


def test_separate_runs_never_overwrite_each_others_outputs(bpy):
    save(bpy, "a/x.blend")
    bpy.context.scene.gravity.z = -1
    save(bpy, "b/x.blend")
    assert code("a/x.blend", "-o", "out") is None
    before = Path("out/x.rkb").read_bytes()
    refusal = run("export", "b/x.blend", "-o", "out", "--force")
    assert refusal.returncode == 1 and os.path.realpath("a/x.blend") in refusal.stderr
    assert Path("out/x.rkb").read_bytes() == before
    for name in files_in(Path("out")):
        os.remove(f"out/{name}")
    assert code("b/x.blend", "-o", "out") is None
    assert code("a/x.blend", "-o", "out") == "output-clash"
    os.rename("b", "moved")
    assert code("moved/x.blend", "-o", "out") is None
    assert code("a/x.blend", "-o", "out") == "output-clash"


def test_nor_do_inputs_whose_names_differ(bpy):
    bpy.ops.mesh.primitive_cube_add()
    save(bpy, "x.blend")
    shutil.copy("x.blend", "x.godot.blend")
    assert code("x.blend", "--format", "godot") is None and Path("x.godot.glb").exists()
    assert code("x.blend", "--format", "json") is None
    assert code("x.godot.blend", "--format", "gltf") == "output-clash"
    assert code("x.godot.blend", "--format", "json") is None


def test_a_skip_hides_no_failed_check_and_a_failure_tells_of_stale_outputs(bpy):
    def held_back(*flags):
        (entry,) = export("in", "-o", "out", "--check", *flags)
        assert entry["findings"][-1]["code"] == "check-failed"
        return entry["findings"][-1]["message"]

    save(bpy, "in/empty.blend")  # which is worth a warning
    assert "earlier" not in held_back("--strict")
    assert rebuilt("--check") and not rebuilt("--check")
    assert "earlier export are still there" in held_back("--strict")
    put("rigidkit.toml", '[check]\nstrict = true\nsilence = ["no-bodies"]')
    assert rebuilt("--check") and not rebuilt("--check")
    put("rigidkit.toml", "[check]\nstrict = true")
    assert held_back() == held_back()
