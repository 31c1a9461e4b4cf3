"""Run scenes in Blender's bake and in RigidKit, on one thread, and print speed and quality."""

from __future__ import annotations

import argparse
import importlib
import json
import os
import platform
import sys
from dataclasses import asdict
from types import ModuleType
from typing import TextIO

if __name__ == "__main__":  # NumPy and Blender count their threads as they are imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"
    if sys.platform == "linux":  # Blender's task pool heeds only this
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

from engines import NAMES, CannotRun
from grading import grade
from report import Result, speed, table
from scenes import SCENES

USUAL_SCENES = (
    "col20",
    "heavy100",
    "pyr210",
    "wall1000",
    "pile1000",
    "spheres1000",
    "hulls300",
    "chain100",
    "tunnel150",
)


def measure(scene: str, name: str, engine: ModuleType) -> Result:
    setup = SCENES[scene]()  # made anew, so that no engine finds another's hulls ready
    try:
        recording = engine.simulate(setup)
    except CannotRun as reason:
        return Result(scene, name, refusal=str(reason))
    return Result(scene, name, recording.cpu_seconds / setup.seconds, grade(setup, recording))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Scenes: {', '.join(SCENES)}.")
    parser.add_argument(
        "scenes",
        nargs="*",
        metavar="SCENE",
        default=USUAL_SCENES,
        help=f"default: {' '.join(USUAL_SCENES)}",
    )
    parser.add_argument("--engines", nargs="+", choices=NAMES, default=NAMES, help="default: all")
    parser.add_argument("--json", action="store_true", help="print JSON, in metres and seconds")
    arguments = parser.parse_args()
    for scene in arguments.scenes:
        if scene not in SCENES:
            parser.error(f"there is no scene {scene!r}; choose from {', '.join(SCENES)}")
    return arguments


def private_output() -> TextIO:
    """Standard output for us alone: Blender prints a line there for each frame that it bakes."""
    output = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return output


def main() -> None:
    arguments = parse_arguments()
    with private_output() as output:
        try:
            engines = {n: importlib.import_module(f"engines.{n}") for n in arguments.engines}
        except ImportError as error:
            sys.exit(f"An engine cannot be loaded: {error}. Install it, or choose with --engines.")
        results = []
        for scene in arguments.scenes:
            for name, engine in engines.items():
                print(f"{scene} in {name}", file=sys.stderr)
                results.append(measure(scene, name, engine))
        versions = [engine.version() for engine in engines.values()]
        versions.append(f"Python {platform.python_version()} on {platform.machine()}")
        if arguments.json:
            rows = [asdict(result) | {"speed": speed(result, results)} for result in results]
            print(json.dumps({"versions": versions, "results": rows}, indent=2), file=output)
        else:
            print(f"{table(results)}\n\n{'; '.join(versions)}.", file=output)


if __name__ == "__main__":
    main()
