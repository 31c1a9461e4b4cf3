"""For the benchmarks of real time: a sample as a game gets it, and a clock on each stage."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rigidkit.engine import World
from rigidkit.exporter import Scene, load

SAMPLES = Path(__file__).resolve().parent.parent / "sample_blends"


def sample(name: str) -> Scene:
    """Exported by another process, so that this one runs without Blender, as a game would."""
    with tempfile.TemporaryDirectory() as folder:
        path = SAMPLES / f"{name}.blend"
        command = "-m", "rigidkit", "export", str(path), "-o", folder, "--format", "binary"
        done = subprocess.run([sys.executable, *command], capture_output=True, check=False)
        if done.returncode:
            sys.exit(done.stderr.decode(errors="replace"))
        return load(Path(folder) / f"{name}.rkb")


def clock_stages(world: World) -> dict[str, float]:
    """From now on, the CPU seconds of each stage add up in the result."""
    spent: dict[str, float] = defaultdict(float)

    def clocked(stage: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            start = time.process_time()
            result = work(*arguments)
            spent[stage] += time.process_time() - start
            return result

        return run

    simulation = world._current()
    parts = [(simulation, "_collide", "Collision"), (simulation, "_solve", "Solver")]
    for system in simulation.systems.running:
        hooks = "before", "touched", "after"
        parts += [(system, method, type(system).__name__) for method in hooks]
    for owner, method, stage in parts:
        setattr(owner, method, clocked(stage, getattr(owner, method)))
    return spent
