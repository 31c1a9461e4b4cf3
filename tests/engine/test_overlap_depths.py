"""The search's shortcuts must not cost it the shortest way out of an overlap."""

import numpy as np
from pytest import approx
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box
from rigidkit.engine.collision.closest import closest_cores
from rigidkit.engine.collision.geometry import Geometry
from rigidkit.engine.collision.manifolds import Couples

CORNERS = np.array(np.meshgrid(*[[-0.5, 0.5]] * 3)).reshape(3, 8).T


def test_a_cube_sunk_in_a_slab_leaves_by_the_nearest_face_whatever_the_guess():
    """The depth is that of the origin in the hull of all differences, by Qhull."""
    random, count, slab = np.random.default_rng(9), 60, (6, 6, 3)
    turns = Rotation.from_quat(random.normal(size=(count, 4))).as_matrix()
    places = random.uniform((-1, -1, 1.6), (1, 1, 1.9), (count, 3))
    guesses = np.eye(3)[:, np.arange(count) % 3]  # two in three lead to a side face

    geometry = Geometry()
    a, b = (np.full(count, row) for row in geometry.numbers_of([Box(slab), Box((1, 1, 1))]))
    axes, ones = turns.transpose(1, 2, 0), np.ones(count)
    found = closest_cores(geometry, Couples(a, b, 0 * a, axes, places.T, ones, ones, guesses))

    for gap, turn, place in zip(found.gap, turns, places, strict=True):
        differences = (CORNERS * slab)[:, None] - (CORNERS @ turn.T + place)
        assert gap == approx(ConvexHull(differences.reshape(-1, 3)).equations[:, 3].max(), abs=1e-4)
