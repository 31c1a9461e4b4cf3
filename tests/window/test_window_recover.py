"""Recover in a real window. The steps, with their own checks, are in recover_steps.py."""

from pathlib import Path

import pytest

from old_blends import RIGID, OldFile, box
from window import harness

pytestmark = pytest.mark.window


def test_recover_is_one_click_and_one_undo_step(tmp_path):
    old = OldFile((279, 0))
    old.object("Floor", old.mesh("Floor", *box(8, 8, 0.2)))
    cube = old.mesh("Cube", *box())
    crate = old.object("Crate", cube, RIGID, "box", {"hp": 5}, loc=(0, 0, 2), bricks=3)
    old.joint(crate, None, "ball", pivot=(0, 0, 1))
    steps, file = Path(__file__).with_name("recover_steps.py"), old.save(tmp_path / "game.blend")
    notes = harness.run(steps, tmp_path / "out", files=[file], size=(1200, 700)).notes
    assert notes["recovered"] == notes["again"] == [["Crate", "Floor"], 1]
    assert notes["undone"] == [[], 0]
    assert notes["offered"] == "game_recovered.blend"
