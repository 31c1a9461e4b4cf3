"""Auto, Preview, Play, Check and Export, with the state of the scene and the next step."""

from __future__ import annotations

from typing import Any

from .. import background, live, preview, project
from ..checking.listing import listing
from ..checking.results import last_result
from ..exporting import last_outcome
from ..recovering import notice
from ..words import summary, verdict_text
from .base import SidePanel, paragraph
from .findings import draw_finding

_MOTIONS = {"dynamic": "dynamic", "kinematic": "animated", "static": "static"}


class RIGIDKIT_PT_top(SidePanel):
    bl_label = "RigidKit"
    bl_order = 0

    def draw(self, context: Any) -> None:
        layout, model = self.form(), live.model(context.scene)
        auto = project.is_auto(context.scene)
        notice.draw_notice(layout, context)
        _draw_buttons(layout.column(align=True), auto)
        if job := background.LongOperator.running:
            layout.progress(factor=job.share, text=background.progress_text(job))
        elif notice.is_waiting():
            layout.label(text="Recover to see its bodies")
        elif model.progress is not None or not model.is_ready:
            _draw_fitting(layout, model.progress or 0.0)
        elif model.bodies or model.soft_bodies:
            counts = [
                f"{model.counts[key]:,} {word}"
                for key, word in _MOTIONS.items()
                if model.counts[key]
            ]
            soft = [f"{len(model.soft_bodies):,} soft"] if model.soft_bodies else []
            layout.label(text=", ".join(counts + soft))
        else:
            layout.label(text="No bodies yet")
        _draw_news(layout, context, model, auto)


def _draw_fitting(layout: Any, share: float) -> None:
    if preview.is_running():  # it pauses the live model, and its own panel shows its progress
        layout.label(text="Previewing")
    else:
        layout.progress(factor=share, text=f"Fitting colliders: {share:.0%}")


def _draw_buttons(column: Any, auto: bool) -> None:
    """In the order of the work. Three labels with their icons do not fit the default width."""
    column.scale_y = 1.3
    row, icon = column.row(align=True), "CHECKBOX_HLT" if auto else "CHECKBOX_DEHLT"
    row.operator("rigidkit.auto", text="Auto", icon=icon, depress=auto).enable = not auto
    row, session = column.row(align=True), preview.current()
    plays = session is not None and session.pilot is not None
    _draw_switch(row, "rigidkit.preview", "Preview", "PLAY", session is not None and not plays)
    _draw_switch(row, "rigidkit.play", "Play", "GHOST_ENABLED", plays)
    row = column.row(align=True)
    if background.LongOperator.running:  # a disabled button under the pointer would stay so
        row.operator("rigidkit.cancel", icon="X")
        return
    row.operator("rigidkit.check", text="Check", icon="CHECKMARK")
    row.operator("rigidkit.export", text="Export", icon="EXPORT")


def _draw_switch(row: Any, operator: str, text: str, icon: str, running: bool) -> None:
    text, icon = ("Stop", "SNAP_FACE") if running else (text, icon)
    row.operator(operator, text=text, icon=icon, depress=running)


def _draw_news(layout: Any, context: Any, model: Any, auto: bool) -> None:
    outcome = last_outcome(context.scene)
    if model.error:
        draw_finding(layout.box(), context, model.error)
    elif outcome and outcome.failed and outcome.findings[0].code == "check-failed":
        paragraph(layout, context, "Check First held the last export back.")
    elif outcome and outcome.failed:
        box = layout.box()
        box.label(text="The last export wrote nothing.")
        draw_finding(box, context, outcome.findings[0])
    elif model.is_ready and (step := _next_step(model, auto)):
        paragraph(layout, context, step)
    _draw_verdict(layout, context)
    if outcome and outcome.files:
        paragraph(layout, context, f"{summary(outcome)}.", dim=True)


def _draw_verdict(layout: Any, context: Any) -> None:
    if (result := last_result(context.scene)) is None:
        return
    listed = listing(context.scene)
    if listed.edits or not result.has_playtests_of(context.scene):
        paragraph(layout, context, "The level has changed since its check.", dim=True)
        return
    words = verdict_text(listed.counts, result.verdict.strict)
    words += "" if result.is_whole else " (one collection only)"
    is_clean = not (listed.counts["error"] or listed.counts["warning"])
    paragraph(layout, context, f"{words}." if is_clean else f"{words}. See Findings.")


def _next_step(model: Any, auto: bool) -> str:
    if model.soft_bodies or notice.is_waiting():
        return ""
    if not model.bodies:
        return "Add a mesh to begin." if auto else "Press Auto to make every mesh solid."
    if not model.counts["dynamic"]:
        return "Select what should fall, and press Prop."
    if not (model.counts["static"] or model.counts["kinematic"]):
        return f"There is no ground yet. {'Mark some as Terrain' if auto else 'Press Auto'}."
    return ""


CLASSES = (RIGIDKIT_PT_top,)
