"""How the selected body breaks, and at what blow."""

from __future__ import annotations

import math
from typing import Any

from ...engine.definitions import is_ever_dynamic
from ...exporter.scene import SceneBody, SceneFracture
from ...exporter.wording import counted
from ..editing.access import is_editable
from ..settings.fracture import is_breakable
from ..units import metres_per_unit
from ..words import measure
from .base import FoldedPanel, labelled, optional, paragraph
from .selection import Subject, lead

_THROWN = 10.0  # m/s: a good throw


class RIGIDKIT_PT_fracture(FoldedPanel):
    bl_label = "Breakable"
    bl_order = 36

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        if subject.obj is None:
            return False
        is_solid = subject.is_body and subject.role not in ("trigger", "water")
        is_drawn = subject.entry is None or subject.entry.visual is not None
        is_instancer = subject.obj.instance_type != "NONE"
        return (is_solid and is_drawn) or is_instancer or is_breakable(subject.obj)

    def draw_header(self, context: Any) -> None:
        """A checkbox that is an operator, since drawing the property would store its group."""
        layout: Any = self.layout
        is_on = is_breakable(lead(context))
        icon = "CHECKBOX_HLT" if is_on else "CHECKBOX_DEHLT"
        button = layout.operator("rigidkit.set_breakable", text="", icon=icon, emboss=False)
        button.breakable = not is_on

    def draw(self, context: Any) -> None:
        layout, subject = self.form(), Subject.of(context)
        if not is_breakable(subject.obj):
            paragraph(
                layout, context, "Tick it, and a hard impact breaks it into pieces.", dim=True
            )
            return
        layout.enabled = is_editable(subject.obj)
        group = subject.obj.rigidkit.fracture
        layout.row().prop(group, "pattern", expand=True)
        for name in ("slices", "irregularity") if group.pattern == "SLICES" else ("count",):
            layout.prop(group, name)
        layout.prop(group, "seed")
        layout.prop(group, "inner_material")
        layout.prop(group, "scatter")
        optional(layout, group, "use_threshold", "threshold", "Threshold", "N s")
        if subject.entry and (fracture := subject.entry.fracture):
            if not group.use_threshold:
                labelled(layout, "By Its Mass").label(text=f"{fracture.threshold:,.12g} N s")
            paragraph(layout, context, _outcome(context.scene, subject.entry, fracture), dim=True)


def _outcome(scene: Any, entry: SceneBody, fracture: SceneFracture) -> str:
    """The threshold as something that one can picture."""
    gravity = math.hypot(*scene.gravity) * metres_per_unit(scene) * scene.use_gravity
    if is_ever_dynamic(entry.body) and gravity:
        height = (fracture.threshold / entry.body.mass) ** 2 / (2 * gravity)
        cause = f"A fall of {measure(scene, height, 'LENGTH')}, to a dead stop,"
    else:
        mass = measure(scene, fracture.threshold / _THROWN, "MASS")
        cause = f"A blow of {mass} at {measure(scene, _THROWN, 'VELOCITY')}"
    return f"{cause} breaks it into {counted(len(fracture.pieces), 'piece')}."


CLASSES = (RIGIDKIT_PT_fracture,)
