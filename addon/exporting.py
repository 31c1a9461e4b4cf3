"""Exporting the open file, and what came of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy

from ..exporter import pipeline
from ..exporter.assembly import ObjectProgress
from ..exporter.findings import Finding, RigidKitError
from ..exporter.formats import encode
from ..exporter.source import Source
from .read import read


@dataclass(frozen=True)
class Outcome:
    files: tuple[Path, ...] = ()  # none if the export failed, or the scene was only fitted
    reasons: Mapping[str, str] = field(default_factory=dict)  # of each body, by its name
    findings: tuple[Finding, ...] = ()

    @property
    def bodies(self) -> int:
        return len(self.reasons)

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


@dataclass(frozen=True)
class Export:
    """All that an export needs of Blender, so that the rest can run on any thread."""

    source: Source
    folder: Path = Path()
    stem: str = ""
    formats: Sequence[str] = ()  # with none, the scene is only fitted

    def prepare(self, progress: ObjectProgress | None = None) -> tuple[Outcome, dict[str, bytes]]:
        """The long part, which writes nothing. Raises RigidKitError."""
        scene, findings = pipeline.prepare(self.source, progress=progress)
        outcome = Outcome((), {entry.name: entry.reason for entry in scene.bodies}, findings)
        return outcome, encode(scene, self.formats) if self.formats else {}

    def write(self, outcome: Outcome, contents: Mapping[str, bytes]) -> Outcome:
        files = pipeline.write_encoded(contents, self.folder, self.stem) if contents else ()
        return replace(outcome, files=tuple(files))


# Kept out of the file, which exporting never changes. A scene's session_uid survives undo, and is
# not used again after another file is loaded.
_last: dict[int, Outcome] = {}


def export_of(scene: Any) -> Export:
    """To the scene's export folder, in its export formats. Raises RigidKitError."""
    folder, formats = _destination(scene)
    return Export(read(scene), folder, Path(bpy.data.filepath).stem or "untitled", formats)


def remember(session_uid: int, outcome: Outcome) -> None:
    _last.clear()
    _last[session_uid] = outcome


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
