"""Long work on a thread of its own, under a modal operator that shows progress and heeds Esc."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any

import bpy

from ..exporter.assembly import ObjectProgress
from ..exporter.findings import RigidKitError
from .steps import finished
from .views import redraw

Work = Callable[[ObjectProgress], Any]  # must not touch bpy, which belongs to the main thread

Steps = Generator[float, None, Any]  # work for the main thread, which yields the share that is done

POLL_SECONDS = 0.1
SLICE_SECONDS = 0.2  # of steps between two polls
REDRAW_SECONDS = 0.25  # between redraws for progress, at the least
REDRAW_SHARE = 0.15  # of the time, at the most: while Blender draws, the work hardly advances
BUSY = "RigidKit is busy. Wait, or press Esc"

# The running operator's timer and the name of its workspace, whose status bar shows the progress.
# Blender ends the operator of an add-on that is disabled without letting it tidy up.
_borrowed: list[tuple[Any, str]] = []


class Cancelled(Exception):
    """Raised inside the work, the next time that it reports progress."""


class Job:
    """`work` on a thread. Any `steps` come first, on the main thread, whenever it is polled."""

    def __init__(self, work: Work, activity: str = "Fitting", steps: Steps | None = None) -> None:
        self.share, self._activity = 0.0, activity
        self.result: Future[Any] = Future()
        self.is_cancelled, self._start = False, time.monotonic()
        self._work, self.steps = work, steps
        if steps is None:
            self._begin()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def activity(self) -> str:
        return self._activity if self.steps is None else "Reading cloth"

    def poll(self) -> None:
        end = time.monotonic() + SLICE_SECONDS
        try:
            while self.steps is not None and time.monotonic() < end:
                self.share = next(self.steps)
        except StopIteration:
            self.steps, self.share = None, 0.0
            self._begin()
        except Exception as error:
            self.steps = None
            self.result.set_exception(error)

    def cancel(self) -> None:
        self.is_cancelled = True
        if self.steps is not None:
            self.steps.close()
            self.steps = None

    def _begin(self) -> None:
        threading.Thread(target=self._run, args=(self._work,), name="RigidKit", daemon=True).start()

    def _run(self, work: Work) -> None:
        try:
            self.result.set_result(work(self._progress))
        except Exception as error:  # for the main thread to report
            self.result.set_exception(error)

    def _progress(self, done: float, total: int) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.share = done / total


class Pace:
    """Spaces redraws by what they cost, which shows in how late the next poll comes."""

    def __init__(self) -> None:
        self._granted: float | None = None  # when, until the next poll
        self._next = 0.0

    def allows(self, wanted: bool) -> bool:
        """Call it at every poll."""
        now = time.monotonic()
        if self._granted is not None:
            cost = now - self._granted - POLL_SECONDS
            self._granted, self._next = None, now + max(REDRAW_SECONDS, cost / REDRAW_SHARE)
        if wanted and now >= self._next:
            self._granted = now
        return self._granted is not None


class LongOperator(bpy.types.Operator):
    """Runs in the background from a button, and at once from a script or with no window.

    `start` and `finish` run on the main thread. Either, or the work, may raise RigidKitError.
    """

    # The Job: one at a time, whichever operator began it. Blender evaluates this annotation, and
    # one that named a class of ours would keep the bpy module from ever exiting.
    running: Any = None
    activity = "Fitting"  # as the progress text begins
    bl_options = set()  # noqa: RUF012

    def start(self, context: Any) -> Work:
        raise NotImplementedError

    def steps(self, context: Any) -> Steps | None:
        """What comes between `start` and the work. The artist cannot edit meanwhile."""
        return None

    def finish(self, result: Any) -> None:
        raise NotImplementedError

    def fail(self, error: RigidKitError) -> None:
        problem = str(error).removesuffix(error.finding.remedy).rstrip()
        # On two lines, since Blender's pop-up never wraps one.
        self.report({"ERROR"}, f"{problem}\n{error.finding.remedy}")

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set(BUSY)
        return LongOperator.running is None

    def execute(self, context: Any) -> set[Any]:
        def run() -> Any:
            work = self.start(context)
            if steps := self.steps(context):
                finished(steps)
            return work(lambda done, total: None)

        return self._conclude(context, run)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if bpy.app.background:
            return self.execute(context)
        try:
            work = self.start(context)
            self._job = LongOperator.running = Job(work, self.activity, self.steps(context))
        except RigidKitError as error:
            self.fail(error)
            return {"CANCELLED"}
        self._pace, self._text = Pace(), ""
        timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        _borrowed.append((timer, context.workspace.name))
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if self._job.is_cancelled or (event.type == "ESC" and event.value == "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} was cancelled.")
            return {"CANCELLED"}
        if event.type == "TIMER":
            self._job.poll()
        if event.type == "TIMER" and self._job.result.done():
            self.cancel(context)
            return self._conclude(context, self._job.result.result)
        if event.type == "TIMER":
            text = progress_text(self._job)
            if self._pace.allows(text != self._text):
                self._text = text
                context.workspace.status_text_set(text)
                redraw(sidebars_only=True)
        if self._job.steps is not None:  # a save or an undo would catch their temporary data
            return {"RUNNING_MODAL"}
        return {"PASS_THROUGH"}  # the work has its own copy of the scene, so editing is safe

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when it closes the file or the window."""
        stop()
        if context.workspace:  # it may be another than at the start
            context.workspace.status_text_set(None)
        redraw()

    def _conclude(self, context: Any, result: Callable[[], Any]) -> set[Any]:
        try:
            outcome = result()
            # The artist may have changed mode since, and its undo step would not hold the objects.
            if "UNDO" in self.bl_options and context.mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")
            self.finish(outcome)
        except RigidKitError as error:
            self.fail(error)
            return {"CANCELLED"}
        finally:
            redraw()
        return {"FINISHED"}


def stop() -> None:
    """Cancel whatever is running."""
    if LongOperator.running is not None:
        LongOperator.running.cancel()
        LongOperator.running = None
    while _borrowed:
        give_back(*_borrowed.pop())


def give_back(timer: Any, workspace_name: str) -> None:
    """A modal operator's timer and status bar."""
    for manager in bpy.data.window_managers:
        manager.event_timer_remove(timer)
    if workspace := bpy.data.workspaces.get(workspace_name):
        workspace.status_text_set(None)


def progress_text(job: Job) -> str:
    return f"{job.activity} {job.share:.0%}. Esc cancels"


def modal_operators() -> list[Any]:
    """Those that are running, in all windows."""
    manager: Any = bpy.context.window_manager
    return [each for window in manager.windows for each in window.modal_operators if each]
