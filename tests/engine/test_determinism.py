"""The same scene gives the same bits. CI also compares them between NumPy 1.26 and 2."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import mixed_scene as script
from engines.rigidkit import build
from mixed_scene import fingerprint, mixed_scene
from rigidkit.exporter import load, save
from scenes import pile
from setups import Setup


@pytest.fixture(scope="module")
def expected():
    return fingerprint(mixed_scene().world())


def test_another_process_gives_the_same_bits(expected):
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    done = subprocess.run(
        [sys.executable, script.__file__],
        capture_output=True,
        text=True,
        env=environment,
        timeout=120,
    )
    assert done.stdout.strip() == expected, done.stderr


def test_the_hash_sees_a_nanometre():
    scene = mixed_scene()
    *others, last = scene.bodies
    moved = replace(last.body, position=np.add(last.body.position, 1e-9))
    nudged = replace(scene, bodies=(*others, replace(last, body=moved)))
    assert fingerprint(nudged.world(), 2) != fingerprint(scene.world(), 2)


@pytest.mark.parametrize("name", ["mixed.rkb", "mixed.rk.json"])
def test_an_exported_file_gives_the_same_bits(expected, tmp_path, name):
    save(mixed_scene(), tmp_path / name)
    assert fingerprint(load(tmp_path / name).world()) == expected


def test_threads_give_the_same_bits(expected):
    scene = mixed_scene()
    setup = Setup(tuple(entry.body for entry in scene.bodies), 2, joints=scene.joints)
    assert fingerprint(build(setup, threads=2)) == expected


def test_threads_give_the_same_bits_where_batches_are_large_enough_to_share():
    heap = pile((50, 50, 2), seconds=1)
    packed = [replace(b, position=np.multiply(b.position, 0.7)) for b in heap.bodies[1:]]
    setup = replace(heap, bodies=(heap.bodies[0], *packed))
    assert len({fingerprint(build(setup, threads=count), 6) for count in (1, 2, 3)}) == 1
