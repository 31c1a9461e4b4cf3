"""Frames as morph targets: within the tolerance, few, and the same every time."""

import os
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from rigidkit.exporter.cloth.algebra import gram, inverse, on_grid, principal_axes, product
from rigidkit.exporter.cloth.compression import compress
from waving import flag


def restored(morphs):
    """In float32, as a game adds them up."""
    return morphs.first + np.tensordot(morphs.weights, morphs.targets.astype(np.float32), axes=1)


def worst(morphs, frames):
    return np.linalg.norm(restored(morphs).astype(float) - frames, axis=2).max()


@pytest.mark.parametrize("seed", range(24))
def test_any_motion_stays_within_any_tolerance(seed):
    random = np.random.default_rng(seed)
    count, points = random.integers(1, 50), random.choice([1, 3, 40, 300])
    size, tolerance = 10 ** random.uniform(-2, 0), 10 ** random.uniform(-5, -1.5)
    frames = random.normal(size=(count, points, 3))
    for _ in range(random.integers(4)):  # from noise to smooth paths
        frames = frames.cumsum(axis=0)
    frames = (size * frames / np.abs(frames).max()).astype(np.float32)
    morphs = compress(frames.copy(), tolerance)
    assert worst(morphs, frames) <= tolerance
    assert morphs.error == pytest.approx(worst(morphs, frames), abs=1e-6)
    assert np.array_equal(restored(morphs)[0], frames[0])


def test_a_motion_of_three_shapes_takes_three_targets():
    random = np.random.default_rng(1)
    frames = np.einsum("fk,kpc->fpc", random.normal(size=(60, 3)), random.normal(size=(3, 200, 3)))
    assert len(compress((0.1 * frames).astype(np.float32), 0.001).targets) == 3


def test_a_flag_takes_fewer_targets_than_least_squares_needs():
    frames = flag(15, 150).cloth_bake.positions
    frames = frames + np.random.default_rng(0).normal(0, 2e-4, frames.shape).astype(np.float32)
    offsets = (frames - frames[0]).reshape(len(frames), -1).astype(float)
    morphs = compress(frames.copy(), 0.002)
    left = np.linalg.svd(offsets, full_matrices=False)[0][:, : len(morphs.targets) + 2]
    missed = (offsets - left @ left.T @ offsets).reshape(frames.shape)
    assert worst(morphs, frames) <= 0.002 < np.linalg.norm(missed, axis=2).max()


def test_one_vertex_that_twitches_once_is_kept():
    frames = np.zeros((300, 900, 3), np.float32)
    frames[:, :800, 0] = np.sin(np.arange(300) / 9)[:, None]
    frames[200, 850, 2] = 0.003
    morphs = compress(frames.copy(), 0.001)
    assert len(morphs.targets) == 2
    assert worst(morphs, frames) <= 0.001


def test_pins_with_noise_on_them_are_exactly_still():
    bake = flag().cloth_bake
    noise = np.random.default_rng(0).normal(0, 5e-7, bake.positions.shape)
    morphs = compress((bake.positions + noise).astype(np.float32), 0.001)
    assert not morphs.targets[:, bake.pins == 1].any()


def test_a_still_cloth_has_no_targets():
    morphs = compress(np.ones((20, 9, 3), np.float32), 0.001)
    assert (morphs.targets.shape, morphs.weights.shape, morphs.error) == ((0, 9, 3), (20, 0), 0)


def test_a_sail_is_held_to_less_than_a_step_of_16_bits():
    frames = 30 * flag().cloth_bake.positions  # a step of its first target would be 0.3 mm
    assert worst(compress(frames.copy(), 1e-4), frames) <= 1e-4


def test_no_copy_of_the_frames_is_made():
    frames = np.tile(flag(20, 100).cloth_bake.positions, (1, 50, 1))
    tracemalloc.start()
    compress(frames, 0.02)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frames.nbytes


def test_the_bytes_do_not_depend_on_the_threads_of_blas():
    script = (
        "import zlib, waving; clip = waving.played(waving.flag(16, 130, loop='range'))[0].clip;"
        "print(zlib.crc32(clip.targets.tobytes() + clip.weights.tobytes()))"
    )

    def checksum(threads):
        chosen = {"OPENBLAS_NUM_THREADS": threads, "PYTHONPATH": os.pathsep.join(sys.path)}
        return int(subprocess.check_output([sys.executable, "-c", script], env=os.environ | chosen))

    assert checksum("1") == checksum("2")


def test_products_are_exact():
    random = np.random.default_rng(0)
    a, b = random.uniform(0.9, 1, (1, 1023)), random.uniform(900, 1000, (1023, 1))
    pairs = zip(on_grid(a, 21).flat, on_grid(b, 21).flat, strict=True)
    assert product(a, b).item() == sum(Fraction(x) * Fraction(y) for x, y in pairs)
    assert product(a, b) == pytest.approx(a @ b, rel=1e-6)


def test_axes_and_inverses_agree_with_lapack():
    rows = np.random.default_rng(0).normal(size=(8, 50)) * 0.3 ** np.arange(8)[:, None]
    products = gram(rows)
    axes, energies = principal_axes(products, 0)
    values, vectors = np.linalg.eigh(products)
    assert energies == pytest.approx(values[::-1], rel=1e-3)
    assert np.abs(axes @ vectors[:, ::-1]) == pytest.approx(np.eye(8), abs=1e-3)
    assert inverse(products) == pytest.approx(np.linalg.inv(products), rel=1e-6)
