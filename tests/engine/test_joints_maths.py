"""The joints' own mathematics, on seeded random input, against NumPy and SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from rigidkit.engine.joints.angles import arctangent, euler, matrix_of_turn, twist_and_swing
from rigidkit.engine.joints.elimination import Elimination, schedule


def columns(rotations):
    return rotations.as_matrix().transpose(1, 2, 0)


def test_arctangent():
    y, x = np.random.default_rng(0).normal(size=(2, 2000))
    assert arctangent(y, x) == approx(np.arctan2(y, x), abs=1e-9)


@pytest.mark.parametrize(("most", "error"), [(0.57, 1e-12), (8, 1e-7)])
def test_matrices_of_short_and_long_turns(most, error):
    turns = np.random.default_rng(2).uniform(-most, most, (200, 3))
    assert matrix_of_turn(turns.T) == approx(columns(Rotation.from_rotvec(turns)), abs=error)


def test_angles_and_their_gradients():
    random = np.random.default_rng(1)
    angles, spin = random.uniform(-1, 1, (200, 3)) * (2, 1.3, 2), random.normal(size=(200, 3))
    turned, weights = Rotation.from_euler("xyz", angles), random.uniform(1, 3, (2, 200))
    assert euler(columns(turned))[0] == approx(angles.T, abs=1e-9)
    swing = angles * (0, 1, 1)
    twisted = Rotation.from_rotvec(swing) * Rotation.from_rotvec(angles * (1, 0, 0))
    expected = [angles[:, 0], np.hypot(*(swing.T[1:] * weights))]
    assert twist_and_swing(columns(twisted), weights)[0][:2] == approx(np.array(expected), abs=1e-8)

    for measure, count in ((euler, 3), (lambda m: twist_and_swing(m, weights), 2)):
        before, gradients = measure(columns(turned))
        after = measure(columns(Rotation.from_rotvec(spin * 1e-7) * turned))[0]
        rates = np.einsum("ikn,ni->kn", gradients, spin)
        assert rates[:count] == approx((after - before)[:count] / 1e-7, abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_elimination_agrees_with_a_dense_solve(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(2, 25))
    first = random.integers(0, count + 1, 2 * count)
    edges = np.array([first, (first + random.integers(1, count + 1, len(first))) % (count + 1)])
    jacobian = random.normal(size=(4, 12, len(first))) * (edges < count).repeat(6, axis=0)
    blocks = np.einsum("cin,cjn->ijn", jacobian, jacobian)
    elimination = Elimination(schedule(edges, count)[0], edges, count)
    dense, entries = np.eye(6 * count + 6), elimination.entries(edges)
    np.add.at(dense, (entries[:, None], entries), blocks)
    vector = (random.normal(size=(6, count + 1)) * (np.arange(count + 1) < count)).ravel()
    expected = np.linalg.solve(dense, vector)
    assert elimination.solve(elimination.factor(blocks), vector) == approx(expected, abs=1e-9)
