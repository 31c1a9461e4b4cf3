"""Scenes with known answers, exported by the command to every target and run in every reader."""

from functools import cache

import numpy as np
import pytest

from . import readers
from .judging import wrong_answers, wrong_start
from .readers import State
from .scenes import SCENES
from .scenes.answers import NEAR, SECONDS, Rests
from .workshop import extents


@pytest.fixture(scope="module")
def authored(workshop):
    """Each scene's file, and the bounds of its meshes as Blender has them."""
    return {
        name: (workshop.author(name, known.build), extents(workshop.bpy.context.scene))
        for name, known in SCENES.items()
    }


@pytest.fixture(scope="module")
def exports(workshop, authored):
    return workshop.export([path for path, _ in authored.values()])


@pytest.fixture(scope="module")
def ours(exports):
    """Gives a scene's end in RigidKit's own engine, as a Reading."""

    @cache
    def run(name):
        scene = exports[name].scene()
        world, overlaps = scene.world(), set()
        triggers = [entry.name for entry in scene.bodies if entry.body.trigger]
        for _ in range(round(SECONDS * 10)):
            world.step(0.1)
            overlaps |= {(one, other.name) for one in triggers for other in world[one].overlaps}
        bodies = {entry.name: world[entry.name] for entry in scene.bodies}
        states = {
            name: State(body.position, body.rotation, body.velocity, body.angular_velocity)
            for name, body in bodies.items()
        }
        return readers.Reading(states, True, overlaps)

    return run


@pytest.fixture(scope="module")
def readings(each_reader, exports):
    return readers.read_all(each_reader, exports, SECONDS)


@pytest.mark.parametrize("name", SCENES)
def test_our_engine_gives_the_answer(name, ours, exports):
    assert list(wrong_answers(ours(name), SCENES[name].answers, exports[name].scene())) == []
    assert ours(name).overlaps == SCENES[name].overlaps


@pytest.mark.parametrize("name", SCENES)
def test_a_reader_gives_the_answer(name, readings, authored, exports, ours):
    reading, known, scene = readings[name], SCENES[name], exports[name].scene()
    assert reading.complaints == []
    faults = list(wrong_start(reading, scene, authored[name][1]))
    if reading.simulated:
        faults += wrong_answers(reading, known.answers, scene)
        for body, answer in known.answers.items():
            gap = np.subtract(reading.bodies[body].position, ours(name).bodies[body].position)
            if isinstance(answer, Rests) and np.linalg.norm(gap) > NEAR:
                faults.append(f"{body} rests {np.round(gap, 3)} from where our engine has it")
        if reading.overlaps is not None and reading.overlaps != known.overlaps:
            faults.append(f"the overlaps are {reading.overlaps}, and should be {known.overlaps}")
    assert not faults, "\n".join(faults)
