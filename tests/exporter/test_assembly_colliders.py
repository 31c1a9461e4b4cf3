"""Colliders that the artist made: named ones, compounds and the physics Decimate."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hand_built import (
    CUBE,
    box_mesh,
    build,
    collider_points,
    empty,
    flat_mesh,
    instance,
    span,
    thing,
)
from rigidkit.engine import Box, Capsule, Hull, Material, Sphere, TriangleMesh
from rigidkit.exporter.assembly.hints import parse
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.source import GameSettings, RigidBody

BOX, COMPOUND = RigidBody(shape="box"), RigidBody(shape="compound", mass=5, friction=0.9)
words = st.text(min_size=1, max_size=12)
numbers, copies = st.sampled_from(["", "_00", "_7"]), st.sampled_from(["", ".001", ".1234"])


def counts(result):
    return {name: len(each.body.colliders) for name, each in result.bodies.items()}


@given(words, numbers, copies)
def test_any_mesh_name_is_found_again_in_its_helpers(name, number, copy):
    assert name in parse(f"UBX_{name}{number}{copy}").subjects
    hint = parse(f"a{name}-ConvColOnly{number}{copy}")
    assert (hint.shape, hint.helper, hint.subjects[-1]) == ("hull", True, f"a{name}")


@pytest.mark.parametrize("name", ["Wall-column", "Wall_col", "usp_pistol", "UCX_", "MyUCX_Wall"])
def test_names_that_only_look_like_hints_are_not(name):
    assert parse(name) is None


@pytest.mark.parametrize("auto", [False, True])
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("UCX_Wall", Hull),
        ("UBX_Wall_00", Box),
        ("USP_Wall.001", Sphere),
        ("UCP_Wall_01.002", Capsule),
        ("Wall-colonly", TriangleMesh),
        ("Wall-convcolonly.001", Hull),
    ],
)
def test_a_helper_is_its_meshs_only_collider_and_is_not_drawn(name, shape, auto):
    result = build(thing("Wall"), thing(name, (0, 0, 1), scale=(1, 1, 2)), auto=auto)
    assert list(result.bodies) == ["Wall"] and not result.scenery
    assert result["Wall"].motion == "static"
    assert [type(each) for each in result.shapes("Wall")] == [shape]
    assert result["Wall"].center_of_mass == pytest.approx((0, 0, 1))
    assert len(result.bodies["Wall"].visual.triangles) == 12


@pytest.mark.parametrize(
    ("name", "shape", "motion", "drawn"),
    [
        ("Rock-col", TriangleMesh, "static", True),
        ("Rock-COL.001", TriangleMesh, "static", True),
        ("Rock-convcol", Hull, "static", True),
        ("Rock-colonly", TriangleMesh, "static", False),
        ("Rock-convcolonly_01", Hull, "static", False),
        ("Rock-rigid", Hull, "dynamic", True),
    ],
)
def test_godots_suffixes(name, shape, motion, drawn):
    result = build(thing(name), auto=True)
    assert [type(each) for each in result.shapes(name)] == [shape]
    assert (result[name].motion, result.bodies[name].visual is not None) == (motion, drawn)
    assert result.codes == []


def test_godots_empties():
    result = build(
        empty("Box-colonly", "CUBE", 0.5, scale=(1, 2, 3)),
        empty("Ball-colonly", "SPHERE", 2, scale=(2, 2, 2)),
        empty("Ray-colonly", "SINGLE_ARROW"),
        empty("Group-col"),
    )
    assert list(result.bodies) == ["Box-colonly", "Ball-colonly"]
    assert result.shapes("Box-colonly") == [Box((1, 2, 3))]
    assert result.shapes("Ball-colonly") == [Sphere(4)]
    assert result.finding("collider-empty-unsupported").object == "Ray-colonly"
    assert list(result.markers) == ["Ray-colonly"]


def test_an_invisible_wall_does_not_replace_the_collider_of_the_level_it_hangs_under():
    result = build(thing("Level", inside=["Terrain"]), thing("Fence-colonly", parent="Level"))
    assert counts(result) == {"Level": 1, "Fence-colonly": 1}


def test_helpers_keep_their_own_axes_and_the_body_its_settings():
    result = build(
        thing("Crate", (5, 0, 0), (0, 0, 90), (-2, 2, 2), rigid_body=RigidBody(mass=3, friction=1)),
        thing("UBX_Crate_00", (5, 1, 0), (0, 0, 45), (2, 1, 1)),
    )
    (collider,) = result["Crate"].colliders
    assert (collider.shape, collider.material) == (Box((2, 1, 1)), Material(friction=1))
    reach = 1.5 / 2**0.5
    expected = [5 - reach, 1 - reach, -0.5, 5 + reach, 1 + reach, 0.5]
    assert span(collider_points(result["Crate"])) == pytest.approx(expected, abs=1e-5)
    assert (result["Crate"].motion, result["Crate"].mass) == ("dynamic", 3)


def test_duplicates_are_told_apart_by_name_and_by_place():
    result = build(
        thing("Wall"),
        thing("Wall.001", (10, 0, 0)),
        thing("Wall_01"),
        thing("UBX_Wall_00"),
        thing("UBX_Wall_00.001"),  # a second box for the first wall
        thing("UBX_Wall_00.002", (10, 0, 0)),
        thing("UBX_Wall.001_01", (10, 0, 0)),
        thing("UBX_Wall.001_02", (10, 0, 0)),
        thing("UBX_Wall_01"),
    )
    assert counts(result) == {"Wall": 2, "Wall.001": 3, "Wall_01": 1}
    assert result.codes == []


def test_helpers_stay_within_their_instance():
    objects = [empty("A"), empty("B"), thing("Crate")]
    objects += [instance(at, name) for at in "AB" for name in ("Crate", "UBX_Crate_00")]
    result = build(*objects)
    assert counts(result) == {"A/Crate": 1, "B/Crate": 1}
    assert list(result.scenery) == ["Crate"]


def test_a_misnamed_helper_goes_to_the_parent_that_it_lies_on():
    result = build(
        thing("Door"), thing("Gate", (9, 0, 0)), thing("UBX_Door_00", (9, 0, 0), parent="Gate")
    )
    assert counts(result) == {"Gate": 1}
    assert "UBX_Gate_00" in result.finding("collider-misnamed").remedy


def test_a_helper_with_no_mesh_is_reported_and_kept():
    result = build(thing("UBX_Gone_00", (1, 2, 3)))
    assert result.finding("collider-unmatched").object == "UBX_Gone_00"
    assert span(collider_points(result["UBX_Gone_00"])) == [0.5, 1.5, 2.5, 1.5, 2.5, 3.5]
    assert result.bodies["UBX_Gone_00"].visual is None


def test_the_helpers_of_a_moving_bodys_child_move_with_it():
    result = build(
        thing("Crate", rigid_body=BOX),
        thing("Lid", (0, 0, 1), parent="Crate"),
        thing("USP_Lid", (0, 0, 1)),
    )
    assert list(result.bodies) == ["Crate"]
    assert [type(shape) for shape in result.shapes("Crate")] == [Box, Sphere]


def test_an_empty_at_the_root_adds_no_shape_to_the_helpers_under_it():
    result = build(
        empty("Root", game=GameSettings(role="prop")),
        thing("Crate", parent="Root"),
        thing("UBX_Crate", parent="Root"),
    )
    assert (list(result.bodies), result.shapes("Root")) == (["Root"], [Box((1, 1, 1))])


def test_auto_adds_no_child_to_a_helper_that_is_a_body():
    helper = thing("Cart-convcolonly", game=GameSettings(role="prop"))
    result = build(helper, thing("Flagpole", (0, 0, 3), parent=helper.name), auto=True)
    assert span(collider_points(result[helper.name]))[5] == 0.5
    assert span(result.bodies[helper.name].visual.positions)[2::3] == [2.5, 3.5]


def test_each_loose_part_of_a_ucx_mesh_is_a_hull():
    posts = [box_mesh(center=(x, 0, 0)) for x in (-2, 2)]
    soup = np.concatenate([post.positions[post.triangles] for post in posts]).reshape(-1, 3)
    joined = flat_mesh(soup, np.arange(len(soup)).reshape(-1, 3))
    result = build(thing("Gate"), thing("UCX_Gate", mesh=joined))
    assert [span(shape.points)[::3] for shape in result.shapes("Gate")] == [
        [-2.5, -1.5],
        [1.5, 2.5],
    ]


@pytest.mark.parametrize("auto", [False, True])
def test_a_compound_is_its_direct_rigid_children(auto):
    result = build(
        thing("Hammer", (0, 0, 1), scale=(9, 9, 9), rigid_body=COMPOUND),
        thing("Head", (2, 0, 1), scale=(1, 3, 1), parent="Hammer", rigid_body=BOX),
        thing("Grip", (-2, 0, 1), parent="Hammer", rigid_body=BOX, renderable=False),
        thing("Charm", (0, 0, 5), parent="Head", rigid_body=BOX),
        auto=auto,
    )
    hammer = result["Hammer"]
    assert counts(result) == {"Hammer": 2, "Charm": 1}
    assert result.shapes("Hammer") == [Box((1, 3, 1)), Box((1, 1, 1))]
    assert {collider.material.friction for collider in hammer.colliders} == {0.9}
    assert hammer.mass == 5
    assert hammer.center_of_mass == pytest.approx(((3 * 2 - 2) / 4, 0, 0))
    assert len(result.bodies["Hammer"].visual.triangles) == 24


def test_compounds_nest():
    result = build(
        thing("A", rigid_body=COMPOUND),
        thing("B", (1, 0, 0), parent="A", rigid_body=COMPOUND),
        thing("C", (1, 2, 0), parent="B", rigid_body=BOX),
    )
    assert [each.position for each in result["A"].colliders] == [(1, 2, 0)]
    assert list(result.bodies) == ["A"]


@pytest.mark.parametrize(
    ("shrunk", "tolerance", "error"),
    [(0.1, None, "100 mm"), (0.03, None, None), (0.03, 0.01, "30 mm"), (0.1, 0.2, None)],
)
def test_a_decimate_is_reported_when_it_passes_the_tolerance(shrunk, tolerance, error):
    """Unset, the tolerance of a unit cube is 2 % of its diagonal: 34.6 mm."""
    lower = box_mesh((1, 1, 1 - shrunk), center=(0, 0, -shrunk / 2))
    cube = thing("A", collision_mesh=lower, decimated=True, rigid_body=RigidBody(active=False))
    result = build(cube, metrics=Metrics(tolerance=tolerance))
    assert span(collider_points(result["A"]))[5] == pytest.approx(0.5 - shrunk)
    assert span(result.bodies["A"].visual.positions) == span(CUBE.positions)
    assert result.codes == (["decimate-error"] if error else [])
    assert not error or error in result.findings[0].message
    assert build(replace(cube, decimated=False)).codes == []
