"""Old games, exported by the command, and one of them run in Godot."""

from pathlib import Path

import numpy as np
import pytest

from . import readers

SAMPLE = Path(__file__).resolve().parents[2] / "sample_blends" / "legacy" / "quarry.blend"
SECONDS = 5


def test_the_flag_overrules_and_a_rebuild_notices_it(workshop):
    counts = [
        len(workshop.export([SAMPLE], ["json"], *flags)["quarry"].scene().bodies)
        for flags in ((), ("--legacy", "no"), ("--legacy=YES",))
    ]
    assert counts == [9, 0, 9]


def test_the_sandbox_runs_in_godot_as_it_does_here(workshop, reader, shared):
    exports = workshop.export([shared / "corpus/legacy/morse/sandbox.blend"], ["godot"])
    reading = readers.read_all(reader("godot"), exports, SECONDS)["sandbox"]
    scene = exports["sandbox"].scene()
    world = scene.world()
    world.step(SECONDS)
    assert reading.complaints == []
    assert reading.bodies.keys() == {entry.name for entry in scene.bodies}
    moving = [entry for entry in scene.bodies if entry.body.motion == "dynamic"]
    assert len(moving) == 8 + 6 + 4  # balls, stools and screens
    for entry in moving:
        there, here = reading.bodies[entry.name].position, world[entry.name].position
        if entry.name.startswith("Ball"):  # they fall on each other, and scatter as chance has it
            assert there[2] == pytest.approx(0.25, abs=0.02), entry.name  # their radius
            assert np.abs(there[:2]).max() < 9, entry.name  # within the fence
        else:
            assert np.linalg.norm(np.subtract(there, here)) < 0.02, entry.name
        assert reading.properties[entry.name] == pytest.approx(
            {name: one.at(0) for name, one in entry.properties.items()}
        )
