"""From a file to its game."""

from __future__ import annotations

from pathlib import Path

from .game import Game


def read_game(path: Path) -> Game | None:
    """None if the Blender that saved it had no game engine. Raises RigidKitError."""
    return None
