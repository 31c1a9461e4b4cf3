"""The one preview that may run: what drives it, and all that ends it."""

from __future__ import annotations

from time import perf_counter
from typing import Any

import bpy

from ...exporter.findings import RigidKitError
from .. import live
from ..handlers import install, uninstall
from ..views import redraw_regions, views
from .player import Player
from .session import Pilot, Session
from .take import Take

FRAME = 1 / 120  # s between looks for a new moment: twice a screen's rate, so none comes late
TEXT_REFRESH = 0.2  # s: figures that change any faster cannot be read


class _State:
    def __init__(self) -> None:
        self.session: Session | None = None
        self.failure: RigidKitError | None = None  # that ended the last one
        self.refreshed = 0.0
        self.takes: dict[int, Take] = {}  # the last that ended, by its scene's session_uid


_state = _State()
on_refresh: list[Any] = []  # functions of the session, called whenever its figures are redrawn


def current() -> Session | None:
    return _state.session


def is_running() -> bool:
    return _state.session is not None


def has_take(scene: Any) -> bool:
    player = _player_of(scene)
    return bool(player and player.was_played) or scene.session_uid in _state.takes


def take_of(scene: Any) -> Take | None:
    """The latest run of `scene` that the user had a hand in, be it running or ended."""
    player = _player_of(scene)
    return (player and player.take()) or _state.takes.get(scene.session_uid)


def _player_of(scene: Any) -> Player | None:
    session = _state.session
    return session.player if session and session.scene_uid == scene.session_uid else None


def start(
    scene: Any,
    layer: Any = None,
    *,
    playing: bool = True,
    speed: float = 1,
    pilot: Pilot | None = None,
) -> Session:
    """Begin to fit `scene`, and play it when that is done. Raises RigidKitError."""
    stop()
    _state.session = session = Session(scene, layer or scene.view_layers[0], playing, speed, pilot)
    _state.failure = None
    live.pause()
    install(_hooks())
    if not bpy.app.timers.is_registered(drive):
        bpy.app.timers.register(drive)
    return session


def stop() -> None:
    """End the preview, if there is one, and show the objects where the file has them."""
    session, _state.session = _state.session, None
    if session is None:
        return
    if take := session.player and session.player.take():
        _state.takes = {session.scene_uid: take}
    try:
        session.close()
    finally:
        live.resume()
        for area in views():
            area.tag_redraw()


def unregister() -> None:
    """Handlers stay until now: if one left while it ran, Blender would skip the next."""
    _leaving()
    uninstall(_hooks())
    if bpy.app.timers.is_registered(drive):
        bpy.app.timers.unregister(drive)


def reset() -> None:
    """Go back to the start, with any edits that were made since. Raises RigidKitError."""
    session = _state.session
    if session is None or session.player is None or (layer := session.layer) is None:
        return
    if session.is_outdated:
        playing, speed = session.player.playing, session.player.speed
        start(layer.id_data, layer, playing=playing, speed=speed, pilot=session.pilot)
    else:
        session.player.reset()


def take_failure() -> RigidKitError | None:
    failure, _state.failure = _state.failure, None
    return failure


def drive() -> float | None:
    """One turn of Blender's timer."""
    session = _state.session
    if session is None:
        return None
    areas = views(session.layer)
    if session.is_displaced or not (areas or bpy.app.background):
        stop()
        return None
    try:
        shadows = any(area.spaces.active.shading.type in ("MATERIAL", "RENDERED") for area in areas)
        changed = session.frame(shadows=shadows)
    except Exception as error:
        stop()
        if not isinstance(error, RigidKitError):
            raise
        _state.failure = error
        return None
    _redraw(session, areas, changed)
    return FRAME


def _redraw(session: Session, areas: list[Any], changed: bool) -> None:
    """The picture at once, and the sidebar, which is dear to draw, only now and then."""
    kinds = {"WINDOW"} if changed else set()
    if perf_counter() - _state.refreshed > TEXT_REFRESH:
        _state.refreshed = perf_counter()
        if any([refresh(session) for refresh in on_refresh]):  # all of them run
            kinds = {"WINDOW", "UI"}
    redraw_regions(areas, kinds)


def _hooks() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    return [
        (handlers.depsgraph_update_post, _updated),
        (handlers.undo_pre, _ending),
        (handlers.redo_pre, _ending),
        (handlers.load_pre, _leaving),
    ]


def _updated(scene: Any, graph: Any) -> None:
    if _state.session is not None and len(graph.updates):  # a slider of ours updates nothing
        _state.session.note_update()


def _ending(*_: Any) -> None:
    stop()


def _leaving(*_: Any) -> None:
    stop()
    _state.takes.clear()
