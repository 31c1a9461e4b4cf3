"""The Ragdoll section: the whole figure's settings, and one bone's."""

from __future__ import annotations

from typing import Any

from ...engine import ConeTwist, Hinge
from ...exporter.scene import SceneBody
from ...exporter.wording import counted
from .. import live
from ..editing.access import is_editable
from ..editing.ragdolls import armature_for
from ..read.text import name_of
from ..settings.ragdoll import group_of
from ..words import measure
from .base import FoldedPanel, SidePanel, optional, paragraph
from .selection import lead

_JOINT_FIELDS = {
    "CONE": ("swing", "sideways", "twist", "roll"),
    "HINGE": ("bend_min", "bend_max", "roll"),
}
_JOINT_WORDS: dict[type, str] = {ConeTwist: " on a cone", Hinge: " on a hinge"}


class RIGIDKIT_PT_ragdoll(FoldedPanel):
    bl_label = "Ragdoll"
    bl_order = 36

    @classmethod
    def poll(cls, context: Any) -> bool:
        return armature_for(lead(context)) is not None

    def draw(self, context: Any) -> None:
        layout, armature = self.form(), armature_for(lead(context))
        layout.enabled = is_editable(armature)
        if (group := group_of(armature)) is None:
            layout.operator("rigidkit.make_ragdoll", icon="ARMATURE_DATA")
            return
        limbs, row = _limbs(context, armature), layout.row()
        mass = measure(context.scene, sum(entry.body.mass for entry in limbs), "MASS")
        row.label(text=f"{counted(len(limbs), 'limb')}, {mass}" if limbs else "Not fitted yet")
        row.operator("rigidkit.remove_ragdoll", text="", icon="X")
        optional(layout, group, "use_mass", "mass", "Mass", "kg")
        for name in ("stiffness", "friction", "skin", "asleep", "flip"):
            layout.prop(group, name)
        layout.column().prop(armature.rigidkit, "velocity")


class RIGIDKIT_PT_ragdoll_bone(SidePanel):
    bl_label = "Bone"
    bl_parent_id = "RIGIDKIT_PT_ragdoll"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return group_of(armature_for(lead(context))) is not None

    def draw(self, context: Any) -> None:
        layout, armature = self.form(), armature_for(lead(context))
        layout.enabled = is_editable(armature)
        group, bones = group_of(armature), armature.data.bones
        if armature.mode == "POSE" and bones.active:
            name = name_of(bones.active)
            layout.label(text=name, icon="BONE_DATA", translate=False)
        else:
            name = name_of(group, "shown")
            layout.prop_search(group, "shown", armature.data, "bones", text="")
        edited = {name_of(e): e for e in group.bones} if group.is_property_set("bones") else {}
        if name not in bones:
            paragraph(layout, context, "Choose a bone here, or in Pose Mode.", dim=True)
        else:
            paragraph(layout, context, _fate(context, armature, name), dim=True)
            if name in edited:
                _draw_bone(layout, edited[name])
            layout.operator(f"rigidkit.{'reset' if name in edited else 'edit'}_limb").bone = name
        for lost in (each for each in edited if each not in bones):
            layout.operator("rigidkit.reset_limb", text=f"Reset {lost}", icon="ERROR").bone = lost


def _draw_bone(layout: Any, entry: Any) -> None:
    layout.prop(entry, "limb")
    if entry.limb == "MERGED":
        return
    for name in ("thickness", "weight", "joint"):
        layout.prop(entry, name)
    column = layout.column(align=True)
    for name in _JOINT_FIELDS.get(entry.joint, ()):
        column.prop(entry, name)


def _limbs(context: Any, armature: Any) -> list[SceneBody]:
    """Found by name, as the model may hold thousands of bodies."""
    bodies, prefix = live.model(context.scene).bodies, name_of(armature)
    found = (bodies.get(f"{prefix}/{name_of(bone)}") for bone in armature.data.bones)
    return [entry for entry in found if entry and entry.bone]


def _fate(context: Any, armature: Any, name: str) -> str:
    limbs = _limbs(context, armature)
    for entry in limbs:
        if entry.bone and name in entry.bone.followers:
            return f"It goes with the limb {entry.bone.name}."
        if entry.bone and name == entry.bone.name:
            joint = live.model(context.scene).joint_named.get(entry.name)
            mass = measure(context.scene, entry.body.mass, "MASS")
            return f"A limb of {mass}{_JOINT_WORDS.get(type(joint), '')}."
    return "It stays where it is." if limbs else ""


CLASSES = (RIGIDKIT_PT_ragdoll, RIGIDKIT_PT_ragdoll_bone)
