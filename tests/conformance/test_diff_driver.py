"""Real git, with the diff driver set up by the very lines of the manual."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from rigidkit.engine import Body, Sphere
from rigidkit.exporter.formats.files import save
from rigidkit.exporter.scene import Scene, SceneBody

MANUAL = (Path(__file__).parents[2] / "docs" / "batch.md").read_text(encoding="utf-8")


def git(folder, *arguments):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "PYTHONUTF8": "1",
    }
    line = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    done = subprocess.run(line, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def commit_all(folder):
    git(folder, "init", "-q", "-b", "main")
    attributes = re.search(r"```gitattributes\n(.*?)```", MANUAL, re.S)[1]
    (folder / ".gitattributes").write_text(attributes)
    git(folder, *shlex.split(re.search(r"^git (config .*)", MANUAL, re.M)[1]))
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "First")


def balls(path, mass, names=("Ball",)):
    save(Scene(bodies=tuple(SceneBody(Body(Sphere(1), name=n, mass=mass)) for n in names)), path)


def test_changed_broken_deleted_and_renamed_exports(tmp_path):
    balls(tmp_path / "-a b.rkb", 10)
    balls(tmp_path / "gone.rkb", 5, ["Urn"])
    balls(tmp_path / "was.rk.json", 1, "ABC")
    commit_all(tmp_path)
    balls(tmp_path / "-a b.rkb", 12)
    (tmp_path / "gone.rkb").unlink()
    (tmp_path / "bad.rkb").write_text("version https://git-lfs")
    (tmp_path / "was.rk.json").rename(tmp_path / "is.rk.json")
    git(tmp_path, "add", ".")
    lines = git(tmp_path, "diff", "--cached")
    assert lines[4].startswith("error: b/bad.rkb: ") and "LFS" in lines[4]
    assert lines[:4] + lines[6:] == [
        "rigidkit diff a/-a b.rkb b/-a b.rkb",
        "Ball: mass 10 → 12 kg",
        "1 changed.",
        "rigidkit diff a/bad.rkb b/bad.rkb",
        "rigidkit diff a/gone.rkb b/gone.rkb",
        "Urn: removed (dynamic sphere, 5 kg)",
        "1 removed.",
        "rigidkit diff a/was.rk.json b/is.rk.json",
        "No differences.",
    ]


def test_an_old_blend_finds_its_library_and_settings(bpy, tmp_path):
    library, level = tmp_path / "kit" / "kit.blend", tmp_path / "levels" / "level.blend"
    library.parent.mkdir()
    level.parent.mkdir()
    (tmp_path / "rigidkit.toml").write_text('[roles]\nprop = ["Junk"]\n')
    bpy.ops.mesh.primitive_cube_add(size=1)
    bpy.context.object.data.name = "Kit"
    bpy.ops.wm.save_as_mainfile(filepath=str(library))

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(level))
    with bpy.data.libraries.load(str(library), link=True, relative=True) as (_, linked):
        linked.meshes = ["Kit"]
    assert bpy.data.libraries[0].filepath.startswith("//")
    junk = bpy.data.collections.new("Junk")
    bpy.context.scene.collection.children.link(junk)
    crate, door = (bpy.data.objects.new(name, linked.meshes[0]) for name in ("Crate", "Door"))
    door.location.x = 5
    junk.objects.link(crate)
    junk.objects.link(door)
    bpy.ops.wm.save_mainfile()
    commit_all(tmp_path)

    crate.location.y, crate.scale.z, door.name = 0.03, 2, "Gate"
    bpy.ops.wm.save_mainfile()
    before = sorted(tmp_path.rglob("*"))
    assert git(tmp_path, "diff", "--", "*.blend") == [
        "rigidkit diff a/levels/level.blend b/levels/level.blend",
        # Props weigh 500 kg/m³.
        "Crate: box size (1, 1, 1) → (1, 1, 2) m; mass 500 → 1,000 kg; moved 3 cm;"
        " mesh vertices moved by up to 50 cm",
        "Gate: renamed from Door",
        "2 changed.",
    ]
    assert sorted(tmp_path.rglob("*")) == before
