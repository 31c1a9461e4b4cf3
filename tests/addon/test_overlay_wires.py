"""The overlay's line drawings, against closed forms. They need no Blender."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit import engine
from rigidkit.engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Freedom,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
)
from rigidkit.exporter.wires.glyphs import NEEDLE, glyph_of
from rigidkit.exporter.wires.outlines import outline_of, shape_outline

CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
CIRCLE = 64 * math.sin(math.pi / 32)  # the perimeter of 32 chords, at a radius of one
ORIGINS = {"a": (1, 2, 3), "b": (1, 2, 7)}


def lengths(segments):
    return np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)


def ink(segments):
    """Their length, with those that are drawn twice counted once."""
    _, first = np.unique(segments.mean(axis=1).round(7) + 0.0, axis=0, return_index=True)
    return lengths(segments[first]).sum()


def passes(segments, point):
    return np.linalg.norm(segments - point, axis=2).min() < 1e-6


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (Box((1, 2, 3)), 4 * 6),
        (Sphere(2), 3 * 2 * CIRCLE),
        (Cylinder(2, 5), 2 * 2 * CIRCLE + 4 * 5),
        (Cone(3, 4), 3 * CIRCLE + 4 * 5),
        (Capsule(2, 5), 4 * 2 * CIRCLE + 4 * 5),
        (Capsule(2, 0), 3 * 2 * CIRCLE),
        (Hull(CORNERS * (1, 2, 3)), 4 * 6),
        (Hull([(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)]), 6),
        # Each face keeps its rectangle, and each corner has three quarter circles.
        (MultiSphere((CORNERS * (1, 2, 3)).tolist(), [0.5] * 8), 8 * 6 + 6 * 0.5 * CIRCLE),
    ],
    ids=repr,
)
def test_an_outline_has_the_length_of_its_edges_and_rings(shape, expected):
    assert ink(shape_outline(shape)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_a_turned_prism_has_no_diagonals(seed):
    random = np.random.default_rng(seed)
    sides = int(random.integers(3, 17))
    angles = np.arange(sides) * math.tau / sides
    points = [(math.cos(a), math.sin(a), z) for a in angles for z in (0, 0.7)]
    points = Rotation.random(random_state=seed).apply(points) + random.uniform(-9, 9, 3)
    expected = [0.7] * sides + [2 * math.sin(math.pi / sides)] * 2 * sides
    assert sorted(lengths(shape_outline(Hull(points)))) == pytest.approx(sorted(expected), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_hull_in_general_position_has_all_of_qhulls_edges(seed):
    points = np.random.default_rng(seed).normal(size=(40, 3))
    assert len(shape_outline(Hull(points))) == 3 * len(ConvexHull(points).vertices) - 6


@pytest.mark.parametrize("seed", range(10))
def test_a_multi_spheres_outline_lies_on_its_surface(seed):
    random = np.random.default_rng(seed)
    count = 2 + seed % 4
    centers, radii = random.uniform(-1, 1, (count, 3)), random.uniform(0.2, 0.6, count)
    points = shape_outline(MultiSphere(centers.tolist(), radii.tolist())).reshape(-1, 3)
    directions = random.normal(size=(4000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    heights = (points @ directions.T - (directions @ centers.T + radii).max(axis=1)).max(axis=1)
    assert heights.max() < 1e-9
    assert heights.min() > -0.03


def test_a_mesh_keeps_its_rim_its_folds_and_the_borders_of_its_materials():
    points = [(x, y, z) for x, z in ((0, 0), (1, 0), (2, 0), (2, 1)) for y in (0, 1)]
    triangles = [row for k in (0, 2, 4) for row in ((k, k + 2, k + 3), (k, k + 1, k + 3))]
    assert ink(shape_outline(TriangleMesh(points, triangles))) == pytest.approx(8 + 1)
    painted = TriangleMesh(points, triangles, [0, 0, 1, 1, 1, 1])
    assert ink(shape_outline(painted)) == pytest.approx(8 + 2)


def test_colliders_are_placed_in_their_body():
    turn = Rotation.from_euler("y", 90, degrees=True)
    outline = outline_of([Collider(Cone(1, 4), (10, 0, 0), tuple(turn.as_quat()))])
    assert outline.min(axis=(0, 1)) == pytest.approx((8, -1, -1))
    assert passes(outline, (12, 0, 0))
    assert outline_of([]).shape == (0, 2, 3)


@pytest.mark.parametrize("seed", range(5))
def test_a_hinges_needle_meets_the_ends_of_its_arc_at_its_limits(seed):
    frame = Rotation.random(random_state=seed)
    axis = np.random.default_rng(seed).normal(size=3)
    hinge = engine.Hinge("a", axis=tuple(axis), rotation=tuple(frame.as_quat()), limit=(-0.3, 1.1))
    glyph = glyph_of(hinge, ORIGINS, 2.0)
    ((anchor, tip),) = glyph.needles
    about = frame.apply(axis / np.linalg.norm(axis))

    def reached(angle):
        return anchor + Rotation.from_rotvec(angle * about).apply(tip - anchor) / NEEDLE

    assert anchor == pytest.approx(ORIGINS["a"])
    assert passes(glyph.limits, reached(-0.3)) and passes(glyph.limits, reached(1.1))
    assert np.linalg.norm(glyph.limits - reached(-1.1), axis=2).min() > 1
    assert glyph.frame[:, 1] - anchor == pytest.approx(frame.as_matrix().T)


def test_a_sliders_rail_runs_between_its_limits():
    glyph = glyph_of(engine.Prismatic("a", axis=(0, 3, 0), limit=(-1, 4)), ORIGINS, 0.1)
    assert glyph.limits[0] == pytest.approx(np.array([(1, 1, 3), (1, 6, 3)]))
    assert not len(glyph.needles)


def test_a_cones_rim_is_where_the_swing_about_each_axis_ends():
    glyph = glyph_of(engine.ConeTwist("a", position=(0, 0, 0), swing=(0.3, 0.9)), ORIGINS, 1.0)
    for swing in ((0.3, 0, 0), (-0.3, 0, 0), (0, 0.9, 0), (0, -0.9, 0)):
        assert passes(glyph.limits, Rotation.from_rotvec(swing).apply((0, 0, 1)))


def test_a_ropes_range_counts_from_the_base():
    glyph = glyph_of(engine.Distance("a", "b", limit=(1, 6)), ORIGINS, 0.1)
    assert glyph.is_tied and glyph.tie.tolist() == [[1, 2, 3], [1, 2, 7]]
    assert glyph.limits[0] == pytest.approx(np.array([(1, 2, 6), (1, 2, 1)]))


def test_a_smooth_track_through_a_circles_points_is_that_circle():
    points = [(5 * math.cos(a), 5 * math.sin(a), 0) for a in np.arange(8) * math.tau / 8]
    glyph = glyph_of(engine.Path("a", points=points, closed=True, smooth=True), ORIGINS, 0.1)
    assert np.linalg.norm(glyph.limits, axis=2) == pytest.approx(5, rel=1e-3)
    assert ink(glyph.limits) == pytest.approx(5 * math.tau, rel=1e-3)


RANGE, MOTOR = Freedom((-0.5, 0.5)), Freedom(motor=engine.Motor(1, 1))


@pytest.mark.parametrize(
    ("joint", "needles", "is_free"),
    [
        (engine.Fixed("a"), 0, False),
        (engine.Ball("a"), 0, True),
        (engine.Hinge("a"), 1, True),
        (engine.Suspension("a", spring=engine.Spring(1)), 0, True),
        (engine.Cylindrical("a", slide=RANGE, turn=RANGE), 1, True),
        (engine.Generic("a", linear=(RANGE,) * 3, angular=(RANGE,) * 3), 3, True),
        (engine.Generic("a", angular=(MOTOR, Freedom(), Freedom())), 1, True),
        (engine.Wheel("a", "b", travel=RANGE, steer=RANGE), 2, True),
        (engine.ConeTwist("a", swing=(0, 1), twist=(0, 1)), 2, True),
        (engine.Distance("a", "b"), 0, True),
        (engine.Path("a", points=[(0, 0, 0), (0, 0, 9)], limit=(-1, 4)), 0, True),
    ],
    ids=lambda value: type(value).__name__,
)
def test_every_kind_shows_the_freedom_that_it_has(joint, needles, is_free):
    glyph = glyph_of(joint, ORIGINS, 1.0)
    assert len(glyph.needles) == needles
    assert bool(len(glyph.limits)) == is_free and np.isfinite(glyph.limits).all()
