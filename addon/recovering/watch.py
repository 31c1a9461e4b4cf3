"""Whether the open file is an old game. It is read once, on a thread, when a panel first asks."""

from __future__ import annotations

import os
from contextlib import suppress
from threading import Thread
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...exporter.findings import RigidKitError
from ...exporter.legacy.game import Game
from .. import origin
from ..background import POLL_SECONDS
from ..handlers import install, uninstall
from ..legacy import opened
from ..legacy.games import game_of
from ..views import views


class _Search(Thread):
    def __init__(self, path: str) -> None:
        super().__init__(name="RigidKit", daemon=True)
        self.path = path
        self.game: Game | None = None

    def run(self) -> None:
        with suppress(RigidKitError):  # reading the scene reports it
            self.game = game_of(self.path)


_searches: list[_Search] = []  # one, for the open file


def original(*, wait: bool = False) -> opened.Original | None:
    """The open file as it was loaded, if it has game settings. None too until that is known."""
    if opened.kept() is None and (path := origin.path()):
        if not _searches:
            _start(path)
        search = _searches[0]
        if wait or bpy.app.background:
            search.join()
        if search.game:
            opened.keep(search.path, search.game)
    return opened.kept()


def is_at_risk(file: opened.Original) -> bool:
    """Whether a plain Save would erase its game settings."""
    return not file.is_overwritten and bpy.data.filepath == file.path


def register() -> None:
    install(_handlers())


def unregister() -> None:
    uninstall(_handlers())
    _forget()
    if bpy.app.timers.is_registered(_show):
        bpy.app.timers.unregister(_show)


def _start(path: str) -> None:
    _searches.append(_Search(path))
    _searches[0].start()
    if not (bpy.app.background or bpy.app.timers.is_registered(_show)):
        bpy.app.timers.register(_show)


def _show() -> float | None:
    if any(search.is_alive() for search in _searches):
        return POLL_SECONDS
    if original():
        redraw()
    return None


def redraw() -> None:
    """With the headers, which `views.redraw` leaves alone."""
    for area in views():
        area.tag_redraw()


def _is_same(first: str, second: str) -> bool:
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


def _handlers() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    return [
        (handlers.load_post, _forget),
        (handlers.save_pre, _before_saving),
        (handlers.save_post, _after_saving),
    ]


@persistent  # type: ignore[untyped-decorator]
def _forget(*_: object) -> None:
    _searches.clear()
    opened.forget()


@persistent  # type: ignore[untyped-decorator]
def _before_saving(*_: object) -> None:
    """This is the last chance to read it."""
    original(wait=True)


@persistent  # type: ignore[untyped-decorator]
def _after_saving(path: str, *_: object) -> None:
    if file := opened.kept():
        file.is_overwritten |= _is_same(path, file.path)
        redraw()
