"""The commands on .blend files, through real workers. Few, as each starts a Blender."""

import json
import shutil

import pytest
from command_runs import files_in, finish, run, start

from rigidkit.exporter import load

# Loaded by every Python that the command starts. It logs which worker opens which .blend, and
# makes the one that opens crash.blend die of a real bad memory access.
SPY = """
import ctypes, os, sys

def spy(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".blend"):
        name = os.path.basename(arguments[0])
        with open(os.path.join(os.path.dirname(__file__), "opened"), "a") as log:
            print(os.getpid(), name, file=log)
        if name == "crash.blend":
            ctypes.string_at(0)

sys.addaudithook(spy)
"""


@pytest.fixture
def blend(bpy, tmp_path):
    """A ball over a floor, with a driver, and a second scene with a cube that has no physics."""
    bpy.ops.mesh.primitive_cube_add(size=8, location=(0, 0, -4))
    bpy.context.object.name = "Floor"
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5, location=(0, 0, 1))
    ball = bpy.context.object
    ball.name = "Ball"
    bpy.ops.rigidbody.object_add()
    ball.rigid_body.collision_shape, ball.rigid_body.mass = "SPHERE", 3
    ball.driver_add("location", 0).driver.expression = "frame * 0"
    for name in ("health", "team", "loot", "armour", "speed"):
        ball[name] = len(name)
    ball["cycles"] = {"shadow": 1}
    wall = bpy.data.objects.new("Wall", bpy.data.objects["Floor"].data)
    wall["cycles"] = {"shadow": 1}
    bpy.data.scenes.new("Yard").collection.objects.link(wall)
    (tmp_path / "in").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in" / "a.blend"), compress=False)
    return tmp_path / "in" / "a.blend"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Installs the spy. Gives the names that each worker has opened, in order."""
    (tmp_path / "sitecustomize.py").write_text(SPY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def by_worker():
        workers = {}
        for line in dict.fromkeys((tmp_path / "opened").read_text().splitlines()):
            workers.setdefault(line.split()[0], []).append(line.split()[1])
        return list(workers.values())

    return by_worker


def test_row_25_a_truncated_file_fails_alone(blend, tmp_path, opened):
    folder, out = blend.parent, tmp_path / "out"
    (folder / "b.blend").write_bytes(blend.read_bytes()[:50_000])
    (folder / "cave").mkdir()
    shutil.copy(blend, folder / "cave" / "c.blend")
    result = finish(start("export", folder, "-o", out, "--jobs", 1))
    assert result.returncode == 1
    assert f"error: {folder / 'b.blend'}: " in result.stderr
    assert "[3/3]" in result.stderr and "Exported 2 of 3 files" in result.stderr
    assert files_in(out) == ["a.rk.json", "a.rkb", "cave/c.rk.json", "cave/c.rkb"]
    assert [line.split(" -> ")[0] for line in result.stdout.splitlines()] == [
        f"{blend}: 2 bodies",
        f"{folder / 'cave' / 'c.blend'}: 2 bodies",
    ]
    assert load(out / "a.rk.json") == load(out / "cave" / "c.rkb")
    assert opened() == [["a.blend", "b.blend", "c.blend"]]


def test_row_26_two_exports_give_the_same_bytes(blend, tmp_path):
    before = blend.read_bytes(), blend.stat().st_mtime_ns
    for seed in "12":
        command = start("export", blend, "-o", tmp_path / seed, env={"PYTHONHASHSEED": seed})
        assert finish(command).returncode == 0
    for name in ("a.rk.json", "a.rkb"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()
    assert (blend.read_bytes(), blend.stat().st_mtime_ns) == before
    assert files_in(blend.parent) == ["a.blend"]


def test_a_file_that_kills_its_worker_fails_alone(blend, opened):
    for name in ("crash.blend", "z.blend"):
        shutil.copy(blend, blend.with_name(name))
    blend.with_name("crash.rkb").write_bytes(b"earlier")
    result = run("export", blend.parent, "--format", "binary", "--jobs", 1, "--json")
    assert result.returncode == 1 and "crash.blend: Blender crashed" in result.stderr
    first, crash, last = json.loads(result.stdout)["files"]
    assert [entry["ok"] for entry in (first, crash, last)] == [True, False, True]
    assert (crash["outputs"], crash["findings"][0]["code"]) == ([], "blender-crashed")
    assert last["outputs"] == [str(blend.with_name("z.rkb"))]
    assert len(load(last["outputs"][0]).bodies) == 2
    assert blend.with_name("crash.rkb").read_bytes() == b"earlier"
    # A worker that had opened another file is given no say: a fresh one tries again, and two
    # more try appending.
    assert opened() == [["a.blend", "crash.blend"], *[["crash.blend"]] * 3, ["z.blend"]]
    assert "may open it: run RigidKit there" in crash["findings"][0]["remedy"]


def test_flags_and_settings_reach_every_worker(blend, tmp_path):
    (tmp_path / "rigidkit.toml").write_text("[world]\ntick_rate = 30\n[export]\nauto = false")
    typo = blend.parent / "typo"
    typo.mkdir()
    (typo / "rigidkit.toml").write_text("[metrics]\nsmal = 1")
    for name in ("b.blend", "c.blend"):
        shutil.copy(blend, typo / name)
    flags = ["--scene", "Yard", "--auto", "--keep-addon-properties", "--jobs", 2]
    result = run("export", blend.parent, *flags, "-o", tmp_path / "out")
    assert result.returncode == 1 and result.stderr.count('Did you mean "small"?') == 1
    assert files_in(tmp_path / "out") == ["a.rk.json", "a.rkb"]
    scene = load(tmp_path / "out" / "a.rkb")
    (wall,) = scene.bodies
    assert (wall.name, wall.body.motion, scene.settings.tick_rate) == ("Wall", "static", 30)
    assert "cycles" in wall.properties


def test_a_blend_is_simulated_without_an_export(blend):
    report = json.loads(run("simulate", blend, "--seconds", 1.5, "--json").stdout)
    ball = next(body for body in report["bodies"] if body["name"] == "Ball")
    assert ball["position"] == pytest.approx([0, 0, 0.5], abs=0.005)
    assert files_in(blend.parent) == ["a.blend"]
