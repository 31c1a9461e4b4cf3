"""Free rotation, against SciPy's integration of Euler's equations."""

import numpy as np
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box
from worlds import world_of

BOOK = Box((0.2, 0.3, 0.04))
MOMENTS = np.array([0.3**2 + 0.04**2, 0.2**2 + 0.04**2, 0.2**2 + 0.3**2]) / 12  # X is the middle


def test_books_tumble_by_eulers_equations_and_keep_momentum_and_energy():
    spins = np.array([(6, 0.3, 0.3), (0.3, 6, 0.3), (3, 4, 5), (40, 30, 50), (900, 500, 100)])
    books = [Body(BOOK, position=(3 * i, 0, 0), angular_velocity=w) for i, w in enumerate(spins)]
    world, *books = world_of(*books, gravity=(0, 0, 0))
    history = []
    for _ in range(30):
        world.step(0.1)
        turns = Rotation.from_quat(world.poses()[1])
        own = turns.inv().apply([book.angular_velocity for book in books])
        drift = np.linalg.norm(turns.apply(own * MOMENTS) - spins * MOMENTS, axis=1)
        assert (drift < 0.01 * np.linalg.norm(spins * MOMENTS, axis=1))[:4].all()
        assert own**2 @ MOMENTS == approx(spins**2 @ MOMENTS, rel=1e-6)
        history.append(own)

    history, times = np.array(history), np.arange(1, 31) / 10
    for book in range(3):
        exact = solve_ivp(
            lambda _, w: np.cross(MOMENTS * w, w) / MOMENTS,
            (0, 3),
            spins[book],
            t_eval=times,
            rtol=1e-9,
        )
        assert history[:, book] == approx(exact.y.T, abs=0.05)
    assert history[:, 0, 0].min() < -5.9  # about the middle axis it flips over
    assert history[:, 1, 1].min() > 5.9  # about the least it does not


def test_a_lone_book_keeps_its_momentum_for_long():
    world, book = world_of(Body(BOOK, angular_velocity=(12, 1, 1)), gravity=(0, 0, 0))
    world.step(10)
    turned = Rotation.from_quat(book.rotation)
    momentum = turned.apply(MOMENTS * turned.inv().apply(book.angular_velocity))
    assert momentum == approx(MOMENTS * (12, 1, 1), abs=0.002 * 12 * MOMENTS[0])
