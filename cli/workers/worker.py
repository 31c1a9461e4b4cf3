"""Inside a worker process: open one file after another, until the command hangs up."""

from __future__ import annotations

import importlib
import io
import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO, NoReturn

from ...exporter import pipeline
from ...exporter.checks.verdict import passes
from ...exporter.dependencies import Dependency, from_folder, watching
from ...exporter.findings import RigidKitError
from ...exporter.meshfiles.kinds import is_mesh_file
from ...exporter.source import Source
from ..judging import judged
from ..rebuilds.stamps import Stamp, stamp
from ..reports import unexpected
from .jobs import GREETING, Job, Loaded, Outcome, Progress, Started, receive, send
from .lifetime import end_with_parent
from .missing import explain_import_error

_PROGRESS_INTERVAL = 0.1  # s: as often as an eye can follow
_Report = Callable[..., None]  # takes the fields of a Progress


def serve() -> NoReturn:
    try:
        end_with_parent()
        # Messages keep the real standard output; whatever Blender prints joins standard error.
        replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        _speak_utf8()
        replies.write(GREETING)
        started = _load_blender()
        send(replies, started)
        requests = os.fdopen(os.dup(0), "rb")
        while started.error is None and isinstance(job := receive(requests), Job):
            outcome = _attempt(job, replies)
            sys.stdout.flush()
            send(replies, outcome)
    except Exception:
        traceback.print_exc()
    finally:
        # The bpy wheels crash or hang in an orderly exit, once a driver has been evaluated.
        os._exit(0)


def _speak_utf8() -> None:
    """Blender's importers print names, which fails in the code page that Windows gives a pipe."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _load_blender() -> Started:
    try:
        bpy = importlib.import_module("bpy")
    except ImportError as error:
        return Started(explain_import_error(error))
    for module in ("files", "visuals"):  # now, or the first file's time limit would pay for them
        importlib.import_module(f"...addon.{module}", __package__)
    return Started(version=(bpy.app.version[0], bpy.app.version[1]))


def _attempt(job: Job, replies: IO[bytes]) -> Outcome:
    try:
        return _work(job, replies)
    except RigidKitError as error:
        return Outcome(error=error)
    except Exception as error:
        traceback.print_exc()  # shown under --verbose
        return Outcome(error=unexpected(error))


def _work(job: Job, replies: IO[bytes]) -> Outcome:
    source, stamps = _read(job)
    send(replies, Loaded())
    return replace(_make(job, source, _reporter(replies)), stamps=stamps)


def _read(job: Job) -> tuple[Source, tuple[Stamp, ...]]:
    """The stamps are taken at once, so that a file that is saved during the export is stale."""
    from ...addon.dependencies import dependencies
    from ...addon.files import read_file

    folder = job.path.parent
    own = stamp(Dependency(job.path.name), folder) if job.with_stamps else None
    began = time.time_ns()
    with watching() as sought:
        source = read_file(job.path, job.scene, job.convention, job.overrides, job.way)
    if own is None:
        return source, ()
    if is_mesh_file(job.path):
        named = [Dependency(from_folder(str(folder), str(path))) for path in dict.fromkeys(sought)]
    else:
        named = dependencies()
    return source, (own, *(stamp(each, folder, began) for each in named))


def _make(job: Job, source: Source, progress: _Report) -> Outcome:
    from ...addon.files import add_cloth
    from ...addon.visuals import BlenderPainter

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
