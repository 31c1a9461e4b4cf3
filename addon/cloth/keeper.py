"""The one clip preview that may run: what drives it, what ends it, and what is kept of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import bpy

from ...exporter.cloth.bake import ClothSettings
from ...exporter.findings import Finding
from .. import preview
from ..handlers import install, uninstall
from ..preview.keeper import TEXT_REFRESH
from ..views import redraw, redraw_regions, views
from .reel import Reel
from .session import Session
from .show import Show

FRAME = 1 / 60  # s between pictures


@dataclass(frozen=True)
class Summary:
    """What the section says of a clip, also once its preview has ended."""

    settings: ClothSettings
    frames: int
    seconds: float
    start_frame: int
    triangles: int
    parts: int
    targets: int
    error: float  # m
    seam: float | None  # m; None if it does not loop
    size: int  # bytes of targets and weights
    raw_size: int  # bytes of the same frames as float32
    findings: tuple[Finding, ...]


class _State:
    def __init__(self) -> None:
        self.session: Session | None = None
        self.summaries: dict[int, Summary] = {}  # by session_uid, which no later file uses again
        self.ticked = self.written = 0.0  # when the clock last ran, and the sidebar was last drawn
        self.pictured: object = None
        self.worded: object = None


_state = _State()


def current() -> Session | None:
    return _state.session


def show() -> Show | None:
    return _state.session.show if _state.session else None


def summary_of(obj: Any) -> Summary | None:
    return _state.summaries.get(obj.session_uid)


def start(layer: Any, cloths: Sequence[Any]) -> Session:
    """Nothing is read until `work` is called."""
    stop()
    preview.stop()
    _state.session, _state.ticked = Session(layer, cloths), perf_counter()
    install(_hooks())
    if not bpy.app.timers.is_registered(drive):
        bpy.app.timers.register(drive)
    return _state.session


def work(seconds: float | None = None) -> None:
    """Follow the settings. Raises RigidKitError, and the preview has then ended."""
    if (session := _state.session) is None:
        return
    earlier = session.show
    try:
        goes_on = session.work(seconds)
    except Exception:
        stop()
        raise
    if not goes_on:
        stop()
    elif session.show is not None and session.show is not earlier:
        _state.summaries |= {reel.uid: _summary(session, reel) for reel in session.show.reels}
        session.keep_veiled()


def stop() -> None:
    session, _state.session = _state.session, None
    if session is not None:
        session.close()
        _state.pictured = _state.worded = None
        redraw()


def unregister() -> None:
    """Handlers stay until now: if one left while it ran, Blender would skip the next."""
    stop()
    _state.summaries.clear()
    uninstall(_hooks())
    if bpy.app.timers.is_registered(drive):
        bpy.app.timers.unregister(drive)


def drive() -> float | None:
    """One turn of Blender's timer, which also runs while a field is being dragged."""
    if (session := _state.session) is None:
        return None
    layer, now = session.layer, perf_counter()
    areas = views(layer) if layer else []
    if not (areas or (layer and bpy.app.background)) or preview.is_running():
        stop()
        return None
    if session.show is not None:
        session.show.advance(now - _state.ticked)
    _state.ticked = now
    session.keep_veiled()
    _redraw(session, areas, now)
    return FRAME


def _redraw(session: Session, areas: list[Any], now: float) -> None:
    """The picture at once, and the sidebar, which is dear to draw, only now and then."""
    shown = session.show
    work = session.is_busy and (session.activity, round(100 * session.share))
    state = id(shown), shown and (shown.tick, shown.playing), work, session.is_outdated
    kinds = {"WINDOW"} if state != _state.pictured else set()
    _state.pictured = state
    if state != _state.worded and now - _state.written > TEXT_REFRESH:
        _state.worded, _state.written = state, now
        kinds.add("UI")
    redraw_regions(areas, kinds)


def _summary(session: Session, reel: Reel) -> Summary:
    clip = reel.clip
    frames, (targets, points, _) = len(clip.weights), clip.targets.shape
    return Summary(
        session.settings[reel.uid],
        frames,
        clip.duration,
        clip.start_frame,
        triangles=len(clip.visual.triangles),
        parts=max(len(clip.visual.parts), 1),
        targets=targets,
        error=clip.error,
        seam=clip.seam if clip.loop else None,
        size=clip.targets.nbytes + clip.weights.nbytes,
        raw_size=frames * points * 12,
        findings=tuple(one for one in session.findings if one.object == reel.entry.name),
    )


def _hooks() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    pauses = handlers.undo_pre, handlers.redo_pre, handlers.save_pre
    updates = handlers.depsgraph_update_post, handlers.frame_change_post
    return [
        *((each, _interrupting) for each in pauses),
        *zip(updates, (_updated, _frame_changed), strict=True),
        (handlers.load_pre, _ending),
    ]


def _updated(scene: Any, graph: Any) -> None:
    if _state.session is not None:
        _state.session.notice(graph)


def _frame_changed(*_: Any) -> None:
    """No edit, though it flags every cloth. A render calls this too, from its own thread."""
    if _state.session is not None:
        _state.session.must_veil = True


def _interrupting(*_: Any) -> None:
    if _state.session is not None:
        _state.session.interrupt()


def _ending(*_: Any) -> None:
    stop()
