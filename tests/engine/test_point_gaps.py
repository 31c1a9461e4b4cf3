"""The gaps from points to shapes, against distances to Qhull's hulls of dense samples."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull, KDTree

from drapery import outline
from rigidkit.engine import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Sphere, TriangleMesh
from rigidkit.engine.collision.geometry import Geometry
from rigidkit.engine.collision.points import gaps_to

SHAPES = {
    "sphere": Sphere(0.4),
    "box": Box((0.9, 0.5, 0.3)),
    "capsule": Capsule(0.2, 0.6),
    "cylinder": Cylinder(0.4, 0.5),
    "cone": Cone(0.4, 0.9),
    "multi-sphere": MultiSphere([(0, 0, 0), (0.4, 0, 0.1), (0, 0.3, 0)], [0.3, 0.1, 0.2]),
    "hull": Hull(np.random.default_rng(1).uniform(-0.5, 0.5, (14, 3))),
}


def measured(shape, points):
    geometry = Geometry()
    geometry.numbers_of(
        [Hull(np.eye(3)), TriangleMesh(np.eye(3) * 9, [(0, 1, 2)])]
    )  # not the first
    row = geometry.numbers_of([shape] * len(points))
    local = points.T - geometry.shapes.center[:, row]
    gap, normal = gaps_to(geometry, row, np.ones_like(row), local)
    return gap, normal.T


def sampled(triangles, steps):
    shares = [(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)]
    return KDTree((np.array(shares) / steps @ triangles).reshape(-1, 3), balanced_tree=False)


@pytest.mark.parametrize("name", SHAPES)
def test_a_gap_is_the_distance_and_its_plane_has_the_whole_shape_behind_it(name):
    corners = outline(SHAPES[name], 48).points
    points = np.random.default_rng(2).uniform(-0.7, 0.7, (300, 3))
    points[:3] = (0, 0, 0.01), (0, 0, 0.69), (0, 0, -0.69)  # on the axis, where "outward" is moot
    gap, normal = measured(SHAPES[name], points)
    assert np.linalg.norm(normal, axis=1) == pytest.approx(1)
    assert (normal * points).sum(axis=1) - (normal @ corners.T).max(axis=1) == pytest.approx(
        gap, abs=2e-3
    )
    # A plane gives a lower bound. It is the distance if its foot is on the surface.
    planes = ConvexHull(corners).equations
    feet = points - normal * gap[:, None]
    heights = (feet @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    assert np.quantile(np.abs(heights), 0.97 if name == "hull" else 1) < 8e-3
    assert 0 < (gap < 0).sum() < 100


@pytest.mark.parametrize("kind", [Hull, lambda corners: TriangleMesh(corners, [(0, 1, 2)])])
def test_a_triangle_has_two_sides_and_ends_at_its_outline(kind):
    corners = np.array([(0, 0, 0), (0.5, 0, 0), (-0.3, 0.4, 0)])
    points = np.random.default_rng(3).uniform(-0.7, 0.7, (200, 3))
    points[:20, 2] = 0
    gap, _ = measured(kind(corners), points)
    assert gap == pytest.approx(sampled(corners, 200).query(points)[0], abs=4e-3)
