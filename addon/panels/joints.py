"""A body's joints, and a constraint's settings: Blender's, and RigidKit's on top of them."""

from __future__ import annotations

from typing import Any

from .. import live
from ..editing.access import SOLIDS, is_editable
from ..operators.objects import JOINTS
from ..read.text import name_of
from .base import FoldedPanel, SidePanel, choices, optional, paragraph
from .browsing import joints_of
from .selection import Subject, lead

# The axes whose limits each type has. Those of RigidKit's types are the constraint's own fields.
_LIMITS = {
    "HINGE": {"ang_z": "Limit Angle"},
    "SLIDER": {"lin_x": "Limit Travel"},
    "PISTON": {"lin_x": "Limit Travel", "ang_x": "Limit Angle"},
    "DISTANCE": {"lin_x": "Limit Length"},
    "CONE_TWIST": {"ang_z": "Limit Twist"},
    "SUSPENSION": {"lin_z": "Limit Travel"},
    "WHEEL": {"lin_z": "Limit Travel", "ang_z": "Limit Steering"},
}
_SPRINGS = {"DISTANCE": {"x": "Spring"}, "WHEEL": {"z": "Spring", "ang_z": "Steering Spring"}}
_SPIN = {"motor_spin": "Spin (/s)", "motor_torque": "Torque (N m)"}
_SLIDE = {"motor_speed": "Speed", "motor_force": "Force (N)"}
_MOTORS = {"HINGE": _SPIN, "WHEEL": _SPIN, "SLIDER": _SLIDE, "DISTANCE": _SLIDE, "PATH": _SLIDE}
_ELSEWHERE = frozenset({"GENERIC", "GENERIC_SPRING", "MOTOR"})
_MOST_JOINTS = 12  # of one body; the ground may hold hundreds


class RIGIDKIT_PT_joints(FoldedPanel):
    bl_label = "Joints"
    bl_order = 44

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = lead(context)
        return bool(obj and obj.type in SOLIDS and not obj.rigid_body_constraint)

    def draw(self, context: Any) -> None:
        layout, subject = self.form(), Subject.of(context)
        ends = context.view_layer.objects.selected[:3]
        if len(ends) in (1, 2):
            other = next((name_of(end) for end in ends if end != subject.obj), "the world")
            paragraph(layout, context, f"Join {name_of(subject.obj)} to {other}:")
        choices(layout.row(align=True), "rigidkit.join", "type", JOINTS, None)
        if len(ends) != 2:
            paragraph(layout, context, "Select two bodies to join them.", dim=True)
        if subject.entry:
            _draw_list(layout, context, subject.entry.name)
        if _is_plain_empty(subject.obj) and subject.obj == context.object:
            layout.operator("rigidbody.constraint_add", text="Use as Joint", icon="CONSTRAINT")


def _draw_list(layout: Any, context: Any, body: str) -> None:
    joints = joints_of(live.model(context.scene), body)
    column = layout.column(align=True)
    for joint in joints[:_MOST_JOINTS]:
        other = (joint.base if joint.body == body else joint.body) or "the world"
        text = f"{joint.name}, to {other}"
        button = column.operator("rigidkit.show", text=text, icon="CONSTRAINT", translate=False)
        button.name = joint.name
    if len(joints) > _MOST_JOINTS:
        paragraph(layout, context, f"And {len(joints) - _MOST_JOINTS:,} more.", dim=True)


class RIGIDKIT_PT_joint(SidePanel):
    bl_label = "Joint"
    bl_order = 31

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = lead(context)
        return bool(obj and obj.rigid_body_constraint)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        constraint, joint = obj.rigid_body_constraint, obj.rigidkit.joint
        layout.prop(constraint, "type", text="Blender")
        layout.prop(joint, "type", text="In Game")
        _draw_ends(layout, context, constraint, joint)
        kind = constraint.type if joint.type == "AUTO" else joint.type
        _draw_own(layout, joint, kind)
        _draw_axes(layout, constraint, kind)
        if kind in _ELSEWHERE:
            paragraph(layout, context, "Its axes are set in the Physics tab.", dim=True)
        if kind in _MOTORS:
            _switched(layout, joint, "use_motor", "Motor", _MOTORS[kind])


class RIGIDKIT_PT_breaking(FoldedPanel):
    bl_label = "Breaking"
    bl_parent_id = "RIGIDKIT_PT_joint"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return RIGIDKIT_PT_joint.poll(context)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        constraint, joint = obj.rigid_body_constraint, obj.rigidkit.joint
        optional(layout, constraint, "use_breaking", "breaking_threshold", "Threshold", "")
        optional(layout, joint, "use_break_force", "break_force", "Force", "N")
        optional(layout, joint, "use_break_torque", "break_torque", "Torque", "N m")


def _is_plain_empty(obj: Any) -> bool:
    return bool(obj.type == "EMPTY" and obj.instance_type == "NONE")


def _draw_ends(layout: Any, context: Any, constraint: Any, joint: Any) -> None:
    column = layout.column(align=True)
    column.prop(constraint, "object1", text="First")
    column.prop(constraint, "object2", text="Second")
    column = layout.column(align=True)
    ends = [end for end in (constraint.object1, constraint.object2) if end]
    if len(ends) == 1:
        column.prop(joint, "to_world")
    column.prop(constraint, "enabled")
    column.prop(constraint, "disable_collisions", text="No Collision")
    if len(ends) + joint.to_world < 2:
        paragraph(layout, context, "With an empty end, it holds nothing.", dim=True)


def _draw_own(layout: Any, joint: Any, kind: str) -> None:
    fields = {
        "POINT": ("friction",),
        "DISTANCE": ("anchor",),
        "CONE_TWIST": ("swing", "friction"),
        "PATH": ("path", "turning"),
    }
    for name in fields.get(kind, ()):
        layout.column().prop(joint, name)


def _draw_axes(layout: Any, constraint: Any, kind: str) -> None:
    for axis, label in _LIMITS.get(kind, {}).items():
        fields = {f"limit_{axis}_{end}": end.capitalize() for end in ("lower", "upper")}
        _switched(layout, constraint, f"use_limit_{axis}", label, fields)
    for axis, label in _SPRINGS.get(kind, {}).items():
        _switched(layout, constraint, f"use_spring_{axis}", label, _spring_fields(axis))
    if kind == "SUSPENSION":
        _values(layout, constraint, _spring_fields("z"))


def _spring_fields(axis: str) -> dict[str, str]:
    return {f"spring_{part}_{axis}": part.capitalize() for part in ("stiffness", "damping")}


def _switched(layout: Any, owner: Any, switch: str, label: str, fields: dict[str, str]) -> None:
    layout.prop(owner, switch, text=label)
    if getattr(owner, switch):
        _values(layout, owner, fields)


def _values(layout: Any, owner: Any, fields: dict[str, str]) -> None:
    column = layout.column(align=True)
    for name, label in fields.items():
        column.prop(owner, name, text=label)


CLASSES = (RIGIDKIT_PT_joints, RIGIDKIT_PT_joint, RIGIDKIT_PT_breaking)
