"""Where a Reading parts from what it should be. Each function yields sentences."""

import numpy as np

from .scenes.answers import NEAR

DRAWN = 0.001  # m: a drawn mesh suffers nothing but rounding


def wrong_answers(reading, answers, scene):
    starts = {entry.name: entry for entry in scene.bodies}
    for name, answer in answers.items():
        yield from (f"{name}: {f}" for f in answer.faults(reading.bodies[name], starts[name]))


def _wrong_bounds(what, found, expected, allowed):
    if found.keys() != expected.keys():
        yield f"{what}: there are {sorted(found)}, and should be {sorted(expected)}"
    for name in found.keys() & expected.keys():
        if not np.allclose(found[name], expected[name], rtol=0, atol=allowed):
            spans = (np.round(each[name], 3).tolist() for each in (found, expected))
            yield "{}: its {} span {}, and should span {}".format(name, what, *spans)


def wrong_start(reading, scene, meshes):
    """`meshes` are Blender's bounds by name. The scene's colliders must fit them tightly."""
    if reading.drawn is not None:
        seen = {entry.name: meshes[entry.name] for entry in scene.entries if entry.visual}
        yield from _wrong_bounds("meshes", reading.drawn, seen, DRAWN)
    if reading.colliders is not None:
        solid = {entry.name: meshes[entry.name] for entry in scene.bodies}
        yield from _wrong_bounds("colliders", reading.colliders, solid, NEAR)
