"""The manual's example for pybullet."""

import pytest

from manual_examples import examples, run
from rigidkit.engine import Body, Box

from .test_pybullet_loader import FLOOR, saved


def test_the_manuals_example_lets_a_crate_fall(reader, tmp_path, monkeypatch):
    reader("pybullet")
    saved(tmp_path, FLOOR, Body(Box((1, 1, 1)), name="Crate", position=(0, 0, 2)))
    monkeypatch.chdir(tmp_path)
    for code in examples("pybullet").values():
        names = run(code)
        names["pybullet"].disconnect()
        assert names["position"] == pytest.approx((0, 0, 0.5), abs=0.02)
