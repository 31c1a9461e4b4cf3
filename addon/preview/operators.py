"""The preview's operators. The first only listens to the user; a timer shows the frames."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from typing import Any, cast

import bpy
from bpy.props import EnumProperty

from ...exporter.findings import RigidKitError
from .. import overlay
from ..background import BUSY, POLL_SECONDS, LongOperator
from . import keeper, status, transport
from .controls import Controls
from .listening import Listener, fault_of, halt_timeline, run_modal
from .session import Pilot

_listeners: list[Any] = []  # at most one


class PreviewListener(Listener):
    def __init__(
        self,
        context: Any,
        controls: Controls,
        hints: Callable[[], status.Hints],
        draw: Callable[[], None],
    ) -> None:
        super().__init__(context, POLL_SECONDS)
        self.controls, self._draw = controls, draw
        self._hints, self._said = hints, cast(status.Hints, ())
        self.update_hints(context)
        overlay.draw_last()

    def update_hints(self, context: Any) -> None:
        if (hints := self._hints()) != self._said and context.workspace.name == self._workspace:
            self._said = hints
            context.workspace.status_text_set(lambda bar, _: status.draw_hints(bar, hints))

    def draw_words(self) -> None:
        self._draw()

    def draw_figures(self) -> None:
        session = keeper.current()
        if session is None or session.fault or bpy.context.view_layer != session.layer:
            return
        if figures := session.figures:
            session.fault = fault_of(lambda: self.paint(figures))


def dismiss() -> None:
    keeper.stop()
    while _listeners:
        _listeners.pop().close()


def _report(operator: Any, error: RigidKitError) -> set[Any]:
    LongOperator.fail(operator, error)
    return {"CANCELLED"}


class Previewing(bpy.types.Operator):
    """Starts its kind of preview in place of any other, or stops it."""

    def pilot(self, context: Any) -> Pilot | None:
        raise NotImplementedError

    def listen(self, context: Any, pilot: Any) -> PreviewListener:
        raise NotImplementedError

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
        session, pilot = keeper.current(), self.pilot(context)
        dismiss()
        if session is not None and (session.pilot is None) == (pilot is None):
            return {"FINISHED"}
        halt_timeline(context)
        try:
            keeper.start(context.scene, context.view_layer, pilot=pilot)
        except RigidKitError as error:
            return _report(self, error)
        self._listener = self.listen(context, pilot)
        _listeners.append(self._listener)
        return run_modal(self, context)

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
        self._listener.update_hints(context)
        return {"RUNNING_MODAL" if taken else "PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when it closes the file or the window."""
        if self._listener in _listeners:
            dismiss()


class RIGIDKIT_OT_preview(Previewing):
    bl_idname = "rigidkit.preview"
    bl_label = "Preview"
    bl_description = (
        "Simulate in the viewport exactly what Export writes, or stop doing so. "
        "Drag a body to throw it. The file is not changed"
    )

    def pilot(self, context: Any) -> None:
        return None

    def listen(self, context: Any, pilot: Any) -> PreviewListener:
        return PreviewListener(context, Controls(), lambda: status.HINTS, status.draw_line)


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
        session, text = keeper.current(), transport.ACTIONS[properties.action][1]
        return text.partition(" (")[0] if session and session.pilot else text  # its keys differ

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
