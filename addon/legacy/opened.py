"""The open file's game, kept once saving has put a file without it in the original's place."""

from __future__ import annotations

from dataclasses import dataclass

from ...exporter.legacy.game import Game


@dataclass
class Original:
    path: str
    game: Game
    is_overwritten: bool = False


_kept: list[Original] = []


def kept() -> Original | None:
    return _kept[0] if _kept else None


def keep(path: str, game: Game) -> None:
    _kept[:] = [Original(path, game)]


def forget() -> None:
    _kept.clear()
