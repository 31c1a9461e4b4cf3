"""The shape benchmark's counting, verdicts, child processes and command."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from colliders.child import Failed, in_child
from colliders.entries import knot, peers
from colliders.parts import index_count, number_count, points_of
from colliders.scores import COACD, OURS, RECORDED, Large, Score, Scores, verdicts
from colliders.tables import report
from conftest import ROOT
from rigidkit.engine import Box, Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Sphere
from rigidkit.engine.facets import is_closed

BALL = 4 / 3 * np.pi
TETRAHEDRON = Hull([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])


# By the tables of docs/format.md: a collider has two indices, a position and a rotation.
@pytest.mark.parametrize(
    ("shape", "numbers", "indices", "volume"),
    [
        (Box((1, 2, 3)), 9 + 3, 2, 6),
        (Sphere(2), 9 + 1, 2, 8 * BALL),
        (Capsule(1, 3), 9 + 2, 2, BALL + 3 * np.pi),
        (Cylinder(2, 3), 9 + 2, 2, 12 * np.pi),
        (Cone(2, 3), 9 + 2, 2, 4 * np.pi),
        (MultiSphere([(0, 0, 0), (3, 0, 0)], [1, 1]), 9 + 8, 2, BALL + 3 * np.pi),
        (TETRAHEDRON, 9 + 1 + 12 + 12, 2 + 1 + 12, 1 / 6),
    ],
)
def test_a_part_is_counted_and_judged_as_it_is_stored(shape, numbers, indices, volume):
    collider = Collider(shape)
    assert (number_count(collider), index_count(collider)) == (numbers, indices)
    assert ConvexHull(points_of(collider)).volume == pytest.approx(volume, rel=0.01)


def test_a_part_is_judged_where_it_stands():
    cone = Collider(Cone(1, 4), (10, 0, 0), (0, 0.5**0.5, 0, 0.5**0.5))  # its tip along X
    points = points_of(cone)
    assert points[points[:, 0].argmax()] == pytest.approx((12, 0, 0), abs=1e-6)
    assert points.min(axis=0) == pytest.approx((8, -1, -1), abs=1e-6)


def run(**changes):
    """Three props that just meet every target, but for `changes` to two of them."""
    found = Scores(32)
    for prop in "abc":
        ours = Score(prop, OURS, 10, 400, 100, seconds=2.0, error=0.0219, kinds={"Box": 10})
        theirs = Score(prop, RECORDED, 20, 3000, seconds=1.0, error=0.02)
        found.scores += [theirs, ours if prop == "a" else replace(ours, **changes)]
        found.scores.append(replace(theirs, tool=COACD, seconds=100.0))
    return found


@pytest.mark.parametrize(
    ("changes", "missed"),
    [
        ({}, []),
        ({"parts": 11}, [0]),
        ({"numbers": 401}, [1]),
        ({"seconds": 2.1}, [2]),
        ({"seconds": 10.1}, [2, 3]),
        ({"error": 0.0221}, [4]),
    ],
)
def test_each_target_can_be_missed(changes, missed):
    assert [v.holds for v in verdicts(run(**changes))] == [i not in missed for i in range(5)]


def test_only_times_of_the_same_run_are_compared():
    found = run()
    found.scores = [replace(s, failure="crashed") if s.tool == COACD else s for s in found.scores]
    assert [v.holds for v in verdicts(found)] == [True, True, None, True, True]
    text = report(found)
    assert f"| a | {COACD} | crashed |" in text
    assert "| **Median** | 10 | 20 | 300 | 3,000 | 400 | 2.00 | 2.00% | 1.09 |" in text


@pytest.mark.parametrize(
    ("large", "holds"),
    [
        (Large("static", 19, 999_000_000), True),
        (Large("static", 21, 100), False),
        (Large("static", 1, 1_001_000_000), False),
        (Large("static", 1, None), None),
        (Large("static", failure="crashed"), False),
    ],
)
def test_the_large_mesh_has_a_verdict(large, holds):
    assert [v.holds for v in verdicts(Scores(32, large=[large]))] == [holds]


def test_the_large_mesh_is_as_large_as_it_says():
    surface = knot()
    assert len(surface.triangles) == 100_000
    assert is_closed(surface.points, surface.triangles)


@pytest.mark.parametrize(
    ("call", "seconds", "text"),
    [
        (partial(os._exit, 3), 60, "crashed with status 3"),
        (partial(time.sleep, 60), 0.1, "no answer in 0.1 s"),
        (partial(int, "x"), 60, "ValueError"),
    ],
)
def test_a_peers_failure_is_a_cell(call, seconds, text):
    with pytest.raises(Failed, match=text):
        in_child(call, seconds)


@pytest.fixture
def trimesh(shared):
    pytest.importorskip("igl")
    return pytest.importorskip("trimesh")


def test_every_peer_makes_one_hull_of_a_box(trimesh):
    pytest.importorskip("coacd")
    pytest.importorskip("vhacdx")
    scores = peers("box", trimesh.creation.box((1, 2, 3)), 120)
    assert [(s.parts, s.failure) for s in scores] == [(1, None)] * 3
    assert scores[0].numbers == 24
    assert all(score.error < 0.02 for score in scores)


def test_the_command_judges_a_prop(trimesh, tmp_path):
    command = [sys.executable, ROOT / "benchmarks" / "shapes.py", "table_low", "--no-peers"]
    command += ["--max-parts", "1", "-o", tmp_path / "run.json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    recorded, ours = json.loads((tmp_path / "run.json").read_text("utf-8"))["scores"]
    assert (recorded["parts"], recorded["numbers"], ours["parts"]) == (7, 3 * 1435, 1)
    assert ours["error"] > 0.05  # no one convex part is a table
    assert "(table_low) | **no** |" in done.stdout
