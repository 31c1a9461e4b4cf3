"""The manual's example of a scenario."""

import pytest

from manual_examples import examples
from window import harness

pytestmark = pytest.mark.window


def test_the_manuals_scenario_takes_its_screenshot(tmp_path):
    (code,) = examples("a window").values()
    (tmp_path / "steps.py").write_text(code, "utf-8")
    level = harness.ROOT / "sample_blends" / "untagged.blend"
    harness.run(tmp_path / "steps.py", tmp_path, level, size=(1000, 700))
    assert (tmp_path / "running.png").is_file()
