"""Soft bodies, pieces and water in a real window. The steps are in doubles_steps.py."""

from pathlib import Path

import numpy as np
import pytest

from window import harness

pytestmark = pytest.mark.window


def leads(color, channel):
    return color[channel] > 1.5 * np.delete(color, channel).max()


def test_cloth_pieces_and_water_are_drawn_in_their_colours_and_cloth_is_dragged(tmp_path):
    helpers = [harness.ROOT / "tests" / "addon" / name for name in ("breakage.py", "staging.py")]
    steps = Path(__file__).with_name("doubles_steps.py")
    notes = harness.run(steps, tmp_path, files=helpers, size=(900, 560)).notes
    colors = notes["colors"]
    assert not notes["fault"] and notes["whole"] < 1e-3
    assert leads(colors["cloth"], 1) and leads(colors["piece"], 0)
    red, green, blue = colors["sunk"]  # a red box, under blue water
    assert red > green + 15 and blue > green + 15
    assert [leads(color, 1) for color in notes["afterwards"]] == [True, False]
