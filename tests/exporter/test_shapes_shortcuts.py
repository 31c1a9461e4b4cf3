"""What the factory proves in a few sums, set against formulas and against the long way."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import Box, Capsule, Collider, Cylinder, Sphere
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Request, Surface, cleaning, fit
from rigidkit.exporter.shapes.cleaning import clean
from rigidkit.exporter.shapes.convex import envelope as envelopes
from rigidkit.exporter.shapes.convex.thickening import envelope_of
from rigidkit.exporter.shapes.measuring.measure import measure
from rigidkit.exporter.shapes.measuring.solid import Solid
from rigidkit.exporter.shapes.modelled import modelled_error
from surfaces import flipped, joined, placed

NOISE = 1e-5
FLAWS = ["doubled vertex", "negative zero", "bad vertex", "loose vertex", "doubled face"]
ONTO_AXES = [Rotation.from_rotvec(np.pi / 2 * axis) for axis in np.eye(3)]


def cleaned(surface):
    return clean(surface, keep_loose=False)[0]


def random_drum(rng, sides):
    """On one of the axes, spun about it, and off the origin; with its radius and height."""
    radius, height = np.exp(rng.uniform(-2, 1, 2))
    turn = ONTO_AXES[rng.integers(3)] * Rotation.from_rotvec((0, 0, rng.uniform(0, 7)))
    mesh = placed(surfaces.cylinder(radius, height, sides), turn, rng.uniform(-2, 2, 3))
    return mesh, radius, height


def spoilt(mesh, flaw, rng):
    points, triangles = mesh.points.copy(), mesh.triangles.copy()
    a, b, c = triangles[rng.integers(len(triangles))]
    match flaw:
        case "doubled vertex":
            points[a] = points[b] * (1 + 1e-10)  # equal only as float32
        case "negative zero":
            points[[a, b]] = [(0.0, 1, 2), (-0.0, 1, 2)]
        case "bad vertex":
            points[a, 1] = rng.choice([np.nan, np.inf, -1e12])
        case "loose vertex":
            points = np.vstack([points, rng.normal(size=3)])
        case "doubled face":
            triangles = np.vstack([triangles, rng.permutation([a, b, c])])
        case "split":
            points, triangles = points[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
        case "sliver":
            points[a] = (points[b] + points[c]) / 2
    return Surface(points, triangles)


@pytest.mark.parametrize("flaw", [None, *FLAWS, "split", "sliver"])
def test_cleaning_passes_over_no_flaw(flaw, monkeypatch):
    rng = np.random.default_rng(1)
    for _ in range(10):
        ball = surfaces.convex(Rotation.random(30, random_state=rng).apply((0, 0, 1)))
        mesh = spoilt(placed(ball, offset=rng.normal(size=3)), flaw, rng)
        quick, said = clean(mesh, keep_loose=False)
        with monkeypatch.context() as patch:
            patch.setattr(cleaning, "_if_flawless", lambda surface: None)
            slow, expected = clean(mesh, keep_loose=False)
        assert said == expected
        is_repaired = said or not np.array_equal(quick.triangles, mesh.triangles)
        assert bool(is_repaired) == bool(flaw)
        for name in "points", "triangles", "two_sided", "sources":
            assert_array_equal(getattr(quick, name), getattr(slow, name), strict=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_proved_error_is_the_measured_one(seed):
    rng = np.random.default_rng(seed)
    (radius, height, depth), sides = rng.uniform(0.2, 2, 3), 4 * int(rng.integers(2, 6))
    turn, offset = Rotation.random(random_state=seed), rng.uniform(-2, 2, 3)
    shrunk = radius * (0.99 if seed % 2 else 1)  # so that the mesh sticks out too
    for mesh, shape in [
        (surfaces.box(radius, height, depth), Box((shrunk, height, depth))),
        (surfaces.sphere(radius, sides), Sphere(shrunk)),
        (surfaces.capsule(radius, height, sides), Capsule(shrunk, height)),
        (surfaces.cylinder(radius, height, sides), Cylinder(shrunk, height)),
    ]:
        surface = cleaned(placed(mesh, turn, offset))
        collider = Collider(shape, tuple(offset), tuple(turn.as_quat()))
        proved, solid = modelled_error(surface, collider, NOISE), Solid(surface)
        measured = measure(solid, [collider])
        assert_allclose([proved.bulge, proved.sink], [measured.bulge, measured.sink], atol=NOISE)
        if proved.bulge > proved.sink + NOISE:
            assert_allclose(solid.distances(np.array([proved.where])), proved.bulge, atol=NOISE)


def test_no_error_is_proved_where_the_mesh_falls_short():
    cube, drum = surfaces.box(1, 1, 1), surfaces.cylinder(1, 1)
    halves = [placed(surfaces.box(0.4, 1, 1), offset=(x, 0, 0)) for x in (-0.3, 0.3)]
    dented = Surface(
        np.where(drum.points[:, :2].any(1)[:, None], 1, 0.5) * drum.points, drum.triangles
    )
    for mesh, shape in [
        (Surface(cube.points, cube.triangles[1:]), Box((1, 1, 1))),
        (flipped(cube), Box((1, 1, 1))),
        (joined(*halves), Box((1, 1, 1))),
        (cube, Box((1.1, 1.1, 1))),
        (drum, Cylinder(1, 1.1)),
        (dented, Cylinder(1, 1)),
    ]:
        assert modelled_error(cleaned(mesh), Collider(shape), NOISE) is None


@pytest.mark.parametrize("sides", [9, 12, 17, 32])
@pytest.mark.parametrize("kind", ["cylinder", None])
def test_a_drum_gets_what_the_search_would_give_it(sides, kind, monkeypatch):
    mesh, radius, height = random_drum(np.random.default_rng(sides), sides)
    request, metrics = Request(kind, dynamic=True), Metrics(tolerance=0.07 * radius)
    with monkeypatch.context() as patch:
        patch.delattr(envelopes.Envelope, "hull")
        quick, extents = fit(mesh, request, metrics), envelope_of(mesh.points).extents
    monkeypatch.setattr(envelopes, "drum_of", lambda envelope: None)
    slow = fit(mesh, request, metrics)
    (ours,), (theirs,) = quick.colliders, slow.colliders
    assert_allclose([ours.shape.radius, ours.shape.height], [radius, height], atol=NOISE)
    assert_allclose(quick.error.bulge, radius * (1 - math.cos(math.pi / sides)), rtol=2e-3)
    assert_allclose(ours.position + ours.rotation, theirs.position + theirs.rotation, atol=NOISE)
    assert_allclose(extents, envelope_of(mesh.points).extents, rtol=1e-4)
    assert (quick.reason, quick.findings) == (slow.reason, slow.findings)


def test_the_least_box_of_a_twisted_drum_lies_along_both_rims():
    bottom, top = np.split(surfaces.lathe([(1, 0), (1, 1)], 24).points, 2)
    envelope = envelope_of(np.vstack([bottom[::2], top[1::2]]))
    width = 2 * math.cos(math.pi / 24)
    assert envelope.drum
    assert_allclose(envelope.extents, [width, width, 1])


def test_what_is_no_cylinder_is_no_drum():
    drum = surfaces.cylinder(1, 1).points
    for points in [
        surfaces.cylinder(1, 1, sides=8).points,
        surfaces.lathe([(1, 0), (0.99, 1)]).points,  # a bucket
        surfaces.lathe([(1, 0), (1.01, 0.5), (1, 1)]).points,  # a barrel
        drum * (1, 0.99, 1),
        drum[drum[:, 0] < 0.9],  # with a flat side
        drum + np.outer(drum[:, 2], (0.01, 0, 0)),
    ]:
        assert envelope_of(points).drum is None


@pytest.mark.parametrize(
    ("mesh", "kind", "reason"),
    [
        (surfaces.box(1, 2, 3), "box", "box, 0 mm: as chosen"),
        (surfaces.box(1, 2, 3), None, "box, 0 mm: medium, convex, static"),
        (surfaces.sphere(1), "sphere", "sphere, 9.6 mm: as chosen"),  # 1 - cos(pi / 32)^2
        (surfaces.grid(9, 6, np.multiply), "mesh", "mesh, 0 mm: as chosen"),
    ],
)
def test_plain_shapes_need_no_hull(mesh, kind, reason, monkeypatch):
    monkeypatch.delattr(envelopes.Envelope, "hull")
    assert fit(mesh, Request(kind), Metrics()).reason == reason


@pytest.mark.parametrize("seed", range(8))
def test_a_turned_sheet_is_thickened_and_a_thin_slab_is_not(seed):
    rng = np.random.default_rng(seed)
    size, turn = 10 ** rng.uniform(-2, 3), Rotation.random(random_state=rng)
    for height, is_flat in (0, True), (1e-7, True), (1e-4, False), (0.1, False):
        points = turn.apply(rng.uniform(-1, 1, (50, 3)) * (size, size / 3, size * height))
        assert bool(envelope_of(points).thickness) == is_flat
