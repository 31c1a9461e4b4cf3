"""sample_blends/playground.blend: all that its benchmark times does happen in it."""

import numpy as np
from pytest import approx

from playground import STAGES, measure, report
from stages import sample


def test_everything_is_at_work_at_once():
    scene = sample("playground")
    run = measure(scene, 2)
    assert run[1].events["explosion"] == run[1].events["fracture"] == 1
    assert run[1].awake >= 25  # the doll's limbs, the wall's pieces, and what floats
    assert all(run[1].stages[name] > 0 for names in STAGES.values() for name in names)
    assert "busiest second" in report(run)

    world = scene.world()
    world.step(6)
    pond = next(each for each in world.surroundings if hasattr(each, "displaced_by"))
    for name in "Ball", "Crate":
        assert 1000 * pond.displaced_by(name) == approx(world[name].definition.mass, rel=0.1)
    assert world["Doll/Hips"].position[2] < 1.5  # it started at 3.4 m
    assert world["Load"].position[2] > 1  # the rope holds it
    banner = max(world.soft_bodies, key=lambda each: len(each.positions))
    assert np.ptp(banner.positions[:, 0]) > 1.2  # of 1.8 m: the wind holds it out
    assert world.poses()[0][:, 2].min() > -2  # nothing fell off the island
