"""How RigidKit's cost follows the number of bodies, of sleepers and of threads.

Each study returns its figures by name. Of repeated runs, the least of each is kept.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engines.rigidkit import build
from rigidkit.engine import World
from scenes import CUBE, GROUND, SCENES, pile
from setups import loose

Figures = dict[str, float]


def peak_memory() -> int | None:
    """The most bytes that this process has held; None on Windows."""
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def scaling() -> Figures:
    """Piles five deep fall for three seconds. Building the world is counted."""
    figures = {}
    for counts in ((20, 10, 5), (50, 40, 5)):
        setup = pile(counts, seconds=3)
        start = time.process_time()
        build(setup, sleep=False).step(setup.seconds)
        figures[f"cpu_{len(setup.bodies) - 1}"] = time.process_time() - start
    if peak := peak_memory():
        figures["peak_memory"] = peak
    return figures


def asleep() -> Figures:
    """Ten cubes fall on bare ground, and amid 5,000 stacks of two that have fallen asleep."""
    spots = [(2 * x, 2 * y) for x in range(-40, 41) for y in range(-40, 41)]
    spots = [spot for spot in spots if max(map(abs, spot)) > 14]
    spots = sorted(spots, key=lambda spot: max(map(abs, spot)))[:5000]
    figures = {}
    for name, places in (("alone", []), ("among", spots)):
        world = World()
        world.add(GROUND)
        sleepers = [world.add(loose(CUBE, (x, y, z))) for x, y in places for z in (0.5, 1.5)]
        world.step(1)
        for body in pile((1, 2, 5), seconds=0).bodies[1:]:
            world.add(replace(body, can_sleep=False))
        world.step(1 / 60)  # takes them in
        start = time.process_time()
        for _ in range(300):
            world.step(1 / 60)
        figures[f"cpu_{name}"] = time.process_time() - start
    return figures | {"sleepers": sum(body.asleep for body in sleepers)}


def threads() -> Figures:
    """The first two and a half seconds of pile5000, by the clock on the wall."""
    setup = SCENES["pile5000"]()
    figures, poses = {}, []
    for count in (1, 2):
        start = time.perf_counter()
        world = build(setup, sleep=False, threads=count)
        world.step(2.5)
        figures[f"wall_{count}"] = time.perf_counter() - start
        poses.append(np.hstack(world.poses()).tobytes())
    return figures | {"same_bits": poses[0] == poses[1]}


STUDIES: dict[str, Callable[[], Figures]] = {
    "scaling": scaling,
    "asleep": asleep,
    "threads": threads,
}
