"""The Controller section. Each kind draws its settings in a panel of its own inside it."""

from __future__ import annotations

from typing import Any, ClassVar

from ...editing.access import SOLIDS, is_editable
from ...settings import soft
from ...settings.controls import TYPES, group_of, type_of
from ..base import FoldedPanel, SidePanel, label_of, labelled
from ..selection import lead


class RIGIDKIT_PT_controller(FoldedPanel):
    bl_label = "Controller"
    bl_order = 35

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = lead(context)
        if obj is None or obj.type not in SOLIDS or soft.group_of(obj) is not None:
            return False
        is_mere_joint = obj.type == "EMPTY" and obj.rigid_body_constraint and type_of(obj) == "NONE"
        return not is_mere_joint

    def draw(self, context: Any) -> None:
        current = label_of(TYPES, type_of(lead(context)))
        row = labelled(self.form(), "Type")
        row.operator_menu_enum("rigidkit.set_controller", "type", text=current)


class KindPanel(SidePanel):
    """Shown while the object's controller is of this `kind`."""

    bl_parent_id = "RIGIDKIT_PT_controller"
    bl_options = {"HIDE_HEADER"}  # noqa: RUF012
    kind: ClassVar[str]

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = lead(context)
        return bool(obj and type_of(obj) == cls.kind)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        self.draw_settings(layout, context, obj, group_of(obj))

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        raise NotImplementedError
