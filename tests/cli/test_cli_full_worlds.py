"""A scene that is more than a world holds."""

import json

import pytest
from command_runs import run

from rigidkit.engine import Body, Sphere, population
from rigidkit.exporter.formats.files import save
from rigidkit.exporter.scene import Scene, SceneBody


@pytest.fixture
def folder(tmp_path, monkeypatch):
    bodies = (SceneBody(Body(Sphere(1), name=name)) for name in ("A", "B", "C; D"))
    save(Scene(bodies=tuple(bodies)), tmp_path / "full.rkb")
    save(Scene(), tmp_path / "void.rkb")
    monkeypatch.setattr(population, "MOST_PIECES", 2)
    return tmp_path


def test_simulate_names_the_limit_and_the_remedy(folder):
    done = run("simulate", folder / "full.rkb")
    assert done.returncode == 1 and "fault of its own" not in done.stderr
    assert "'C; D': a world holds at most 2 colliders" in done.stderr
    assert "full.rkb" in done.stderr and "Use hulls, or split the world." in done.stderr


def test_a_check_fails_that_file_alone(folder):
    done = run("check", folder / "full.rkb", folder / "void.rkb", "--json")
    full, void = json.loads(done.stdout)["files"]
    assert [finding["code"] for finding in full["findings"]] == ["world-full"] and void["ok"]
