"""The programs that open our exports, each behind the same three names.

    FORMAT                  the --format that it reads
    why_not()               why it cannot run here, or None
    read(files, seconds)    a Reading for each export's main file; with no seconds, it only loads

A reader takes a file as a user's engine does, and starts its program once for all files. It imports
what may be absent inside its functions. A module here that has no FORMAT is a reader's helper.
"""

import importlib
import pkgutil
from dataclasses import dataclass, field

Vector = tuple[float, float, float]
Bounds = tuple[Vector, Vector]  # the least and the greatest corner, in the world


@dataclass
class State:
    """A body at the end of a run."""

    position: Vector  # of its origin
    rotation: tuple[float, float, float, float]  # x, y, z, w
    velocity: Vector | None = None  # of its centre of mass, in the world
    angular_velocity: Vector | None = None


@dataclass
class Reading:
    """What a reader saw in one export: in metres, Z up, and by the Scene's names.

    None stands for what this reader cannot know.
    """

    bodies: dict[str, State] | None = None
    simulated: bool = False  # whether the bodies were run for the seconds that were asked
    overlaps: set[tuple[str, str]] | None = None  # each (trigger, body) that met at any time
    drawn: dict[str, Bounds] | None = None  # of each entry's visible mesh, at the start
    colliders: dict[str, Bounds] | None = None  # of each body's colliders, at the start
    properties: dict[str, dict] | None = None  # each entry's, as plain values
    complaints: list[str] = field(default_factory=list)  # its errors and warnings; none if sound
    warnings: list[str] = field(default_factory=list)  # what an example loader says it cannot hold


def every():
    """All readers, by name."""
    names = sorted(found.name for found in pkgutil.iter_modules(__path__))
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "FORMAT")}


def read_all(reader, exports, seconds):
    """A Reading of each Export, under the same key."""
    files = [export.file(reader.FORMAT) for export in exports.values()]
    return dict(zip(exports, reader.read(files, seconds), strict=True))
