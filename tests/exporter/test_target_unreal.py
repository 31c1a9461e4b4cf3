"""Which files Unreal gets, and whether its importer's rules give back each collider."""

import itertools

import numpy as np
import pytest

from conformance.readers import unreal_rules
from rigidkit.engine import Body, Box, Capsule, Collider, Cone, Hinge, Hull, Sphere
from rigidkit.exporter.scene import Placement, Scene, SceneBody
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets.adaptation import adapt
from rigidkit.exporter.targets.unreal import UNREAL
from rigidkit.exporter.targets.unreal.colliders import collision_mesh
from rigidkit.exporter.targets.unreal.props import models_of
from rigidkit.exporter.visual import Visual

WAYS = np.random.default_rng(0).normal(size=(200, 3))
WAYS /= np.linalg.norm(WAYS, axis=1, keepdims=True)
CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


def recovered(collider):
    tag, mesh = collision_mesh(collider)
    return unreal_rules.recover(f"{tag}_Prop_00", 100 * mesh.points, mesh.triangles)


def placed(points, collider):
    *vector, w = collider.rotation
    twice = 2 * np.cross(vector, points)
    return points + w * twice + np.cross(vector, twice) + collider.position


def anywhere(shape, random):
    turn = random.normal(size=4)
    place = random.normal(size=3) * 10 ** random.uniform(-2, 2)
    return Collider(shape, tuple(place), tuple(turn / np.linalg.norm(turn)))


def assert_is(shape, points, radius):
    expected = (points @ WAYS.T).max(axis=0) + radius
    assert np.abs(shape.reach(WAYS) / 100 - expected).max() < 1e-4


def look(size=1.0):
    return Visual(np.float32(np.eye(3) * size), np.array([[0, 1, 2]], np.int32))


def prop(name, size=1.0, shape=None, **settings):
    return SceneBody(Body(shape or Sphere(np.max(size)), name=name, **settings), look(size))


def exported(*bodies, **others):
    scene, findings = adapt(Scene(bodies=bodies, **others), UNREAL, Metrics())
    findings = list(findings)
    models = {model.name: model for model in models_of(scene, findings)}
    return models, [each for each in findings if each.code != "unreal-props-only"]


def test_no_box_is_lost_however_it_is_turned():
    random, tags = np.random.default_rng(1), []
    for _ in range(150):
        size = 10 ** random.uniform(-3, 1.5) * 10 ** random.uniform(0, 1.5, 3)
        collider = anywhere(Box(tuple(size)), random)
        tags.append((shape := recovered(collider)).tag)
        assert_is(shape, placed(CORNERS * size, collider), 0)
    assert set(tags) == {"UBX", "UCX"}


@pytest.mark.parametrize(
    "collider",
    [
        Collider(Box((500, 500, 0.01)), (300, 0, 0)),
        Collider(Box((2, 0.2, 0.1)), (0.5, 0, 0.2), (0.5, 0.1, 0.3, 0.806226)),
    ],
)
def test_a_floor_and_a_turned_beam_stay_boxes(collider):
    assert recovered(collider).tag == "UBX"


def test_spheres_and_capsules_come_back_exactly():
    random = np.random.default_rng(2)
    for height in (0, 1e-7, 1e-3, *random.uniform(0, 5, 10)):
        radius = random.uniform(0.01, 2)
        pill, ball = anywhere(Capsule(radius, height), random), anywhere(Sphere(radius), random)
        assert_is(recovered(pill), placed(np.outer((-0.5, 0.5), (0, 0, height)), pill), radius)
        assert_is(recovered(ball), np.array([ball.position]), radius)
    assert (recovered(pill).tag, recovered(ball).tag) == ("UCP", "USP")


def test_a_hull_is_closed_and_has_only_its_corners():
    collider = anywhere(Hull(np.vstack([WAYS[:20], WAYS[20:30] / 9])), np.random.default_rng(3))
    assert len(recovered(collider).points) == 20
    assert_is(recovered(collider), placed(WAYS[:20], collider), 0)


