"""From what the artist authored to what the game gets. Needs no Blender."""

from .findings import Finding, RigidKitError
from .formats import load, save
from .scene import Scene

__all__ = ["Finding", "RigidKitError", "Scene", "load", "save"]
