"""Whether an input's outputs are what exporting it again would give."""

from __future__ import annotations

import importlib.util
import os
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from ... import __version__
from ...exporter.dependencies import project_file
from ..inputs import Input, is_blend
from . import ledger
from .stamps import digest_of_file, digest_of_parts, status_of

# The options that change no output. Any other counts, so a new one cannot be forgotten.
_IDLE = frozenset({"paths", "output", "jobs", "timeout", "shard", "force", "json", "verbose"})


class Recipes:
    """All but an input's own files that decides its outputs, as it was when first asked."""

    def __init__(self, options: Namespace) -> None:
        flags = sorted(item for item in vars(options).items() if item[0] not in _IDLE)
        self._common = digest_of_parts([__version__, _blender_version(), flags])
        self._projects: dict[Path, str | None] = {}

    def of(self, entry: Input) -> str:
        folder = entry.path.parent
        if folder not in self._projects:
            file = project_file(entry.path)
            self._projects[folder] = digest_of_file(file) if file else None
        # The name of a mesh file's folder may give it a role.
        home = "" if is_blend(entry.path) else os.path.basename(os.path.abspath(folder))
        names = entry.path.name, entry.stem, home
        return digest_of_parts([self._common, self._projects[folder], names])


def source_of(entry: Input) -> str:
    """The input, from the folder of its outputs, so that the two can move together."""
    source = os.path.realpath(entry.path)
    with suppress(ValueError):  # it is on another drive
        source = os.path.relpath(source, os.path.realpath(entry.folder))
    return source.replace(os.sep, "/")


def unchanged(entry: Input, recipe: str) -> ledger.Record | None:
    """Its record, if that still holds."""
    record = ledger.read(entry.folder, entry.stem)
    holds = (
        record is not None
        and (record.recipe, record.source) == (recipe, source_of(entry))
        and all(stamp.holds(entry.path.parent) for stamp in record.stamps)
        and _is_intact(record, entry.folder)
    )
    return record if holds else None


def _is_intact(record: ledger.Record, folder: Path) -> bool:
    outputs = {folder / name: was for name, was in record.outputs.items()}
    if record.status and record.status == status_of(outputs):
        return True
    return all(digest_of_file(path) == was for path, was in outputs.items())


def _blender_version() -> str:
    """Of the Blender that the workers would be, without loading it."""
    if (loaded := sys.modules.get("bpy")) is not None and loaded.app.binary_path:
        return str(loaded.app.version_string)
    file = getattr(loaded, "__file__", None)
    if loaded is None and (spec := importlib.util.find_spec("bpy")) is not None:
        file = spec.origin
    # As importlib.metadata would, which takes long to import. The wheel's record is beside `bpy`.
    for folder in Path(file).parents if file else ():
        with suppress(OSError):
            if folder.name == "bpy" and (found := sorted(folder.parent.glob("bpy-*.dist-info"))):
                return found[-1].stem
    return ""
