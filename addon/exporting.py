"""Exporting the open file, and what came of it."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ..exporter import pipeline
from ..exporter.assembly import ObjectProgress
from ..exporter.checks.verdict import passes
from ..exporter.findings import Finding, RigidKitError
from ..exporter.formats.atomic import write_all
from ..exporter.outputs import SUFFIXES, Draft, placed
from ..exporter.source import Source
from ..exporter.targets.ownership import check_not_authored
from . import live
from .checking import results
from .editing.access import stored
from .read import read
from .read.cloth.motion import with_cloth
from .visuals import BlenderPainter


@dataclass(frozen=True)
class Outcome:
    files: tuple[Path, ...] = ()  # none if the export failed
    content: str = ""  # such as "3 bodies"
    findings: tuple[Finding, ...] = ()
    late: tuple[Finding, ...] = ()  # those of them that only an export comes upon

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


@dataclass
class Export:
    """All that an export needs of Blender, so that the rest can run on any thread."""

    source: Source
    folder: Path
    stem: str
    formats: Sequence[str]
    is_beside_source: bool  # in the folder of the .blend, under a name that nobody chose
    checks: bool = False  # and writes nothing if the check fails
    is_whole: bool = True  # and not of one collection
    on_cloth: tuple[Finding, ...] = ()  # those of the source's that came of reading its cloth
    late: tuple[Finding, ...] = ()  # as in its Outcome
    result: results.Result | None = None  # of its check

    def __post_init__(self) -> None:
        self._as_read = self.source

    def read_cloth(self, scene: Any) -> Generator[float, None, None]:
        """For the main thread, before `prepare`."""
        with live.paused():
            source = yield from with_cloth(scene, self.source)
        self.source, self.on_cloth = source, source.findings[len(self.source.findings) :]

    def prepare(self, progress: ObjectProgress | None = None) -> Draft | None:
        """The long part, which writes nothing. None if the check fails. Raises RigidKitError."""
        assembled = None
        if self.checks:
            scene, result = results.examine(self.source, progress, is_whole=self.is_whole)
            self.result = replace(result, source=self._as_read)  # cloth's motion is no edit
            if not result.verdict.passed:
                return None
            assembled = scene, result.earlier
        return pipeline.draft(self.source, self.formats, progress=progress, assembled=assembled)

    def write(self, draft: Draft | None) -> Outcome:
        """For the main thread. Raises RigidKitError."""
        if self.result:
            results.remember(self.result)
        if draft is None:
            raise _held_back()
        contents, findings = draft.finish(self.stem, BlenderPainter)
        self.late = draft.sift(self.on_cloth) + findings
        if self.result:
            if not passes(findings, self.result.verdict.strict):
                raise _held_back()
            findings += self.result.verdict.findings
        files = placed(contents, self.folder, self.stem)
        if self.is_beside_source:
            check_not_authored(files)
        write_all(files)
        return Outcome(tuple(files), draft.content, draft.findings + findings, self.late)


# Kept out of the file, which exporting never changes. A scene's session_uid survives undo, and is
# not used again after another file is loaded.
_last: dict[int, Outcome] = {}


def export_of(
    scene: Any,
    path: str = "",
    *,
    collection: Any = None,
    formats: Sequence[str] | None = None,
    check: bool | None = None,
) -> Export:
    """Of the scene, or one collection of it. Raises RigidKitError.

    By default it goes to the scene's export folder, in the scene's formats, and is checked if
    the scene says so. `path` names a file instead, with or without a format's suffix.
    """
    formats = _formats(scene) if formats is None else sorted(name.lower() for name in formats)
    if not formats:
        raise RigidKitError("no-format", "No format is chosen.", "Choose one in the RigidKit tab.")
    default = Path(bpy.data.filepath).stem or "untitled"
    if not path:
        folder, stem = absolute(_folder(scene)), default
    elif path.endswith(("/", "\\")):
        folder, stem = absolute(path), default
    else:
        file = absolute(path)
        folder, stem = file.parent, _without_suffix(file.name) or default
    is_beside = not path and folder == Path(bpy.data.filepath).parent
    checks = stored(scene, "export_check", False) if check is None else check
    is_whole = collection in (None, scene.collection)
    return Export(read(scene, collection), folder, stem, formats, is_beside, checks, is_whole)


def remember(session_uid: int, outcome: Outcome) -> None:
    _last.clear()
    _last[session_uid] = outcome


def last_outcome(scene: Any) -> Outcome | None:
    return _last.get(scene.session_uid)


def _held_back() -> RigidKitError:
    remedy = "Mend or silence what Findings lists, or untick Check First in Export Settings."
    return RigidKitError("check-failed", "The level failed its check.", remedy)


def _formats(scene: Any) -> list[str]:
    if not scene.is_property_set("rigidkit"):  # merely looking at the group would store it
        return list(pipeline.DEFAULT_FORMATS)
    return sorted(name.lower() for name in scene.rigidkit.export_formats)


def _folder(scene: Any) -> str:
    return scene.rigidkit.export_folder if scene.is_property_set("rigidkit") else ""


def _without_suffix(name: str) -> str:
    suffixes = filter(None, SUFFIXES.values())
    return next((name[: -len(end)] for end in suffixes if name.lower().endswith(end)), name)


def absolute(given: str) -> Path:
    """A relative path starts at the .blend, with or without Blender's two slashes."""
    path = Path(given.removeprefix("//").replace("\\", "/") if given.startswith("//") else given)
    if path.is_absolute():
        return path
    if not bpy.data.filepath:
        message = "The file has not been saved, so there is no folder to write to."
        raise RigidKitError("file-unsaved", message, "Save it, or choose a folder.")
    return Path(bpy.data.filepath).parent / path
