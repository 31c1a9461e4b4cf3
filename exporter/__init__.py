"""From what the artist authored to what the game gets. Needs no Blender."""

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
