"""The overlay's switches: in the RigidKit tab, and in the viewport's Overlays popover."""

from typing import Any

import bpy

from ..panels.base import SidePanel, paragraph
from . import drawing, palette, switches


class _Switches:
    layout: Any

    def draw_header(self, context: Any) -> None:
        self.layout.prop(switches.of(context), "show", text="")

    def draw(self, context: Any) -> None:
        shown, layout = switches.of(context), self.layout
        if drawing.fault():
            advice = "Switch it off and on to try again, and please report this."
            paragraph(layout.box(), context, f"It cannot be drawn. {drawing.fault()}. {advice}")
        elif shown.show and not context.space_data.overlay.show_overlays:
            paragraph(layout.box(), context, "This viewport's overlays are switched off.")
        layout = layout.column()
        layout.active = shown.show
        row = layout.row()
        row.row().prop(shown, "scope", expand=True)
        row.prop(shown, "xray", text="", icon="XRAY")
        column = layout.column(align=True)
        for name in ("colliders", "centers", "joints", "surroundings", "errors"):
            column.prop(shown, name)
        layout.label(text="In a Preview")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in ("contacts", "velocities", "sleeping"):
            grid.prop(shown, name)
        _draw_legend(layout.box())


def _draw_legend(layout: Any) -> None:
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for name, color in palette.LEGEND:
        row = grid.row(align=True)
        row.template_node_socket(color=(*color, 1.0))
        row.label(text=name)


class RIGIDKIT_PT_overlay(_Switches, SidePanel):
    bl_label = "Overlay"
    bl_order = 60
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


class RIGIDKIT_PT_overlay_popover(_Switches, bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_parent_id = "VIEW3D_PT_overlay"
    bl_label = "RigidKit"

    def draw(self, context: Any) -> None:
        if switches.of(context).show:  # otherwise it takes one line of Blender's popover
            super().draw(context)


_CLASSES = RIGIDKIT_PT_overlay, RIGIDKIT_PT_overlay_popover
_utilities: Any = bpy.utils  # the stubs say that its functions return nothing
register, unregister = _utilities.register_classes_factory(_CLASSES)
