"""That the harness notices what goes wrong in a window."""

import pytest

from window import harness

FAULTY_OVERLAY = """
import bpy

def scenario(window):
    bpy.types.SpaceView3D.draw_handler_add(lambda: 1 / 0, (), "WINDOW", "POST_VIEW")
    yield from window.redraw()
"""


@pytest.mark.window
def test_a_fault_that_blender_only_prints_fails_the_run(tmp_path):
    script = tmp_path / "faulty.py"
    script.write_text(FAULTY_OVERLAY, encoding="utf-8")
    with pytest.raises(harness.WindowError, match="ZeroDivisionError"):
        harness.run(script, tmp_path)
    assert (tmp_path / "notes.json").exists(), "the scenario itself ran to its end"


def test_a_machine_without_blender_says_how_to_name_one(monkeypatch, tmp_path):
    monkeypatch.delenv(harness.VARIABLE, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(harness.WindowError, match=harness.VARIABLE):
        harness.run(tmp_path / "any.py", tmp_path)
