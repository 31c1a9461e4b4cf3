"""The findings: a list, and the chosen one in full."""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.findings import Finding
from ...exporter.shapes.wording import counted
from .. import live
from .base import FoldedPanel, paragraph
from .browsing import listing, places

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
        for finding in listing(context.scene).rows[index : index + 1]:
            split = layout.split(factor=0.5)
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
        layout, model, lists = self.form(), live.model(context.scene), places(context)
        rows, _, left_out = listing(context.scene)
        if not rows:
            done = "Nothing was skipped, repaired or approximated."
            waiting = "Mend the error above first." if model.error else "Looking at the scene..."
            paragraph(
                layout, context, done if model.is_ready and not model.error else waiting, dim=True
            )
            return
        _resize(lists.findings, len(rows))  # Blender lets a panel write to the window manager
        shown = max(2, min(len(rows), _MOST_ROWS))
        layout.template_list(
            "RIGIDKIT_UL_findings",
            "",
            lists,
            "findings",
            lists,
            "finding",
            rows=shown,
            maxrows=shown,
        )
        draw_finding(layout.box(), context, rows[min(lists.finding, len(rows) - 1)])
        if left_out:
            more = counted(left_out, "more finding")
            paragraph(layout, context, f"The command rigidkit inspect lists {more}.", dim=True)


def draw_finding(layout: Any, context: Any, finding: Finding) -> None:
    title = layout.row(align=True)
    name = finding.object or finding.severity.capitalize()
    title.label(text=name, icon=_ICONS[finding.severity], translate=False)
    if finding.object:
        title.operator("rigidkit.show", text="", icon="RESTRICT_SELECT_OFF").name = finding.object
    paragraph(layout, context, finding.message)
    paragraph(layout, context, finding.remedy)


def _resize(rows: Any, count: int) -> None:
    if len(rows) != count:
        rows.clear()
        for _ in range(count):
            rows.add()


CLASSES = (RIGIDKIT_UL_findings, RIGIDKIT_PT_findings)
