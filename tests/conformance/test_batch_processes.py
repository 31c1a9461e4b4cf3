"""Batches with real workers that hang or are killed."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rigidkit.exporter import load

COMMAND = [sys.executable, "-P", "-m", "rigidkit"]
# The command, but killed outright between the two outputs of b.blend.
DYING = """
import os, signal
from rigidkit.cli import main

def replace(draft, path, real=os.replace):
    if str(path).endswith("b.rkb"):
        os.kill(os.getpid(), signal.SIGKILL)
    real(draft, path)

os.replace = replace
main()
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs pipes with names, and /proc")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("in", "scratch"):
        os.mkdir(name)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))


def save(bpy, *names):
    for name in names:
        bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(name))


def save_endless(bpy, name):
    """Its library is a pipe, so Blender hangs in its own code as it opens the file."""
    bpy.ops.mesh.primitive_cube_add()
    save(bpy, "kit.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(os.path.abspath("kit.blend"), link=True) as (there, wanted):
        wanted.objects = there.objects
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    save(bpy, name)
    os.remove("kit.blend")
    os.mkfifo("kit.blend")


def entries(*arguments):
    done = subprocess.run([*COMMAND, *arguments, "--json"], capture_output=True, timeout=200)
    return json.loads(done.stdout)["files"]


def until(condition):
    end = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.02)
    return result


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_file_that_hangs_is_stopped_and_the_rest_go_on(bpy):
    save(bpy, "in/a.blend", "in/c.blend")
    save_endless(bpy, "in/b.blend")
    a, b, c = entries("export", "in", "-o", "out", "--jobs", "1", "--timeout", "1.5")
    assert a["ok"] and c["ok"] and b["findings"][0]["code"] == "timed-out"
    (b,) = entries("check", "in/b.blend", "--timeout", "0.1")
    assert b["findings"][0]["code"] == "timed-out" and not os.listdir("scratch")


def test_a_killed_run_leaves_whole_files_and_the_next_carries_on(bpy):
    save(bpy, "in/a.blend", "in/b.blend", "in/c.blend")
    arguments = "export", "in", "-o", "out", "--jobs", "1"
    killed = subprocess.run([sys.executable, "-P", "-c", DYING, *arguments], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert sorted(os.listdir("out")) == [".rigidkit", "a.rk.json", "a.rkb", "b.rk.json"]
    assert all(load(path).bodies == () for path in Path("out").glob("[ab].*"))
    assert list(Path("out").rglob("*.tmp")) and os.listdir("scratch")
    assert [entry["skipped"] for entry in entries(*arguments)] == [True, False, False]
    assert len(list(Path("out").glob("[abc].*"))) == 6
    assert not list(Path("out").rglob("*.tmp")) and not os.listdir("scratch")


def test_a_worker_that_hangs_dies_with_its_command(bpy):
    save_endless(bpy, "in/b.blend")

    def opened_by_worker():
        try:
            return os.open("kit.blend", os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return None

    with subprocess.Popen([*COMMAND, "export", "in"], stderr=subprocess.DEVNULL) as command:
        try:
            pipe = until(opened_by_worker)  # held open, so that the worker waits to read
            worker = Path(f"/proc/{command.pid}/task/{command.pid}/children").read_text().strip()
            assert is_alive(worker)
        finally:
            command.kill()
    try:
        until(lambda: not is_alive(worker))
    finally:
        os.close(pipe)
