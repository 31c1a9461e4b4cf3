"""Playtests in a real window. The steps, with their own checks, are in playtest_steps.py."""

from pathlib import Path

import pytest

from window import harness

pytestmark = pytest.mark.window


def test_a_walk_is_stated_run_and_shown_where_it_stopped(tmp_path):
    steps, course = Path(__file__).with_name("playtest_steps.py"), "sample_blends/course.blend"
    notes = harness.run(steps, tmp_path, harness.ROOT / course, size=(1000, 700)).notes
    assert notes["pixels of the trail"] > 50
