"""Export many small files as one batch, with a Blender for each, and again with nothing changed."""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from report import table
from run import check_output, machine, write_whole

SPEED_UP, REBUILD_SHARE = 5, 1 / 20  # the targets
REBUILDS = 5
# Blender's meshes and the shape that each gets. A hull takes far longer to fit than the others, and
# no batch can spare that time.
PRIMITIVES = {"cube": "BOX", "uv_sphere": "SPHERE", "cylinder": "CYLINDER"}
SETS = {"primitives": PRIMITIVES, "hulls": PRIMITIVES | {"monkey": "CONVEX_HULL"}}
COMMAND = [sys.executable, "-P", "-m", "rigidkit", "export"]

# The least that one Blender for each file can do: no command around it, no record, no slow exit.
ONE_FILE = """
import os, sys
from pathlib import Path
import bpy
from rigidkit.addon.files import add_cloth, read_file
from rigidkit.addon.visuals import BlenderPainter
from rigidkit.exporter import outputs, pipeline
from rigidkit.exporter.formats.atomic import write_all

path, folder = map(Path, sys.argv[1:])
source = add_cloth(read_file(path), None, lambda share: None)
contents, _ = pipeline.draft(source, pipeline.DEFAULT_FORMATS).finish(path.stem, BlenderPainter)
write_all(outputs.placed(contents, folder, path.stem))
os._exit(0)
"""
# As sitecustomize, this runs in the command and in every process that it starts.
WITNESS = """
import os, sys

def note(event, arguments):
    if event == "import" and arguments[0] in ("bpy", "numpy"):
        with open(os.path.join(os.path.dirname(__file__), "imported"), "a") as file:
            print(arguments[0], file=file)

sys.addaudithook(note)
"""


@dataclass(frozen=True)
class Figures:
    name: str  # of the set
    files: int
    jobs: int
    apart: float  # s on the clock, as are the next two
    batch: float
    rebuild: float
    skipped: int  # in the rebuild that skipped the fewest
    imported: list[str]  # of bpy and NumPy, by a rebuild
    same: bool  # whether both ways wrote the same bytes
    versions: list[str]


def author(folder: Path, shapes: dict[str, str], count: int) -> None:
    """Each file is a floor and 4 to 12 rigid bodies, by its own seed. Ends the process."""
    import bpy

    for index in range(count):
        chance = random.Random(index)
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.ops.mesh.primitive_plane_add(size=40)
        bpy.ops.rigidbody.object_add(type="PASSIVE")
        for place in range(chance.randint(4, 12)):
            kind = chance.choice(list(shapes))
            getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=(3 * place - 17, 0, 1))
            bpy.context.object.scale = [chance.uniform(0.2, 1)] * 3
            bpy.ops.rigidbody.object_add()
            bpy.context.object.rigid_body.collision_shape = shapes[kind]
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"room_{index:03}.blend"))
    os._exit(0)


def timed(line: list[object], **variables: str) -> tuple[float, str]:
    began = time.perf_counter()
    done = subprocess.run(
        list(map(str, line)), env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"A step failed:\n{done.stderr}")
    return time.perf_counter() - began, done.stdout


def imports_of(line: list[object], folder: Path) -> list[str]:
    """Which of bpy and NumPy the command, or any process under it, imports."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(WITNESS)
    (folder / "imported").touch()
    paths = filter(None, (str(folder), os.environ.get("PYTHONPATH")))
    timed(line, PYTHONPATH=os.pathsep.join(paths))
    return sorted(set((folder / "imported").read_text().split()))


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def measure(work: Path, name: str, count: int, jobs: int) -> Figures:
    inputs, apart, together = work / "in", work / "apart", work / "together"
    inputs.mkdir(parents=True)
    timed([sys.executable, __file__, name, "--files", count, "--author", inputs])
    files = sorted(inputs.iterdir())
    # This warms the disk and compiles the modules for both, and proves that the witness can see.
    if "bpy" not in imports_of([*COMMAND, files[0], "-o", work / "warm"], work / "control"):
        sys.exit("The witness of imports did not see a first build import bpy.")

    began = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(timed, ([sys.executable, "-P", "-c", ONE_FILE, one, apart] for one in files)))
    alone = time.perf_counter() - began

    line: list[object] = [*COMMAND, inputs, "-o", together, "--jobs", jobs, "--json"]
    batch, _ = timed(line)
    rebuilds = [timed(line) for _ in range(REBUILDS)]
    return Figures(
        name=name,
        files=count,
        jobs=jobs,
        apart=alone,
        batch=batch,
        rebuild=statistics.median(seconds for seconds, _ in rebuilds),
        skipped=min(sum(one["skipped"] for one in json.loads(out)["files"]) for _, out in rebuilds),
        imported=imports_of(line, work / "witness"),
        same=len(contents(apart)) == 2 * count and contents(apart) == contents(together),
        versions=[f"Blender {version('bpy')}", machine()],
    )


def verdicts(found: Figures) -> list[tuple[str, str, bool]]:
    speed_up, share = found.apart / found.batch, found.rebuild / found.batch
    return [
        (
            f"{SPEED_UP} times as fast as a Blender for each file",
            f"{speed_up:.1f} times ({found.batch:.2f} s against {found.apart:.1f})",
            speed_up >= SPEED_UP,
        ),
        ("the same bytes as those give", "the same" if found.same else "others", found.same),
        (
            "a rebuild in a twentieth of the first build",
            f"1/{1 / share:.1f} ({found.rebuild:.3f} s; {found.skipped} skipped)",
            share < REBUILD_SHARE and found.skipped == found.files,
        ),
        (
            "a rebuild never imports bpy",
            " and ".join(found.imported) or "neither bpy nor NumPy",
            "bpy" not in found.imported,
        ),
    ]


def report(found: Figures) -> str:
    answers = {True: "yes", False: "**no**"}
    rows = [(target, measured, answers[holds]) for target, measured, holds in verdicts(found)]
    size = f"{found.name.capitalize()}: {found.files} files, {found.jobs} at a time"
    setting = f"{'; '.join([size, *found.versions])}."
    return f"{setting}\n\n{table(('Target', 'Measured', 'Holds'), rows)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)} (default: all)")
    add("--files", type=int, default=100, help="how many (default: 100)")
    add("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="at a time, in both ways")
    add("-o", "--output", type=Path, help="also write the figures there, as JSON")
    add("--author", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if min(arguments.files, arguments.jobs) < 1:
        parser.error("--files and --jobs must be at least 1")
    names = list(dict.fromkeys(arguments.sets or SETS))
    if not SETS.keys() >= set(names):
        parser.error(f"the sets are {', '.join(SETS)}")
    if arguments.author:
        author(arguments.author, SETS[names[0]], arguments.files)
    check_output(parser, arguments.output)
    with tempfile.TemporaryDirectory() as work:
        # Compiled modules are kept, as in any installation: else each Blender would compile anew.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", os.path.join(work, "compiled"))
        found = [measure(Path(work, one), one, arguments.files, arguments.jobs) for one in names]
    if arguments.output:
        write_whole(arguments.output, json.dumps(list(map(asdict, found)), indent=1))
    print("\n\n".join(map(report, found)))


if __name__ == "__main__":
    main()
