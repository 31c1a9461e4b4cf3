"""The editor's benchmark: its verdicts, its clock and its command."""

import json
import subprocess
import sys
import time

import pytest

from conftest import ROOT
from editing.clock import Clock
from editing.figures import Figures, report, verdicts
from scenes import SCENES, pile_of


def figures(blender, showing, large):
    levels = [
        {"objects": 100, "panels": 0.001, "move": 0.002, "release": 0.003},
        {"objects": 10_000, **dict(zip(("panels", "move", "release"), large, strict=True))},
    ]
    preview = {"engine": 0.010, "showing": showing, "overlay": 0.001}
    return Figures(1000, 100, ["Python"], {"rigidkit": 2, "blender": blender}, preview, levels)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (figures(61, 0.0039, (0.0019, 0.0039, 0.0059)), [True] * 5),
        (figures(59, 0.0041, (0.0021, 0.0041, 0.0061)), [False] * 5),
        (Figures(1000, 100, []), []),
    ],
)
def test_an_editor_verdict_follows_its_target(found, expected):
    assert [verdict.holds for verdict in verdicts(found)] == expected
    assert report(found).count("**no**") == expected.count(False)


def test_the_clock_counts_no_second_twice(monkeypatch):
    monkeypatch.setattr(time, "thread_time", iter([0, 1, 3, 4, 8, 15]).__next__)
    clock = Clock()
    inner = clock.timed(lambda: None, "inner")
    clock.timed(lambda: (inner(), inner()), "outer")()
    assert clock.take() == {"inner": 2 + 4, "outer": 15 - 6}
    assert clock.take() == {}


def test_the_editors_pile_is_that_of_the_engines_benchmark():
    assert pile_of(1000) == SCENES["pile1000"]()
    assert pile_of(30).dynamic().sum() == 30


@pytest.mark.blender
def test_the_command_times_both_bakes(tmp_path):
    command = [sys.executable, ROOT / "benchmarks" / "editor.py", "bake", "--size", "0.01"]
    command += ["-o", tmp_path / "run.json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    found = Figures(**json.loads((tmp_path / "run.json").read_text(encoding="utf-8")))
    assert done.stdout == f"{report(found)}\n"
    assert (found.bodies, found.frames) == (10, 5)
    assert min(found.bake["rigidkit"], found.bake["blender"]) > 0
