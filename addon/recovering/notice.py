"""Tells of an old game's data, and of how saving would erase it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy

from ...exporter.wording import counted
from ..legacy.games import is_recovered
from ..legacy.opened import Original
from ..panels.base import paragraph
from . import watch
from .operator import last_outcome, told

TITLE = "Game engine data found"
_UI_UNIT = 20  # pixels
_MOST_TOLD = 3  # findings; more would push the tab's own buttons out of sight
_OF_THE_FILE = ("game-left-behind", "game-unit-ignored", "recover-linked")


class RIGIDKIT_PT_recover(bpy.types.Panel):
    """What the sign in the header opens."""

    bl_label = TITLE
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 14

    def draw(self, context: Any) -> None:
        draw_notice(self.layout, context, width=self.bl_ui_units_x * _UI_UNIT)


def is_waiting() -> bool:
    """Whether the open file has a game to recover."""
    file = watch.original()
    return file is not None and file.game.is_played and not is_recovered()


def draw_sign(menu: Any, context: Any) -> None:
    """The sidebar may be shut, and one Save is all that it takes."""
    if is_waiting():
        menu.layout.popover(RIGIDKIT_PT_recover.__name__, text=TITLE, icon="ERROR")
    elif _is_unsaved():
        menu.layout.popover(RIGIDKIT_PT_recover.__name__, text="Save as a new file", icon="ERROR")


def draw_notice(layout: Any, context: Any, width: int | None = None) -> None:
    """Nothing, unless there is a game to recover, or a recovered one to save."""
    file = watch.original()
    if file is None:
        return
    if is_waiting():
        _draw_found(_Box(layout, context, width), file)
    elif _is_unsaved():
        _draw_recovered(_Box(layout, context, width), file)


class _Box:
    def __init__(self, layout: Any, context: Any, width: int | None) -> None:
        self._layout, self._context, self._width = layout.box(), context, width

    def say(self, text: str, *, dim: bool = False, alert: bool = False) -> None:
        column = self._layout.column()
        column.alert = alert
        paragraph(column, self._context, text, dim=dim, width=self._width)

    def button(self, operator: str, text: str, icon: str) -> Any:
        row = self._layout.row()
        row.scale_y = 1.3
        return row.operator(operator, text=text, icon=icon)


def _is_unsaved() -> bool:
    file = watch.original()
    return file is not None and is_recovered() and watch.is_at_risk(file)


def _draw_found(box: _Box, file: Original) -> None:
    box.say(f"{TITLE}.")  # an old file's sidebar is often too narrow for one line
    box.say("Recover turns it into rigid bodies, settings and properties that you can edit.")
    if _has_rigid_bodies():
        box.say("They replace the rigid bodies that these objects have now.")
    box.button("rigidkit.recover", "Recover", "RECOVER_LAST")
    if watch.is_at_risk(file):
        box.say("Saving over the original would erase the old data.", alert=True)
    elif file.is_overwritten:
        box.say("Saving has erased it from the file. Recover before you close it.", alert=True)
    else:
        box.say("It was not saved with this copy. Recover, and save again.", alert=True)


def _draw_recovered(box: _Box, file: Original) -> None:
    outcome = last_outcome()
    box.say(outcome.summary if outcome else "Recovered.")
    box.say("Saving over the original would erase the old data, logic too.", alert=True)
    path = Path(file.path)
    save = box.button("wm.save_as_mainfile", "Save As...", "FILE_TICK")
    save.filepath = str(path.with_name(f"{path.stem}_recovered.blend"))
    findings = outcome.findings if outcome else []
    chief = [one for one in findings if one.severity != "note" or one.code in _OF_THE_FILE]
    for finding in chief[:_MOST_TOLD]:
        box.say(told(finding), dim=finding.severity == "note")
    if more := len(findings) - len(chief[:_MOST_TOLD]):
        box.say(f"The Info editor has {counted(more, 'more remark')}.", dim=True)


def _has_rigid_bodies() -> bool:
    scenes: Any = bpy.data.scenes
    worlds = (scene.rigidbody_world for scene in scenes if scene.rigidbody_world)
    return any(world.collection and world.collection.all_objects for world in worlds)


CLASSES = (RIGIDKIT_PT_recover,)
