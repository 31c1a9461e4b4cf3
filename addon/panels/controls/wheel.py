"""A wheel's settings."""

from __future__ import annotations

from typing import Any

from ... import live
from ..base import optional, paragraph
from .base import KindPanel


class RIGIDKIT_PT_wheel(KindPanel):
    bl_label = "Wheel"
    kind = "WHEEL"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        layout.prop(group, "chassis")
        column = layout.column(align=True)
        for name in ("steers", "drives", "brakes"):
            column.prop(group, name)
        optional(layout, group, "use_radius", "radius", "Radius", "")
        entry = live.model(context.scene).body_of(obj)
        if entry is not None and entry.body.motion == "kinematic":
            text = "It is a ray, with no mass or collider. Its chassis has the suspension."
            paragraph(layout, context, text, dim=True)


CLASSES = (RIGIDKIT_PT_wheel,)
