"""The Export button, and the findings of the last export."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, get_args

from ...exporter.findings import Finding, Severity
from ..background import LongOperator, progress_text
from ..exporting import last_outcome
from ..words import counted
from .base import SidePanel, paragraph

_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
_MOST_KINDS = 12  # of findings; with more the sidebar is no place to read them
_MOST_NAMES = 3


class RIGIDKIT_PT_export(SidePanel):
    bl_label = "Export"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.rigidkit
        button = layout.row()
        button.scale_y = 1.4
        job = LongOperator.running
        button.operator(
            "rigidkit.export", text=progress_text(job) if job else "Export", icon="EXPORT"
        )
        layout.prop(settings, "export_folder", placeholder="Beside the file")
        layout.row().prop(settings, "export_formats")
        outcome = last_outcome(context.scene)
        if outcome and outcome.files:
            bodies = counted(outcome.bodies, "body", "bodies")
            layout.label(text=f"Exported {bodies}", icon="CHECKMARK")
        elif outcome and outcome.failed:
            _draw_findings(layout, context, outcome.findings)


class RIGIDKIT_PT_findings(SidePanel):
    bl_label = ""
    bl_parent_id = "RIGIDKIT_PT_export"

    @classmethod
    def poll(cls, context: Any) -> bool:
        outcome = last_outcome(context.scene)
        return bool(outcome and outcome.findings and not outcome.failed)

    def draw_header(self, context: Any) -> None:
        severities = [finding.severity for finding in _findings(context)]
        counts = [counted(severities.count(kind), kind) for kind in _ICONS if kind in severities]
        self.form().label(text=", ".join(counts))

    def draw(self, context: Any) -> None:
        _draw_findings(self.form(), context, _findings(context))


def _findings(context: Any) -> tuple[Finding, ...]:
    outcome = last_outcome(context.scene)
    return outcome.findings if outcome else ()


def _draw_findings(layout: Any, context: Any, findings: Iterable[Finding]) -> None:
    """One box for each kind, the gravest first: its first case in full, the others by name."""
    kinds: dict[tuple[int, str], list[Finding]] = {}
    for finding in findings:
        rank = get_args(Severity).index(finding.severity)
        kinds.setdefault((rank, finding.code), []).append(finding)
    for _, (first, *rest) in sorted(kinds.items())[:_MOST_KINDS]:
        box = layout.box()
        title = first.object or first.severity.capitalize()
        box.label(text=title, icon=_ICONS[first.severity], translate=False)
        paragraph(box, context, first.message)
        paragraph(box, context, first.remedy, dim=True)
        others = list(
            dict.fromkeys(one.object for one in rest if one.object not in (None, first.object))
        )
        if others:
            more = f" and {len(others) - _MOST_NAMES:,} more" if len(others) > _MOST_NAMES else ""
            paragraph(box, context, f"Also on {', '.join(map(str, others[:_MOST_NAMES]))}{more}.")
    if len(kinds) > _MOST_KINDS:
        paragraph(layout, context, "The command rigidkit inspect lists the rest.", dim=True)


CLASSES = (RIGIDKIT_PT_export, RIGIDKIT_PT_findings)
