"""RigidKit at its defaults, with sleep off."""

from __future__ import annotations

import time

import numpy as np

from grading import FRAME_RATE, Recording, frame_count
from rigidkit import __version__
from rigidkit.engine import World
from scenes import Setup

from . import CannotRun


def version() -> str:
    return f"RigidKit {__version__}, NumPy {np.__version__}"


def simulate(setup: Setup) -> Recording:
    """The time covers making the world and storing each frame's poses, as a bake does."""
    if setup.pivots:
        raise CannotRun("it has no joints")
    positions = np.empty((frame_count(setup), len(setup.bodies), 3))
    rotations = np.empty((frame_count(setup), len(setup.bodies), 4))
    start = time.process_time()
    world = World(sleep=False)
    for body in setup.bodies:
        world.add(body)
    for frame in range(frame_count(setup)):
        world.step(1 / FRAME_RATE)
        positions[frame], rotations[frame] = world.poses()
    return Recording(positions, rotations, time.process_time() - start)
