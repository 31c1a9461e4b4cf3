"""A level with templates, in the programs that open it."""

from dataclasses import replace
from pathlib import Path

import pytest
from pytest import approx

from gltf_exports import scene_of
from godot_exports import export
from godot_exports import save as save_for_godot
from rigidkit import engine as rk
from rigidkit.engine import Body, Box
from rigidkit.exporter import save
from rigidkit.exporter.scene import Placement

from .readers import godot_project
from .readers.node import run_node

CUBE = Box((1, 1, 1))
# Each one's height after a second, and whether it is seen.
AT_FIRST = {
    "Crate": (0.5, True),  # which fell through the shelf
    "Load": (0.5, True),  # whose hook is not there
    "Shelf": (1, False),
    "Bullet": (3, False),
    "Lamp": (4, False),
    "Sign": (7, False),
}


def level():
    def template(name, position, **settings):
        return Body(CUBE, name=name, position=position, enabled=False, **settings)

    scene = scene_of(
        Body(Box((40, 40, 1)), name="Floor", motion="static", position=(0, 0, -0.5)),
        Body(CUBE, name="Crate", position=(0, 0, 2)),
        Body(CUBE, name="Load", position=(9, 0, 2)),
        template("Shelf", (0, 0, 1), motion="static"),
        template("Hook", (9, 0, 4), motion="static"),
        template("Bullet", (3, 0, 3)),
        template("Lamp", (6, 0, 4), linear_damping=2),
        joints=[
            rk.Distance("Lamp", name="Cord", base_position=(6, 0, 5), limit=(0, 2)),
            rk.Fixed("Load", "Hook", name="Weld"),
        ],
    )
    return replace(scene, markers=(Placement("Sign", (0, 0, 7), enabled=False),))


def expect(seen, answers):
    for name, (height, visible) in answers.items():
        assert seen[name] == [approx(height, abs=0.05), visible], name


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("templates")
    save(level(), folder / "level.rkb")
    save_for_godot(level(), folder, "level")
    return folder


@pytest.mark.parametrize("engine", ["GodotPhysics3D", "Jolt Physics"])
def test_godot_leaves_templates_out_until_a_script_wants_them(reader, folder, engine):
    reader("godot")
    (before, after), complaints = godot_project.spawn(folder / "level.tscn", engine)
    assert complaints == []
    at_first = AT_FIRST if "Jolt" in engine else AT_FIRST | {"Load": (2, True)}  # as we warn
    warned = [each.object for each in export(level())[1] if each.code == "godot-templates"]
    assert warned == ["Weld"]
    expect(before, at_first)
    expect(after, at_first | {"Shot": (0.5, True), "Lamp": (3, True), "Sign": (7, True)})


def test_the_web_loader_does_too(reader, folder):
    reader("rapier")
    script = Path(__file__).parent / "readers" / "rapier_spawning.mjs"
    before, after = run_node(script, {"file": folder / "level.rkb"})
    expect(before, AT_FIRST)
    expect(after, AT_FIRST | {"Lamp": (3, True)})


def test_pybullet_leaves_them_out_and_says_so(reader, folder):
    (seen,) = reader("pybullet").read([folder / "level.rkb"], 1)
    heights = {name: state.position[2] for name, state in seen.bodies.items()}
    assert heights == approx({"Floor": -0.5, "Crate": 0.5, "Load": 0.5}, abs=0.05)
    assert "A template is left out: 'Shelf', 'Hook', 'Bullet' and 2 more." in seen.warnings
