"""From an untagged level to an export, in a real window. The steps are in first_minute.py."""

import json
from pathlib import Path

import pytest

from conftest import ROOT
from window import harness

SAMPLE = ROOT / "sample_blends" / "untagged.blend"

pytestmark = pytest.mark.window


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first_minute")
    harness.run(Path(__file__).with_name("first_minute.py"), folder, SAMPLE, size=(1100, 700))
    return folder


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_the_export_holds_the_props_where_they_were_authored(folder):
    props = read_json(folder / "notes.json")["props"]
    bodies = read_json(folder / "untagged.rk.json")["bodies"]
    moving = {body["name"]: body["position"] for body in bodies if body["motion"] == "dynamic"}
    assert moving.keys() == props.keys()
    assert len(bodies) > len(props)
    for name, location in props.items():
        assert moving[name] == pytest.approx(location, abs=1e-5), name


def test_a_file_that_was_saved_in_mid_preview_holds_no_preview_pose(folder, bpy):
    def poses(path):
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
        return {item.name: item.matrix_basis.copy() for item in bpy.data.objects}

    assert poses(SAMPLE) == poses(folder / SAMPLE.name)
    assert bpy.data.objects["Ball"].rigidkit.role == "PROP", "this is the saved file"
