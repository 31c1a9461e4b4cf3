"""What all of the panels share."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

import bpy

_MARGINS = 76  # pixels at a scale of 1: the tabs, and the padding of a panel and a box
_LONGEST_WORD = 30  # characters; a longer one, such as a path, is broken


class SidePanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "RigidKit"

    def form(self) -> Any:
        """The layout, with labels on the left as in Blender's own panels."""
        layout: Any = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        return layout


def optional(layout: Any, owner: Any, switch: str, value: str, label: str, unit: str) -> None:
    """A checkbox, and beside it the value that it switches on."""
    row = layout.row(align=True, heading=label)
    row.prop(owner, switch, text="")
    field = row.row(align=True)
    field.use_property_split = False
    field.active = getattr(owner, switch)
    field.prop(owner, value, text=unit)


def paragraph(layout: Any, context: Any, text: str, *, dim: bool = False) -> None:
    """Blender cuts a long label short, so this breaks `text` into lines that fit."""
    column = layout.column(align=True)
    column.scale_y = 0.8
    column.active = not dim
    for line in _lines(context, text):
        column.label(text=line, translate=False)


def _lines(context: Any, text: str) -> Iterator[str]:
    import blf  # in the bpy wheel it exists only once bpy is imported

    scale = context.preferences.system.ui_scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    width = context.region.width - _MARGINS * scale
    line = ""
    for word in (part for whole in text.split() for part in textwrap.wrap(whole, _LONGEST_WORD)):
        if line and blf.dimensions(0, f"{line} {word}")[0] > width:
            yield line
            line = word
        else:
            line = f"{line} {word}".lstrip()
    yield line
