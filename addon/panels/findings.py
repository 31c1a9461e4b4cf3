"""The findings: a list, the chosen one in full with its fix, and what is silenced."""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.findings import Finding
from ...exporter.wording import counted
from .. import live
from ..checking.listing import MOST_OF_A_KIND, Listing, listing
from ..checking.mending import mending_of
from ..checking.results import last_result
from ..editing.bodies import Refused
from .base import FoldedPanel, paragraph
from .browsing import chosen_finding, places, where

_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
_MOST_ROWS = 5  # until the artist drags the list longer


class RIGIDKIT_UL_findings(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: int,
        owner: Any,
        active: str,
        index: int,
    ) -> None:
        listed = listing(context.scene)
        for finding in listed.rows[index : index + 1]:
            split = layout.split(factor=0.5)
            split.active = not listed.is_outdated(finding)
            split.label(
                text=finding.object or "Scene", icon=_ICONS[finding.severity], translate=False
            )
            kind = split.row()
            kind.active = False
            kind.label(text=finding.code.replace("-", " "), translate=False)

    def filter_items(self, context: Any, data: Any, name: Any) -> Any:
        if not self.filter_name:
            return [], []
        word, rows = self.filter_name.casefold(), listing(context.scene).rows
        texts = (f"{one.object} {one.code} {one.message}".casefold() for one in rows)
        return [self.bitflag_filter_item * (word in text) for text in texts], []

    def draw_filter(self, context: Any, layout: Any) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class RIGIDKIT_PT_findings(FoldedPanel):
    bl_label = "Findings"
    bl_order = 20

    def draw_header_preset(self, context: Any) -> None:
        counts, row = listing(context.scene).counts, self.form().row(align=True)
        for severity, icon in _ICONS.items():
            if counts[severity]:
                row.label(text=f"{counts[severity]:,} ", icon=icon)

    def draw(self, context: Any) -> None:
        layout, model, listed = self.form(), live.model(context.scene), listing(context.scene)
        if finding := chosen_finding(context):
            _draw_list(layout, places(context), len(listed.rows))
            draw_finding(box := layout.box(), context, finding)
            if finding.object:
                _draw_actions(box, context, finding, listed)
        elif model.error or not model.is_ready:
            waiting = "Mend the error above first." if model.error else "Looking at the scene..."
            paragraph(layout, context, waiting, dim=True)
        else:
            hint = "" if last_result(context.scene) else " Press Check to try the level out."
            done = f"Nothing was skipped, repaired or approximated.{hint}"
            paragraph(layout, context, done, dim=True)
        if listed.left_out:
            more = counted(listed.left_out, "more finding")
            paragraph(layout, context, f"The command rigidkit check lists {more}.", dim=True)
        layout.operator("rigidkit.save_report", text="Save Report...", icon="FILE_TEXT")


class RIGIDKIT_PT_silenced(FoldedPanel):
    bl_label = "Silenced"
    bl_parent_id = "RIGIDKIT_PT_findings"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(listing(context.scene).silenced)

    def draw_header_preset(self, context: Any) -> None:
        self.form().label(text=f"{len(listing(context.scene).silenced):,}  ")

    def draw(self, context: Any) -> None:
        column, silenced = self.form().column(align=True), listing(context.scene).silenced
        active = context.view_layer.objects.active
        own = live.model(context.scene).source_of_object(active) if active else None
        first = sorted(silenced, key=lambda pair: own is None or pair[0] != own.name)
        for name, code in first[:MOST_OF_A_KIND]:
            row = column.row(align=True)
            row.label(text=f"{name}: {code.replace('-', ' ')}", translate=False)
            _button(row, "rigidkit.unsilence", name, code, "", "X")
        if len(silenced) > MOST_OF_A_KIND:
            paragraph(column, context, "Select another object to see its own.", dim=True)


def draw_finding(layout: Any, context: Any, finding: Finding) -> None:
    title = layout.row(align=True)
    name = finding.object or finding.severity.capitalize()
    title.label(text=name, icon=_ICONS[finding.severity], translate=False)
    if finding.object:
        button = title.operator("rigidkit.show", text="", icon="RESTRICT_SELECT_OFF")
        for setting, value in where(finding).items():
            setattr(button, setting, value)
    paragraph(layout, context, finding.message)
    paragraph(layout, context, finding.remedy)


def _draw_list(layout: Any, lists: Any, count: int) -> None:
    _resize(lists.findings, count)  # Blender lets a panel write to the window manager
    shown = max(2, min(count, _MOST_ROWS))
    layout.template_list(
        "RIGIDKIT_UL_findings", "", lists, "findings", lists, "finding", rows=shown, maxrows=shown
    )


def _draw_actions(layout: Any, context: Any, finding: Finding, listed: Listing) -> None:
    if listed.is_outdated(finding):
        paragraph(layout, context, "Changed since the check.", dim=True)
        return
    column = layout.column(align=True)
    if finding.fix:
        try:
            label = mending_of(context.scene, live.model(context.scene), finding).label
            _button(column, "rigidkit.fix", finding.object, finding.code, label, "MODIFIER")
        except Refused as reason:
            paragraph(column, context, f"No quick fix, as it {reason}.", dim=True)
    _button(column, "rigidkit.silence", finding.object, finding.code, "Silence", "MUTE_IPO_OFF")


def _button(layout: Any, operator: str, name: str | None, code: str, text: str, icon: str) -> None:
    button = layout.operator(operator, text=text, icon=icon)
    button.name, button.code = name, code


def _resize(rows: Any, count: int) -> None:
    if len(rows) != count:
        rows.clear()
        for _ in range(count):
            rows.add()


CLASSES = (RIGIDKIT_UL_findings, RIGIDKIT_PT_findings, RIGIDKIT_PT_silenced)
