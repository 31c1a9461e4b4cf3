"""Real commands on a disk that is full or read-only, or killed as they write."""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rigidkit.exporter import load

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs its limits on a process")

SOURCE, OUT = Path("мои уровни", "مستوى 一 é.blend"), Path("έξω out")
EXPORT = ("export", SOURCE, "-o", OUT, "--format", "json,binary,gltf")
REPORT = ("check", OUT / f"{SOURCE.stem}.rkb", "--html", OUT / "報告 1.html")
# Python ignores the signal that a write past the cap on a file's size brings. Left to act, it
# kills the command in the middle of that write.
MORTAL = "import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)"
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def capped(resource, size):
    """Python that caps the process and its workers."""
    return f"import resource as r; r.setrlimit(r.RLIMIT_{resource}, ({size}, {size}))"


def as_any_user():
    """Root may write anywhere, until it gives that up."""
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


def command(arguments, *setup):
    code = "\n".join((*setup, "from rigidkit.cli import main; main()"))
    # A cap would cut bytecode short, and each thread of a large machine takes address space.
    sparing = {"PYTHONDONTWRITEBYTECODE": "1", "OPENBLAS_NUM_THREADS": "1"} if setup else {}
    done = subprocess.run(
        [sys.executable, "-P", "-c", code, *arguments, "--json"],
        capture_output=True,
        encoding="utf-8",
        timeout=200,
        preexec_fn=as_any_user,
        env=os.environ | sparing,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def error_of(done):
    assert done.returncode == 1, done.stderr
    (finding,) = json.loads(done.stdout)["files"][0]["findings"]
    return f"{finding['code']}: {finding['message']} {finding['remedy']}"


def contents():
    return {path: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def exported(_blender, tmp_path_factory):
    bpy, folder = _blender, tmp_path_factory.mktemp("disks")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3)
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    bpy.context.object.data.materials.append(bpy.data.materials.new("Paint"))
    (folder / SOURCE.parent).mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / SOURCE))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert command(EXPORT).returncode == command(REPORT).returncode == 0
    return folder


@pytest.fixture
def earlier(exported, tmp_path, monkeypatch):
    """The outputs of a good run, which a new setting has since outdated."""
    shutil.copytree(exported, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    os.mkdir("scratch")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    Path("rigidkit.toml").write_text("[world]\ntick_rate = 30\n[budgets]\nvisual_triangles = 1")
    assert len([path for path in contents() if path.parent == OUT]) == 4
    return contents()


@pytest.mark.parametrize(
    ("arguments", "room", "words"),
    [
        (EXPORT, 0, "a temporary file"),  # for a worker to start
        (EXPORT, 100, "a temporary file"),  # for materials, which are not to be dropped instead
        ((*EXPORT, "--format", "unreal"), 100, "a temporary file"),
        ((*EXPORT[:-1], "json"), 100, "here"),  # for the record
        (EXPORT, 8000, "here"),
        (REPORT, 100, "here"),
    ],
    ids=["worker", "materials", "fbx", "record", "output", "report"],
)
def test_a_full_disk_is_named_and_changes_nothing(earlier, arguments, room, words):
    told = error_of(command(arguments, capped("FSIZE", room)))
    assert told.startswith("output-unwritable: ") and f"Cannot write {words}" in told
    assert "Free some disk space" in told
    assert contents() == earlier


@pytest.mark.parametrize(
    ("arguments", "folder"), [(EXPORT, OUT), (EXPORT, OUT / ".rigidkit"), (REPORT, OUT)]
)
def test_a_read_only_folder_is_named_and_changes_nothing(earlier, arguments, folder):
    folder.chmod(0o555)
    try:
        probe = subprocess.run(["test", "-w", folder], preexec_fn=as_any_user)
        assert probe.returncode, "this user can write anywhere"
        assert "Permission denied. Nothing was changed." in error_of(command(arguments))
    finally:
        folder.chmod(0o755)
    assert contents() == earlier


def test_a_kill_in_the_middle_of_a_write_harms_nothing(earlier):
    for arguments in (EXPORT, REPORT):
        killed = command(arguments, MORTAL, capped("CORE", 0), capped("FSIZE", 8000))
        assert killed.returncode == -signal.SIGXFSZ
        assert earlier.items() <= contents().items()
    halves = [path for path in OUT.rglob("*.tmp") if path.stat().st_size == 8000]
    assert len(halves) == 2
    assert command(EXPORT).returncode == 0 and not list(OUT.glob(".rigidkit/*.tmp"))
    assert load(REPORT[1]).settings.tick_rate == 30


def test_what_is_too_large_is_refused_within_a_gigabyte(earlier):
    sizes = {"over.rkb": 5 << 30, "under.rk.json": 3 << 30, "big/rigidkit.toml": 3 << 30}
    for folder in ("big", "deep"):
        os.mkdir(folder)
        shutil.copy(REPORT[1], Path(folder, "level.rkb"))
    for name, size in sizes.items():
        with open(name, "wb") as file:
            file.truncate(size)  # which takes no room
    Path("deep/rigidkit.toml").write_text("a" + ".a" * 100_000 + " = 1")
    Path("deep.rk.json").write_text('{"format": "rigidkit", "bodies": ' + "[" * 10**6)
    expected = {
        "over.rkb": "file-too-large",
        "under.rk.json": "out-of-memory",
        "big/level.rkb": "file-too-large",
        "deep/level.rkb": "settings-unreadable",
        "deep.rk.json": "file-damaged",
    }
    done = command(("check", *expected), capped("AS", 1 << 30))
    files = json.loads(done.stdout)["files"]
    assert {file["path"]: file["findings"][0]["code"] for file in files} == expected
    for name in sizes:
        os.remove(name)
