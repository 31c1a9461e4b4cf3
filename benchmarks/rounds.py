"""Running scenes and studies in rounds, and keeping the least time of each."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType

from engines import CannotRun
from grading import FRAME_RATE, frame_count, grade
from results import Result, Results
from scenes import SCENES
from studies import STUDIES


@contextmanager
def one_core() -> Iterator[None]:
    """Blender's task pool heeds only this, both as it starts and as it runs."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def schedule(
    names: Sequence[str], repeat: int, seconds: float, clock: Callable[[], float] = time.monotonic
) -> Iterator[str]:
    """Every name once; then, while they fit, more rounds for whichever has had the least time."""
    end = clock() + seconds
    taken: dict[str, list[float]] = {name: [] for name in names}
    while True:
        left = end - clock()
        due = [
            name
            for name, times in taken.items()
            if not times or (len(times) < repeat and min(times) < left)
        ]
        if not due:
            return
        name, start = min(due, key=lambda name: sum(taken[name])), clock()
        yield name
        taken[name].append(clock() - start)


def run_study(name: str, found: Results) -> None:
    figures = STUDIES[name]()
    earlier = found.studies.get(name, figures)
    found.studies[name] = {key: min(value, earlier[key]) for key, value in figures.items()}


def run_scene(scene: str, name: str, engine: ModuleType, found: Results) -> None:
    """One more run. Only the first is graded: every engine here repeats its own motion."""
    if any((r.scene, r.engine) == (scene, name) and r.refusal for r in found.results):
        return
    setup = SCENES[scene]()  # made anew, so that no run finds another's hulls ready
    try:
        with one_core():
            recording = engine.simulate(setup)
    except CannotRun as reason:
        found.results.append(Result(scene, name, refusal=str(reason)))
        return
    cost = recording.cpu_seconds / setup.seconds
    later = (frame_count(setup) - 1) / FRAME_RATE
    stepping = (recording.cpu_seconds - recording.start_seconds) / later
    earlier = found.find(scene, name)
    if earlier is None:
        found.results.append(Result(scene, name, cost, stepping, grade(setup, recording)))
    else:
        found.results[found.results.index(earlier)] = replace(
            earlier,
            cost=min(cost, earlier.cost),
            stepping=min(stepping, earlier.stepping),
            runs=earlier.runs + 1,
        )
