"""Time baking, the preview, the panels and the overlay, and print whether their targets hold."""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))  # for the harness of the tests in a window
if __name__ == "__main__":  # NumPy and Blender count their threads as they are imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

import rigidkit  # noqa: E402
from editing.figures import Figures, report  # noqa: E402
from rounds import one_core  # noqa: E402
from run import check_output, machine, private_output, write_whole  # noqa: E402
from scenes import pile_of  # noqa: E402
from window import harness  # noqa: E402

PARTS = ("bake", "preview", "levels")
BODIES, FRAMES, OBJECTS = 1000, 100, (100, 10_000)
FEWEST_FRAMES = 5
TIMEOUT = 1200  # s for the window


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all")
    add("--size", type=float, default=1, help="a share of the bodies, frames and objects, up to 1")
    add("-o", "--output", type=Path, metavar="FILE", help="also write JSON")
    arguments = parser.parse_args()
    arguments.parts = set(arguments.parts or PARTS)
    if unknown := arguments.parts.difference(PARTS):
        parser.error(f"there is no part {min(unknown)!r}. Choose from: {', '.join(PARTS)}.")
    if not 0.01 <= arguments.size <= 1:
        parser.error("--size must be from 0.01 to 1")
    if arguments.parts != {"bake"} and (reason := harness.why_not()):
        parser.error(f"{reason}. Only the part 'bake' runs without a window.")
    check_output(parser, arguments.output)
    return arguments


def time_in_window(found: Figures, parts: set[str], size: float) -> None:
    bodies = pile_of(found.bodies).bodies if "preview" in parts else ()
    arguments = {
        "pile": [(body.colliders[0].shape.size, body.position, body.rotation) for body in bodies],
        "frames": found.frames,
        "levels": [OBJECTS[0], round(size * OBJECTS[1])] if "levels" in parts else [],
    }
    script, *files = (HERE / "editing" / name for name in ("scenario.py", "clock.py", "stock.py"))
    with tempfile.TemporaryDirectory() as folder:
        notes = harness.run(script, folder, files=files, arguments=arguments, timeout=TIMEOUT).notes
    found.preview, found.levels = notes.get("preview", {}), notes["levels"]
    found.versions.insert(0, f"the window is {notes['version']}")


def time_bakes(found: Figures) -> None:
    with one_core():
        from editing import keys  # which starts Blender

        rigidkit.register()
        size = found.bodies, found.frames
        found.bake = {"rigidkit": keys.ours(*size), "blender": keys.blenders(*size)}
    found.versions.insert(0, f"the bakes are in {keys.version()}")


def main() -> None:
    arguments = parse_arguments()
    frames = max(round(arguments.size * FRAMES), FEWEST_FRAMES)
    found = Figures(round(arguments.size * BODIES), frames, [machine()])
    with private_output() as output:
        if arguments.parts - {"bake"}:
            print("in the window", file=sys.stderr)
            try:
                time_in_window(found, arguments.parts, arguments.size)
            except harness.WindowError as error:
                sys.exit(str(error))
        if "bake" in arguments.parts:
            print("bake", file=sys.stderr)
            time_bakes(found)
        found.versions.insert(0, f"RigidKit {rigidkit.__version__}")
        if arguments.output:
            write_whole(arguments.output, json.dumps(asdict(found), indent=1))
        print(report(found), file=output)


if __name__ == "__main__":
    main()
