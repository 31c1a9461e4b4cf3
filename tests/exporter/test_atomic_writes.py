"""A file's outputs arrive all together or not at all."""

import errno
import os

import pytest
from format_examples import version_1

from native_files import write
from rigidkit.exporter import RigidKitError, Scene, load


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def fail_on_call(monkeypatch, name, number, error):
    real, calls = getattr(os, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            raise error
        return real(*arguments)

    monkeypatch.setattr(os, name, failing)


def test_both_forms_are_written_into_a_new_folder(tmp_path):
    paths = write(version_1(), tmp_path / "a" / "b", "level.v2")
    assert [path.name for path in paths] == ["level.v2.rk.json", "level.v2.rkb"]
    assert sorted((tmp_path / "a" / "b").iterdir()) == paths
    assert [load(path) for path in paths] == [version_1()] * 2


def test_outputs_have_the_permissions_of_any_new_file(tmp_path):
    (tmp_path / "plain").write_text("")
    (path,) = write(Scene(), tmp_path, "level", ["binary"])
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.mark.parametrize("earlier", [True, False])
@pytest.mark.parametrize("hard_links", [True, False])
@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("fsync", OSError(errno.ENOSPC, "No space left on device")),
        ("replace", OSError(errno.EBUSY, "In use by the game")),
        ("replace", KeyboardInterrupt()),
    ],
)
def test_a_failure_at_the_second_file_leaves_all_as_it_was(
    tmp_path, monkeypatch, earlier, hard_links, call, error
):
    if earlier:
        write(Scene(), tmp_path, "level")
    before = contents(tmp_path)
    fail_on_call(monkeypatch, call, 2, error)
    if not hard_links:
        fail_on_call(monkeypatch, "link", 1, OSError(errno.EPERM, "Not on this drive"))
    with pytest.raises(RigidKitError if isinstance(error, OSError) else KeyboardInterrupt):
        write(version_1(), tmp_path, "level")
    assert contents(tmp_path) == before


def test_a_failure_takes_its_new_folders_away(tmp_path, monkeypatch):
    fail_on_call(monkeypatch, "fsync", 1, OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(RigidKitError, match="Free some disk space"):
        write(Scene(), tmp_path / "a" / "b", "level")
    assert not list(tmp_path.iterdir())


def test_a_folder_in_an_outputs_place_stops_both(tmp_path):
    (tmp_path / "level.rkb").mkdir()
    (tmp_path / "level.rk.json").write_bytes(b"earlier")
    with pytest.raises(RigidKitError, match=r"level\.rkb: .*A folder has that name"):
        write(Scene(), tmp_path, "level")
    assert contents(tmp_path) == {"level.rk.json": b"earlier"}


def test_a_misspelt_format_writes_nothing(tmp_path):
    with pytest.raises(RigidKitError, match='Did you mean "binary"'):
        write(Scene(), tmp_path, "level", ["json", "binray"])
    assert not list(tmp_path.iterdir())
