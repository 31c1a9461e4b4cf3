"""Inside a worker process: open one file after another, until the command hangs up."""

from __future__ import annotations

import importlib
import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO, NoReturn

from ..exporter import pipeline
from ..exporter.checks.verdict import passes
from ..exporter.findings import RigidKitError
from .jobs import GREETING, Job, Outcome, Progress, Started, receive, send, unexpected
from .judging import judged
from .missing import explain_import_error

_PROGRESS_INTERVAL = 0.1  # s: as often as an eye can follow
_Report = Callable[..., None]  # takes the fields of a Progress


def serve() -> NoReturn:
    try:
        # Messages keep the real standard output; whatever Blender prints joins standard error.
        replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        replies.write(GREETING)
        started = _load_blender()
        send(replies, started)
        requests = os.fdopen(os.dup(0), "rb")
        while started.error is None and isinstance(job := receive(requests), Job):
            outcome = _attempt(job, _reporter(replies))
            sys.stdout.flush()
            send(replies, outcome)
    except Exception:
        traceback.print_exc()
    finally:
        # The bpy wheels crash or hang in an orderly exit, once a driver has been evaluated.
        os._exit(0)


def _load_blender() -> Started:
    try:
        importlib.import_module("bpy")
    except ImportError as error:
        return Started(explain_import_error(error))
    return Started()


def _attempt(job: Job, progress: _Report) -> Outcome:
    try:
        return _work(job, progress)
    except RigidKitError as error:
        return Outcome(error=error)
    except Exception as error:
        traceback.print_exc()  # shown under --verbose
        return Outcome(error=unexpected(error))


def _work(job: Job, progress: _Report) -> Outcome:
    from ..addon.files import add_cloth, read_file
    from ..addon.visuals import BlenderPainter

    source = read_file(job.path, job.scene, job.convention, job.overrides)
    if job.with_cloth:
        source = add_cloth(source, job.scene, lambda share: progress(share, 1, "Reading cloth in"))
    assembled, verdict = None, None
    if job.check:
        scene, findings, verdict = pipeline.checked(
            source, job.overrides, partial(progress, activity="Checking")
        )
        if not (job.formats and verdict.passed):
            return judged(job, scene, findings, verdict)
        assembled = scene, findings
    draft = pipeline.draft(source, job.formats, job.overrides, progress, assembled)
    contents, findings = draft.finish(job.stem, BlenderPainter)
    if verdict is not None:
        verdict = replace(verdict, passed=passes(findings, verdict.strict))
        findings += verdict.findings
    bodies = len(draft.scene.bodies)
    return Outcome(contents, bodies, draft.findings + findings, draft.content, verdict=verdict)


def _reporter(replies: IO[bytes]) -> _Report:
    due = 0.0

    def report(done: float, total: int, activity: str = Progress.activity) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _PROGRESS_INTERVAL
            send(replies, Progress(done, total, activity))

    return report
