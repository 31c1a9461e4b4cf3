"""Nothing is dropped in silence: every field has a feature, and every feature an ability."""

import dataclasses
import re
from dataclasses import replace

import numpy as np
import pytest
from format_examples import version_1
from hypothesis import given
from hypothesis import strategies as st

from conftest import ROOT
from rigidkit import engine
from rigidkit.engine import Body, Box, Collider, Cone, Hinge, Hull, Material, Sphere
from rigidkit.exporter.formats.surroundings import SURROUNDING
from rigidkit.exporter.outputs import placed
from rigidkit.exporter.scene import Placement, Scene, SceneBody
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets import features, usage
from rigidkit.exporter.targets.abilities import Converted, Held, Limitation, Lost
from rigidkit.exporter.targets.adaptation import adapt
from rigidkit.exporter.targets.conversions import Substitute, to_hull
from rigidkit.exporter.targets.features import FEATURES
from rigidkit.exporter.targets.known import TARGETS
from rigidkit.exporter.targets.names import folded, unique_names, word
from rigidkit.exporter.targets.table import table
from rigidkit.exporter.targets.target import Target


def target(budget=255, **abilities):
    stated = {getattr(features, name): ability for name, ability in abilities.items()}
    return Target("toy", "Toy", ".toy", budget, dict.fromkeys(FEATURES, Held("")) | stated, dict)


def scene_of(*bodies, **fields):
    return Scene(bodies=tuple(map(SceneBody, bodies)), **fields)


def told(scene, toy):
    return [(one.code, one.severity, one.object) for one in adapt(scene, toy, Metrics())[1]]


def test_every_kind_and_field_of_a_scene_belongs_to_a_feature():
    joints = [one for one in vars(engine).values() if engine.Joint in getattr(one, "__mro__", ())]
    parts = [engine.Freedom, engine.Motor, engine.Spring, engine.WorldSettings]
    records = [Scene, SceneBody, Placement, Body, Collider, Material, *parts, *joints]
    names = {field.name for record in records for field in dataclasses.fields(record)}
    names |= {kind.__name__ for kind in (*joints, *engine.Shape.__args__)}
    names |= {kind.__name__ for kind in engine.Controller.__subclasses__()}
    names |= {kind.__name__ for kind in SURROUNDING.classes.values()}
    no_content = {"Joint", "settings", "sources", "reason", "error"}
    assert names - no_content <= {name for feature in FEATURES for name in feature.fields}


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_answers_for_every_feature(name):
    assert set(TARGETS[name].abilities) == set(FEATURES)


def test_the_manuals_table_is_the_targets_own():
    assert table() in (ROOT / "docs" / "targets.md").read_text("utf-8")


def test_no_code_of_the_table_is_also_another_findings():
    page = (ROOT / "docs" / "findings.md").read_text("utf-8")
    keys = set(re.findall(r"`([a-z-]+)`", table()))
    assert not [(name, key) for name in TARGETS for key in keys if f"`{name}-{key}`" in page]


def test_a_scene_with_everything_uses_every_feature_and_an_empty_one_none():
    assert [one.key for one in FEATURES if not list(one.users(version_1()))] == []
    assert [one.key for one in FEATURES if list(one.users(Scene()))] == []


def test_a_loss_names_those_that_suffer_it():
    door = Body(Box((1, 1, 1)), name="Door")
    hinges = Hinge("Door", name="Weak", break_force=10), Hinge("Door", name="Strong")
    toy = target(BREAKING=Lost("the joint never breaks", "Break it from a script."))
    (finding,) = adapt(scene_of(door, joints=hinges), toy, Metrics())[1]
    assert (finding.code, finding.severity, finding.object) == ("toy-breaking", "warning", "Weak")
    assert finding.message == (
        "A joint's breaking force is left out of the Toy export, so the joint never breaks."
    )


def test_losses_with_one_key_are_told_once_and_only_if_they_are_used():
    lost = Lost("it is a shape alone", "Set it there.", severity="note", key="physics")
    toy = target(MASS=lost, DAMPING=lost, TRIGGER=lost)
    bodies = (Body(Sphere(1), name=name, linear_damping=1) for name in "AB")
    (finding,) = adapt(scene_of(*bodies), toy, Metrics())[1]
    assert (finding.code, finding.object) == ("toy-physics", None)
    assert "mass" in finding.message and "damping" in finding.message
    assert "trigger" not in finding.message


