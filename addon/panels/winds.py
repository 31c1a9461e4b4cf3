"""The sections for a force field, for an explosion and for the scene's air."""

from __future__ import annotations

import math
from typing import Any

from ...engine import ForceField
from ...engine.surroundings.air.sails import FACE_DRAG
from ...exporter.surroundings.strengths import Conversion
from ..editing.access import SOLIDS, is_editable, stored
from ..read import read_setting
from ..read.fields import has_field, read_field
from ..read.playback import is_animated
from ..settings.air import has_air
from ..settings.explosion import explodes, read_explosion
from ..units import metres_per_unit
from .base import FoldedPanel, SidePanel, labelled, paragraph
from .selection import lead

_CRATE = 100.0  # kg: a cube of a metre, by which to say what a blast does

_MEANINGS = {
    "wind": "Pushes each body with {:.3g} N along its Z.",
    "force": "Pushes each body away with {:.3g} N.",
    "vortex": "Drives each body round with {:.3g} N for each metre of distance.",
    "drag": "Brakes each body with {:.3g} N at 1 m/s, and by the square of its speed.",
    "turbulence": "Buffets each body with about {:.3g} N.",
}


class RIGIDKIT_PT_field(SidePanel):
    bl_label = "Force Field"
    bl_order = 36

    @classmethod
    def poll(cls, context: Any) -> bool:
        return (obj := lead(context)) is not None and has_field(obj)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        is_drag = obj.field.type == "DRAG"
        for name in ("linear_drag", "quadratic_drag") if is_drag else ("strength", "flow"):
            layout.prop(obj.field, name)
        if is_animated(obj):
            _switch(layout, "rigidkit.set_field_loop", "Loop", stored(obj, "loop", False))
        if settings := read_field(obj):
            try:
                field = Conversion.of(settings, read_setting(context.scene)).field()
            except ValueError:  # the findings say which value is wrong
                return
            paragraph(layout, context, _meaning(field), dim=True)


class RIGIDKIT_PT_explosion(FoldedPanel):
    bl_label = "Explosion"
    bl_order = 39

    @classmethod
    def poll(cls, context: Any) -> bool:
        return (obj := lead(context)) is not None and obj.type in SOLIDS

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        _switch(layout, "rigidkit.set_explosion", "Explodes", explodes(obj))
        if (blast := read_explosion(obj, metres_per_unit(context.scene))) is None:
            return
        group = obj.rigidkit.explosion
        timing = ("fuse",) if blast.time is None else ("fuse", "time")
        for name in (*timing, "impulse", "radius", "falloff", "max_speed", "cover"):
            layout.prop(group, name)
        speed = min(abs(blast.impulse) / _CRATE, blast.max_speed) * 0.5**blast.falloff
        text = f"Half way out it throws a 1 m crate of {_CRATE:g} kg at {speed:.3g} m/s."
        paragraph(layout, context, text, dim=True)


class RIGIDKIT_PT_air(FoldedPanel):
    bl_label = "Air"
    bl_parent_id = "RIGIDKIT_PT_scene"

    def draw(self, context: Any) -> None:
        layout, scene = self.form(), context.scene
        layout.enabled = is_editable(scene)
        _switch(layout, "rigidkit.set_air", "Air Resistance", has_air(scene))
        if not has_air(scene):
            return
        group = scene.rigidkit.air
        layout.prop(group, "density")
        layout.column().prop(group, "wind")
        if speed := math.hypot(*group.wind) * metres_per_unit(scene):
            force = FACE_DRAG * group.density * speed**2 / 2
            paragraph(layout, context, f"It pushes a 1 m crate with {force:,.3g} N.", dim=True)


def _switch(layout: Any, operator: str, label: str, is_on: bool) -> None:
    """A checkbox for a setting that may not be stored yet, which drawing it would do."""
    icon = "CHECKBOX_HLT" if is_on else "CHECKBOX_DEHLT"
    row = labelled(layout, "")
    row.operator(operator, text=label, icon=icon, depress=is_on).enabled = not is_on


def _meaning(field: ForceField) -> str:
    """Blender's strengths have no unit, and depend on the frame rate."""
    text = _MEANINGS[field.kind].format(field.strength)
    if field.kind in ("wind", "force") and field.drag > 0:
        text += f" Its flow holds them to {abs(field.strength) / field.drag:.3g} m/s."
    return f"{text} The rest is in Blender's Physics tab."


CLASSES = (RIGIDKIT_PT_field, RIGIDKIT_PT_explosion, RIGIDKIT_PT_air)
