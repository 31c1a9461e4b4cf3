"""The manual's scripts for Blender, each in a scene that holds what it names."""

from pathlib import Path

import pytest
import staging as s
from test_vehicle_rigging import model, select

from manual_examples import examples, run
from rigidkit.exporter import load

EXAMPLES = examples("Blender")


def floor():
    s.cube("Floor", s.collection("Terrain"), scale=(8, 4, 1), location=(0, 0, -0.5))


def baking(bpy, code):
    floor()
    crate = s.cube("Crate", s.collection("Props"), location=(0, 0, 0.7))
    bpy.context.scene.frame_end = 5
    select(crate)
    run(code)
    assert crate.location.z == pytest.approx(0.5, abs=0.01) and not bpy.data.actions


def playtests(bpy, code):
    from rigidkit.addon.playtests.results import result_of

    floor()
    s.cube("Hero", s.collection("Actors"), scale=(0.5, 0.5, 1.8), location=(0, 0, 0.9))
    s.add("Exit", location=(1.5, 0, 0))
    assert result_of(bpy.context.scene, run(code)["test"]).passed


def vehicles(bpy, code):
    truck, wheels = model()
    truck.name = "Truck"
    select(*wheels, truck)
    run(code)
    assert len(s.exported().scene.joints) == len(wheels)


def scripting(bpy, code):
    s.cube("Crate")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path.cwd() / "saved.blend"))
    run(code)
    (crate,) = load("level.rk.json").bodies
    assert crate.body.mass == pytest.approx(300)  # a cubic metre


TRIALS = {f"{trial.__name__}.md": trial for trial in (baking, playtests, scripting, vehicles)}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_manuals_scripts_run(bpy, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRIALS[page](bpy, EXAMPLES[page])
