"""Play mode in a real window. The steps, with their own checks, are in play_steps.py."""

from pathlib import Path

import pytest

from window import harness

pytestmark = pytest.mark.window


def test_the_level_is_played_with_real_keys_and_the_run_is_baked(tmp_path):
    steps, level = (
        Path(__file__).with_name("play_steps.py"),
        harness.ROOT / "sample_blends/level.blend",
    )
    notes = harness.run(steps, tmp_path, level, size=(1000, 640)).notes
    before, after = notes["views"]
    assert after == before
    assert notes["baked"] == pytest.approx(notes["played"], abs=0.01)
    assert notes["frames"] == pytest.approx(notes["seconds"] * notes["fps"], abs=1)