def test_a_flat_hull_gets_a_thickness():
    shape = recovered(Collider(Hull([(0, 0, 0), (1, 0, 0), (0, 1, 0)])))
    assert shape.reach([(0, 0, 1), (0, 0, -1)]) == pytest.approx([0, 1])


def test_the_rules_refuse_a_box_whose_faces_are_out_of_order():
    _, mesh = collision_mesh(Collider(Box((1, 1, 1))))
    with pytest.raises(unreal_rules.Refused):
        unreal_rules.recover("UBX_A_00", mesh.points, mesh.triangles[[0, 2, 1, *range(3, 12)]])


def test_colliders_are_named_after_their_mesh():
    parts = [Collider(shape) for shape in (Box((1, 1, 1)), Sphere(1), Capsule(1, 1), Cone(1, 1))]
    models, findings = exported(prop("Wall_01.002", shape=parts))
    names = [f"{tag}_Wall_01_002_0{i}" for i, tag in enumerate(("UBX", "USP", "UCP", "UCX"))]
    assert list(models["Wall_01_002"].colliders) == names
    assert [each.code for each in findings] == ["unreal-cone"]


def test_names_are_safe_for_disks_and_for_the_importer():
    names = ["../up", "CON", "crate", "Crate", "🙂", "CUSP", "UCX_Odd", "Bänk", "x" * 300]
    models, _ = exported(*(prop(name, (1, 2, 3 + i)) for i, name in enumerate(names)))
    expected = ["___up", "CON_", "crate", "Crate_2", "Prop", "CUsp", "Ucx_Odd", "Bänk", "x" * 100]
    assert list(models) == expected
    assert not any(map(unreal_rules.tag_of, models))


def test_copies_share_a_file_and_are_told_of_where_that_is_not_plain():
    models, findings = exported(
        prop("Rock"), prop("Rock.001", position=(5, 0, 0)), prop("Rock.002", 2.5), prop("Stone")
    )
    assert list(models) == ["Rock"]
    assert [(each.object, each.remedy) for each in findings] == [
        ("Stone", "Use Rock for it."),
        ("Rock.002", "Use Rock for it, at a scale of 2.5."),
    ]


@pytest.mark.parametrize(
    "other",
    [
        prop("Moon", 2),
        prop("Rock.001", (1, 1, 2)),
        prop("Rock.001", (-1, 1, 1)),
        prop("Rock.001", 2, Sphere(1)),
        prop("Rock.001", 1, Box((2, 2, 2))),
    ],
)
def test_what_differs_in_more_than_size_has_its_own_file(other):
    models, findings = exported(prop("Rock"), other)
    assert (len(models), findings) == (2, [])


def test_scenery_has_no_collider_and_a_marker_no_file():
    models, _ = exported(scenery=(Placement("Fern", visual=look()),), markers=(Placement("Start"),))
    assert {name: model.colliders for name, model in models.items()} == {"Fern": {}}


def test_an_unseen_trigger_shows_its_colliders():
    body = Body(Box((2, 4, 6)), name="Exit", motion="static", trigger=True)
    models, findings = exported(SceneBody(body))
    assert np.ptp(models["Exit"].owner.visual.positions, axis=0).tolist() == [2, 4, 6]
    assert [each.code for each in findings] == ["unreal-trigger", "unreal-unseen"]


def test_hundreds_of_colliders_are_numbered_on_and_told_of():
    parts = [Collider(Box((1, 1, 1)), (x, 0, 0)) for x in range(257)]
    models, findings = exported(prop("Wall", shape=parts))
    assert list(models["Wall"].colliders)[-1] == "UBX_Wall_256"
    assert [each.code for each in findings] == ["unreal-many-colliders"]


def test_joints_and_an_empty_scene_are_warned_of():
    _, findings = exported(prop("Door"), joints=(Hinge("Door", name="Pin"),))
    assert [(each.code, each.severity) for each in findings] == [("unreal-joints", "warning")]
    assert [(each.code, each.severity) for each in exported()[1]] == [("unreal-empty", "warning")]
