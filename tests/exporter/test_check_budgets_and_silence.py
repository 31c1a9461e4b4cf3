"""Totals against budgets, silenced codes, and the tables of rigidkit.toml for both."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from format_examples import DOCS
from rest_levels import blamed, box, floor, level, link

from hand_built import empty, instance, thing
from rigidkit.engine import Rope
from rigidkit.exporter import RigidKitError, config, pipeline
from rigidkit.exporter.checks.budgets import exceeded, totals_of
from rigidkit.exporter.codes import SILENCEABLE
from rigidkit.exporter.findings import Finding
from rigidkit.exporter.scene import SceneFracture
from rigidkit.exporter.settings import TOTALS, Checks, Layer, Settings
from rigidkit.exporter.silencing import audible
from rigidkit.exporter.soft.entry import SceneSoftBody
from rigidkit.exporter.source import GameSettings, RigidBody, Source

MESH = RigidBody(active=False, shape="mesh")
LEVEL = (
    thing("Rock", (5, 0, 0), rigid_body=MESH),
    thing("Gem", (3, 0, 0), rigid_body=RigidBody()),
    thing("Cloud"),
    box("Crate"),
    link("Hook", None, "Crate", (0, 0, 1)),
)


def read(tmp_path, text):
    (tmp_path / "rigidkit.toml").write_text(text)
    return Settings().under(config.read(tmp_path / "rigidkit.toml"))


def test_totals_count_what_the_game_gets():
    amounts = {total.name: total.amount for total in totals_of(level(*LEVEL))}
    bodies = {"bodies": 3, "dynamic_bodies": 2, "colliders": 3, "joints": 1}
    cubes = {"hull_vertices": 8, "collision_triangles": 12, "visual_triangles": 4 * 12}
    assert amounts == {**bodies, **cubes, "pieces": 0, "particles": 0}


def test_pieces_and_particles_have_totals_of_their_own():
    subject = level(box("Jar"))
    (jar,) = subject.scene.bodies
    jar = replace(jar, fracture=SceneFracture((jar,) * 5, threshold=1))
    rope = SceneSoftBody(Rope([(0, 0, height) for height in range(7)], name="Rope"))
    scene = replace(subject.scene, bodies=(jar,), soft_bodies=(rope,))
    amounts = {total.name: total.amount for total in totals_of(replace(subject, scene=scene))}
    assert (amounts["bodies"], amounts["pieces"], amounts["particles"]) == (1, 5, 7)


def test_a_budget_may_be_met_and_an_object_is_blamed_only_if_it_stands_out():
    budgets = {"bodies": 3, "dynamic_bodies": 1, "collision_triangles": 10, "visual_triangles": 40}
    subject = level(*LEVEL, budgets=budgets)
    found = list(exceeded(subject, totals_of(subject)))
    assert [finding.object for finding in found] == [None, "Rock", None]
    assert "48, which is 8 over the budget of 40" in found[2].message
    assert len(found[2].others) == 3 and {finding.severity for finding in found} == {"error"}


def test_the_manuals_examples_give_every_key(tmp_path):
    tables = re.findall(r"```toml\n(.*?)```", (DOCS / "checks.md").read_text("utf-8"), re.DOTALL)
    settings = read(tmp_path, "".join(tables))
    assert settings.budgets.keys() == TOTALS.keys()
    assert settings.checks == Checks(silence=("mass-ratio",))


def test_the_first_versions_tables_still_open():
    layer = config.read(Path(__file__).parent / "frozen" / "checks_1.toml")
    assert Checks(**layer.checks) == Checks(2.5, True, ("mass-ratio", "gltf-drag"))
    assert sorted(layer.budgets.values()) == list(range(1, 10))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[check]\nsilence = ["mass_ratio"]', 'Did you mean "mass-ratio"?'),
        ('[check]\nsilence = ["output-unwritable"]', "no code that can be silenced"),
        ("[check]\nsilence = true", "a list of codes in quotes"),
        ("[checks]\nstrict = true", 'Did you mean "check"?'),
        ("[check]\nseconds = -1", "from 0 to 3600"),
        ("[budgets]\nbodys = 5", 'Did you mean "bodies"?'),
        ("[budgets]\nbodies = 1.5", "Give a whole number"),
        ("[check]\nbodies = 5", "Move it under [budgets]."),
    ],
)
def test_a_slip_is_named(tmp_path, text, words):
    with pytest.raises(RigidKitError, match=re.escape(words)):
        read(tmp_path, text)


def test_every_code_of_the_manual_can_be_silenced_but_for_those_that_stop_a_file():
    page = (DOCS / "findings.md").read_text("utf-8")
    on_page = set()
    for section in page.split("\n## "):
        rows = re.findall(r"^\| `([a-z0-9-]+)` \| ([a-z, ]+) \|", section, re.MULTILINE)
        is_check = section.startswith(("Checks", "Playtests"))
        on_page |= {code for code, severity in rows if is_check or severity != "error"}
    assert on_page - SILENCEABLE == set(), "add these to exporter/codes.py"
    of_targets = re.compile("gltf-|godot-|unreal-")
    assert {code for code in SILENCEABLE - on_page if not of_targets.match(code)} == set()
    assert "unreal-hull-budget" in SILENCEABLE


def test_silence_passes_to_instances_parts_and_limbs_and_to_nothing_else():
    quiet = GameSettings(silenced=frozenset({"flung"}))
    subject = level(
        empty("Grove", game=quiet),
        instance("Grove", "Tree", rigid_body=MESH),
        thing("Cart", rigid_body=RigidBody(shape="compound"), game=quiet),
        thing("Shaft", parent="Cart", rigid_body=RigidBody(shape="box")),
        empty("Doll", game=quiet),
        thing("Hat", parent="Doll", rigid_body=MESH),
    )
    names = ["Grove/Tree", "Cart", "Shaft", "Doll/Shin.L", "Hat", None]
    found = [Finding("flung", "warning", name, "", "") for name in names]
    found.append(Finding("buried", "error", "Cart", "", ""))
    told = audible(found, subject.settings, subject.source, subject.scene)
    assert blamed(told) == [("flung", "Hat"), ("flung", None), ("buried", "Cart")]


def test_a_silenced_code_is_silent_in_every_step_and_fails_nothing():
    source = Source((floor(), box("Crate", layers=0)))
    strict = Layer(checks={"strict": True, "seconds": 2.0})
    _, findings, verdict = pipeline.checked(source, strict)
    assert blamed(findings) == [("no-collision-layer", "Crate")] and not verdict.passed

    own = Source((floor(), box("Crate", layers=0, game={"silenced": {"no-collision-layer"}})))
    project = replace(strict, checks={**strict.checks, "silence": ("no-collision-layer",)})
    for case in (own, strict), (source, project):
        _, findings, verdict = pipeline.checked(*case)
        assert (findings, verdict.findings, verdict.silenced, verdict.passed) == ((), (), 1, True)
        assert pipeline.prepare(*case)[1] == ()
        assert pipeline.draft(case[0], ["json"], case[1]).findings == ()


def test_what_only_a_format_comes_upon_is_silenced_too():
    source = Source((thing("Sign", keyframed=True), floor()))
    for silence, codes in ((), ["actions-left-out"]), (("actions-left-out",), []):
        draft = pipeline.draft(source, ["json"], Layer(checks={"silence": silence}))
        assert [each.code for each in draft.finish("a", lambda *_: None)[1]] == codes


def test_silence_alone_is_no_unused_setting():
    marker = empty("Marker", game=GameSettings(silenced=frozenset({"joint-broken"})))
    assert pipeline.prepare(Source((floor(), marker)))[1] == ()
