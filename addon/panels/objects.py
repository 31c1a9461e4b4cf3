"""The selection's role, motion and mass."""

from __future__ import annotations

from typing import Any

from ...exporter.assembly.bodies import DEFAULT_DENSITY
from .. import live
from ..editing.access import SOLIDS, is_editable, stored
from ..editing.bodies import is_helper
from ..operators.objects import MOTIONS, OBJECT_ROLES
from ..read.baked import is_baked
from ..read.cloth.settings import read_cloth_settings, simulation_of
from ..read.text import name_of
from ..settings.body import NUMBERS, read_body
from ..settings.controls import type_of
from ..settings.soft import group_of
from ..words import measure
from .base import SidePanel, choices, labelled, paragraph
from .selection import SAMPLE, Selection, Subject, lead

_ROLE_ROWS = (
    ("TERRAIN", "PROP", "ACTOR"),
    ("PROJECTILE", "COLLECTIBLE", "TRIGGER"),
    ("WATER", "NONE", "AUTO"),
)
_ROLES = {item[0]: item for item in OBJECT_ROLES}


class RIGIDKIT_PT_object(SidePanel):
    bl_label = "Selection"
    bl_order = 30

    def draw(self, context: Any) -> None:
        layout = self.form()
        if lead(context) is None:
            paragraph(layout, context, "Select objects to give them a role.")
            return
        selection = Selection(context)
        obj = selection.lead.obj
        _draw_title(layout, context, selection)
        if read_body(obj) is not None and selection.size <= 1:
            _draw_own_body(layout, obj)
        elif obj.type not in SOLIDS:
            paragraph(
                layout, context, "With game properties, it is exported as a marker.", dim=True
            )
        elif group_of(obj) is not None and selection.size <= 1:
            paragraph(layout, context, "It is a soft body, and takes no role.", dim=True)
        elif is_helper(obj) and selection.size <= 1:
            whose = (
                selection.lead.entry.name if selection.lead.is_part and selection.lead.entry else ""
            )
            paragraph(layout, context, f"An unseen collider{whose and ' of '}{whose}.", dim=True)
        elif obj.type != "EMPTY" or not obj.rigid_body_constraint or selection.size > 1:
            _draw_roles(layout, context, selection)
            _draw_motion(layout, context, selection)
            layout.operator("rigidkit.settle", icon="TRIA_DOWN_BAR")
        if not is_helper(obj) and (obj.type != "EMPTY" or not obj.rigid_body_constraint):
            _draw_template(layout, context, obj)


def _draw_template(layout: Any, context: Any, obj: Any) -> None:
    is_ticked = stored(obj, "template", False)
    icon = "CHECKBOX_HLT" if is_ticked else "CHECKBOX_DEHLT"
    layout.operator("rigidkit.set_template", icon=icon, depress=is_ticked).template = not is_ticked
    above = obj.parent
    while above is not None and not stored(above, "template", False):
        above = above.parent
    if above is not None:
        paragraph(layout, context, f"It spawns with {name_of(above)}.", dim=True)


def _draw_title(layout: Any, context: Any, selection: Selection) -> None:
    obj = selection.lead.obj
    others = f"over {SAMPLE - 1}" if selection.is_sampled else selection.size - 1
    more = f" and {others} more" if selection.size > 1 else ""
    layout.label(text=name_of(obj) + more, icon="OBJECT_DATA", translate=False)
    if selection.is_sampled:
        paragraph(layout, context, f"Buttons set all, and show the first {SAMPLE}.", dim=True)
    if not is_editable(obj):
        paragraph(
            layout, context, "It is linked. Change it in its library, or override it.", dim=True
        )


def _draw_own_body(layout: Any, obj: Any) -> None:
    """Only Recover makes one. With the type None, the object takes a role as any other."""
    column = layout.column()
    column.enabled = is_editable(obj)
    for name in ("type", *NUMBERS):
        column.prop(obj.rigidkit.body, name)


def _shown_role(subject: Subject) -> str:
    return str(subject.role.upper() if subject.role else stored(subject.obj, "role") or "AUTO")


def _draw_roles(layout: Any, context: Any, selection: Selection) -> None:
    mixed, current = selection.differs(_shown_role), _shown_role(selection.lead)
    column = layout.column(align=True)
    for names in _ROLE_ROWS:
        pressed = None if mixed or current == "AUTO" else current
        items = [_ROLES[name] for name in names]
        choices(column.row(align=True), "rigidkit.set_role", "role", items, pressed)
    if note := "Their roles differ." if mixed else _origin(context, selection.lead):
        paragraph(layout, context, note)


def _origin(context: Any, subject: Subject) -> str:
    """Where its physics comes from, if not from the pressed button."""
    obj, entry = subject.obj, subject.entry
    if entry and subject.is_part:
        return f"A part of the body {entry.name}."
    if obj.instance_type != "NONE" and not entry:
        return "Its instances take this role, unless they have one."
    if stored(obj, "role", "AUTO") != "AUTO" or obj.rigid_body:
        return ""
    if type_of(obj) != "NONE" and not (entry and entry.role):
        return "Its controller makes it a body."
    if entry:
        return "From its collection." if entry.role else "It has no role, but it is solid."
    if simulation_of(obj):
        return (
            "It needs no role: it is exported as a clip." if read_cloth_settings(obj, 1.0) else ""
        )
    if subject.motion or not live.model(context.scene).is_ready:
        return ""
    return "No physics yet. Press a role."


def _draw_motion(layout: Any, context: Any, selection: Selection) -> None:
    subject = selection.lead
    if not subject.is_body:
        return
    mixed, baked = selection.differs(lambda one: one.motion), is_baked(subject.obj)
    kind, row = type_of(subject.obj), layout.row(align=True)
    row.enabled = not baked and kind == "NONE"  # a controller decides the motion
    choices(
        row,
        "rigidkit.set_motion",
        "motion",
        MOTIONS,
        None if mixed else str(subject.motion).upper(),
    )
    if mixed or baked:
        note = "Their motions differ." if mixed else "Baked. Clear the bake to move or change it."
        paragraph(layout, context, note)
    if kind == "CHARACTER" or (subject.motion == "dynamic" and kind != "DUMMY"):
        _draw_mass(layout.column(), context, subject)


def _draw_mass(layout: Any, context: Any, subject: Subject) -> None:
    obj = subject.obj
    stated = stored(obj, "use_density", False)
    by_mass = bool(obj.rigid_body) and not stated
    items = (("DENSITY", "Density"), ("MASS", "Mass"))
    choices(labelled(layout, "Weigh By"), "rigidkit.weigh", "by", items, items[by_mass][0])
    if by_mass:
        layout.prop(obj.rigid_body, "mass")
        return
    row = labelled(layout, "Density")
    if stated:
        row.prop(obj.rigidkit, "density", text="kg/m³")
    else:
        usual = "Not Set" if type_of(obj) == "CHARACTER" else f"{DEFAULT_DENSITY:g} kg/m³"
        row.operator("rigidkit.weigh", text=usual).by = "DENSITY"
    if subject.entry and subject.entry.body.mass:
        labelled(layout, "Mass").label(text=measure(context.scene, subject.entry.body.mass, "MASS"))


CLASSES = (RIGIDKIT_PT_object,)
