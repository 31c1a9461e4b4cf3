"""Run scenes in Blender's bake, RigidKit, pybullet and Rapier, and print speed and quality."""

from __future__ import annotations

import argparse
import importlib
import math
import os
import platform
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import TextIO

if __name__ == "__main__":  # NumPy and Blender count their threads as they are imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

from engines import NAMES
from report import report
from results import Results
from rounds import one_core, run_scene, run_study, schedule
from scenes import SCENES
from studies import STUDIES
from targets import TARGETS


def parse_arguments() -> argparse.Namespace:
    choices = f"Scenes: {', '.join(SCENES)}. Studies of RigidKit alone: {', '.join(STUDIES)}."
    parser = argparse.ArgumentParser(description=__doc__, epilog=choices)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="scenes and studies; default: all with a target")
    add("--engines", nargs="+", choices=NAMES, default=NAMES, help="default: all")
    add("--repeat", type=int, default=1, metavar="N", help="take the least time of N rounds")
    add("--minutes", type=float, default=math.inf, help="repeat only what fits in this time")
    add("-o", "--output", type=Path, metavar="FILE", help="also write JSON, after every round")
    add("--json", action="store_true", help="print JSON instead of tables")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in SCENES and name not in STUDIES:
            parser.error(f"there is no scene or study {name!r}. {choices}")
    if arguments.repeat < 1:
        parser.error("--repeat must be 1 or more")
    check_output(parser, arguments.output)
    return arguments


def check_output(parser: argparse.ArgumentParser, path: Path | None) -> None:
    if path and (path.is_dir() or not path.parent.is_dir()):
        parser.error(f"{path} must name a file in a folder that exists")


def write_whole(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.part")
    draft.write_text(f"{text}\n", encoding="utf-8")
    draft.replace(path)


def private_output() -> TextIO:
    """Standard output for us alone: Blender prints a line there for each frame that it bakes."""
    output = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return output


def load_engines(names: Sequence[str], found: Results) -> dict[str, ModuleType]:
    engines = {}
    for name in names:
        try:
            with one_core():
                engines[name] = importlib.import_module(f"engines.{name}")
        except ImportError as error:
            found.absent[name] = str(error)
            print(f"{name} is absent: {error}", file=sys.stderr)
    found.versions[:0] = [engine.version() for engine in engines.values()]
    return engines


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = models[0] if models else platform.processor() or platform.machine()
    return f"Python {platform.python_version()} on {processor}, {os.cpu_count()} cores"


def main() -> None:
    arguments = parse_arguments()
    names = arguments.names or [*STUDIES, *TARGETS]
    # Studies go first, so that the process's peak memory is not that of another engine.
    names = [name for name in STUDIES if name in names] + [n for n in names if n in SCENES]
    found, engines = Results([machine()]), None
    with private_output() as output:
        for name in schedule(names, arguments.repeat, 60 * arguments.minutes):
            if name in STUDIES:
                print(name, file=sys.stderr)
                run_study(name, found)
            else:
                engines = load_engines(arguments.engines, found) if engines is None else engines
                for label, engine in engines.items():
                    print(f"{name} in {label}", file=sys.stderr)
                    run_scene(name, label, engine, found)
            if arguments.output:
                write_whole(arguments.output, found.to_json())
        print(found.to_json() if arguments.json else report(found), file=output)


if __name__ == "__main__":
    main()
