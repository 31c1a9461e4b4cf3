"""When the models are worked on. Until one is looked at, no handler or timer is installed."""

from __future__ import annotations

import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...exporter.findings import Finding, RigidKitError
from ..background import Pace, modal_operators
from ..blocks import by_uid
from ..handlers import install, uninstall
from ..read.layout import view_layer_of
from ..views import redraw
from .reading import is_shown
from .session import Session
from .state import Model

QUIET_SECONDS = 0.25  # after an edit; longer than the gaps in a drag, and shorter than a glance
SLICE_SECONDS = 0.03  # of work at a time, so that the mouse still feels direct
REST_SECONDS = 0.01  # between slices, for Blender's events
POLL_SECONDS = 0.05  # while only the other thread has work
RECHECK_SECONDS = 2.0  # nothing tells of a change to rigidkit.toml, so a look asks the disk
UNSEEN_SECONDS = 3.0  # a redraw that brings no look within this time means that nobody looks

_EDITING = {"UNDO", "UNDO_GROUPED", "BLOCKING"}  # the options of a modal operator that changes data


@dataclass
class _Watch:
    """A scene's session, and the times that decide whether to work on it."""

    session: Session = field(default_factory=Session)
    due: float | None = 0.0  # when there may be work; None if there is none
    checked: float = 0.0  # when it was last up to date
    asked: float | None = None  # for the oldest redraw that has brought no look yet
    occupied: bool = False  # at the last tick
    pace: Pace = field(default_factory=Pace)
    drawn: tuple[object, object] = (None, None)  # as the views, and the sidebars, last got it

    @property
    def is_seen(self) -> bool:
        return self.asked is None or time.monotonic() - self.asked < UNSEEN_SECONDS

    def lose_track(self) -> None:
        self.session.lose_track()
        self.due = time.monotonic() + QUIET_SECONDS


_watches: dict[int, _Watch] = {}  # by the scene's session_uid
_pauses: list[None] = []  # one for each holder


def model(scene: Any) -> Model:
    """As last known. It costs next to nothing and is safe while drawing: a timer does the work."""
    watch = _watch(scene)
    watch.asked = None
    if watch.due is None and time.monotonic() - watch.checked > RECHECK_SECONDS:
        watch.due = 0.0
    if watch.due is not None:
        _wake()
    return watch.session.model


def refresh(scene: Any) -> Model:
    """Bring the model up to date now. This also finds what a script has changed unheard."""
    watch = _watch(scene)
    watch.asked = None
    view_layer_of(scene).update()
    watch.session.interrupt()
    watch.session.marks.layout = True
    hidden = (obj for obj in bpy.data.objects if not is_shown(obj, scene))
    watch.session.marks.stale.update(obj.session_uid for obj in hidden)
    _work(watch, scene, None)
    return watch.session.model


def reconsider(scene: Any) -> None:
    """Its settings have changed, and Blender has not been told."""
    if watch := _watches.get(scene.session_uid):
        watch.session.interrupt()
        watch.due = 0.0
        _wake()


def reread(scene: Any, objects: Iterable[Any]) -> None:
    """As `reconsider`, for the settings of objects."""
    if watch := _watches.get(scene.session_uid):
        watch.session.marks.stale.update(obj.session_uid for obj in objects)
    reconsider(scene)


def is_staging() -> bool:
    """Whether Blender's updates now come from our own reading, and are no edits."""
    return Session.is_staging


def pause() -> None:
    """For those who move objects only for a while. Each call needs one of `resume`."""
    _pauses.append(None)
    for watch in _watches.values():
        watch.session.interrupt()


def resume() -> None:
    if _pauses:
        _pauses.pop()
    _wake()


@contextmanager
def paused() -> Iterator[None]:
    pause()
    try:
        yield
    finally:
        resume()


def register() -> None:
    """The first look installs all that is needed."""


def unregister() -> None:
    _forget()
    _pauses.clear()
    uninstall(_handlers())
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)


def tick() -> float | None:
    """One slice of work. Returns the seconds until the next, or None if there is no more."""
    scenes = by_uid(bpy.data.scenes)
    for uid in _watches.keys() - scenes.keys():
        _watches.pop(uid).session.interrupt()
    waits = [_attend(watch, scenes[uid]) for uid, watch in list(_watches.items())]
    return min((wait for wait in waits if wait is not None), default=None)


