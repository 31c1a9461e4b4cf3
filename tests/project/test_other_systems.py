"""What Windows, macOS, Metal and Vulkan do differently, acted out wherever the tests run."""

import errno
import io
import os
import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from conftest import ROOT
from rigidkit.cli import arguments, locks
from rigidkit.cli.inputs import Claims, Input
from rigidkit.cli.rebuilds import stamps
from rigidkit.cli.workers import worker
from rigidkit.exporter import RigidKitError
from rigidkit.exporter.dependencies import Dependency
from rigidkit.exporter.formats.atomic import unwritable, write_all

# OpenGL alone has these: shaders from plain GLSL, wide lines, sized points, loops and fans.
ONLY_OPENGL = re.compile(r"\bbgl\b|GPUShader\(|line_width_set|point_size_set|LINE_LOOP|TRI_FAN")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


def hold_open(monkeypatch, held, tries):
    """As Windows does, refuse to replace `held`, or to remove it under any of its names."""
    replace, unlink, left = os.replace, Path.unlink, iter(range(tries))

    def replacing(source, path):
        if path == held and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, path)

    def unlinking(path):
        if path.samefile(held):
            raise PermissionError(errno.EACCES, "Access is denied")
        unlink(path)

    monkeypatch.setattr(os, "replace", replacing)
    monkeypatch.setattr(Path, "unlink", unlinking)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_output_that_is_open_for_a_moment_is_waited_for(tmp_path, monkeypatch, windows):
    (tmp_path / "a").write_bytes(b"old")
    hold_open(monkeypatch, tmp_path / "a", tries=3)
    write_all({tmp_path / "a": b"new"})
    assert contents(tmp_path) == {"a": b"new"}


def test_an_output_that_stays_open_leaves_all_as_it_was(tmp_path, monkeypatch, windows):
    write_all({tmp_path / name: b"old" for name in "ab"})
    hold_open(monkeypatch, tmp_path / "b", tries=1000)
    with pytest.raises(RigidKitError) as caught:
        write_all({tmp_path / name: b"new" for name in "ab"})
    assert caught.value.finding.remedy.startswith("Close the program")
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


@pytest.mark.parametrize(("depth", "advice"), [(30, "shorter path"), (1, "another folder")])
def test_a_path_too_long_for_windows_is_told_from_a_missing_one(depth, advice, windows):
    error = FileNotFoundError(errno.ENOENT, "No such file or directory")
    assert advice in unwritable(Path("/", *["levels123"] * depth), error).finding.remedy


@pytest.mark.parametrize(
    ("refusals", "taken"), [([errno.EDEADLK] * 3, True), ([errno.EINVAL], False)]
)
def test_a_lock_is_waited_for_longer_than_windows_waits(
    refusals, taken, tmp_path, monkeypatch, windows
):
    left = list(refusals)

    def locking(descriptor, mode, length):
        if left:
            raise OSError(left.pop(), "refused")

    msvcrt = SimpleNamespace(locking=locking, LK_LOCK=1, LK_NBLCK=2)
    monkeypatch.setitem(sys.modules, "msvcrt", msvcrt)
    with (tmp_path / "lock").open("ab") as file:
        assert locks.lock(file, wait=True) is taken


@pytest.mark.parametrize("command", ["export", "check"])
def test_wildcards_are_expanded_where_the_shell_does_not(command, tmp_path, windows):
    folder = tmp_path / "pack [v2]"
    folder.mkdir()
    for name in "b.blend", "a.blend", "a.blend1":
        (folder / name).touch()
    options = arguments.parse([command, str(folder / "*.blend"), str(folder / "*.obj")])
    assert options.paths == [folder / "a.blend", folder / "b.blend", folder / "*.obj"]


@pytest.mark.parametrize("name", ["CAF\u00c9.glb", "cafe\u0301.glb"])
def test_no_output_replaces_an_input_that_macos_takes_for_the_same(name, tmp_path):
    level = Input(tmp_path / "levels" / "caf\u00e9.blend", tmp_path)
    with pytest.raises(RigidKitError, match="the place of the input"):
        Claims([level, Input(tmp_path / name)]).claim(level, [tmp_path / "caf\u00e9.glb"])


def test_an_input_rewritten_with_its_old_size_and_time_has_changed(tmp_path, monkeypatch, windows):
    monkeypatch.setattr(stamps, "_is_recent", lambda moment: False)
    monkeypatch.setattr(stamps, "_marks", lambda status: ())  # no time of change to go by
    (tmp_path / "wood.png").write_text("oak")
    taken = stamps.stamp(Dependency("wood.png"), tmp_path)
    assert taken.holds(tmp_path)
    (tmp_path / "wood.png").write_text("elm")
    stamps._remembered.cache_clear()  # as in the next run
    assert not taken.holds(tmp_path)


def test_a_worker_can_print_any_name_into_a_pipe(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252"))
    monkeypatch.setattr(sys, "stderr", None)
    worker._speak_utf8()
    print("木箱", end="", flush=True)
    assert pipe.getvalue() == "木箱".encode()


def test_nothing_is_drawn_with_calls_that_metal_and_vulkan_lack():
    sources = {path: path.read_text("utf-8") for path in (ROOT / "addon").rglob("*.py")}
    assert any("import gpu" in text for text in sources.values())
    assert [path for path, text in sources.items() if ONLY_OPENGL.search(text)] == []
