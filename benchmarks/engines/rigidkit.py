"""RigidKit at its defaults, with sleep off."""

from __future__ import annotations

import time
from typing import Any

import numpy as np

from grading import FRAME_RATE, Recording, frame_count
from rigidkit import __version__
from rigidkit.engine import World
from setups import Setup


def version() -> str:
    return f"RigidKit {__version__}, NumPy {np.__version__}"


def build(setup: Setup, **settings: Any) -> World:
    world = World(**settings)
    for definition in (*setup.bodies, *setup.joints):
        world.add(definition)
    return world


def simulate(setup: Setup) -> Recording:
    positions = np.empty((frame_count(setup), len(setup.bodies), 3))
    rotations = np.empty((frame_count(setup), len(setup.bodies), 4))
    times = [time.process_time()]
    world = build(setup, sleep=False)
    for frame in range(frame_count(setup)):
        world.step(1 / FRAME_RATE)
        positions[frame], rotations[frame] = world.poses()
        times.append(time.process_time())
    return Recording(positions, rotations, times[-1] - times[0], times[1] - times[0])
