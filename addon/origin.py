"""The file that the open data came from. Blender does not know it where the data was appended."""

from __future__ import annotations

import os
from typing import Any

import bpy

from .paths import system_path

_NOTE = ".RigidKit origin"  # a text, which goes when another file is opened


def path() -> str:
    """Empty for a file that was never saved."""
    note = _note()
    return os.fsdecode(bytes(note["path"])) if note else system_path(bpy.data.filepath)


def version() -> tuple[int, ...]:
    """Of the Blender that saved it, such as (2, 79)."""
    note = _note()
    return tuple(note["version"] if note else bpy.data.version)[:2]


def remember(source: str, saved_by: tuple[int, int]) -> None:
    note = bpy.data.texts.new(_NOTE)
    note["path"], note["version"] = os.fsencode(source), saved_by


def _note() -> Any:
    return None if bpy.data.filepath else bpy.data.texts.get(_NOTE)
