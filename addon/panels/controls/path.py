"""A path body's settings, and what comes of them."""

from __future__ import annotations

from typing import Any

from ....engine import PathFollower
from ....exporter.controls.path import journey_of
from ....exporter.wording import counted
from ... import live
from ...read.text import name_of
from ...words import measure
from ..base import labelled, optional, paragraph
from .base import KindPanel

_TIME_LABELS = {"once": "Takes", "loop": "Lap", "back_and_forth": "Round Trip"}


class RIGIDKIT_PT_path(KindPanel):
    bl_label = "Path"
    kind = "PATH"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        if not group.leader:
            layout.prop(group, "curve")
        if group.leader or not group.curve:
            layout.prop(group, "leader")
            hint = "It keeps its place in that body's train."
            hint = hint if group.leader else "Choose a curve, or a path body to be a wagon of."
            paragraph(layout, context, hint, dim=True)
            return
        _draw_motion(layout, group)
        follower = live.model(context.scene).controllers.get(name_of(obj))
        if isinstance(follower, PathFollower):
            _draw_figures(layout.column(align=True), context.scene, follower)


def _draw_motion(layout: Any, group: Any) -> None:
    column = layout.column()
    column.prop(group, "speed")
    optional(column, group, "use_acceleration", "acceleration", "Ease", "")
    column.prop(group, "repeat")
    column.prop(group, "pause")
    column.prop(group, "turning")
    if group.turning != "FIXED":
        column.prop(group, "wheelbase")


def _draw_figures(layout: Any, scene: Any, follower: PathFollower) -> None:
    bodies = live.model(scene).bodies
    train = [bodies.get(str(name)) for name in (follower.body, *follower.wagons)]
    if not all(train):  # the model is being made anew
        return
    journey = journey_of(follower, tuple(entry.body.position for entry in train if entry))
    labelled(layout, "Travel").label(text=measure(scene, journey.length, "LENGTH"))
    if journey.seconds:
        labelled(layout, _TIME_LABELS[journey.repeat]).label(text=f"{journey.seconds:.1f} s")
    if follower.wagons:
        labelled(layout, "Pulls").label(text=counted(len(follower.wagons), "wagon"))


CLASSES = (RIGIDKIT_PT_path,)
