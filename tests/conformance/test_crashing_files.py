"""A file on which Blender really crashes, through the command and its workers."""

import json
import subprocess
import sys

import pytest

from old_blends import RIGID, OldFile, box
from rigidkit.exporter import load


@pytest.mark.blender
def test_a_file_that_crashes_blender_is_exported_by_its_objects(tmp_path):
    old = OldFile((249, 2))
    old.object("Crate", old.mesh("Cube", *box()), RIGID, "box", mass=3)
    old.scene()["toolsettings"] = None  # Blender 4 follows that pointer, and 5 refuses the file
    command = [sys.executable, "-P", "-m", "rigidkit", "export", "--json"]
    result = subprocess.run([*command, old.save(tmp_path / "yard.blend")], capture_output=True)
    assert result.returncode == 0, result.stderr
    (report,) = json.loads(result.stdout)["files"]
    assert "file-appended" in [finding["code"] for finding in report["findings"]]
    (crate,) = load(tmp_path / "yard.rkb").bodies
    assert (crate.name, crate.body.mass) == ("Crate", 3)
