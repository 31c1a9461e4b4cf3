"""Scenes with known answers, exported by the command to every target and run in every reader."""

from functools import cache

import numpy as np
import pytest

from . import readers
from .readers import State
from .scenes import SCENES
from .scenes.answers import NEAR, SECONDS, Rests
from .workshop import extents

READERS = readers.every()
DRAWN = 0.001  # m: a drawn mesh suffers nothing but rounding


@pytest.fixture(scope="module")
def authored(workshop):
    """Each scene's file, and the bounds of its meshes as Blender has them."""
    return {
        name: (workshop.author(name, known.build), extents(workshop.bpy.context.scene))
        for name, known in SCENES.items()
    }


@pytest.fixture(scope="module")
def exports(workshop, authored):
    formats = {module.FORMAT for module in READERS.values()}
    return workshop.export([path for path, _ in authored.values()], sorted(formats))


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


@pytest.fixture(scope="module", params=READERS)
def readings(request, reader, exports):
    module = reader(request.param)
    files = [export.file(module.FORMAT) for export in exports.values()]
    return dict(zip(exports, module.read(files, SECONDS), strict=True))


def wrong_answers(reading, answers, scene):
    starts = {entry.name: entry for entry in scene.bodies}
    for name, answer in answers.items():
        yield from (f"{name}: {f}" for f in answer.faults(reading.bodies[name], starts[name]))


def wrong_bounds(what, found, expected, allowed):
    if found.keys() != expected.keys():
        yield f"{what}: there are {sorted(found)}, and should be {sorted(expected)}"
    for name in found.keys() & expected.keys():
        if not np.allclose(found[name], expected[name], rtol=0, atol=allowed):
            spans = (np.round(each[name], 3).tolist() for each in (found, expected))
            yield "{}: its {} span {}, and should span {}".format(name, what, *spans)


@pytest.mark.parametrize("name", SCENES)
def test_our_engine_gives_the_answer(name, ours, exports):
    assert list(wrong_answers(ours(name), SCENES[name].answers, exports[name].scene())) == []
    assert ours(name).overlaps == SCENES[name].overlaps


@pytest.mark.parametrize("name", SCENES)
def test_a_reader_gives_the_answer(name, readings, authored, exports, ours):
    reading, known, scene = readings[name], SCENES[name], exports[name].scene()
    assert reading.complaints == []
    faults, meshes = [], authored[name][1]
    if reading.drawn is not None:
        seen = {entry.name: meshes[entry.name] for entry in scene.entries if entry.visual}
        faults += wrong_bounds("meshes", reading.drawn, seen, DRAWN)
    if reading.colliders is not None:
        solid = {entry.name: meshes[entry.name] for entry in scene.bodies}
        faults += wrong_bounds("colliders", reading.colliders, solid, NEAR)
    if reading.simulated:
        faults += wrong_answers(reading, known.answers, scene)
        for body, answer in known.answers.items():
            gap = np.subtract(reading.bodies[body].position, ours(name).bodies[body].position)
            if isinstance(answer, Rests) and np.linalg.norm(gap) > NEAR:
                faults.append(f"{body} rests {np.round(gap, 3)} from where our engine has it")
        if reading.overlaps is not None and reading.overlaps != known.overlaps:
            faults.append(f"the overlaps are {reading.overlaps}, and should be {known.overlaps}")
    assert not faults, "\n".join(faults)
