"""The controllers' benchmark: that its scenes are what it says, and its verdict."""

import math
import os

import pytest
from pytest import approx

from controllers import Run, measure, report, sample_level
from traffic import SCENES, TRACK


@pytest.mark.parametrize(("cost", "verdict"), [(0.016, "1.04x | yes"), (0.017, "0.98x | **no**")])
def test_the_verdict_is_against_real_time(cost, verdict):
    run = Run([cost] * 10, {"Governors": 0.005, "Solver": 0.04}, 60, {"actors": 2}, 1, 0)
    text = report({"lanes": run})
    assert f"| lanes | {verdict} |" in text
    assert f"| lanes | 0.50 | 0.00 | 0.00 | 0.00 | 4.00 | {1000 * cost - 4.5:.2f} |" in text


@pytest.mark.blender
@pytest.mark.skipif(not os.environ.get("RIGIDKIT_READERS"), reason="slow: set RIGIDKIT_READERS=1")
def test_all_are_there_and_moving():
    level = sample_level()
    lanes, crowd = SCENES["lanes"](level), SCENES["crowd"](level)
    for traffic in (lanes, crowd):
        assert [len(group) for group in traffic.controllers().values()] == [100, 4, 1]
    run = measure(lanes, 1)
    assert (run.moving, run.lost) == (1, 0)
    assert run.speeds["actors"] == approx(2, rel=0.03)
    assert min(run.speeds.values()) > 1.9
    assert all(spent > 0 for spent in run.stages.values())
    assert sum(run.stages.values()) < sum(run.ticks)
    radii = [math.hypot(*car.body.position[:2]) for car in lanes.cars]
    assert radii == approx([TRACK] * 4, abs=0.7)
    assert measure(crowd, 0.2).moving > 0.6
