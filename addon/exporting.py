"""Exporting the open file, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..exporter import pipeline
from ..exporter.findings import Finding, RigidKitError
from .read import read


@dataclass(frozen=True)
class Outcome:
    files: tuple[Path, ...] = ()  # none if the export failed
    bodies: int = 0
    findings: tuple[Finding, ...] = ()


# Kept out of the file, which exporting never changes. A scene's session_uid survives undo, and is
# not used again after another file is loaded.
_last: dict[int, Outcome] = {}


def export(scene: Any) -> Outcome:
    """Write `scene` to its export folder, in its export formats. Raises RigidKitError."""
    folder, formats = _destination(scene)
    result, findings = pipeline.prepare(read(scene))
    files = pipeline.write(result, folder, Path(bpy.data.filepath).stem or "untitled", formats)
    return Outcome(tuple(files), len(result.bodies), findings)


def remember(scene: Any, outcome: Outcome) -> None:
    _last.clear()
    _last[scene.session_uid] = outcome


def last_outcome(scene: Any) -> Outcome | None:
    return _last.get(scene.session_uid)


def _destination(scene: Any) -> tuple[Path, list[str]]:
    folder, formats = "", list(pipeline.DEFAULT_FORMATS)
    if scene.is_property_set("rigidkit"):  # merely looking at the group would store it
        folder = scene.rigidkit.export_folder
        formats = sorted(name.lower() for name in scene.rigidkit.export_formats)
    if not formats:
        raise RigidKitError("no-format", "No format is chosen.", "Choose one in the RigidKit tab.")
    path = Path(folder.removeprefix("//").replace("\\", "/") if folder.startswith("//") else folder)
    if path.is_absolute():
        return path, formats
    if not bpy.data.filepath:
        message = "The file has not been saved, so there is no folder to export to."
        raise RigidKitError("file-unsaved", message, "Save it, or choose an export folder.")
    return Path(bpy.data.filepath).parent / path, formats
