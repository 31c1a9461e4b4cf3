"""A governor's settings."""

from __future__ import annotations

from typing import Any

from ... import live
from ..base import labelled, optional, paragraph
from .base import KindPanel

_GOAL_FIELDS = {"PATROL": ("curve",), "FOLLOW": ("leader", "distance")}
_FORM_FIELDS = {"PLAIN": ("scale",), "SERVO": ("gain",)}


class RIGIDKIT_PT_governor(KindPanel):
    bl_label = "Governor"
    kind = "GOVERNOR"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        layout.prop(group, "goal")
        for name in (*_GOAL_FIELDS.get(group.goal, ("target",)), "speed"):
            layout.column().prop(group, name)
        row = labelled(layout, "Axes")
        for index, axis in enumerate("XYZ"):
            row.prop(group, "axes", index=index, text=axis, toggle=True)

        layout.separator()
        layout.prop(group, "form")
        for name in _FORM_FIELDS.get(group.form, ("scale", "max_correction")):
            layout.prop(group, name)
        optional(layout, group, "use_max_force", "max_force", "Force Limit", "N")
        if (entry := live.model(context.scene).body_of(obj)) is not None:
            _draw_strength(layout, context, group, entry.body.mass)

        layout.separator()
        layout.prop(group, "use_turn")
        if group.use_turn:
            layout.prop(group, "turn_rate", text="Turn (/s)")
        layout.prop(group, "forward")


def _draw_strength(layout: Any, context: Any, group: Any, mass: float) -> None:
    """Newtons say little until they are set beside the mass, which is often the density's."""
    if group.form == "SERVO" and group.gain:
        text = f"At {mass:,.4g} kg it responds in {mass / group.gain:.2g} s."
        paragraph(layout, context, text, dim=True)
    if group.use_max_force and mass:
        text = f"The limit gives its {mass:,.4g} kg {group.max_force / mass:.3g} m/s²."
        paragraph(layout, context, text, dim=True)


CLASSES = (RIGIDKIT_PT_governor,)
