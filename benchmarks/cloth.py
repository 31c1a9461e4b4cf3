"""Bake a flag in Blender, export it, and print the export's time, memory, size and error."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

if __name__ == "__main__":  # NumPy and Blender count their threads as they are imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

import numpy as np
from scipy.spatial import KDTree

import rigidkit
from report import table
from rigidkit.exporter import load
from rounds import one_core
from run import check_output, machine, write_whole

ROWS, FRAMES = 50, 250  # the flag has twice as many columns: 5,000 vertices
TOLERANCES = (1, 5)  # mm
# What each export asks for, and the file whose size counts.
FORMATS = {"json,binary": ".rkb", "gltf": ".glb"}
TIME_SHARE, MEMORY, SIZE_SHARE = 1 / 10, 10**9, 1 / 5  # the targets


@dataclass(frozen=True)
class Export:
    formats: str
    tolerance: int  # mm
    seconds: float  # of CPU
    memory: int  # bytes, at the peak
    size: int  # bytes
    targets: int | None = None  # these two are read from the native file
    error: float | None = None  # m


@dataclass(frozen=True)
class Figures:
    vertices: int
    frames: int
    bake: float  # CPU seconds
    start: float  # those of exporting an empty file, which every export includes
    exports: list[Export]
    versions: list[str]

    @property
    def raw(self) -> int:
        """The bytes of all frames' positions in float32."""
        return 12 * self.vertices * self.frames


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--size", type=float, default=1, help="a share of the vertices and frames, up to 1")
    add("-o", "--output", type=Path, metavar="FILE", help="also write JSON")
    arguments = parser.parse_args()
    if not 0.02 <= arguments.size <= 1:
        parser.error("--size must be from 0.02 to 1")
    if sys.platform == "win32":
        parser.error("it needs Linux or macOS, which tell a program's time and memory")
    check_output(parser, arguments.output)
    return arguments


def run_python(*arguments: object) -> tuple[float, int]:
    """The CPU seconds of a program and of its workers, and the peak bytes of the largest."""
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')}")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit


def warm_up(folder: Path) -> float:
    """Have Python compile the modules, as an installer does. Returns an empty export's seconds."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    command = "-m", "rigidkit", "export", folder / "empty.blend", "-o", folder
    run_python(*command, "--format", ",".join(FORMATS))
    return run_python(*command)[0]


def export(folder: Path, formats: str, tolerance: int, baked: np.ndarray) -> Export:
    print(f"export of {formats} at {tolerance} mm", file=sys.stderr)
    blend = folder / f"{tolerance}.blend"
    cost = run_python("-m", "rigidkit", "export", blend, "-o", folder, "--format", formats)
    path = blend.with_suffix(FORMATS[formats])
    played = compare(path, baked) if path.suffix == ".rkb" else ()
    return Export(formats, tolerance, *cost, path.stat().st_size, *played)


def compare(path: Path, baked: np.ndarray) -> tuple[int, float]:
    """A file's morph targets, and the most that it is off Blender's frames, (F, V, 3)."""
    (clip,) = (entry.clip for entry in load(path).scenery if entry.clip)
    _, order = KDTree(clip.visual.positions).query(baked[0])
    errors = (
        np.linalg.norm(clip.sample(number / clip.frame_rate)[0][order] - frame, axis=1).max()
        for number, frame in enumerate(baked)
    )
    return len(clip.targets), float(max(errors))


def measure(size: float) -> Figures:
    rows, frames = round(ROWS * size**0.5), round(FRAMES * size)
    with tempfile.TemporaryDirectory() as name, one_core():
        folder = Path(name)
        print("bake", file=sys.stderr)
        run_python(Path(__file__).with_name("flag.py"), folder, rows, frames, *TOLERANCES)
        bake = json.loads((folder / "bake.json").read_text(encoding="utf-8"))
        baked = np.load(folder / "frames.npy")
        start = warm_up(folder)
        exports = [export(folder, kind, mm, baked) for kind in FORMATS for mm in TOLERANCES]
    versions = [f"RigidKit {rigidkit.__version__}", f"Blender {bake['version']}", machine()]
    return Figures(baked.shape[1], frames, bake["seconds"], start, exports, versions)


def verdicts(found: Figures) -> list[tuple[str, str, bool]]:
    rows = []
    for one in found.exports:
        kind, share = FORMATS[one.formats], one.seconds / found.bake
        if one.tolerance == min(TOLERANCES):
            measured = f"{share:.1%} ({one.seconds:.2f} s against {found.bake:.1f})"
            rows.append((f"{kind} in a tenth of the bake's time", measured, share <= TIME_SHARE))
        else:
            share = one.size / found.raw
            target = f"{kind} at {one.tolerance} mm a fifth of the raw frames"
            rows.append((target, f"{share:.1%}", share <= SIZE_SHARE))
    peak = max(one.memory for one in found.exports)
    worst = max(1000 * one.error / one.tolerance for one in found.exports if one.error is not None)
    return [
        *rows,
        ("under 1 GB", f"{peak / 1e6:.0f} MB", peak < MEMORY),
        ("every frame within the tolerance", f"{worst:.3f} of it", worst <= 1),
    ]


def report(found: Figures) -> str:
    answers = {True: "yes", False: "**no**"}
    targets = [(target, measured, answers[holds]) for target, measured, holds in verdicts(found)]
    columns = "File", "Tolerance", "CPU s", "Peak MB", "Size, MB", "Of raw", "Targets", "Error, mm"
    rows = [
        (
            FORMATS[one.formats],
            f"{one.tolerance} mm",
            f"{one.seconds:.2f}",
            f"{one.memory / 1e6:.0f}",
            f"{one.size / 1e6:.2f}",
            f"{one.size / found.raw:.1%}",
            "" if one.targets is None else str(one.targets),
            "" if one.error is None else f"{1000 * one.error:.3f}",
        )
        for one in found.exports
    ]
    raw = f"{found.frames} raw frames of {found.vertices:,} vertices take {found.raw / 1e6:.3g} MB."
    start = f"Exporting an empty file, which is mostly starting Blender, takes {found.start:.2f} s."
    tables = table(("Target", "Measured", "Holds"), targets), table(columns, rows)
    return "\n\n".join([*tables, f"{raw} {start}\n\n{'; '.join(found.versions)}."])


def main() -> None:
    arguments = parse_arguments()
    found = measure(arguments.size)
    if arguments.output:
        write_whole(arguments.output, json.dumps(asdict(found), indent=1))
    print(report(found))


if __name__ == "__main__":
    main()
