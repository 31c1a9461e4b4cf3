"""Colliders as other kinds: what they reach, where they rest, and whether the error is true."""

import itertools
import math

import numpy as np
import pytest

from rigidkit.engine import (
    Body,
    Collider,
    Cone,
    Cylinder,
    Hull,
    Material,
    MultiSphere,
    Sphere,
    TriangleMesh,
    World,
)
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets import conversions
from rigidkit.exporter.targets.conversions import (
    Means,
    by_region,
    to_convex_parts,
    to_hull,
    within_budget,
)

ICE = Material(friction=0.05)
AXES = np.vstack([np.eye(3), -np.eye(3)])
WAYS = np.random.default_rng(0).normal(size=(20_000, 3))
WAYS /= np.linalg.norm(WAYS, axis=1, keepdims=True)


def means(budget=32):
    return Means(Metrics(max_hull_vertices=budget), lambda share: None)


def reach(points, ways):
    return (points @ np.transpose(ways)).max(axis=0)


def only_hull(made):
    (collider,) = made.colliders
    return collider.shape.points.astype(float)


def sheet(count, height, keep=lambda x, y: x == x):
    """A grid over 20 m, of the cells that `keep` takes by their least corner."""
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-10, 10, count)] * 2, indexing="ij"))
    cells = np.arange(count**2).reshape(count, count)[:-1, :-1].ravel()
    a = cells[keep(x[cells], y[cells])]
    triangles = np.vstack([np.c_[a, a + count, a + count + 1], np.c_[a, a + count + 1, a + 1]])
    return TriangleMesh(np.c_[x, y, height(x, y)], triangles)


def heights(colliders, places):
    world = World()
    world.add(Body(colliders, motion="static"))
    hits = [world.raycast((x, y, 50), (0, 0, -1)) for x, y in places]
    return np.array([hit.point[2] if hit else np.nan for hit in hits])


@pytest.mark.parametrize("budget", [6, 8, 32, 64, 255])
@pytest.mark.parametrize("kind", [Cylinder, Cone])
def test_a_round_side_becomes_flats_that_touch_it(kind, budget):
    made = to_hull(kind)(Collider(kind(0.5, 2), (1, 2, 3), material=ICE), means(budget))
    points, rim = only_hull(made), 0.5 * np.hypot(WAYS[:, 0], WAYS[:, 1])
    top = WAYS[:, 2] + (rim if kind is Cylinder else 0)
    over = reach(points, WAYS) - np.maximum(top, rim - WAYS[:, 2])

    assert len(points) <= budget
    assert over.min() > -1e-6
    assert over.max() == pytest.approx(made.error, rel=0.05)
    assert (made.colliders[0].position, made.colliders[0].material) == ((1, 2, 3), ICE)
    if budget >= 8:
        assert reach(points, AXES) == pytest.approx([0.5, 0.5, 1] * 2)


