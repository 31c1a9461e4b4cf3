"""The Playtests section of the tab."""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.playtests.statement import Played
from ..editing.access import is_editable
from ..panels.base import FoldedPanel, optional, paragraph
from ..settings.playtests import KINDS
from .operators import active_playtest
from .results import has_results, result_of, stated

_HINT = "Select an object and its goal, and state what must be true. Every check then tries it."
_ICONS = {"STAYS": "PINNED", "ENTERS": "IMPORT", "WALKS": "OUTLINER_OB_ARMATURE"}
_LABELS = {"STAYS": ("Body", ""), "ENTERS": ("Body", "Trigger"), "WALKS": ("Actor", "Marker")}


class RIGIDKIT_UL_playtests(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str
    ) -> None:
        played, test = result_of(context.scene, item), stated(context.scene, item)
        row = layout.row(align=True)
        words = row.row()
        words.active, words.alert = item.enabled, bool(played and not played.passed)
        body = test.body or "?"
        text = f"{body} stays put" if test.kind == "stays" else f"{body} → {test.goal or '?'}"
        words.label(text=text, icon=_icon(played, item.kind), translate=False)
        tick = "CHECKBOX_HLT" if item.enabled else "CHECKBOX_DEHLT"
        row.prop(item, "enabled", text="", icon=tick, emboss=False)


class RIGIDKIT_PT_playtests(FoldedPanel):
    bl_label = "Playtests"
    bl_order = 22

    def draw(self, context: Any) -> None:
        layout, scene = self.form(), context.scene
        if (item := active_playtest(scene)) is None:
            paragraph(layout, context, _HINT, dim=True)
            column = layout.column(align=True)
            for kind, label, *_ in KINDS:
                column.operator("rigidkit.add_playtest", text=label, icon=_ICONS[kind]).kind = kind
            return
        row, group = layout.row(), scene.rigidkit
        row.template_list(
            "RIGIDKIT_UL_playtests", "", group, "playtests", group, "active_playtest", rows=3
        )
        side = row.column(align=True)
        side.operator_menu_enum("rigidkit.add_playtest", "kind", text="", icon="ADD")
        side.operator("rigidkit.remove_playtest", text="", icon="REMOVE")
        fields = layout.column()
        fields.enabled = is_editable(scene)
        _draw_fields(fields, item)
        row = layout.row(align=True)
        row.operator("rigidkit.run_playtests", icon="PLAY")
        if has_results(scene):
            row.operator("rigidkit.clear_playtest_results", text="", icon="X")
        if played := result_of(scene, item):
            _draw_result(layout.box(), context, played)


def _icon(played: Played | None, kind: str) -> str:
    if played is None:
        return _ICONS.get(kind, "QUESTION")
    return "CHECKMARK" if played.passed else "CANCEL"


def _draw_fields(layout: Any, item: Any) -> None:
    body, goal = _LABELS[item.kind or "STAYS"]
    layout.prop(item, "kind")
    layout.prop(item, "body", text=body)
    if goal:
        layout.prop(item, "goal", text=goal)
    if item.kind == "WALKS":
        layout.prop(item, "reach")
        optional(layout, item, "use_time_limit", "seconds", "Time", "")
        return
    if not goal:
        layout.prop(item, "drift")
    layout.prop(item, "seconds")


def _draw_result(box: Any, context: Any, played: Played) -> None:
    verdict = "Passed" if played.passed else "Failed" if played.trail else "Not run"
    box.label(text=f"Last run: {verdict}", icon=_icon(played, ""))
    paragraph(box, context, played.outcome)
    if played.remedy:
        paragraph(box, context, played.remedy, dim=True)
    if played.trail:
        box.operator("rigidkit.show_playtest_end", icon="VIEWZOOM")


CLASSES = (RIGIDKIT_UL_playtests, RIGIDKIT_PT_playtests)
