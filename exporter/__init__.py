"""From what the artist authored to what the game gets. Needs no Blender.

pipeline, outputs                 the way in: from a Source to a Scene, and on to files
source, constraints               what the artist authored
scene, scene_world                what the game gets, and a world that runs it
visual, clip, properties          a Scene's render meshes, deformations and game properties
templates, copying, layers        what starts and what is spawned, copies of it, and who meets whom
settings, config                  what steers an export, and `rigidkit.toml`
findings, fixes                   what the user is told, and the changes that mend it
codes, silencing                  the findings that can be silenced, and doing so
spelling, limits                  files as people type them, and how large they may be
dependencies                      the files that an export depends on
rotations, tidying, wording       quaternions, numbers without float32's noise, and numbers as text
garbage, altering                 for large levels: rarer collections, and quick copies

blendfile/, legacy/, meshfiles/   reading: a .blend without Blender, old games, and mesh files
assembly/, shapes/                Source to Scene, and the shape factory
controls/, surroundings/, soft/   the stages that add controllers, water and wind, and ropes
ragdoll/, fracture/               those that add limbs and pieces
cloth/, playback/                 simulations as clips and keyframes
formats/, targets/                our own formats, and those of other programs
checks/, playtests/, report/      what will go wrong in the game
diff/, wires/                     comparing Scenes, and drawing them as lines
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .findings import Finding, RigidKitError

if TYPE_CHECKING:
    from .formats import load, save
    from .scene import Scene
else:
    # These bring NumPy and the engine, which take longer to load than a batch with nothing to do.
    _HOMES = {"load": ".formats", "save": ".formats", "Scene": ".scene"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


__all__ = ["Finding", "RigidKitError", "Scene", "load", "save"]
