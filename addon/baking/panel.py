"""The panel for Settle and Bake, and its options, which no file stores."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty

from ..fields import field
from ..panels.base import SidePanel, optional, paragraph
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


class RIGIDKIT_PT_baking(SidePanel):
    bl_label = "Bake and Settle"
    bl_order = 50

    def draw(self, context: Any) -> None:
        layout, options = self.form(), context.window_manager.rigidkit_bake
        layout.operator("rigidkit.settle", icon="TRIA_DOWN_BAR")
        column = layout.column(align=True)
        bake = column.operator("rigidkit.bake", icon="KEYTYPE_KEYFRAME_VEC")
        bake.tolerance = options.tolerance if options.reduce else 0
        column.operator("rigidkit.clear_bake", icon="X")
        optional(layout, options, "reduce", "tolerance", "Reduce", "")

        outcome = last_outcome(context.scene)
        for finding in outcome.findings if outcome else ():
            box = layout.box()
            icon = "ERROR" if finding.severity == "warning" else "INFO"
            box.label(text=finding.object or "Scene", icon=icon, translate=False)
            paragraph(box, context, f"{finding.message} {finding.remedy}")


CLASSES = (RigidKitBakeOptions, RIGIDKIT_PT_baking)
