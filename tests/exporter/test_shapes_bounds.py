"""How far colliders reach, set against dense meshes of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
)
from rigidkit.exporter.shapes.bounds import bounds_along

BALL, TABLE = surfaces.sphere(1, 64).points, surfaces.table()
SHAPES = [
    (Box((1, 2, 3)), surfaces.box(1, 2, 3).points),
    (Sphere(0.5), 0.5 * BALL),
    (Capsule(0.5, 2), surfaces.capsule(0.5, 2, 64).points),
    (Cylinder(0.5, 2), surfaces.cylinder(0.5, 2, 64).points),
    (Cone(0.5, 2), surfaces.cone(0.5, 2, 64).points),
    (MultiSphere([(0, 0, 0), (1, 0, 0)], [0.5, 0.2]), np.vstack([BALL / 2, BALL / 5 + (1, 0, 0)])),
    (Hull(TABLE.points), TABLE.points),
    (TriangleMesh(TABLE.points, TABLE.triangles), TABLE.points),
]
FACETING = 0.5 * (1 - np.cos(np.pi / 64) ** 2)


@pytest.mark.parametrize("seed", range(4))
def test_bounds_are_those_of_the_points(seed):
    rng = np.random.default_rng(seed)
    axes, colliders, clouds = Rotation.random(random_state=rng).as_matrix(), [], []
    for shape, points in SHAPES:
        turn = Rotation.random(random_state=rng) if seed else Rotation.identity()
        colliders.append(Collider(shape, tuple(rng.normal(size=3)), tuple(turn.as_quat())))
        clouds.append((turn.apply(points) + colliders[-1].position) @ axes)
    alone = [([collider], cloud) for collider, cloud in zip(colliders, clouds, strict=True)]
    for group, cloud in [*alone, (colliders, np.vstack(clouds))]:
        assert_allclose(bounds_along(group, axes), [cloud.min(0), cloud.max(0)], atol=FACETING)
