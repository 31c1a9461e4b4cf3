"""The manual's examples that load an export, on files that hold what they name."""

import shutil
from dataclasses import replace

import pytest
from format_examples import FROZEN

from hand_built import build, thing
from manual_examples import examples, run
from rigidkit.exporter import load, save
from rigidkit.exporter.source import GameSettings, RigidBody

EXAMPLES = examples("an export")


@pytest.fixture(autouse=True)
def exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    template = {"rigid_body": RigidBody(shape="box"), "game": GameSettings(template=True)}
    level = build(thing("Bullet", **template), thing("Boss", **template)).scene
    save(level, "level.rkb")
    save(level, "out/level.rkb")
    shutil.copy(FROZEN / "version_1.rkb", "out/flag.rkb")
    soft = [entry for entry in load("out/flag.rkb").soft_bodies if entry.surface]
    loose = [replace(one, body=replace(one.body, pins=()), spawns_with=None) for one in soft]
    save(replace(level, bodies=(), soft_bodies=tuple(loose)), "rigging.rkb")


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_that_load_an_export_run(page):
    names = run(EXAMPLES[page])
    assert names["world"].time >= 1
    assert "positions" in names or names["shot"] == "Bullet#1"  # their loops were entered
