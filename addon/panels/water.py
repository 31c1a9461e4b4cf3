"""The Water section: a water's own settings, or how a dynamic body fares in it."""

from __future__ import annotations

from typing import Any

from ...engine import Body
from ...engine.surroundings.water.floats import float_of
from ...exporter.surroundings.water_settings import WaterSettings
from .. import live
from ..editing.access import is_editable, stored
from ..settings.water import WATERTIGHT
from .base import FoldedPanel, SidePanel, choices, labelled, optional, paragraph
from .selection import Selection, Subject, lead

_densest: dict[int, float | None] = {}  # by the live model's version


class RIGIDKIT_PT_water(SidePanel):
    bl_label = "Water"
    bl_order = 31

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        return subject.obj is not None and subject.role == "water" and not subject.is_part

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled, group = is_editable(obj), obj.rigidkit.water
        labelled(layout, "Density").prop(group, "density", text="kg/m³")
        if obj.type != "EMPTY":
            optional(layout, group, "use_depth", "depth", "Depth", "")
        layout.prop(group, "current")
        column = layout.column(align=True)
        column.prop(group, "drag")
        column.prop(group, "angular_drag", text="Angular")
        paragraph(layout, context, "Key its location to make it rise or fall.", dim=True)


class RIGIDKIT_PT_floating(FoldedPanel):
    bl_label = "Floating"
    bl_order = 37

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        if not subject.is_body or subject.motion != "dynamic":
            return False
        return _watertight(subject) != "AUTO" or _densest_water(context.scene) is not None

    def draw(self, context: Any) -> None:
        layout, selection = self.form(), Selection(context)
        subject, density = selection.lead, _densest_water(context.scene)
        pressed = None if selection.differs(_watertight) else _watertight(subject)
        row = labelled(layout, "Watertight")
        choices(row, "rigidkit.set_watertight", "watertight", WATERTIGHT, pressed)
        if density and subject.entry and subject.entry.body.colliders:
            paragraph(layout, context, _fate(subject.entry.body, density), dim=True)


def _densest_water(scene: Any) -> float | None:
    """In kg/m³. A redraw must not look through every body, so the last answer is kept."""
    model = live.model(scene)
    if model.version not in _densest:
        waters = (entry for entry in model.bodies.values() if entry.role == "water")
        densities = ((each.sources[0].game.water or WaterSettings()).density for each in waters)
        _densest.clear()
        _densest[model.version] = max(densities, default=None)
    return _densest[model.version]


def _watertight(subject: Subject) -> str:
    is_set = stored(subject.obj, "role") and subject.obj.rigidkit.is_property_set("water")
    return str(subject.obj.rigidkit.water.watertight) if is_set else "AUTO"


def _fate(body: Body, density: float) -> str:
    share = body.mass / (density * float_of(body.colliders, body.watertight).volume[0])
    how = " as a boat" if body.watertight else ""
    outcome = "sinks" if share >= 1 else f"floats{how}, {100 * share:.0f} % under"
    return f"In water of {density:g} kg/m³ it {outcome}."


CLASSES = (RIGIDKIT_PT_water, RIGIDKIT_PT_floating)
