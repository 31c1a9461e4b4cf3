"""The short way to a hull's bulge round a rock, against the general search and a formula."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import Box, Collider, Hull
from rigidkit.exporter.shapes import Surface
from rigidkit.exporter.shapes.cleaning import clean
from rigidkit.exporter.shapes.measuring.forms import form_of
from rigidkit.exporter.shapes.measuring.measure import measure
from rigidkit.exporter.shapes.measuring.solid import Solid

pytestmark = pytest.mark.filterwarnings("error")

BALL = clean(surfaces.sphere(1, 10), keep_loose=False)[0]


class Searched(Solid):
    star = None


def solid(surface, kind=Solid):
    return kind(clean(surface, keep_loose=False)[0])


def bulge(mesh, collider):
    return mesh.star.bulge(form_of(collider).skin, mesh.tree, mesh.noise, math.inf)


@pytest.mark.parametrize("seed", range(10))
def test_it_finds_what_the_general_search_does(seed):
    rng = np.random.default_rng(seed)
    points = BALL.points * rng.uniform(0.8, 1, (len(BALL.points), 1)) * rng.uniform(0.4, 1, 3)
    rock = surfaces.placed(Surface(points, BALL.triangles), Rotation.random(random_state=seed), 5)
    corners = rng.permutation(rock.points)[:30]
    # A hull inside the rock's own, one that straddles it, and a box that misses its middle.
    collider = [
        Collider(Hull(corners)),
        Collider(Hull(5 + (corners - 5) * 1.03)),
        Collider(Box(rng.uniform(0.2, 1, 3)), 5 + rng.uniform(0.3, 0.6, 3)),
    ][seed % 3]
    mesh = solid(rock)
    height, where = bulge(mesh, collider)
    assert height == pytest.approx(measure(solid(rock, Searched), [collider]).bulge, rel=0.006)
    assert form_of(collider).heights(where[None]) == pytest.approx(0, abs=1e-6)
    assert not mesh.contains(where[None])


def test_a_lid_over_a_conical_dent_is_farthest_from_its_slope():
    sides, radius, depth = 8, 0.8, 0.3
    cup = surfaces.lathe([(0, -1), (1, -1), (1, 1), (radius, 1), (0, 1 - depth)], sides)
    apothem = radius * math.cos(math.pi / sides)
    height, where = bulge(solid(cup), Collider(Hull(cup.points)))
    assert height == pytest.approx(apothem * depth / math.hypot(apothem, depth), rel=1e-4)
    assert where == pytest.approx((0, 0, 1), abs=1e-4)


def test_skin_that_is_inside_does_not_count():
    assert bulge(solid(BALL), Collider(Box((0.5, 0.5, 0.5)))) == (0, None)


@pytest.mark.parametrize(
    "mesh",
    [
        surfaces.cup(1, 2),
        surfaces.flipped(BALL),
        Surface(BALL.points, BALL.triangles[1:]),
        surfaces.joined(BALL, surfaces.placed(BALL, scale=0.5)),
        surfaces.joined(BALL, surfaces.placed(BALL, offset=(3, 0, 0))),
    ],
    ids=["hollow", "inside out", "open", "nested", "two"],
)
def test_other_meshes_are_left_to_the_general_search(mesh):
    assert solid(mesh).star is None
