"""The Cloth section in a real window. The steps, with their own checks, are in cloth_steps.py."""

from pathlib import Path

import pytest

from window import harness

pytestmark = pytest.mark.window


def test_a_clip_is_drawn_follows_its_settings_and_spoils_no_bake(tmp_path):
    steps, cape = Path(__file__).with_name("cloth_steps.py"), "sample_blends/cape.blend"
    notes = harness.run(steps, tmp_path, harness.ROOT / cape, size=(1000, 700)).notes
    # In levels of 255, over the view: one frame's change, half a stride's, and none.
    assert 0.1 < notes["over the seam"] < notes["to the middle"]
    assert notes["back"] < 0.1
