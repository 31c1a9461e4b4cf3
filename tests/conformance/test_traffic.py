"""The scenes of the controllers' benchmark hold what it says, and all of it moves."""

import math

from pytest import approx

from controllers import STAGES, measure
from stages import sample
from traffic import SCENES, TRACK


def test_all_are_there_and_moving():
    level = sample("level")
    lanes, crowd = SCENES["lanes"](level), SCENES["crowd"](level)
    for traffic in (lanes, crowd):
        assert [len(group) for group in traffic.controllers().values()] == [100, 4, 1]
    run = measure(lanes, 1)
    assert (run.moving, run.lost) == (1, 0)
    assert run.speeds["actors"] == approx(2, rel=0.03)
    assert min(run.speeds.values()) > 1.9
    assert all(run.stages[stage] > 0 for stage in STAGES)
    assert sum(run.stages.values()) < sum(run.ticks)
    radii = [math.hypot(*car.body.position[:2]) for car in lanes.cars]
    assert radii == approx([TRACK] * 4, abs=0.7)
    assert measure(crowd, 0.2).moving > 0.6
