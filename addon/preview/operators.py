"""The preview's operators. The first only listens to the user; a timer shows the frames."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...exporter.findings import RigidKitError
from ..background import BUSY, POLL_SECONDS, LongOperator, give_back
from . import keeper, status, transport
from .controls import Controls

_listeners: list[Any] = []  # at most one


class _Listener:
    """What a window holds for as long as the modal operator runs."""

    def __init__(self, context: Any) -> None:
        self.controls = Controls()
        self._timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        self._workspace = context.workspace.name
        context.workspace.status_text_set(status.draw_hints)
        space: Any = bpy.types.SpaceView3D
        self._line = space.draw_handler_add(status.draw_line, (), "WINDOW", "POST_PIXEL")

    def close(self) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._line, "WINDOW")
        give_back(self._timer, self._workspace)


def dismiss() -> None:
    keeper.stop()
    while _listeners:
        _listeners.pop().close()


def _report(operator: Any, error: RigidKitError) -> set[Any]:
    LongOperator.fail(operator, error)
    return {"CANCELLED"}


class RIGIDKIT_OT_preview(bpy.types.Operator):
    bl_idname = "rigidkit.preview"
    bl_label = "Preview"
    bl_description = (
        "Simulate in the viewport exactly what Export writes, or stop doing so. "
        "Drag a body to throw it. The file is not changed"
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        if bpy.app.background or context.window is None:
            cls.poll_message_set("A preview needs a window. Without one, bake or simulate")
        elif LongOperator.running is not None and not keeper.is_running():
            cls.poll_message_set(BUSY)
        else:
            return True
        return False

    def execute(self, context: Any) -> set[Any]:
        was_running = keeper.is_running()
        dismiss()
        if was_running:
            return {"FINISHED"}
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        try:
            keeper.start(context.scene, context.view_layer)
        except RigidKitError as error:
            return _report(self, error)
        self._listener = _Listener(context)
        _listeners.append(self._listener)
        with context.temp_override(area=None, region=None):  # it outlives the area it began in
            context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        session = keeper.current()
        if session is None or self._listener not in _listeners:
            self.cancel(context)
            failure = keeper.take_failure()
            return _report(self, failure) if failure else {"CANCELLED", "PASS_THROUGH"}
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            return {"FINISHED"}
        try:
            taken = self._listener.controls.handle(context, event, session)
        except RigidKitError as error:
            self.cancel(context)
            return _report(self, error)
        return {"RUNNING_MODAL" if taken else "PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when it closes the file or the window."""
        if self._listener in _listeners:
            dismiss()


class RIGIDKIT_OT_preview_control(bpy.types.Operator):
    bl_idname = "rigidkit.preview_control"
    bl_label = "Control Preview"
    bl_description = "Play, pause, step or reset the preview"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    action: EnumProperty(
        name="Action", items=[(key, *words) for key, words in transport.ACTIONS.items()]
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return transport.ACTIONS[properties.action][1]

    @classmethod
    def poll(cls, context: Any) -> bool:
        session = keeper.current()
        if session is None or session.player is None:
            cls.poll_message_set("The scene is being fitted" if session else "No preview runs")
            return False
        return True

    def execute(self, context: Any) -> set[Any]:
        try:
            transport.act(self.action)
        except RigidKitError as error:
            return _report(self, error)
        return {"FINISHED"}


CLASSES = (RIGIDKIT_OT_preview, RIGIDKIT_OT_preview_control)
