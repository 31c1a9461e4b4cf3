"""Long work on a thread of its own, under a modal operator that shows progress and heeds Esc."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import bpy

from ..exporter.assembly import ObjectProgress
from ..exporter.findings import RigidKitError

Work = Callable[[ObjectProgress], Any]  # must not touch bpy, which belongs to the main thread

POLL_SECONDS = 0.1


class Cancelled(Exception):
    """Raised inside the work, the next time that it reports progress."""


class Job:
    def __init__(self, work: Work) -> None:
        self.share = 0.0
        self.result: Future[Any] = Future()
        self._cancelled = False
        threading.Thread(target=self._run, args=(work,), name="RigidKit", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self, work: Work) -> None:
        try:
            self.result.set_result(work(self._progress))
        except Exception as error:  # for the main thread to report
            self.result.set_exception(error)

    def _progress(self, done: float, total: int) -> None:
        if self._cancelled:
            raise Cancelled
        self.share = done / total


class LongOperator(bpy.types.Operator):
    """Runs in the background from a button, and at once from a script or with no window.

    `start` and `finish` run on the main thread. Either, or the work, may raise RigidKitError.
    """

    # The Job: one at a time, whichever operator began it. Blender evaluates this annotation, and
    # one that named a class of ours would keep the bpy module from ever exiting.
    running: Any = None
    activity = "Fitting"  # as the status text begins; the work may change it as it goes

    def start(self, context: Any) -> Work:
        raise NotImplementedError

    def finish(self, result: Any) -> None:
        raise NotImplementedError

    def fail(self, error: RigidKitError) -> None:
        problem = str(error).removesuffix(error.finding.remedy).rstrip()
        # On two lines, since Blender's pop-up never wraps one.
        self.report({"ERROR"}, f"{problem}\n{error.finding.remedy}")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return LongOperator.running is None

    def execute(self, context: Any) -> set[Any]:
        return self._conclude(context, lambda: self.start(context)(lambda done, total: None))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if bpy.app.background:
            return self.execute(context)
        try:
            self._job = LongOperator.running = Job(self.start(context))
        except RigidKitError as error:
            self.fail(error)
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} was cancelled.")
            return {"CANCELLED"}
        if event.type == "TIMER" and self._job.result.done():
            self.cancel(context)
            return self._conclude(context, self._job.result.result)
        if event.type == "TIMER":
            context.workspace.status_text_set(progress_text(self._job, self.activity))
            _redraw(context)
        return {"PASS_THROUGH"}  # the work has its own copy of the scene, so editing is safe

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when it closes the file or the window."""
        stop()
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        _redraw(context)

    def _conclude(self, context: Any, result: Callable[[], Any]) -> set[Any]:
        try:
            self.finish(result())
        except RigidKitError as error:
            self.fail(error)
            return {"CANCELLED"}
        finally:
            _redraw(context)
        return {"FINISHED"}


def stop() -> None:
    """Cancel whatever is running."""
    if LongOperator.running is not None:
        LongOperator.running.cancel()
        LongOperator.running = None


def progress_text(job: Job, activity: str = "Fitting") -> str:
    return f"{activity} {job.share:.0%}. Esc cancels"


def _redraw(context: Any) -> None:
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            area.tag_redraw()
