"""The narrow phase's gaps against MuJoCo's, for random pairs of every convex shape."""

import os
from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Sphere
from rigidkit.engine.collision.geometry import Geometry
from rigidkit.engine.collision.manifolds import Couples
from rigidkit.engine.collision.routines import manifolds_of
from worlds import CUBE_POINTS

os.environ.setdefault("MUJOCO_GL", "disable")
mujoco = pytest.importorskip("mujoco")

KINDS = ("hull", "box", "cylinder", "cone", "multisphere", "capsule", "sphere")
SHAPES, POSES = 4, 15  # pairs of shapes for each pair of kinds, and poses for each of those
RIM = np.exp(2j * np.pi * np.arange(256) / 256)  # MuJoCo has no cone; this is within 0.04 mm of one
TOLERANCE = 1e-3  # m, on shapes of about 1 m
SNAPPED = 5e-3  # m: points are measured along a normal that may be snapped to a face's


def random_shape(kind, random):
    """Ours; the attributes of MuJoCo's; and the radius by which ours is the larger."""
    radius, height = random.uniform(0.15, 0.5), random.uniform(0.3, 1.2)
    if kind == "sphere":
        return Sphere(radius), {"size": [radius, 0, 0]}, 0
    if kind in ("capsule", "cylinder"):
        shape = (Capsule if kind == "capsule" else Cylinder)(radius, height)
        geom = getattr(mujoco.mjtGeom, f"mjGEOM_{kind.upper()}")
        return shape, {"type": geom, "size": [radius, height / 2, 0]}, 0
    if kind == "box":  # as a mesh, since MuJoCo's routines for boxes do not seek the least gap
        size = random.uniform(0.3, 1.2, 3)
        return Box(size), {"points": CUBE_POINTS * size}, 0
    if kind == "cone":
        base = np.column_stack([radius * RIM.real, radius * RIM.imag, [-height / 2] * len(RIM)])
        return Cone(radius, height), {"points": np.vstack([base, (0, 0, height / 2)])}, 0
    if kind == "multisphere":
        centers = random.uniform(-0.4, 0.4, (5, 3))
        return MultiSphere(centers, [radius] * 5), {"points": centers}, radius
    directions = random.normal(size=(random.choice([6, 16, 32, 64]), 3))
    points = directions / np.linalg.norm(directions, axis=1)[:, None] * random.uniform(0.3, 0.6, 3)
    return Hull(points), {"points": points}, 0


def gauge(first, second):
    """MuJoCo's distance and normal, as a function of the second shape's pose."""
    spec = mujoco.MjSpec()
    spec.option.ccd_tolerance, spec.option.ccd_iterations = 1e-9, 500
    for name, attributes in (("a", first), ("b", second)):
        if "points" in attributes:
            spec.add_mesh(name=name, uservert=attributes["points"].ravel())
            attributes = {"type": mujoco.mjtGeom.mjGEOM_MESH, "meshname": name}
        spec.worldbody.add_body(mocap=True).add_geom(**attributes)
    model = spec.compile()
    data = mujoco.MjData(model)

    def measure(position, turn):
        data.mocap_pos[1], data.mocap_quat[1] = position, turn.as_quat(scalar_first=True)
        mujoco.mj_kinematics(model, data)
        ends = np.zeros(6)
        distance = mujoco.mj_geomDistance(model, data, 0, 1, 10, ends)
        return distance, (ends[3:] - ends[:3]) / distance

    return measure


def our_manifolds(first, second, positions, turns):
    geometry = Geometry()
    a, b = geometry.numbers_of([first, second])
    center, count = geometry.shapes.center, len(positions)
    couples = Couples(
        a=np.full(count, a),
        b=np.full(count, b),
        triangle=np.zeros(count, np.int64),
        axes=np.ascontiguousarray(turns.as_matrix().transpose(1, 2, 0)),
        position=np.ascontiguousarray((positions + turns.apply(center[:, b]) - center[:, a]).T),
        margin=np.ones(count),
        size=np.full(count, geometry.shapes.size[[a, b]].min()),
        guess=np.zeros((3, count)),
    )
    return manifolds_of(geometry, couples)


@pytest.mark.parametrize("gaps", [(0.002, 0.2), (-0.05, -0.002)], ids=["apart", "overlapping"])
@pytest.mark.parametrize("kinds", list(combinations_with_replacement(KINDS, 2)), ids="-".join)
def test_the_gap_is_mujocos(kinds, gaps):
    random = np.random.default_rng([KINDS.index(kind) for kind in kinds])
    errors = []
    for _ in range(SHAPES):
        (a, theirs_a, round_a), (b, theirs_b, round_b) = (random_shape(k, random) for k in kinds)
        measure, rounding = gauge(theirs_a, theirs_b), round_a + round_b
        turns = Rotation.from_quat(random.normal(size=(POSES, 4)))
        positions = Rotation.from_quat(random.normal(size=(POSES, 4))).apply((2.1, 0, 0))
        expected = []
        for position, turn in zip(positions, turns, strict=True):
            distance, normal = measure(position, turn)
            position -= (distance - rounding - random.uniform(*gaps)) * normal
            expected.append(measure(position, turn)[0] - rounding)
        assert gaps[0] < np.median(expected) < gaps[1]

        manifolds = our_manifolds(a, b, positions, turns)
        errors.append(manifolds.gap - expected)
        if gaps[0] < 0:  # the solver sees only the points
            assert manifolds.gaps.min(axis=0) == pytest.approx(expected, abs=SNAPPED)

    errors = np.concatenate(errors)
    assert errors.max() < TOLERANCE  # a gap is measured along a real direction: never too wide
    if gaps[0] < 0:  # the search is local, and now and then settles for the second best way out
        assert np.mean(errors > -TOLERANCE) > 0.95
    elif kinds == ("box", "box"):  # separating axes are exact unless a corner is nearest
        assert np.mean(errors > -TOLERANCE) > 0.4
    else:
        assert errors.min() > -TOLERANCE
