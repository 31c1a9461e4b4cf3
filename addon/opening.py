"""Getting a .blend into Blender, with its scripts off: by opening it, or else by appending.

Blender refuses or crashes on some old files over things that RigidKit has no use for, such as their
windows. Appending reads less, and so may get by.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy

from ..exporter.findings import Finding, RigidKitError
from ..exporter.legacy.openers import WAYS, Way, advice
from ..exporter.legacy.outline import Outline, read_outline
from . import origin
from .diagnosis import check_header, why_unreadable
from .editing.bodies import world_collection
from .idling import IdleWindows
from .read.text import listed, name_of

_MOST_COMPLAINTS = 3  # an old file can draw one for each of its data-blocks
_PREAMBLE = re.compile(r'^Loading ".*" failed: ')
_FIRST_WITH_ACTIONS = (2, 50)  # only opening converts earlier keys, and only before this Blender:
_FIRST_WITHOUT_OLD_KEYS = (5, 0)


def load(path: Path, way: Way = "open") -> list[Finding]:
    """In place of the open file, by `way` or by one of those after it. Raises RigidKitError.

    A caller starts further on after a way has crashed another process.
    """
    check_header(path)
    if way == "open":
        loaded, complaint = _open(path)
        if loaded:
            return [*_on_complaint(complaint), *_on_version(), *_on_old_keys(path, appended=False)]
        outline = _outline_of_refused(path, complaint)
        failure = f"Blender cannot open the file ({complaint})"
    else:
        outline, failure = read_outline(path), "Blender crashes on the file"
    for each in WAYS[max(WAYS.index(way), 1) :]:
        if findings := _append(path, outline, each, failure):
            return [*findings, *_on_version(), *_on_old_keys(path, appended=True)]
    message = f"{failure}, and cannot append from it either."
    raise RigidKitError("file-refused", message, _advice(path), path=str(path))


def _open(path: Path) -> tuple[bool, str]:
    """Whether it has loaded, and what Blender complained of."""
    with IdleWindows() as idle, _watching_load(idle.take_over) as loaded:
        try:
            # Left out, use_scripts would keep whatever value it had last.
            bpy.ops.wm.open_mainfile(
                filepath=str(path.absolute()), load_ui=False, use_scripts=False
            )
        except RuntimeError as error:
            return bool(loaded), _tidied(error)
    return True, ""


@contextmanager
def _watching_load(then: Callable[[], None]) -> Iterator[list[bool]]:
    """A list that is empty until a file has loaded. Blender also raises after some that do."""
    loaded: list[bool] = []

    def on_load(*_: Any) -> None:
        loaded.append(True)
        then()

    handler: Any = bpy.app.handlers.persistent(on_load)
    bpy.app.handlers.load_post.append(handler)
    try:
        yield loaded
    finally:
        bpy.app.handlers.load_post.remove(handler)


def _outline_of_refused(path: Path, complaint: str) -> Outline:
    """Raises for a file that is broken or too new: appending would lose parts of it unnoticed."""
    fault = why_unreadable(path, complaint)
    if fault.finding.code == "file-damaged":
        with suppress(RigidKitError):
            return read_outline(path)
    raise fault


def _append(path: Path, outline: Outline, way: Way, failure: str) -> list[Finding]:
    """Into an empty file. No findings mean that it failed."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)
    data: Any = bpy.data
    empty, place = data.scenes[0], os.path.abspath(path)
    empty.name = ".RigidKit empty"  # or a scene of the same name would be renamed
    try:
        with data.libraries.load(place, link=False) as (offered, taken):
            names = list(getattr(offered, way))
            setattr(taken, way, list(names))
    except (OSError, RuntimeError, UnicodeDecodeError):
        return []
    blocks = getattr(taken, way)
    if not any(blocks) or not len(data.objects):
        return []
    origin.remember(place, outline.version)
    if way == "scenes":
        scenes = {name_of(scene): scene for scene in blocks if scene}
        _show(scenes.get(outline.scene or "", next(iter(scenes.values()))))
        data.scenes.remove(empty)
        message = f"{failure}, so its scenes were appended to an empty one."
    else:
        _gather(empty, outline.scene or "Scene", [obj for obj in blocks if obj])
        message = (
            f"{failure}, so its objects were appended. Those of all its scenes now share one, "
            "without their collections or Blender's settings of the scene."
        )
    if lost := [name for name, block in zip(names, blocks, strict=True) if block is None]:
        message += f" These could not be read: {listed(lost)}."
    return [Finding("file-appended", "warning", None, message, _advice(path))]


def _show(scene: Any) -> None:
    manager: Any = bpy.context.window_manager
    for window in manager.windows:
        window.scene = scene


def _gather(scene: Any, name: str, objects: list[Any]) -> None:
    scene.name = name
    for obj in objects:
        scene.collection.objects.link(obj)
        if obj.rigid_body:
            world_collection(scene, "collection").objects.link(obj)
        if obj.rigid_body_constraint:
            world_collection(scene, "constraints").objects.link(obj)


def _tidied(error: RuntimeError) -> str:
    lines = [" ".join(line.split()).rstrip(".") for line in str(error).split("Error: ")]
    complaints = list(dict.fromkeys(_PREAMBLE.sub("", line) for line in lines if line))
    more = len(complaints) - _MOST_COMPLAINTS
    return "; ".join(complaints[:_MOST_COMPLAINTS]) + (f"; and {more} more" if more > 0 else "")


def _on_complaint(complaint: str) -> list[Finding]:
    message = f"Blender opened the file, but reported: {complaint}."
    remedy = "If the result looks wrong, open the file in Blender and check it."
    return [Finding("file-repaired", "note", None, message, remedy)] if complaint else []


def _on_version() -> list[Finding]:
    saved, running = origin.version(), tuple(bpy.app.version)[:2]
    if saved <= running:
        return []
    newer, older = ("{}.{}".format(*version) for version in (saved, running))
    message = f"Blender {newer} saved the file and {older} read it, so newer features are lost."
    remedy = f"If the result looks wrong, export from Blender {newer} or later."
    return [Finding("newer-blender", "warning", None, message, remedy)]


def _on_old_keys(path: Path, appended: bool) -> list[Finding]:
    converted = not appended and tuple(bpy.app.version) < _FIRST_WITHOUT_OLD_KEYS
    if converted or origin.version() >= _FIRST_WITH_ACTIONS:
        return []
    with suppress(RigidKitError):  # whoever reads its game says so
        if read_outline(path).has_old_keys:
            message = "Its animation is from before Blender 2.50, and was not read."
            remedy = "Open it with Blender 4.5, or save a copy in Blender 2.79: both convert it."
            return [Finding("old-animation-lost", "warning", None, message, remedy)]
    return []


def _advice(path: Path) -> str:
    return advice(path, (bpy.app.version[0], bpy.app.version[1]))
