"""The manual's pieces of a game, in Godot and in JavaScript: a crate falls through a coin."""

from textwrap import indent

import pytest

from conftest import ROOT
from godot_exports import save as save_for_godot
from manual_examples import blocks
from rigidkit.engine import Body, Box, Sphere
from rigidkit.exporter import Scene, save
from rigidkit.exporter.properties import Property
from rigidkit.exporter.scene import SceneBody

from .readers import godot_project
from .readers.node import run_node

CUBE, VALUE = Box((1, 1, 1)), 5
COIN = Body(Sphere(0.2), name="Coin", motion="static", trigger=True, position=(0, 0, 2))
LEVEL = Scene(
    bodies=(
        SceneBody(Body(Box((40, 40, 1)), name="Floor", motion="static", position=(0, 0, -0.5))),
        SceneBody(Body(CUBE, name="Crate.001", position=(0, 0, 3))),
        SceneBody(Body(CUBE, name="Bullet", position=(4, 0, 3), enabled=False)),
        SceneBody(COIN, role="collectible", properties={"value": Property("int", VALUE)}),
    )
)
GODOT_GAME = """\
extends Node3D

var score := 0
var muzzle := Vector3(-8, 2, 0)

func _ready() -> void:
    $level/Coin.body_entered.connect(_on_coin_body_entered)
{shooting}
func answer() -> Array:
    var last: Node3D = $level.get_child(-1)
    return [score, last.position.x, last.position.y, last.visible]

{scoring}"""
WEB_GAME = """\
import {{ readFileSync }} from "node:fs";

const {{ folder }} = JSON.parse(readFileSync(0, "utf8"));
const fetch = async (name) => new Response(readFileSync(`${{folder}}/${{name}}`));
const scene = new Set();
let score = 0;
{example}
for (let frame = 0; frame < 90; frame++) update(1 / 60);
const crate = visuals.children.find((it) => it.name === "Crate.001");
console.log(JSON.stringify([score, crate.position.z, scene.has(visuals)]));
"""


def snippets(page, language):
    """Not the whole scripts, which test_controllers_elsewhere.py runs."""
    found = blocks((ROOT / "docs" / page).read_text("utf-8"), language)
    return [block for block in found if not block.startswith("extends")]


def test_the_gdscript_scores_the_coin_and_shoots_a_template(reader, tmp_path):
    reader("godot")
    (scoring,), (shooting,) = snippets("godot.md", "gdscript"), snippets("templates.md", "gdscript")
    script = GODOT_GAME.format(scoring=scoring, shooting=indent(shooting, "    "))
    answer, complaints, log = godot_project.play(save_for_godot(LEVEL, tmp_path, "level"), script)
    assert complaints == []
    assert answer == [VALUE, pytest.approx(-8, abs=0.05), pytest.approx(0.5, abs=0.05), True]
    assert "Crate.001" in log.splitlines()


def test_the_javascript_scores_the_coin_and_follows_the_crate(reader, tmp_path):
    reader("rapier")
    (example,) = snippets("loaders.md", "js")
    example = example.replace('"./loader', f'"{(ROOT / "examples" / "web" / "loader").as_uri()}')
    (script := tmp_path / "game.mjs").write_text(WEB_GAME.format(example=example), "utf-8")
    save(LEVEL, tmp_path / "level.rkb")
    assert run_node(script, {"folder": tmp_path}) == [VALUE, pytest.approx(0.5, abs=0.05), True]
