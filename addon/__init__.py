"""All that touches bpy."""

from __future__ import annotations

import atexit
from typing import Any

import bpy

from . import (
    background,
    baking,
    cloth,
    editable,
    live,
    operators,
    overlay,
    panels,
    play,
    playtests,
    preview,
    recovering,
    settings,
)

# Each after what it needs.
_PARTS = (
    operators,
    panels,
    live,
    overlay,
    editable,
    preview,
    play,
    baking,
    cloth,
    playtests,
    recovering,
)
_commands: list[Any] = []  # the handle of `--command rigidkit`, while it is registered


def register() -> None:
    """Registering twice does no harm."""
    settings.register()
    if _commands:
        return
    for part in _PARTS:
        part.register()
    utils: Any = bpy.utils  # the stubs say that this returns nothing
    _commands.append(utils.register_cli_command("rigidkit", _run_command))
    if not bpy.app.binary_path:  # the bpy module crashes if Python ends with classes registered
        atexit.register(unregister)


def unregister() -> None:
    atexit.unregister(unregister)
    background.stop()
    if _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
        for part in reversed(_PARTS):
            part.unregister()
    settings.unregister()


def _run_command(argv: list[str]) -> int:
    from .. import cli

    return cli.run(argv)
