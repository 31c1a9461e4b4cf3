"""The benchmark's rounds, verdicts, tables and command."""

import json
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from conftest import ROOT
from grading import Grade, Recording
from report import report
from results import Result, Results
from rounds import run_scene, schedule
from run import load_engines
from targets import verdicts

GRADE = Grade(2, 0.0461, 0.003, 0.25, None, None, None)


def pair(scene, ours, theirs, cost=1.0):
    return [
        Result(scene, "blender", 3.0, 2.9, replace(GRADE, **theirs)),
        Result(scene, "rigidkit", cost, 0.9, replace(GRADE, **ours)),
    ]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (pair("pyr210", {"drift": 0.009}, {"drift": 0.002}), [True, True]),
        (pair("pyr210", {"drift": 0.011}, {"drift": 0.002}, cost=1.6), [False, False]),
        (pair("pyr210", {"drift": 0.011}, {"drift": 0.006}), [True, True]),
        (pair("pyr210", {"drift": 0.011}, {})[1:], [None, None]),
        (pair("pile1000", {"peak_overlap": 0.1}, {}), [True, False, True]),
        (pair("col20", {"drift": 0.031}, {"drift": 0.066}, cost=0.12), [True, False]),
        (pair("chain100", {"joint_gap": 0.004}, {})[1:], [False, True]),
        (pair("level", {"lost": 1}, {}), [True, False]),
        ([Result("level", "rigidkit", refusal="no")], [False]),
    ],
)
def test_a_verdict_follows_its_target(results, expected):
    assert [verdict.holds for _, verdict in verdicts(Results(results=results))] == expected


def test_the_studies_have_verdicts():
    studies = {
        "scaling": {"cpu_1000": 1, "cpu_10000": 12.1, "peak_memory": 499e6},
        "asleep": {"cpu_alone": 1, "cpu_among": 1.9, "sleepers": 10000},
        "threads": {"wall_1": 2, "wall_2": 1.5, "same_bits": False},
    }
    assert [v.holds for _, v in verdicts(Results(studies=studies))] == [False, True, True, False]


def test_the_tables_survive_json_and_say_what_did_not_run():
    results = [*pair("pile", {}, {}, cost=1.2), Result("pile", "rapier", refusal="no cones")]
    found = Results(["Python"], {"pybullet": "no wheel"}, results)
    assert Results.from_json(found.to_json()) == found
    lines = report(found).splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "|" in line]
    assert rows[3][:8] == ["pile", "rigidkit", "1.200", "0.900", "2.50x", "2", "46.1", "3.0"]
    assert rows[4][:3] == ["pile", "rapier", "cannot run: no cones"]
    assert len({len(row) for row in rows}) == 1
    assert "pybullet was not run: no wheel." in lines


@pytest.mark.parametrize(
    ("repeat", "seconds", "expected"),
    [(2, 99, "abba"), (3, 15, "abbb"), (3, 1, "ab"), (1, 99, "ab")],
)
def test_all_run_once_and_the_cheap_are_repeated_first_while_they_fit(repeat, seconds, expected):
    done = ""

    def clock():
        return 10 * done.count("a") + done.count("b")

    for name in schedule("ab", repeat, seconds, clock):
        done += name
    assert done == expected


def test_the_least_time_is_kept():
    found, times = Results(), iter([3.0, 2.0, 4.0])
    poses = np.tile([0, 0, 0.5, 0, 0, 0, 1], (2, 1, 1))
    engine = SimpleNamespace(
        simulate=lambda setup: Recording.of_dynamic(setup, poses, next(times), 1)
    )
    for _ in range(3):
        run_scene("box1", "peer", engine, found)
    (result,) = found.results
    assert (result.cost, result.stepping, result.runs) == pytest.approx((2 / 10, 24 / 239, 3))


def test_an_absent_peer_is_reported(monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    monkeypatch.delitem(sys.modules, "engines.pybullet", raising=False)
    found = Results()
    assert list(load_engines(["pybullet", "rigidkit"], found)) == ["rigidkit"]
    assert list(found.absent) == ["pybullet"]


def test_the_plot_marks_each_cost_in_its_scenes_row():
    pytest.importorskip("matplotlib")
    from plot import draw

    (axes,) = draw(Results(results=pair("a", {}, {}) + pair("b", {}, {}, cost=6))).axes
    marks = {each.get_label(): each.get_offsets().tolist() for each in axes.collections}
    assert marks == {"RigidKit": [[1, 0], [6, 1]], "Blender's bake": [[3, 0], [3, 1]]}
    assert [text.get_text() for text in axes.texts[:2]] == ["3.0x faster", "2.0x slower"]


@pytest.mark.blender
def test_the_command_prints_only_json_and_writes_the_same(tmp_path):
    command = [sys.executable, ROOT / "benchmarks" / "run.py", "tunnel5", "--json", "--repeat", "2"]
    command += ["-o", tmp_path / "run.json", "--engines", "blender", "rigidkit"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run.json").read_text(encoding="utf-8") == done.stdout
    blender, ours = json.loads(done.stdout)["results"]
    assert (blender["engine"], ours["engine"]) == ("blender", "rigidkit")
    assert ours["speed"] == pytest.approx(blender["cost"] / ours["cost"])
    assert (ours["grade"]["lost"], ours["runs"]) == (0, 2)
