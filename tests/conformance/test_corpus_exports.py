"""Real files by other people export to every target, and load in its reader."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.exporter.outputs import SUFFIXES
from rigidkit.exporter.targets.glb import Glb

from . import readers
from .scenes.answers import angle_between

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "modern"
NAMES = sorted(p.relative_to(CORPUS).with_suffix("").as_posix() for p in CORPUS.rglob("*.blend"))
ABSENT = pytest.param("", marks=pytest.mark.skip(reason="../shared is absent"))
ROUNDING = {"rtol": 1e-4, "atol": 1e-3}

pytestmark = pytest.mark.parametrize("name", NAMES or [ABSENT])


@pytest.fixture(scope="module")
def exports(workshop):
    return workshop.attempt([CORPUS], SUFFIXES, under=CORPUS)


@pytest.fixture(scope="module")
def readings(each_reader, exports):
    written = {name: export for name, export in exports.items() if export.outputs}
    return readers.read_all(each_reader, written, 0)


def skinned(export):
    """The names of the entries that have a skinned mesh."""
    glb = Glb(export.file("gltf").read_bytes())

    def has_skin(index):
        node = glb.nodes[index]
        return "skin" in node or any(map(has_skin, node.get("children", ())))

    names = {entry.name for entry in export.scene().entries}
    nodes = ((node.get("name"), index) for index, node in enumerate(glb.nodes))
    return {name for name, index in nodes if name in names and has_skin(index)}


def test_it_exports_to_every_target(name, exports):
    export = exports[name]
    assert export.outputs, export.findings
    scene = export.scene()
    has_props = scene.bodies or scene.scenery
    wanted = [format for format in SUFFIXES if has_props or format != "unreal"]
    assert [format for format in wanted if not export.file(format).exists()] == []


def test_it_loads_with_everything_in_its_place(name, exports, readings, each_reader):
    reading, scene = readings[name], exports[name].scene()
    assert reading.complaints == []
    if reading.bodies is not None:
        assert reading.bodies.keys() == {entry.name for entry in scene.bodies}
        for entry in scene.bodies:
            state = reading.bodies[entry.name]
            assert np.allclose(state.position, entry.position, **ROUNDING), entry.name
            assert angle_between(state.rotation, entry.rotation) < 0.002, entry.name
    if reading.colliders is not None:
        assert reading.colliders.keys() == {entry.name for entry in scene.bodies}
    if reading.drawn is not None:
        # Godot skins on the graphics card, so its reader never sees the posed vertices.
        unseen = skinned(exports[name]) if each_reader.FORMAT == "godot" else ()
        for entry in (one for one in scene.entries if one.visual and one.name not in unseen):
            used = entry.visual.positions[entry.visual.triangles.ravel()]
            points = Rotation.from_quat(entry.rotation).apply(used) + entry.position
            bounds = points.min(axis=0), points.max(axis=0)
            assert np.allclose(reading.drawn[entry.name], bounds, **ROUNDING), entry.name
