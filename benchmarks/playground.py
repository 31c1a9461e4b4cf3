"""Time the playground sample, which has every kind of body at once, against real time."""

from __future__ import annotations

import argparse
import os
import time
from collections import Counter
from dataclasses import dataclass

if __name__ == "__main__":  # NumPy counts its threads as it is imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

import numpy as np

from report import table
from rigidkit.engine import CharacterHandle
from rigidkit.exporter import Scene
from run import machine
from stages import clock_stages, sample

STAGES = {
    "Water": ("Waters",),
    "Air, fields, blasts": ("Atmosphere", "Fields", "Explosions"),
    "Rope, cloth": ("SoftBodies",),
    "Fracture": ("Fractures",),
    "Character": ("Characters",),
    "Collision": ("Collision",),
    "Solver": ("Solver",),
}
STROLL = 1.5  # m/s at which the hero walks, and turns about every second


@dataclass(frozen=True)
class Second:
    ticks: list[float]  # CPU seconds of each
    stages: dict[str, float]  # CPU seconds of them all
    awake: int  # bodies, at its end
    events: Counter[str]


def measure(scene: Scene, seconds: int, walk: bool = False) -> list[Second]:
    """From the very first tick: nothing is warmed up."""
    world, rate = scene.world(), round(scene.settings.tick_rate)
    spent, run = clock_stages(world), []
    hero = next(each for each in world.controllers if isinstance(each, CharacterHandle))
    for second in range(seconds):
        if walk:
            hero.target = (-STROLL if second % 2 else STROLL, 0, 0)
        ticks, events = [], Counter[str]()
        for _ in range(rate):
            start = time.process_time()
            world.step(1 / rate)
            ticks.append(time.process_time() - start)
            events.update(event.kind for event in world.events)
        run.append(Second(ticks, dict(spent), len(world._simulation.awake), events))
        spent.clear()
    return run


def report(run: list[Second]) -> str:
    rows = []
    for number, second in enumerate(run, 1):
        stages = [sum(second.stages.get(name, 0) for name in names) for names in STAGES.values()]
        spent = sum(second.ticks)
        means = np.array([*stages, spent - sum(stages), spent]) / len(second.ticks)
        times = (f"{1000 * each:.1f}" for each in (*means, max(second.ticks)))
        rows.append([str(number), str(second.awake), *times, f"{1 / spent:.2f}x"])
    heads = ["Second", "Awake", *STAGES, "Other", "All", "Longest", "Real time"]
    spans = [sum(second.ticks) for second in run]
    events = sum((second.events for second in run), Counter[str]())
    return (
        f"Milliseconds a tick:\n\n{table(heads, rows)}\n\n"
        f"In all {len(run) / sum(spans):.2f}x real time, and {1 / max(spans):.2f}x in the busiest "
        f"second: it {'holds' if max(spans) <= 1 else '**does not hold**'}.\n"
        f"Events: {', '.join(f'{count} {kind}' for kind, count in sorted(events.items()))}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=8, help="to simulate; default: 8")
    parser.add_argument("--walk", action="store_true", help="also walk the hero to and fro")
    arguments = parser.parse_args()
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    print(report(measure(sample("playground"), arguments.seconds, arguments.walk)))
    print(f"\nNumPy {np.__version__}; {machine()}.")


if __name__ == "__main__":
    main()
