"""The preview in a real window. The steps, with their own checks, are in preview_steps.py."""

from pathlib import Path

import pytest

from window import harness

pytestmark = pytest.mark.window


def test_a_preview_draws_real_poses_heeds_the_user_and_loses_nothing(tmp_path):
    outcome = harness.run(Path(__file__).with_name("preview_steps.py"), tmp_path, size=(1000, 640))
    differences = outcome.notes["differences"]  # in levels of 255, over the pixels near the crate
    assert differences["moved"] > 4
    assert differences["lit"] < 1
    assert differences["back"] < 1
