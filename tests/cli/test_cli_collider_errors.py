"""`inspect` gives each collider's error both ways, and its reason."""

import json

import pytest

from hand_built import build, thing
from rigidkit import cli
from rigidkit.exporter import save


@pytest.fixture
def crate(tmp_path):
    """A unit cube, whose named box is 30 mm too high and 10 mm too narrow on each side."""
    objects = thing("Crate"), thing("UBX_Crate", (0, 0, 0.015), scale=(0.98, 1, 1.03))
    save(build(*objects).scene, tmp_path / "crate.rkb")
    return str(tmp_path / "crate.rkb")


def test_the_table(crate, capsys):
    assert cli.run(["inspect", crate]) == 0
    header, row = capsys.readouterr().out.splitlines()[2:4]
    assert header.split()[-3:] == ["Bulge", "Sink", "Why"]
    assert row.endswith("30 mm  10 mm  box, 30 mm: 1 named collider")


def test_the_json(crate, capsys):
    assert cli.run(["inspect", crate, "--json"]) == 0
    error = json.loads(capsys.readouterr().out)["bodies"][0]["error"]
    assert (error["bulge"], error["sink"], error["where"][2]) == pytest.approx((0.03, 0.01, 0.53))
