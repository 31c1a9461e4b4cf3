"""Make Editable, and the way back."""

from functools import partial
from typing import Any

import bpy

from ...exporter.assembly.drafts import drafts_for
from ...exporter.findings import RigidKitError
from ...exporter.pipeline import settings_for
from ...exporter.wording import counted
from .. import live, preview
from ..background import BUSY, LongOperator, Work
from ..blocks import by_uid
from ..read import read
from ..read.layout import object_names
from . import children


def _can_run(operator: Any, context: Any) -> bool:
    obstacles = (
        (preview.is_running(), "Stop the preview first"),
        (LongOperator.running is not None, BUSY),
        (context.mode != "OBJECT", "Switch to Object Mode first"),
        (not context.view_layer.objects.selected[:1], "Select the objects first"),
    )
    reason = next((text for applies, text in obstacles if applies), "")
    if reason:
        operator.poll_message_set(reason)
    return not reason


class RIGIDKIT_OT_make_editable(LongOperator):
    bl_idname = "rigidkit.make_editable"
    bl_label = "Make Editable"
    bl_description = (
        "Turn the selected bodies' colliders into child objects that you can move, resize, "
        "reshape, duplicate and delete"
    )
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _can_run(cls, context)

    def start(self, context: Any) -> Work:
        names, source = object_names(), read(context.scene)
        # Objects may be renamed or deleted while the work runs.
        self._uids = {name: obj.session_uid for obj, name in names.items()}
        self._scene = context.scene.session_uid
        selected = {names[obj] for obj in context.selected_objects}
        return partial(drafts_for, source, settings_for(source), selected)

    def finish(self, result: Any) -> None:
        bodies, refused = result
        objects = by_uid(bpy.data.objects)
        parents = [(objects.get(self._uids[body.name]), body) for body in bodies]
        scene = next((s for s in bpy.data.scenes if s.session_uid == self._scene), None)
        with children.all_or_none():
            made = [children.add(scene, obj, body) for obj, body in parents if obj and scene]
        reasons = "; ".join(f'"{name}" {why}' for name, why in list(refused.items())[:3])
        reasons += f"; and {len(refused) - 3:,} more" if len(refused) > 3 else ""
        if not made:
            raise RigidKitError(
                "nothing-to-edit",
                f"Nothing was made editable: {reasons or 'the selection holds no body'}.",
                "Select a body whose collider RigidKit has fitted.",
            )
        _show_in_local_view([obj for each in made for obj in each])
        count = counted(sum(len(body.drafts) for body in bodies), "collider")
        text = f"Made {count} of {counted(len(made), 'body', 'bodies')} editable"
        self.report({"WARNING" if refused else "INFO"}, f"{text}. {reasons}" if refused else text)


class RIGIDKIT_OT_refit(bpy.types.Operator):
    bl_idname = "rigidkit.refit"
    bl_label = "Back to Automatic"
    bl_description = (
        "Delete the selected bodies' collider objects, so that RigidKit fits their colliders again"
    )
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _can_run(cls, context)

    def execute(self, context: Any) -> set[Any]:
        colliders = children.colliders_of(context.scene, context.selected_objects)
        if not colliders:
            self.report({"WARNING"}, "The selection has no collider objects.")
            return {"CANCELLED"}
        layer = context.view_layer
        if layer.objects.active in colliders:  # the panel stays with the body
            host = children.host_of(layer.objects.active)
            if host.visible_get():
                host.select_set(True)
                layer.objects.active = host
        children.remove(colliders)
        self.report({"INFO"}, f"Deleted {counted(len(colliders), 'collider object')}")
        return {"FINISHED"}


def _show_in_local_view(objects: list[Any]) -> None:
    space: Any = bpy.context.space_data
    layer: Any = bpy.context.view_layer
    if getattr(space, "local_view", None):
        layer.update()
        for obj in objects:
            if obj.visible_get():
                obj.local_view_set(space, True)


def draw_buttons(layout: Any, context: Any) -> None:
    """The one that applies to the active object."""
    entry = live.model(context.scene).body_of(context.object) if context.object else None
    if entry is not None and any(source.game.collider for source in entry.sources):
        layout.operator(RIGIDKIT_OT_refit.bl_idname, icon="LOOP_BACK")
    else:
        layout.operator(RIGIDKIT_OT_make_editable.bl_idname, icon="EDITMODE_HLT")


_CLASSES = RIGIDKIT_OT_make_editable, RIGIDKIT_OT_refit
_utilities: Any = bpy.utils  # the stubs say that its functions return nothing
register, unregister = _utilities.register_classes_factory(_CLASSES)
