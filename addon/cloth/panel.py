"""The Cloth section: what is read, what is made of it, and the clip that comes out."""

from __future__ import annotations

from typing import Any

from ...exporter.cloth.clip_notes import size_text
from ...exporter.wording import counted
from ..editing.access import is_editable
from ..panels.base import FoldedPanel, SidePanel, labelled, optional, paragraph
from ..panels.selection import SAMPLE
from ..read.cloth.caches import cache_state
from ..read.cloth.settings import read_cloth_settings
from ..read.modifiers import is_played
from ..units import metres_per_unit
from ..words import measure
from . import keeper, status
from .fields import FRAME, PREFIX, cloths
from .keeper import Summary
from .session import Session

_BUTTONS = {"START": "REW", "STEP_BACK": "FRAME_PREV", "PLAY": "PLAY", "STEP": "FRAME_NEXT"}
_CACHE_ICONS = {"baked": "CHECKMARK", "none": "INFO"}  # any other state is a warning


class RIGIDKIT_PT_cloth(SidePanel):
    bl_label = "Cloth"
    bl_order = 25  # before the selection's role, which cloth seldom has

    @classmethod
    def poll(cls, context: Any) -> bool:
        return keeper.current() is not None or bool(cloths(context, SAMPLE))

    def draw_header(self, context: Any) -> None:
        if shown := cloths(context, SAMPLE):
            row = self.form().row()
            row.use_property_split, row.enabled = False, is_editable(shown[0])
            row.prop(context.scene, PREFIX + "export", text="")

    def draw(self, context: Any) -> None:
        layout, shown, session = self.form(), cloths(context, SAMPLE), keeper.current()
        obstacle = _obstacle(shown[0]) if shown else ""
        if session is not None or not obstacle:
            _draw_preview(layout, context, session)
        if obstacle:
            paragraph(layout, context, obstacle)
        elif shown:
            _draw_cloth(layout, context, shown)


class RIGIDKIT_PT_cloth_mesh(FoldedPanel):
    bl_label = "Mesh"
    bl_parent_id = "RIGIDKIT_PT_cloth"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return any(not _obstacle(obj) for obj in cloths(context, SAMPLE)[:1])

    def draw(self, context: Any) -> None:
        column, scene = self.form().column(), context.scene
        column.enabled = is_editable(cloths(context, SAMPLE)[0])
        _optional(column, scene, "max_triangles", "Triangles", "At Most")
        column.prop(scene, PREFIX + "split")
        column.prop(scene, PREFIX + "later_modifiers")


def _obstacle(obj: Any) -> str:
    """Why it gives no clip, if it does not."""
    if read_cloth_settings(obj, 1.0) is None:
        return "It is exported at rest. Tick Cloth to export its motion."
    if not is_played(obj):
        return "It is exported at rest. For a clip, it must be a mesh whose simulation is on."
    return "It is disabled in renders, so it is not exported." if obj.hide_render else ""


def _draw_preview(layout: Any, context: Any, session: Session | None) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.3
    text, icon = ("Stop Clip", "SNAP_FACE") if session else ("Preview Clip", "PLAY")
    row.operator("rigidkit.preview_clip", text=text, icon=icon, depress=session is not None)
    if session is None:
        return
    refresh = row.row(align=True)
    refresh.alert = session.is_outdated
    refresh.operator("rigidkit.clip_control", text="", icon="FILE_REFRESH").action = "REFRESH"
    column = layout.column(align=True)
    column.use_property_split = False
    if show := session.show:
        row = column.split(align=True)
        for action, icon in _BUTTONS.items():
            icon = "PAUSE" if action == "PLAY" and show.playing else icon
            row.operator("rigidkit.clip_control", text="", icon=icon).action = action
        if show.clip.loop:
            row.operator("rigidkit.clip_control", text="Seam").action = "SEAM"
    if show is None or session.is_busy:  # in the slider's place, so that no field moves
        column.progress(factor=session.share, text=status.progress_text(session))
    else:
        column.prop(context.window_manager, FRAME, text=status.frame_text(show), translate=False)


def _draw_cloth(layout: Any, context: Any, shown: list[Any]) -> None:
    obj, cache = shown[0], cache_state(shown[0], context.scene)
    column = layout.column(align=True)
    column.label(text=cache.text, icon=_CACHE_ICONS.get(cache.kind, "ERROR"))
    way = "are read from the bake" if cache.kind == "baked" else "are simulated on a copy"
    paragraph(column, context, f"Frames {cache.first} to {cache.last} {way}.", dim=True)
    if not is_editable(obj):
        paragraph(layout, context, "It is linked. Change it in its library, or override it.")
    elif len(shown) > 1:
        paragraph(layout, context, "A change sets all of the selected cloths.", dim=True)
    _draw_settings(layout.column(), context.scene, obj)
    if summary := keeper.summary_of(obj):
        _draw_summary(layout.box(), context, obj, summary)
    elif keeper.current() is None:
        paragraph(layout, context, "Preview it to see its size and its seam.", dim=True)


def _draw_settings(column: Any, scene: Any, obj: Any) -> None:
    column.enabled = is_editable(obj)
    column.row(heading="Range").prop(scene, PREFIX + "use_range", text="Custom")
    if getattr(scene, PREFIX + "use_range"):
        ends = column.column(align=True)
        ends.prop(scene, PREFIX + "frame_start")
        ends.prop(scene, PREFIX + "frame_end")
    column.prop(scene, PREFIX + "lead_in")
    if getattr(scene, PREFIX + "lead_in") == "FRAMES":
        column.prop(scene, PREFIX + "lead_in_frames")
    column.prop(scene, PREFIX + "loop")
    if getattr(scene, PREFIX + "loop") != "NONE":
        _optional(column, scene, "blend", "Blend", "Frames")
    column.prop(scene, PREFIX + "tolerance")


def _optional(layout: Any, scene: Any, name: str, label: str, unit: str) -> None:
    optional(layout, scene, f"{PREFIX}use_{name}", PREFIX + name, label, unit)


def _draw_summary(box: Any, context: Any, obj: Any, summary: Summary) -> None:
    scene, session = context.scene, keeper.current()
    is_live = session is not None and obj.session_uid in session.uids and not session.is_outdated
    is_current = summary.settings == read_cloth_settings(obj, metres_per_unit(scene))
    column = box.column(align=True)
    column.active, column.scale_y = is_current, 0.85
    for label, text in _figures(scene, summary):
        labelled(column, label).label(text=text, translate=False)
    for finding in summary.findings if is_current else ():
        if finding.severity != "note":
            box.label(text=finding.code.removeprefix("cloth-").replace("-", " "), icon="ERROR")
            paragraph(box, context, f"{finding.message} {finding.remedy}")
    if not is_live:
        paragraph(box, context, "As it was last previewed.", dim=True)


def _figures(scene: Any, summary: Summary) -> list[tuple[str, str]]:
    rows = [
        ("Frames", f"{summary.frames:,}, {summary.seconds:.3g} s"),
        ("From Frame", str(summary.start_frame)),
        ("Triangles", f"{summary.triangles:,}, {counted(summary.parts, 'part')}"),
        ("Targets", f"{summary.targets:,}"),
        ("Error", measure(scene, summary.error, "LENGTH")),
    ]
    if summary.seam is not None:
        rows.append(("Seam", measure(scene, summary.seam, "LENGTH")))
    share = summary.size / summary.raw_size
    return [*rows, ("Size", size_text(summary.size)), ("Of Raw", f"{share:.0%}")]


CLASSES = (RIGIDKIT_PT_cloth, RIGIDKIT_PT_cloth_mesh)