def _attend(watch: _Watch, scene: Any) -> float | None:
    if watch.due is None or _pauses:
        return None
    if not watch.is_seen:
        watch.session.interrupt()
        return None
    was_occupied, watch.occupied = watch.occupied, _is_occupied()
    if was_occupied or watch.occupied:  # and one more turn, for Blender to finish it off
        return QUIET_SECONDS
    if watch.due <= time.monotonic():
        view_layer_of(scene).update()  # an edit must be heard of before its objects are touched
    if (wait := watch.due - time.monotonic()) > 0:
        return wait
    start = time.monotonic()
    _work(watch, scene, SLICE_SECONDS)
    is_outdated = watch.drawn != _looks(watch.session.model)
    if watch.pace.allows(is_outdated) if watch.session.is_busy else is_outdated:
        _redraw(watch)
    if watch.due is None:
        return None
    return REST_SECONDS if time.monotonic() - start > SLICE_SECONDS else POLL_SECONDS


def _work(watch: _Watch, scene: Any, seconds: float | None) -> None:
    session = watch.session
    try:
        session.work(scene, seconds)
    except RigidKitError as error:
        session.model.fail(error.finding)
    except Exception as error:
        _report(watch, error)
    if not session.is_busy:
        # A reading that failed would fail again, so only an edit brings another try.
        watch.checked = float("inf") if session.marks.needs_reading else time.monotonic()
        watch.due = 0.0 if session.marks.visibility and not session.model.error else None


def _report(watch: _Watch, error: Exception) -> None:
    traceback.print_exception(error)
    message = f"RigidKit could not follow the scene: {type(error).__name__}: {error}"
    remedy = "Please report this, with the lines in the system console."
    watch.session.lose_track()
    watch.session.model.fail(Finding("internal-error", "error", None, message, remedy))


def _is_occupied() -> bool:
    """Whether Blender is in the middle of something that a temporary scene could upset."""
    manager: Any = bpy.context.window_manager
    app: Any = bpy.app  # the stubs say that its functions return nothing
    if manager.is_interface_locked or any(map(app.is_job_running, ("RENDER", "OBJECT_BAKE"))):
        return True
    return any(not _EDITING.isdisjoint(operator.bl_options) for operator in modal_operators())


def _looks(shown: Model) -> tuple[object, object]:
    percent = shown.progress and round(shown.progress * 100)
    return shown.version, (percent, shown.error, shown.findings, shown.is_ready)


def _redraw(watch: _Watch) -> None:
    before, watch.drawn = watch.drawn, _looks(watch.session.model)
    same_bodies = before[0] == watch.drawn[0]
    redraw(sidebars_only=same_bodies)
    # Only a redraw of both is sure to reach whichever of the tab and the overlay is shown.
    if watch.asked is None and not (same_bodies or bpy.app.background):
        watch.asked = time.monotonic()


def _watch(scene: Any) -> _Watch:
    if scene.session_uid not in _watches:
        _watches[scene.session_uid] = _Watch()
        install(_handlers())
    return _watches[scene.session_uid]


def _wake() -> None:
    if not (bpy.app.background or _pauses or bpy.app.timers.is_registered(tick)):
        bpy.app.timers.register(tick)


def _handlers() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    return [
        (handlers.depsgraph_update_post, _on_update),
        (handlers.frame_change_post, _on_frame),
        (handlers.undo_pre, _on_undo),
        (handlers.redo_pre, _on_undo),
        (handlers.load_pre, _forget),
    ]


@persistent  # type: ignore[untyped-decorator]
def _on_update(scene: Any, depsgraph: Any) -> None:
    if Session.is_staging:
        return
    for uid, watch in _watches.items():
        # Scenes share objects, so an edit in one may be an edit of another.
        if _pauses or uid != scene.session_uid or not watch.is_seen:
            watch.lose_track()
            continue
        try:
            _hear(watch, scene, depsgraph)
        except Exception as error:
            _report(watch, error)


def _hear(watch: _Watch, scene: Any, depsgraph: Any) -> None:
    version = watch.session.model.version
    if watch.session.notice(scene, depsgraph) or watch.due is None:
        watch.due = time.monotonic() + QUIET_SECONDS
    if version != watch.session.model.version:
        _redraw(watch)
    _wake()


@persistent  # type: ignore[untyped-decorator]
def _on_frame(scene: Any, *_: object) -> None:
    if watch := _watches.get(scene.session_uid):
        watch.session.notice_frame(scene)


@persistent  # type: ignore[untyped-decorator]
def _on_undo(*_: object) -> None:
    for watch in _watches.values():
        watch.lose_track()


@persistent  # type: ignore[untyped-decorator]
def _forget(*_: object) -> None:
    while _watches:
        _watches.popitem()[1].session.interrupt()
