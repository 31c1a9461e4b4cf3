"""The operators of a clip's preview."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...exporter.findings import RigidKitError
from ..background import BUSY, LongOperator, modal_operators
from ..preview.listening import Listener, fault_of, halt_timeline, run_modal
from ..read.cloth.settings import read_cloth_settings
from . import keeper, status
from .fields import cloths
from .session import Session

WORK_SECONDS = 0.1  # at a time, so that Esc is heard
POLL_SECONDS = 0.05

ACTIONS = (
    ("START", "Start", "Go to the clip's first frame"),
    ("STEP_BACK", "Step Back", "Go one frame back"),
    ("PLAY", "Play", "Play or pause the clip"),
    ("STEP", "Step", "Go one frame on"),
    ("SEAM", "Seam", "Play from just before the loop's seam"),
    ("REFRESH", "Refresh", "Read the cloth again, and simulate it if that is needed"),
)
_KEYS = {"SPACE": "PLAY", "LEFT_ARROW": "STEP_BACK", "RIGHT_ARROW": "STEP"}

_listeners: list[Any] = []  # at most one


class _ClipListener(Listener):
    def __init__(self, context: Any) -> None:
        super().__init__(context, POLL_SECONDS)
        self.fault = ""  # why it could not draw
        context.workspace.status_text_set(status.draw_hints)

    def draw_words(self) -> None:
        if session := self._in_view():
            self.fault = fault_of(lambda: status.draw_foot(bpy.context, session))

    def draw_figures(self) -> None:
        if (session := self._in_view()) and (show := session.show):
            self.fault = fault_of(lambda: self.paint(show.figures()))

    def _in_view(self) -> Session | None:
        session = keeper.current()
        is_due = session and not self.fault and bpy.context.view_layer == session.layer
        return session if is_due else None


def dismiss() -> None:
    keeper.stop()
    while _listeners:
        _listeners.pop().close()


def act(action: str) -> None:
    session, show = keeper.current(), keeper.show()
    if session is None or show is None:
        return
    if action == "REFRESH":
        session.refresh()
    elif action == "PLAY":
        show.playing = not show.playing
    elif action == "SEAM":
        show.play_seam()
    else:
        show.pause_at({"STEP": show.frame + 1, "STEP_BACK": show.frame - 1}.get(action, 0))


def _exported(context: Any) -> list[Any]:
    return [obj for obj in cloths(context) if read_cloth_settings(obj, 1.0)]


def _is_over_view(context: Any, event: Any) -> bool:
    return any(
        0 <= event.mouse_x - area.x < area.width and 0 <= event.mouse_y - area.y < area.height
        for area in context.window.screen.areas
        if area.type == "VIEW_3D"
    )


class RIGIDKIT_OT_preview_clip(bpy.types.Operator):
    bl_idname = "rigidkit.preview_clip"
    bl_label = "Preview Clip"
    bl_description = (
        "Play the selected cloth in the viewport exactly as Export writes it, or stop doing so. "
        "The file and its caches are not changed"
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        if keeper.current() is not None:
            return True
        if bpy.app.background or context.window is None:
            cls.poll_message_set("A preview needs a window")
        elif LongOperator.running is not None:
            cls.poll_message_set(BUSY)
        elif not _exported(context):
            cls.poll_message_set("Select a cloth or a soft body that is exported as a clip")
        else:
            return True
        return False

    def execute(self, context: Any) -> set[Any]:
        was_running = keeper.current() is not None
        dismiss()
        if was_running:
            return {"FINISHED"}
        halt_timeline(context)
        keeper.start(context.view_layer, _exported(context))
        self._listener = _ClipListener(context)
        _listeners.append(self._listener)
        return run_modal(self, context)

    def modal(self, context: Any, event: Any) -> set[Any]:
        session = keeper.current()
        if session is None or self._listener not in _listeners:
            self.cancel(context)
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            return {"FINISHED"}
        if event.type == "TIMER":
            return self._work(context)
        if session.is_simulating:  # no edit may put its temporary objects in an undo step
            return {"RUNNING_MODAL"}
        is_plain = not (event.ctrl or event.alt or event.shift or event.oskey)
        if event.type in _KEYS and is_plain and _is_over_view(context, event):
            if event.value == "PRESS" and not (event.is_repeat and event.type == "SPACE"):
                act(_KEYS[event.type])
            return {"RUNNING_MODAL"}
        return {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when it closes the file or the window."""
        if self._listener in _listeners:
            dismiss()

    def _work(self, context: Any) -> set[Any]:
        """Here and not in a timer of our own, as no event comes while a field is being edited."""
        if self._listener.fault:
            self.report({"ERROR"}, f"The clip cannot be drawn: {self._listener.fault}")
            self.cancel(context)
            return {"CANCELLED"}
        app: Any = bpy.app  # the stubs say that its functions return nothing
        is_dragging = any("BLOCKING" in each.bl_options for each in modal_operators())
        if is_dragging or LongOperator.running or app.is_job_running("RENDER"):
            return {"PASS_THROUGH"}
        try:
            keeper.work(WORK_SECONDS)
        except Exception as error:
            self.cancel(context)
            if not isinstance(error, RigidKitError):
                raise
            LongOperator.fail(self, error)  # type: ignore[arg-type]
            return {"CANCELLED"}
        return {"PASS_THROUGH"}


class RIGIDKIT_OT_clip_control(bpy.types.Operator):
    bl_idname = "rigidkit.clip_control"
    bl_label = "Control Clip"
    bl_description = "Play, pause, step or refresh the clip's preview"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    action: EnumProperty(name="Action", items=ACTIONS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(item[2] for item in ACTIONS if item[0] == properties.action)

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("No clip is playing")
        return keeper.show() is not None

    def execute(self, context: Any) -> set[Any]:
        act(self.action)
        return {"FINISHED"}


CLASSES = (RIGIDKIT_OT_preview_clip, RIGIDKIT_OT_clip_control)
