"""From a path to a Source, for a file that nobody vouches for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import bpy

from ..exporter.findings import RigidKitError
from ..exporter.legacy.openers import Way
from ..exporter.meshfiles.kinds import Convention, is_mesh_file
from ..exporter.settings import Layer
from ..exporter.source import Source
from . import settings
from .imports import read_mesh_file
from .legacy.joining import take_units_for_metres
from .opening import load
from .read import read
from .read.cloth.motion import with_cloth
from .read.text import listed, name_of
from .steps import finished


def read_file(
    path: Path,
    scene: str | None = None,
    convention: Convention | None = None,
    overrides: Layer | None = None,
    way: Way = "open",
) -> Source:
    """Open `path` in place of the open file, with its scripts off, and read one scene.

    That is the scene of the given name, or else the one that was active when the file was saved.
    A mesh file has no choice of scenes, and is read as props, by `convention` and `overrides`.
    A .blend that has crashed another process is worth trying by a later `way`.
    """
    settings.register()
    if is_mesh_file(Path(path)):
        return read_mesh_file(Path(path), convention or Convention(), overrides or Layer())
    findings = load(Path(path), way)
    try:
        chosen, legacy = _scene(scene), overrides.legacy if overrides else None
        findings += take_units_for_metres(chosen, legacy)
        source = read(chosen, legacy=legacy)
    except RigidKitError as error:
        error.path = str(path)
        raise
    return replace(source, findings=(*findings, *source.findings))


def add_cloth(source: Source, scene: str | None, report: Callable[[float], None]) -> Source:
    """What `read_file` just gave, with the motion of its cloth. `report` gets the share done."""
    if not any(item.cloth for item in source.objects):
        return source
    return finished(with_cloth(_scene(scene), source, remember=False), report)


def _scene(name: str | None) -> bpy.types.Scene:
    if name is None and bpy.context.scene is not None:
        return bpy.context.scene
    # Local scenes come first, and so win over linked ones of the same name.
    for scene in bpy.data.scenes:
        if name in (None, name_of(scene)):
            return scene
    names = listed(name_of(scene) for scene in bpy.data.scenes)
    raise RigidKitError("scene-unknown", f"There is no scene '{name}'.", f"Choose from {names}.")
