"""Blender's glTF exporter would switch the window's scene and leave Edit Mode."""

from pathlib import Path

import numpy as np
import painting as p
import pytest
import staging

from window import harness


@pytest.mark.window
def test_an_export_from_edit_mode_is_whole_and_leaves_the_window_alone(tmp_path):
    script = Path(__file__).with_name("painting_steps.py")
    notes = harness.run(script, tmp_path, files=[p.__file__, staging.__file__]).notes
    assert notes["after"] == notes["before"] and "EDIT" in notes["after"]
    player = p.Player((tmp_path / "level.glb").read_bytes())
    assert p.gap(player.triangles(6 / 24), np.array(notes["points"])) < 1e-4
    assert player.image({"index": 0}) == (tmp_path / "paint.png").read_bytes()
    assert {"Bow", "Wave"} < set(player.clips)
