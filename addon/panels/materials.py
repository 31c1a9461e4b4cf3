"""The selection's physics material: a preset, or the active material's own values."""

from __future__ import annotations

from typing import Any

from ..editing import substances
from ..editing.access import SURFACES, is_editable
from ..operators.objects import PRESETS
from ..read.text import name_of
from .base import FoldedPanel, SidePanel, label_of, labelled, optional, paragraph
from .selection import Selection, Subject, lead


class RIGIDKIT_PT_material(SidePanel):
    bl_label = "Material"
    bl_order = 34

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        return subject.motion is not None and subject.obj.type in SURFACES

    def draw(self, context: Any) -> None:
        layout, selection = self.form(), Selection(context)
        obj, presets = selection.lead.obj, _presets_of(selection.lead)
        mixed = len(presets) > 1 or selection.differs(_presets_of)
        _draw_presets(
            layout, "Mixed" if mixed else label_of(PRESETS, min(presets, key=str), "Custom")
        )
        shared = [
            name_of(material)
            for index, material in enumerate(substances.materials_of(obj))
            if material
            and not substances.is_stand_in(material)
            and substances.is_shared(obj, index)
        ]
        if shared:
            more = f" and {len(shared) - 1} more" if len(shared) > 1 else ""
            paragraph(layout, context, f"Also changes other users of {shared[0]}{more}.", dim=True)


class RIGIDKIT_PT_surface(FoldedPanel):
    bl_label = "Friction and Bounce"
    bl_parent_id = "RIGIDKIT_PT_material"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return RIGIDKIT_PT_material.poll(context)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        if obj.rigid_body:
            column = layout.column(align=True)
            column.label(text="Rigid Body", icon="RIGID_BODY")
            column.prop(obj.rigid_body, "friction")
            column.prop(obj.rigid_body, "restitution", text="Bounce")
        material = obj.active_material
        if len(obj.material_slots) > 1:
            slots = (obj, "material_slots", obj, "active_material_index")
            layout.template_list("MATERIAL_UL_matslots", "rigidkit", *slots, rows=2)
            text = label_of(PRESETS, substances.substance_of(material), "Custom")
            _draw_presets(layout, text).active_slot = True
        elif material:
            layout.label(text=name_of(material), icon="MATERIAL", translate=False)
        if material is None:
            paragraph(layout, context, "It has no material. A preset adds one.", dim=True)
            return
        column = layout.column()
        column.enabled = is_editable(material)
        _draw_surface(column, material.rigidkit)


def _presets_of(subject: Subject) -> frozenset[str | None]:
    return frozenset(map(substances.substance_of, substances.materials_of(subject.obj)))


def _draw_presets(layout: Any, text: str) -> Any:
    row = labelled(layout, "Preset")
    return row.operator_menu_enum("rigidkit.set_material", "preset", text=text)


def _draw_surface(layout: Any, surface: Any) -> None:
    layout.prop(surface, "collides")
    if not surface.collides:
        return
    optional(layout, surface, "use_friction", "friction", "Friction", "")
    optional(layout, surface, "use_static_friction", "static_friction", "At Rest", "")
    layout.prop(surface, "rolling_friction", text="Rolling")
    layout.prop(surface, "friction_combine", text="Combine")
    layout.separator()
    optional(layout, surface, "use_restitution", "restitution", "Bounce", "")
    layout.prop(surface, "restitution_combine", text="Combine")


CLASSES = (RIGIDKIT_PT_material, RIGIDKIT_PT_surface)
