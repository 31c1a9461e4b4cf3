"""The benchmark's grader, on poses whose grades are known."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from grading import Recording, grade
from overlap import OverlapGauge
from rigidkit.engine import (
    Ball,
    Body,
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    Sphere,
    TriangleMesh,
)
from scenes import CUBE, GROUND, SCENES
from setups import Setup, fixed, loose

SEEDS = st.integers(0, 2**32 - 1)


def still(setup, frames=8):
    """A recording in which nothing moves, for a test to disturb."""
    return Recording(
        np.tile([body.position for body in setup.bodies], (frames, 1, 1)),
        np.tile([body.rotation for body in setup.bodies], (frames, 1, 1)),
    )


def overlap(*bodies):
    setup = Setup(bodies, seconds=1)
    matrices = Rotation.from_quat([body.rotation for body in bodies]).as_matrix()
    return OverlapGauge(bodies).deepest(still(setup).positions[0], matrices)


def minkowski_depth(a, b):
    """The depth by its definition: from the origin to the nearest face of the set a - b."""
    return max(0, -ConvexHull((a[:, None] - b).reshape(-1, 3)).equations[:, 3].max())


@given(SEEDS)
def test_the_deepest_of_a_heap_of_hulls_and_boxes_is_that_of_qhull(seed):
    random = np.random.default_rng(seed)
    bodies, clouds = [], []
    for _ in range(4):
        if random.random() < 0.5:
            shape = Hull(random.uniform(-0.6, 0.6, (8, 3)))
            points = np.array(shape.points, float)
        else:
            shape = Box(random.uniform(0.2, 1.2, 3))
            points = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * shape.size
        turn, position = Rotation.from_quat(random.normal(size=4)), random.uniform(-0.8, 0.8, 3)
        bodies.append(loose(shape, position, turn.as_quat()))
        clouds.append(turn.apply(points) + position)
    expected = max(minkowski_depth(a, b) for a, b in combinations(clouds, 2))
    assert overlap(*bodies) == pytest.approx(expected, abs=1e-6)


@given(SEEDS)
def test_a_sphere_overlaps_a_box_by_its_radius_less_the_signed_distance(seed):
    random = np.random.default_rng(seed)
    size, centre = random.uniform(0.2, 2, 3), random.uniform(-1, 1, 3)
    beyond = np.abs(centre) - size / 2
    distance = np.linalg.norm(np.maximum(beyond, 0)) + min(beyond.max(), 0)
    turn = Rotation.from_quat(random.normal(size=4))
    bodies = [loose(Box(size), (0, 0, 0), turn.as_quat()), loose(Sphere(0.7), turn.apply(centre))]
    assert overlap(*bodies) == pytest.approx(max(0, 0.7 - distance), abs=1e-6)
    assert overlap(*bodies[::-1]) == pytest.approx(max(0, 0.7 - distance), abs=1e-6)


@given(SEEDS)
def test_a_tilted_capsule_or_cylinder_is_as_deep_in_the_ground_as_its_lowest_point(seed):
    turn = Rotation.from_quat(np.random.default_rng(seed).normal(size=4))
    upright = abs(turn.apply((0, 0, 1))[2])
    for shape, below in (
        (Capsule(0.3, 1), 0.5 * upright + 0.3),
        (Cylinder(0.3, 1), 0.5 * upright + 0.3 * np.sqrt(1 - upright**2)),
    ):
        body = loose(shape, (0, 0, below - 0.02), turn.as_quat())
        assert overlap(GROUND, body) == pytest.approx(0.02, abs=1e-4)


@given(SEEDS)
def test_two_capsules_overlap_by_their_radii_less_the_distance_of_their_axes(seed):
    random = np.random.default_rng(seed)
    turn, position = Rotation.from_quat(random.normal(size=4)), random.uniform(-0.7, 0.7, 3)
    second = position + np.linspace(-0.5, 0.5, 20001)[:, None] * turn.apply((0, 0, 1))
    distance = np.linalg.norm(second - np.clip(second, (0, 0, -1), (0, 0, 1)), axis=1).min()
    bodies = loose(Capsule(0.3, 2), (0, 0, 0)), loose(Capsule(0.4, 1), position, turn.as_quat())
    assert overlap(*bodies) == pytest.approx(max(0, 0.7 - distance), abs=1e-4)


def test_leaving_out_what_no_body_comes_near_changes_no_overlap():
    level = SCENES["level"]()
    near = [b for b in level.bodies[1:] if max(map(abs, b.position[:2])) < 14]
    lowered = [
        replace(b, position=np.subtract(b.position, (0, 0, 3.5))) if b.motion == "dynamic" else b
        for b in near
    ]
    statics = [body for body in lowered if body.motion == "static"]
    props = [body for body in lowered if body.motion == "dynamic"][:12]
    setups = [Setup((*statics, prop), 1, floor=level.floor) for prop in props]
    culled = [grade(setup, still(setup, 2)).final_overlap for setup in setups]
    assert culled == pytest.approx([overlap(*statics, prop) for prop in props])
    assert sum(depth > 0 for depth in culled) >= 3


def test_joined_bodies_may_overlap_unless_their_joint_lets_them_collide():
    bodies = loose(CUBE, (0, 0, 5), name="A"), loose(CUBE, (0.9, 0, 5), name="B")
    for collide, expected in ((False, 0), (True, 0.1)):
        setup = Setup(bodies, 1, joints=(Ball("B", "A", position=(0, 0, 5), collide=collide),))
        assert grade(setup, still(setup)).peak_overlap == pytest.approx(expected)


def test_two_spheres_overlap_along_the_line_of_their_centres():
    assert overlap(loose(Sphere(1), (0, 0, 0)), loose(Sphere(4.25), (3, 0, 4))) == pytest.approx(
        0.25
    )


def test_a_spike_of_a_mesh_overlaps_a_face_that_has_no_corner_under_the_mesh():
    spike = TriangleMesh([(-5, -5, 0), (5, -5, 0), (0, 0, 1)], [(0, 1, 2)])
    slab = loose(Box((2, 2, 1)), (0, 0, 1.47))
    assert overlap(fixed(spike, (0, 0, 0)), slab) == pytest.approx(0.03)


def test_static_pairs_and_the_parts_of_one_body_do_not_count():
    parts = [Collider(CUBE, position=(0, 0, -0.1)), Collider(CUBE)]
    bodies = GROUND, fixed(CUBE, (5, 0, 0)), Body(parts, position=(0, 0, 0.58))
    assert overlap(*bodies) == pytest.approx(0.02)


def test_a_shape_that_cannot_be_measured_is_refused():
    with pytest.raises(ValueError, match="Cone"):
        overlap(loose(Cone(1, 1), (0, 0, 0)))


def test_drift_is_the_greatest_of_any_body():
    setup = SCENES["pyr55"]()
    recording = still(setup)
    recording.positions[-1, 3, 1] += 0.04
    result = grade(setup, recording)
    assert (result.drift, result.median_drift) == pytest.approx((0.04, 0))
    assert result.final_speed == pytest.approx(0.04 * 24)
    assert (result.lost, result.joint_gap) == (0, None)


def test_peak_overlap_remembers_what_final_overlap_does_not():
    setup = SCENES["box1"]()
    recording = still(setup)
    recording.positions[2, 1, 2] -= 0.1
    recording.positions[-1, 1, 2] -= 0.003
    result = grade(setup, recording)
    assert (result.peak_overlap, result.final_overlap) == pytest.approx((0.1, 0.003))


def test_bodies_that_fall_through_explode_or_stop_being_finite_are_lost():
    setup = SCENES["tunnel5"]()
    recording = still(setup)
    recording.positions[3, 1, 2] = -0.6  # even if it comes back
    recording.positions[-1, 2] = np.nan
    recording.rotations[-1, 3] = np.nan
    recording.positions[-1, 4, 2] = 1e30
    result = grade(setup, recording)
    assert (result.lost, result.peak_overlap, result.drift) == (4, 0, None)


def test_the_joint_gap_follows_a_links_turn():
    setup = SCENES["chain1"]()
    recording = still(setup)
    assert grade(setup, recording).joint_gap == pytest.approx(0)
    recording.rotations[4, 7] = Rotation.from_euler("z", 60, degrees=True).as_quat()
    assert grade(setup, recording).joint_gap == pytest.approx(0.25)  # the chord of 60 degrees
