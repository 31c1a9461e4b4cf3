"""The Bake panel with its options, which no file stores, and the findings of the last run."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty

from .. import preview
from ..panels.base import SidePanel, optional, paragraph
from ..read.baked import is_baked, is_baked_action
from ..settings.fields import field
from .operators import TOLERANCE, last_outcome


class RigidKitBakeOptions(bpy.types.PropertyGroup):
    reduce: field(BoolProperty, "Reduce Keys", "Leave out the keys that a straight line gives")
    tolerance: field(
        FloatProperty,
        "Tolerance",
        TOLERANCE,
        default=0.002,
        min=1e-6,
        step=0.1,
        precision=3,
        unit="LENGTH",
    )


class RIGIDKIT_PT_bake(SidePanel):
    bl_label = "Bake"
    bl_order = 51

    def draw(self, context: Any) -> None:
        layout, options = self.form(), context.window_manager.rigidkit_bake
        optional(layout, options, "reduce", "tolerance", "Reduce Keys", "")
        column = layout.column(align=True)
        tolerance = options.tolerance if options.reduce else 0
        column.operator("rigidkit.bake", icon="KEYFRAME_HLT").tolerance = tolerance
        if preview.has_take(context.scene):
            column.operator("rigidkit.bake_run", icon="REC").tolerance = tolerance
        if _may_have_bake(context):
            column.operator("rigidkit.clear_bake", icon="X")


class RIGIDKIT_PT_kept(SidePanel):
    bl_label = "Last Bake or Settle"
    bl_order = 50

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(last_outcome(context.scene).findings)

    def draw(self, context: Any) -> None:
        layout, outcome = self.form(), last_outcome(context.scene)
        paragraph(layout, context, f"{outcome.summary}.")
        for finding in outcome.findings:
            box = layout.box()
            icon = "ERROR" if finding.severity == "warning" else "INFO"
            box.label(text=finding.object or "Scene", icon=icon, translate=False)
            paragraph(box, context, f"{finding.message} {finding.remedy}")


def _may_have_bake(context: Any) -> bool:
    """Without a look at the scene's objects, of which there may be thousands."""
    obj = context.active_object
    # A deleted object leaves its action behind, and the artist may keep one by a fake user.
    played = (action for action in bpy.data.actions if action.users > action.use_fake_user)
    return bool(obj and is_baked(obj)) or any(map(is_baked_action, played))


CLASSES = (RigidKitBakeOptions, RIGIDKIT_PT_kept, RIGIDKIT_PT_bake)
