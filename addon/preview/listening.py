"""What the modal operator of any preview holds of its window, and how it begins."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Sequence
from typing import Any

import bpy

from ..background import give_back
from .figures import Figure
from .shading import Painter


class Listener:
    """A timer, the status bar and two draw handlers, until it is closed."""

    def __init__(self, context: Any, poll_seconds: float) -> None:
        self._painter: Painter | None = None
        self._timer = context.window_manager.event_timer_add(poll_seconds, window=context.window)
        self._workspace = context.workspace.name
        space: Any = bpy.types.SpaceView3D
        stages = (self.draw_words, "POST_PIXEL"), (self.draw_figures, "POST_VIEW")
        self._handles = [space.draw_handler_add(each, (), "WINDOW", at) for each, at in stages]

    def draw_words(self) -> None:
        raise NotImplementedError

    def draw_figures(self) -> None:
        raise NotImplementedError

    def paint(self, figures: Sequence[Figure]) -> None:
        self._painter = self._painter or Painter()
        self._painter.paint(bpy.context, figures)

    def close(self) -> None:
        for handle in self._handles:
            bpy.types.SpaceView3D.draw_handler_remove(handle, "WINDOW")
        give_back(self._timer, self._workspace)


def fault_of(draw: Callable[[], None]) -> str:
    """Why it failed, or "". Draw no more then: a handler would tell its fault at every frame."""
    try:
        draw()
    except Exception as error:
        traceback.print_exception(error)
        return f"{type(error).__name__}: {error}"
    return ""


def halt_timeline(context: Any) -> None:
    if context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)


def run_modal(operator: Any, context: Any) -> set[Any]:
    with context.temp_override(area=None, region=None):  # it outlives the area it began in
        context.window_manager.modal_handler_add(operator)
    return {"RUNNING_MODAL"}
