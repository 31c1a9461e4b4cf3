"""The mesh formats, and what each one leaves unsaid."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Up = Literal["y", "z"]

SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".ply", ".stl")
# These state neither an up axis nor a unit. The customs are those of Blender's own exporters.
CUSTOMARY_UP: dict[str, Up] = {".obj": "y", ".ply": "z", ".stl": "z"}
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}


@dataclass(frozen=True)
class Convention:
    """What the user says of files that do not say it themselves. None is the format's custom."""

    up: Up | None = None
    unit: str | None = None  # a key of UNITS


def is_mesh_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES
