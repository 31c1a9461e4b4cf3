"""The selection's shape: which it is, why, and how true."""

from __future__ import annotations

from typing import Any

from ...exporter.wording import error_text
from .. import editable, live, project
from ..editing.access import SOLIDS, SURFACES, is_editable, stored
from ..editing.bodies import is_helper, physics_decimate
from ..settings.controls import type_of
from ..settings.objects import SHAPES
from ..words import measure
from .base import FoldedPanel, SidePanel, label_of, labelled, optional, paragraph
from .selection import Selection, Subject, lead


class RIGIDKIT_PT_collider(SidePanel):
    bl_label = "Collider"
    bl_order = 32

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        obj = subject.obj
        if obj is None or obj.type not in SOLIDS or type_of(obj) == "DUMMY":
            return False
        return bool(subject.motion or (obj.parent and not obj.rigid_body_constraint))

    def draw(self, context: Any) -> None:
        layout, selection = self.form(), Selection(context)
        subject, obj = selection.lead, selection.lead.obj
        if subject.is_body or is_helper(obj) or obj.rigid_body or stored(obj, "part", False):
            _draw_shape(layout, context, selection)
        _draw_fit(layout, context, subject)
        ticked = stored(obj, "collider", False)
        if obj.parent or ticked:
            icon = "CHECKBOX_HLT" if ticked else "CHECKBOX_DEHLT"
            layout.operator("rigidkit.set_collider", icon=icon, depress=ticked).enable = not ticked
        if obj.parent and not ticked and obj.is_property_set("rigidkit") and not subject.is_body:
            layout.prop(obj.rigidkit, "part")
        if obj.type in SURFACES and obj.type != "META" and not is_helper(obj):
            _draw_decimate(layout, obj)
        editable.draw_buttons(layout, context)


class RIGIDKIT_PT_budget(FoldedPanel):
    bl_label = "Accuracy"
    bl_parent_id = "RIGIDKIT_PT_collider"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Subject.of(context).is_body

    def draw(self, context: Any) -> None:
        layout, subject = self.form(), Subject.of(context)
        layout.enabled = is_editable(subject.obj)
        game, column = subject.obj.rigidkit, layout.column()
        optional(column, game, "use_tolerance", "tolerance", "Tolerance", "")
        optional(column, game, "use_max_parts", "max_parts", "Max Parts", "")
        if subject.motion == "static":
            optional(column, game, "use_max_triangles", "max_triangles", "Max Triangles", "")
        column.prop(game, "use_bounds")
        if not game.use_bounds and (subject.motion != "static" or game.shape == "SPHERE"):
            column.prop(game, "radius")


def _shape_of(subject: Subject) -> str:
    return str(stored(subject.obj, "shape", "AUTO"))


def _draw_shape(layout: Any, context: Any, selection: Selection) -> None:
    obj, shape = lead(context), _shape_of(selection.lead)
    if not stored(obj, "use_bounds", True):
        if stored(obj, "part", False):  # which has no panel Accuracy
            layout.prop(obj.rigidkit, "use_bounds")
            layout.prop(obj.rigidkit, "radius")
            return
        paragraph(layout, context, "Bounds is off, under Accuracy.", dim=True)
        return
    blenders = obj.rigid_body and shape == "AUTO" and not project.is_auto(context.scene)
    text = "Rigid Body's" if blenders else label_of(SHAPES, shape)
    text = "Mixed" if selection.differs(_shape_of) else text
    labelled(layout, "Shape").operator_menu_enum("rigidkit.set_shape", "shape", text=text)
    if blenders:
        layout.prop(obj.rigid_body, "collision_shape", text="Rigid Body")


def _draw_fit(layout: Any, context: Any, subject: Subject) -> None:
    entry = subject.entry
    if entry is None:
        if subject.motion:
            model = live.model(context.scene)
            busy = model.progress is not None or not model.is_ready
            paragraph(layout, context, "Fitting..." if busy else "It has no collider.", dim=True)
        return
    box = layout.box()
    reason = entry.reason
    if entry.error is not None:  # the rows below give it both ways
        reason = reason.replace(f", {error_text(entry.error.worst)}:", ":", 1)
    paragraph(box, context, reason[:1].upper() + reason[1:])
    if entry.error is not None:
        column = box.column(align=True)
        column.scale_y = 0.8
        for label, metres in (("Bulges out", entry.error.bulge), ("Sinks in", entry.error.sink)):
            labelled(column, label).label(text=measure(context.scene, metres, "LENGTH"))


def _draw_decimate(layout: Any, obj: Any) -> None:
    modifier = physics_decimate(obj)
    if modifier is None:
        layout.operator("rigidkit.add_decimate", icon="MOD_DECIM")
        return
    amounts = {"COLLAPSE": "ratio", "UNSUBDIV": "iterations", "DISSOLVE": "angle_limit"}
    row = labelled(layout, "Decimate")
    row.prop(modifier, amounts[modifier.decimate_type], text="")
    row.context_pointer_set("object", obj)
    row.operator("object.modifier_remove", text="", icon="X").modifier = modifier.name


CLASSES = (RIGIDKIT_PT_collider, RIGIDKIT_PT_budget)
