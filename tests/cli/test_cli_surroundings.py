"""`inspect`, `simulate` and the loader on scenes with surroundings, soft bodies and fractures."""

import json

import pytest
from command_runs import run

from rigidkit.engine import Body, Box, Hinge, Pin, Rope, Sphere, Water
from rigidkit.exporter import Scene, save
from rigidkit.exporter.scene import SceneBody, SceneFracture
from rigidkit.exporter.soft.entry import SceneSoftBody


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """An urn on a hinge swings into the floor. A bell hangs far below that, and a string snaps."""
    halves = (Body(Box((0.5, 1, 1)), name=f"Urn/{x}", position=(x / 4, 0, 0)) for x in (-1, 1))
    urn = SceneBody(
        Body(Box((1, 1, 1)), name="Urn", position=(0, 0, 1), velocity=(0, 0, -5)),
        fracture=SceneFracture(tuple(map(SceneBody, halves)), 1),
    )
    others = (
        Body(Box((20, 20, 1)), name="Floor", motion="static", position=(0, 0, -0.5)),
        Body(Box((1, 1, 1)), name="Pond", motion="static", trigger=True, position=(8, 8, 1)),
        Body(Sphere(0.1), name="Bell", position=(30, 0, -5), velocity=(0, 0, 2)),
        Body(Sphere(0.1), name="Anvil", position=(40, 0, -5), mass=50),
    )
    ropes = (
        Rope([(x, 0, -4), (x, 0, -4.4), (x, 0, -4.9)], pins=[Pin(0), Pin(-1, load)], **more)
        for x, load, more in (
            (30, "Bell", {"name": "Cord"}),
            (40, "Anvil", {"name": "String", "strength": 100}),
        )
    )
    scene = Scene(
        bodies=(urn, *map(SceneBody, others)),
        joints=(Hinge("Urn", name="Pivot", position=(3, 0, 1), axis=(0, 1, 0)),),
        surroundings=(Water("Pond", density=1025),),
        soft_bodies=tuple(map(SceneSoftBody, ropes)),
    )
    save(scene, path := tmp_path_factory.mktemp("yard") / "yard.rk.json")
    return path


def test_inspect_lists_them(path):
    details = json.loads(run("inspect", path, "--json").stdout)
    assert details["surroundings"] == [{"type": "water", "body": "Pond", "density": 1025}]
    assert details["fractures"] == [{"body": "Urn", "pieces": 2, "threshold": 1}]
    cord = {"name": "Cord", "type": "rope", "mass": 1, "particles": 3}
    assert details["soft_bodies"][0] == {**cord, "pinned_to": [None, "Bell"]}
    text = run("inspect", path).stdout
    assert "2 soft bodies" in text and "density 1,025" in text and "(world), Bell" in text


def test_simulate_tells_what_broke_tore_and_fell(path):
    text = run("simulate", path, "--seconds", "0.35").stdout
    assert "Urn/-1" in text and "1 broke into pieces: Urn" in text
    assert "1 of 1 joint broke: Pivot" in text and "1 tore: String" in text
    assert "1 fell out of the world: Anvil" in text


@pytest.mark.parametrize(
    ("body", "why"), [("Pool", 'no body is named "Pool"'), ("Floor", "trigger")]
)
def test_water_in_the_wrong_body_is_refused_on_loading(path, tmp_path, body, why):
    document = json.loads(path.read_text("utf-8"))
    document["surroundings"][0]["body"] = body
    (bad := tmp_path / "bad.rk.json").write_text(json.dumps(document), "utf-8")
    told = run("simulate", bad).stderr
    assert "surroundings[0]" in told and why in told and "Traceback" not in told
