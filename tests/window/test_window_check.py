"""Check, Fix, Silence, Save Report and Check First. The steps are in check_steps.py."""

from pathlib import Path

import pytest
import staging

from window import harness


@pytest.mark.window
def test_a_faulty_level_gets_a_report_and_no_export(tmp_path):
    harness.run(Path(__file__).with_name("check_steps.py"), tmp_path, files=[staging.__file__])
    report = (tmp_path / "level.html").read_text("utf-8")
    assert "starts-inside" in report and "falls-out" in report
    assert not list(tmp_path.glob("level.rk*"))