def test_a_cylinder_of_32_vertices_is_within_two_percent():
    made = to_hull(Cylinder)(Collider(Cylinder(1, 1)), means())
    assert made.error == pytest.approx(1 / math.cos(math.pi / 16) - 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_multi_sphere_keeps_its_bounds_and_tells_its_error(seed):
    random = np.random.default_rng(seed)
    centers, radii = random.normal(size=(1 + 2 * seed, 3)), random.uniform(0.1, 0.6, 1 + 2 * seed)
    shape = MultiSphere(centers.tolist(), radii.tolist())
    made = to_hull(MultiSphere)(Collider(shape, (0, 0, 5), (1, 0, 0, 0)), means())
    points, placed = only_hull(made), centers * (1, -1, -1) + (0, 0, 5)

    def off(ways):
        return np.abs(reach(points, ways) - (placed @ ways.T + radii[:, None]).max(axis=0)).max()

    assert len(points) <= 32
    assert off(AXES) < 1e-5
    assert off(WAYS) == pytest.approx(made.error, rel=0.1)
    assert made.error < 0.2 * radii.max()


def test_a_rounded_box_stands_on_a_flat():
    shape = MultiSphere(list(itertools.product((-0.4, 0.4), repeat=3)), [0.1] * 8)
    points = only_hull(to_hull(MultiSphere)(Collider(shape), means()))
    base = points[points[:, 2] < -0.4999]
    assert np.ptp(base[:, :2], axis=0).min() > 0.7


def test_a_fine_hull_is_cut_and_keeps_its_base():
    dome = WAYS[:300] * (1, 1, 2)
    dome[:, 2] = np.maximum(dome[:, 2], 0)
    made = within_budget(Collider(Hull(dome), (1, 0, 0), material=ICE), means(24))
    points = only_hull(made)

    assert len(points) <= 24
    assert points[:, 2].min() == pytest.approx(0, abs=1e-6)
    assert (points[:, 2] < 1e-6).sum() >= 4
    off = np.abs(reach(points, WAYS) - reach(dome, WAYS)).max()
    assert off == pytest.approx(made.error, rel=0.1)
    assert (made.colliders[0].position, made.colliders[0].material) == ((1, 0, 0), ICE)


def test_points_inside_a_hull_are_dropped_at_no_cost():
    points = np.vstack([list(itertools.product((-1, 1), repeat=3)), WAYS[:50] / 2])
    made = within_budget(Collider(Hull(points)), means())
    assert (len(only_hull(made)), made.error) == (8, 0)


@pytest.mark.parametrize("convert", [to_hull(Cone), within_budget, to_convex_parts, by_region])
def test_other_colliders_are_left_alone(convert):
    assert convert(Collider(Sphere(1)), means()) is None
    assert convert(Collider(Hull(WAYS[:32])), means()) is None


def test_hills_keep_their_height():
    ground = Collider(sheet(11, lambda x, y: np.sin(x / 3) * np.cos(y / 4)), material=ICE)
    made = to_convex_parts(ground, means())
    places = np.random.default_rng(1).uniform(-9.9, 9.9, (40, 2))

    assert np.abs(heights(made.colliders, places) - heights([ground], places)).max() <= made.error
    assert made.error < 0.1
    assert len(made.colliders) < 200
    assert {part.material for part in made.colliders} == {ICE}


def test_a_floor_keeps_its_hole_and_its_level():
    floor = sheet(11, lambda x, y: 0 * x, lambda x, y: np.hypot(x, y) > 0.1)
    made = to_convex_parts(Collider(floor, (0, 0, 3)), means())
    found = heights(made.colliders, [(1, 1), (0.1, 1.9), (-0.1, 1), (2.1, 1), (-9, 9)])

    assert found == pytest.approx([np.nan, np.nan, 3, 3, 3], abs=1e-5, nan_ok=True)
    assert len(made.colliders) <= 8


def test_a_solid_that_would_need_many_slabs_gets_a_few_parts():
    rock = Hull(WAYS[:60])
    mesh = TriangleMesh(
        np.vstack([rock.points, np.add(rock.points, (6, 0, 0))]),
        np.vstack([rock.triangles, rock.triangles + 60]),
    )
    made = to_convex_parts(Collider(mesh), means(64))
    places = [(0, 0), (3, 0), (6, 0)]

    assert len(made.colliders) == 2
    expected = pytest.approx(heights([Collider(mesh)], places), abs=made.error + 1e-5, nan_ok=True)
    assert heights(made.colliders, places) == expected


def test_two_steps_are_two_solids_and_not_ten_slabs():
    block = Hull(list(itertools.product((0, 1), repeat=3)))
    points = np.vstack([block.points * (2, 1, 0.5), block.points * (1, 1, 2) + (2, 0, 0)])
    stairs = TriangleMesh(points, np.vstack([block.triangles, block.triangles + 8]))
    made = to_convex_parts(Collider(stairs), means())

    assert len(made.colliders) == 2
    assert heights(made.colliders, [(1, 0.5), (2.5, 0.5)]) == pytest.approx([0.5, 2], abs=1e-4)


def test_too_many_loose_faces_are_clumped(monkeypatch):
    monkeypatch.setattr(conversions, "MOST_SLABS", 16)
    monkeypatch.setattr(conversions, "CLUMPS", 4)
    points = (5 * WAYS[:40, None] + WAYS[40:160].reshape(-1, 3, 3) / 2).reshape(-1, 3)
    made = to_convex_parts(Collider(TriangleMesh(points, np.arange(120).reshape(-1, 3))), means())
    kept = np.vstack([part.shape.points for part in made.colliders])

    assert len(made.colliders) == 4
    assert reach(kept, AXES) == pytest.approx(reach(points, AXES), abs=1e-5)
    assert made.error > 0.5  # the air between the faces


def test_each_material_gets_its_own_mesh():
    whole = sheet(3, lambda x, y: 0 * x)
    mesh = TriangleMesh(whole.points, whole.triangles, [0] * 7 + [1])
    made = by_region(Collider(mesh, region_materials=(Material(), ICE)), means())
    parts = [(len(part.shape.triangles), part.material) for part in made.colliders]
    assert parts == [(7, Material()), (1, ICE)]
