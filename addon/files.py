"""Opening a .blend that nobody vouches for, and saying clearly why one cannot be opened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..exporter.findings import Finding, RigidKitError
from ..exporter.meshfiles.kinds import Convention, is_mesh_file
from ..exporter.settings import Layer
from ..exporter.source import Source
from . import settings
from .diagnosis import check_header, why_unreadable
from .imports import read_mesh_file
from .read import read
from .read.cloth import with_cloth
from .read.text import listed, name_of
from .steps import finished


def read_file(
    path: Path,
    scene: str | None = None,
    convention: Convention | None = None,
    overrides: Layer | None = None,
) -> Source:
    """Open `path` in place of the open file, with its scripts off, and read one scene.

    That is the scene of the given name, or else the one that was active when the file was saved.
    A mesh file has no choice of scenes, and is read as props, by `convention` and `overrides`.
    """
    settings.register()
    if is_mesh_file(Path(path)):
        return read_mesh_file(Path(path), convention or Convention(), overrides or Layer())
    findings = _open(Path(path))
    try:
        source = read(_scene(scene))
    except RigidKitError as error:
        error.path = str(path)
        raise
    return replace(source, findings=(*findings, *source.findings))


def add_cloth(source: Source, scene: str | None, report: Callable[[float], None]) -> Source:
    """What `read_file` just gave, with the motion of its cloth. `report` gets the share done."""
    if not any(item.cloth for item in source.objects):
        return source
    return finished(with_cloth(_scene(scene), source, remember=False), report)


def _open(path: Path) -> list[Finding]:
    check_header(path)
    findings = []
    with _watching_load() as loaded:
        try:
            # Left out, use_scripts would keep whatever value it had last.
            bpy.ops.wm.open_mainfile(
                filepath=str(path.absolute()), load_ui=False, use_scripts=False
            )
        except RuntimeError as error:
            complaint = " ".join(str(error).replace("Error: ", "").split()).rstrip(".")
            if not loaded:
                raise why_unreadable(path, complaint) from None
            message = f"Blender opened the file, but reported: {complaint}."
            remedy = "If the result looks wrong, open the file in Blender and check it."
            findings.append(Finding("file-repaired", "note", None, message, remedy))
    saved, running = tuple(bpy.data.version)[:2], tuple(bpy.app.version)[:2]
    if saved > running:
        newer, older = ("{}.{}".format(*version) for version in (saved, running))
        message = f"Blender {newer} saved the file and {older} read it, so newer features are lost."
        remedy = f"If the result looks wrong, export from Blender {newer} or later."
        findings.append(Finding("newer-blender", "warning", None, message, remedy))
    return findings


@contextmanager
def _watching_load() -> Iterator[list[bool]]:
    """A list that is empty until a file has loaded. Blender also raises after some that do."""
    loaded: list[bool] = []

    def on_load(*_: Any) -> None:
        loaded.append(True)

    handler: Any = bpy.app.handlers.persistent(on_load)
    bpy.app.handlers.load_post.append(handler)
    try:
        yield loaded
    finally:
        bpy.app.handlers.load_post.remove(handler)


def _scene(name: str | None) -> bpy.types.Scene:
    if name is None and bpy.context.scene is not None:
        return bpy.context.scene
    # Local scenes come first, and so win over linked ones of the same name.
    for scene in bpy.data.scenes:
        if name in (None, name_of(scene)):
            return scene
    names = listed(name_of(scene) for scene in bpy.data.scenes)
    raise RigidKitError("scene-unknown", f"There is no scene '{name}'.", f"Choose from {names}.")
