"""Time 100 governed actors, 4 vehicles and a character on the sample level, against real time."""

from __future__ import annotations

import argparse
import math
import os
import time
from dataclasses import dataclass

if __name__ == "__main__":  # NumPy counts its threads as it is imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

import numpy as np

from report import table
from run import machine
from stages import clock_stages, sample
from traffic import SCENES, Traffic

STAGES = ("Governors", "Vehicles", "Characters", "Collision", "Solver")
WARM_UP = 1.0  # s, not timed: all come down to the ground, and up to speed
MOVING = 0.5  # m/s


@dataclass(frozen=True)
class Run:
    ticks: list[float]  # CPU seconds of each, with the game's own steering
    stages: dict[str, float]  # CPU seconds of all ticks
    rate: float  # ticks a second
    speeds: dict[str, float]  # m/s: the mean, of the actors, the vehicles and the character
    moving: float  # the share of the actors that move, on average
    lost: int  # bodies that ended under the island

    @property
    def real_time(self) -> float:
        return len(self.ticks) / self.rate / sum(self.ticks)


def measure(traffic: Traffic, seconds: float) -> Run:
    rate = traffic.world.settings.tick_rate
    for _ in range(round(WARM_UP * rate)):
        traffic.tick()
    stages, ticks, places = clock_stages(traffic.world), [], []
    for _ in range(max(2, round(seconds * rate))):
        start = time.process_time()
        traffic.tick()
        ticks.append(time.process_time() - start)
        places.append(traffic.world.poses()[0])

    speed = np.linalg.norm(np.diff(places, axis=0), axis=2) * rate
    row = {body: index for index, body in enumerate(traffic.world.bodies)}
    groups = {
        name: [row[each.body] for each in controllers]
        for name, controllers in traffic.controllers().items()
    }
    speeds = {name: float(speed[:, rows].mean()) for name, rows in groups.items()}
    moving = float((speed[:, groups["actors"]] > MOVING).mean())
    lost = sum(int((places[-1][rows, 2] < -2).sum()) for rows in groups.values())
    return Run(ticks, dict(stages), rate, speeds, moving, lost)


def report(runs: dict[str, Run]) -> str:
    verdicts, costs = [], []
    for name, run in runs.items():
        speeds = ", ".join(f"{speed:.1f}" for speed in run.speeds.values())
        holds = "yes" if run.real_time >= 1 else "**no**"
        motion = speeds, f"{run.moving:.0%}", str(run.lost)
        verdicts.append([name, f"{run.real_time:.2f}x", holds, *motion])
        stages = [run.stages.get(stage, 0) for stage in STAGES]
        means = np.array([*stages, sum(run.ticks) - sum(stages), sum(run.ticks)]) / len(run.ticks)
        times = *means, np.percentile(run.ticks, 99)
        costs.append([name, *(f"{1000 * each:.2f}" for each in times)])
    speeds = "Mean m/s: actors, vehicles, character"
    return "\n\n".join(
        [
            table(["Scene", "Real time", "Holds", speeds, "Actors moving", "Lost"], verdicts),
            table(["ms a tick", *STAGES, "Other", "All", "99th percentile"], costs),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(SCENES)}, or all")
    parser.add_argument("--seconds", type=float, default=20, help="to simulate; default: 20")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenes).difference(SCENES):
        parser.error(f"there is no scene {min(unknown)!r}. Choose from: {', '.join(SCENES)}.")
    if not 0 < arguments.seconds < math.inf:
        parser.error("--seconds must be above zero")
    level, names = sample("level"), arguments.scenes or SCENES
    print(report({name: measure(SCENES[name](level), arguments.seconds) for name in names}))
    print(f"\nNumPy {np.__version__}; {machine()}.")


if __name__ == "__main__":
    main()
