"""A dummy's settings."""

from __future__ import annotations

from typing import Any

from ... import live
from ...words import measure
from ..base import labelled, optional, paragraph
from .base import KindPanel


class RIGIDKIT_PT_dummy(KindPanel):
    bl_label = "Dummy"
    kind = "DUMMY"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        layout.prop(group, "motion")
        if group.motion == "FREE":
            optional(layout, group, "use_mass", "mass", "Own Mass", "")
            entry = live.model(context.scene).body_of(obj)
            if entry and not group.use_mass:
                labelled(layout, "Mass").label(text=measure(context.scene, entry.body.mass, "MASS"))
        paragraph(layout, context, "It has no shape and no gravity. Join bodies to it.", dim=True)


CLASSES = (RIGIDKIT_PT_dummy,)
