"""Which of the open file and its libraries are read as games."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy

from ...exporter.findings import Finding, RigidKitError
from ...exporter.legacy import translating_notes as notes
from ...exporter.legacy.game import Game
from ...exporter.legacy.reading import read_game
from .. import origin
from ..paths import system_path
from ..read.text import name_of
from . import opened

_REMEMBERED = 64  # files: a level and its libraries


def game_of(path: str) -> Game | None:
    """Read once for each version of the file. Needs no Blender. Raises RigidKitError."""
    try:
        status = os.stat(path)
    except OSError:  # never saved, or a library that is missing, which is reported elsewhere
        return None
    return _read(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=_REMEMBERED)
def _read(path: str, _time: int, _size: int) -> Game | None:
    return read_game(Path(path))


def is_recovered() -> bool:
    """The file on disk may still be the old one, which must not be read a second time."""
    scenes: Any = bpy.data.scenes
    stated = (one for one in scenes if one.library is None and one.is_property_set("rigidkit"))
    return any(scene.rigidkit.recovered for scene in stated)


class Games:
    """Files go by their Blender library, and the open one by None.

    Each is read as a game if it has game settings and none of Blender's rigid bodies. `legacy`
    overrules that. A game also takes old libraries whose settings are all at their defaults.
    """

    def __init__(self, legacy: bool | None = None) -> None:
        self.findings: list[Finding] = []
        self.stated: dict[Any, Game] = {}  # all that have the game engine's fields
        self.played: dict[Any, Game] = {}
        self.is_recovered = recovered = is_recovered()
        if legacy is False:
            return
        self.stated = dict(self._read(with_own=not recovered))
        if legacy and not self.stated:
            self.findings.append(notes.no_game())
        if not self.stated:
            return
        simulated = {obj.library for obj in bpy.data.objects if obj.rigid_body}
        for library, game in self.stated.items():  # the open file comes first
            is_game = game.is_played or recovered or None in self.played
            if legacy or (is_game and library not in simulated):
                self.played[library] = game
            elif game.is_played and library is None:
                self.findings.append(notes.game_ignored())

    def _read(self, with_own: bool) -> Iterator[tuple[Any, Game]]:
        for library in [None] * with_own + list(bpy.data.libraries):
            path = _path_of(library)
            kept = opened.kept() if library is None else None
            try:
                if game := kept.game if kept else game_of(path):
                    yield library, game
            except RigidKitError as error:
                self.findings.append(notes.unreadable(os.path.basename(path), error.finding))


def _path_of(library: Any) -> str:
    """A library's library is named from the former's folder, or by some Blenders from ours."""
    if library is None:
        return origin.path()
    given = system_path(name_of(library, "filepath"))
    spelled = given.replace("\\", "/")
    if not given.startswith("//"):  # two backslashes begin a Windows share
        return spelled
    namers = (_path_of(library.parent), origin.path())
    paths = [os.path.normpath(os.path.join(os.path.dirname(one), spelled[2:])) for one in namers]
    return next(filter(os.path.isfile, paths), paths[0])
