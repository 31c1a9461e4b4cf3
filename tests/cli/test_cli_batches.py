"""Which files a batch takes, and what stops it before Blender has read any."""

import json
import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from command_runs import files_in, finish, run, start

from rigidkit.cli.inputs import gather
from rigidkit.cli.workers import missing, process

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals or links")


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def targets(inputs):
    return [
        entry.error.finding.code if entry.error else (entry.folder / entry.stem).as_posix()
        for entry in inputs
    ]


def test_a_folders_tree_is_mirrored_without_backups_and_hidden_files(tmp_path):
    make(tmp_path, "b.v2.blend", "a/C.BLEND", "b.blend1", ".git/d.blend", "._b.blend", "e.txt")
    assert targets(gather([tmp_path], Path("out"))) == ["out/a/C", "out/b.v2"]
    assert [entry.folder for entry in gather([tmp_path], None)] == [tmp_path / "a", tmp_path]


@posix
def test_links_to_folders_are_followed_but_not_in_circles(tmp_path):
    make(tmp_path, "in/a.blend", "library/b.blend")
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    (tmp_path / "in" / "more").symlink_to(tmp_path / "library")
    assert targets(gather([tmp_path / "in"], Path("out"))) == ["out/a", "out/more/b"]


def test_two_inputs_never_share_an_output(tmp_path):
    names = ["a/x.blend", "b/X.blend", "a/x.blend", "a/x.blend1"]
    make(tmp_path, *names)
    inputs = gather([tmp_path / name for name in names], Path("out"))
    assert targets(inputs) == ["out/x", "output-clash", "out/x.blend1"]
    assert str(tmp_path / "a" / "x.blend") in inputs[1].error.finding.message


def test_inputs_that_are_plainly_wrong_each_fail(tmp_path):
    make(tmp_path, "empty/old.blend1", "level.rkb")
    paths = [tmp_path / name for name in ("empty", "level.rkb", "gone.blend")]
    result = run("export", *paths, "-o", tmp_path / "out", "--json")
    assert result.returncode == 1 and not (tmp_path / "out").exists()
    codes = [entry["findings"][0]["code"] for entry in json.loads(result.stdout)["files"]]
    assert codes == ["folder-empty", "file-wrong-kind", "file-unreadable"]
    assert all(f"error: {path}: " in result.stderr for path in paths)


def test_an_unwritable_folder_gets_one_message(tmp_path):
    make(tmp_path, "a.blend", "b/b.blend", "file")
    result = run("export", tmp_path, "-o", tmp_path / "file" / "out")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.count("error:") == 1 and "is a file, not a folder" in result.stderr


@pytest.fixture
def with_bpy(tmp_path, monkeypatch):
    """Makes a batch of three, whose workers find this code in place of bpy."""

    def install(code):
        make(tmp_path, "in/a.blend", "in/b.blend", "in/c.blend")
        (tmp_path / "bpy.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        return ["export", tmp_path / "in", "-o", tmp_path / "out", "--jobs", 1]

    return install


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("raise ModuleNotFoundError('no bpy', name='bpy')", "needs Blender's bpy module"),
        (
            "raise ImportError('libXi.so.6: cannot open shared object file: No such file')",
            "system library libXi.so.6",
        ),
        ("import os; print('no AVX', flush=True); os._exit(7)", "not start (status 7; no AVX)"),
    ],
)
def test_a_blender_that_cannot_load_gets_one_message(with_bpy, tmp_path, code, words):
    result = run(*with_bpy(code))
    assert result.returncode == 1 and not (tmp_path / "out").exists()
    assert result.stderr.count("error:") == 1 and words in result.stderr


def test_chatter_shows_only_on_request_and_stays_harmless(with_bpy):
    arguments = with_bpy("import os; os.write(1, b'hello\\x1b[2J\\n'); raise ImportError('no')")
    assert "hello" not in run(*arguments).stderr
    result = run(*arguments, "--verbose")
    assert r"hello\x1b[2J" in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    ("python", "line"),
    [
        ((3, 11), 'pip install "bpy>=4.2,<4.6"'),
        ((3, 12), "uv tool install --python 3.11"),
        ((3, 13), 'pip install "bpy>=5.1,<6"'),
    ],
)
def test_without_bpy_the_message_gives_the_line_that_installs_it(monkeypatch, python, line):
    monkeypatch.setattr(missing, "sys", SimpleNamespace(version_info=python))
    assert line in str(missing.explain_import_error(ModuleNotFoundError(name="bpy")))


@pytest.mark.parametrize(
    ("release", "line"),
    [
        ({"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}, "Run: sudo apt-get install libx11-6"),
        ({"ID": "rocky", "ID_LIKE": "rhel centos"}, "Run: sudo dnf install libX11"),
        ({"ID": "gentoo"}, "what Debian gets from: sudo apt-get install"),
    ],
)
def test_without_a_library_the_line_suits_the_system(monkeypatch, release, line):
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: release)
    error = ImportError("libSM.so.6: cannot open shared object file")
    assert line in str(missing.explain_import_error(error))


def test_inside_a_blender_binary_the_workers_are_that_binary(monkeypatch):
    blender = SimpleNamespace(app=SimpleNamespace(binary_path="/apps/blender"))
    monkeypatch.setitem(sys.modules, "bpy", blender)
    monkeypatch.setattr(process, "__package__", "bl_ext.studio.rigidkit.cli.workers")
    line = process.command_line()
    assert (line[0], line[-2:]) == ("/apps/blender", ["--", "bl_ext.studio.rigidkit"])
    assert "--disable-autoexec" in line


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_workers_and_leaves_nothing(with_bpy, tmp_path, number):
    arguments = with_bpy("import os, time; print(os.getpid(), flush=True); time.sleep(200)")
    (tmp_path / "scratch").mkdir()
    command = start(*arguments, "--verbose", env={"TMPDIR": str(tmp_path / "scratch")})
    worker = next(int(line) for line in command.stderr if line.strip().isdigit())
    command.send_signal(number)
    result = finish(command)
    assert result.returncode == 130 and result.stderr.startswith("Interrupted")
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
    assert files_in(tmp_path / "out") == [] and not list((tmp_path / "scratch").iterdir())