def test_a_limitation_spares_the_cases_that_are_held():
    heavy = Limitation("Held", "A great mass", usage.bodies(lambda body: body.mass > 9))
    toy = target(MASS=Converted("9 kg", only=heavy))
    scene = scene_of(Body(Sphere(1), name="Light"), Body(Sphere(1), name="Heavy", mass=10))
    assert told(scene, toy) == [("toy-mass", "note", "Heavy")]


def test_a_limited_conversion_spares_an_equal_collider_on_another_body():
    moving = Limitation("Held", "A moving cone", usage.bodies(lambda b: b.motion != "static"))
    toy = target(CONE=Converted("a hull", by=to_hull(Cone), only=moving))
    bodies = (Body(Cone(1, 2), name=motion, motion=motion) for motion in ("dynamic", "static"))
    adapted, findings = adapt(scene_of(*bodies), toy, Metrics())
    assert [type(entry.body.colliders[0].shape) for entry in adapted.bodies] == [Hull, Cone]
    assert [finding.object for finding in findings] == ["dynamic"]


def test_only_bodies_that_miss_another_use_a_filter():
    def body(name, group, mask):
        return Body(Sphere(1), name=name, group=group, mask=mask)

    scene = scene_of(body("Floor", 3, 3), body("Red", 1, 1), body("Blue", 2, 2))
    assert list(features.FILTERS.users(scene)) == ["Red", "Blue"]


def test_conversions_chain_add_their_errors_and_run_once_for_equal_colliders():
    calls = []

    def swap(old, new, error):
        def convert(collider, means):
            if isinstance(collider.shape, old):
                calls.append(old)
                return Substitute((replace(collider, shape=new),), error)

        return Converted("another shape", by=convert)

    toy = target(CONE=swap(Cone, Sphere(1), 0.002), SPHERE=swap(Sphere, Box((2, 2, 2)), 0.003))
    cones = [Body(Cone(1, 2), name=name, mass=7, center_of_mass=(0, 0, -0.5)) for name in "AB"]
    adapted, findings = adapt(scene_of(*cones), toy, Metrics())
    assert calls == [Cone, Sphere]
    assert [entry.body for entry in adapted.bodies] == [
        replace(cone, shape=Box((2, 2, 2))) for cone in cones
    ]
    assert [one.message for one in findings] == 2 * [
        "A cone becomes another shape in Toy, up to 5 mm off."
    ]


@pytest.mark.parametrize(("error", "severity"), [(0.04, "note"), (0.06, "warning")])
def test_a_conversion_that_is_far_off_is_a_warning(error, severity):
    toy = target(CONE=Converted("nothing", by=lambda *_: Substitute((), error)))
    assert told(scene_of(Body(Cone(1, 2), name="Cone")), toy) == [("toy-cone", severity, "Cone")]


def test_a_hull_is_cut_to_the_targets_budget():
    points = np.random.default_rng(1).normal(size=(60, 3))
    ball = Body(Hull(points / np.linalg.norm(points, axis=1, keepdims=True)), name="Ball")
    assert told(scene_of(ball), target(60)) == []
    adapted, (finding,) = adapt(scene_of(ball), target(20), Metrics())
    assert len(adapted.bodies[0].body.colliders[0].shape.points) <= 20
    assert finding.code == "toy-hull-budget" and "mm off" in finding.message


@given(st.lists(st.text("aA_2./\\é😀 ", max_size=4) | st.sampled_from(["CON", "nul", "e\u0301"])))
def test_names_become_unique_and_safe_on_every_disk(names):
    made = unique_names(names, lambda name: word(name, 8, "Prop"))
    assert len({folded(name) for name in made}) == len(names)
    assert all(re.fullmatch(r"\w+", name) and name.upper() not in ("CON", "NUL") for name in made)


def test_a_safe_name_is_kept_before_one_that_only_becomes_it():
    names = ["Crate.2", "Crate_2", "crate", "Crate", "crate_3"]
    made = unique_names(names, lambda name: word(name, 60, "Prop"))
    assert made == ["Crate_2_2", "Crate_2", "crate", "Crate_4", "crate_3"]


@pytest.mark.parametrize(("stem", "folder"), [("..", "_"), ("level.", "level"), ("a.b", "a.b")])
def test_a_stem_never_leads_out_of_the_output_folder(tmp_path, stem, folder):
    assert list(placed({"/Crate.fbx": b""}, tmp_path, stem)) == [tmp_path / folder / "Crate.fbx"]
