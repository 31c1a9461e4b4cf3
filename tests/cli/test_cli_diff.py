"""`rigidkit diff` on exports."""

import json
from pathlib import Path

import pytest
from command_runs import finish, run, start

from rigidkit.cli.revisions import at_home
from rigidkit.engine import Body, Box
from rigidkit.exporter.formats.files import save
from rigidkit.exporter.scene import Scene, SceneBody


def crates(path, mass, names=("Crate",)):
    bodies = (Body(Box((1, 1, 1)), name=name, mass=mass) for name in names)
    save(Scene(bodies=tuple(map(SceneBody, bodies))), path)
    return path


@pytest.fixture
def pair(tmp_path):
    return crates(tmp_path / "old.rkb", 10), crates(tmp_path / "new.rk.json", 12)


def test_words(pair):
    done = run("diff", *pair)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "Crate: mass 10 → 12 kg\n1 changed.\n"
    assert run("diff", pair[0], pair[0]).stdout == "No differences.\n"


def test_json(pair):
    result = json.loads(run("diff", "--json", *pair).stdout)
    assert (result["ok"], result["same"], result["old"]["path"]) == (True, False, str(pair[0]))
    text = "mass 10 → 12 kg"
    change = {"field": "mass", "old": 10, "new": 12, "text": text, "derived": False}
    assert result["differences"] == [
        {"kind": "body", "name": "Crate", "status": "changed", "text": text, "changes": [change]}
    ]


def test_one_edit_of_many_bodies_takes_one_line(tmp_path):
    files = [crates(tmp_path / f"{mass}.rkb", mass, "ABCDEFG") for mass in (1, 2)]
    assert run("diff", *files).stdout == "A, B, C, D, E and 2 more: mass 1 → 2 kg\n7 changed.\n"
    assert run("diff", "--verbose", *files).stdout.startswith("A, B, C, D, E, F, G: mass")


def test_a_name_stays_on_its_line_and_a_plain_pipe_gets_a_plain_arrow(tmp_path):
    files = [crates(tmp_path / f"{mass}.rkb", mass, ["A\nB\x1b"]) for mass in (1, 2)]
    done = finish(start("diff", *files, env={"PYTHONIOENCODING": "cp1252"}))
    assert done.stdout.splitlines()[0] == r"A\nB\x1b: mass 1 -> 2 kg"


@pytest.mark.parametrize("name", ["absent.rkb", "absent.blend", "."])
def test_the_file_at_fault_is_named(pair, name):
    bad = pair[0].parent / name
    done = run("diff", "--json", pair[0], bad)
    assert done.returncode == 1 and done.stderr.startswith(f"error: {bad}: ")
    assert json.loads(done.stdout)["ok"] is False


@pytest.mark.parametrize(
    "line", ["", "a.rkb", "a b c", "--git", "--git a b", "a.rkb --git b", "a.rkb b.rkb --auto"]
)
def test_wrong_usage(line):
    assert run("diff", *line.split()).returncode == 2


def test_a_conflict_is_named():
    assert run("diff", "--git", "a.blend").stdout.endswith("a.blend\nIt has a merge conflict.\n")


def test_an_old_version_keeps_its_settings_where_links_are_not_allowed(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    (tmp_path / "rigidkit.toml").write_text("# ours")
    (tmp_path / "blob").write_text("old")
    copy = at_home(tmp_path / "blob", tmp_path / "gone" / "level.blend", tmp_path / "scratch")
    assert (copy.name, copy.read_text()) == ("level.blend", "old")
    assert (copy.parents[1] / "rigidkit.toml").read_text() == "# ours"
