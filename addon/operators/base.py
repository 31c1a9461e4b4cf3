"""An operator that makes one change to each selected object, as one undo step."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import bpy

from ...exporter.wording import counted
from .. import preview
from ..editing.access import chosen, is_editable
from ..editing.bodies import Refused, bodies_among
from ..read.text import name_of


class SelectionOperator(bpy.types.Operator):
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    def targets(self, objects: list[Any]) -> list[Any]:
        return bodies_among(objects)

    def change(self, context: Any, obj: Any) -> None:
        """May raise Refused."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        objects = context.view_layer.objects
        if preview.is_running():
            cls.poll_message_set("Stop the preview first")
        elif objects.active is None and next(iter(objects.selected), None) is None:
            cls.poll_message_set("Select an object first")
        else:
            return True
        return False

    def execute(self, context: Any) -> set[Any]:
        targets = self.targets(chosen(context))
        refusals: dict[str, list[str]] = defaultdict(list)
        for obj in targets:
            try:
                if not is_editable(obj):
                    raise Refused("is linked. Change it in its library, or override it")
                self.change(context, obj)
            except Refused as reason:
                refusals[str(reason)].append(name_of(obj))
        changed = len(targets) - sum(map(len, refusals.values()))
        for why, (first, *rest) in refusals.items():
            others = f" and {counted(len(rest), 'other')}, as each" if rest else ", as it"
            self.report({"WARNING"}, f"Left out {first}{others} {why}.")
        if not targets:
            self.report({"WARNING"}, "Nothing in the selection can take this. Select a mesh.")
        # Blender shows the redo panel only after a success, and a refusal may point to it.
        return (
            {"FINISHED"}
            if changed or (targets and "REGISTER" in self.bl_options)
            else {"CANCELLED"}
        )


def described(items: Any, identifier: str, more: str = "") -> str:
    """The tooltip of a button that stands for one item of an enum."""
    return next(f"{item[2]}{more}" for item in items if item[0] == identifier)
