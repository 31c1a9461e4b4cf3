"""What all of the panels share."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

import bpy

_MARGINS = 68  # pixels at a scale of 1: the tabs, and the padding of a panel and a box
_LABEL_SHARE = 0.4  # of the width, as in Blender's own panels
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


class FoldedPanel(SidePanel):
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


def labelled(layout: Any, label: str) -> Any:
    """A row in the column of values, for what is no property and so gets no label by itself."""
    split = layout.split(factor=_LABEL_SHARE, align=True)
    left = split.row()
    left.alignment = "RIGHT"
    left.label(text=label)
    row = split.row(align=True)
    row.use_property_split = False
    return row


def choices(layout: Any, operator: str, name: str, items: Any, current: str | None) -> None:
    """A button for each item of an operator's enum, as Blender expands a property's."""
    for identifier, label, *_ in items:
        button = layout.operator(operator, text=label, depress=identifier == current)
        setattr(button, name, identifier)


def label_of(items: Any, identifier: str | None, otherwise: str = "") -> str:
    return next((item[1] for item in items if item[0] == identifier), otherwise)


def optional(layout: Any, owner: Any, switch: str, value: str, label: str, unit: str) -> None:
    """A checkbox, and beside it the value that it switches on."""
    row = layout.row(align=True, heading=label)
    row.prop(owner, switch, text="")
    field = row.row(align=True)
    field.use_property_split = False
    field.active = getattr(owner, switch)
    field.prop(owner, value, text=unit)


def paragraph(
    layout: Any, context: Any, text: str, *, dim: bool = False, width: int | None = None
) -> None:
    """Blender cuts a long label short, so this breaks `text` into lines that fit.

    They fit the region, or a popover whose `width` is given, in pixels at a scale of 1.
    """
    column = layout.column(align=True)
    column.scale_y = 0.8
    column.active = not dim
    for line in _lines(context, text, width):
        column.label(text=line, translate=False)


def _lines(context: Any, text: str, given: int | None) -> Iterator[str]:
    import blf  # in the bpy wheel it exists only once bpy is imported

    scale = context.preferences.system.ui_scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    width = (given * scale if given else context.region.width) - _MARGINS * scale
    line = ""
    for word in (part for whole in text.split() for part in textwrap.wrap(whole, _LONGEST_WORD)):
        if line and blf.dimensions(0, f"{line} {word}")[0] > width:
            yield line
            line = word
        else:
            line = f"{line} {word}".lstrip()
    yield line
