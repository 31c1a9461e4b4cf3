"""Blender's paths, as Python's file functions take them."""

from __future__ import annotations

import os


def system_path(path: str) -> str:
    """Blender takes a path's bytes for UTF-8, which Python does not under an ASCII locale."""
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        return os.fsdecode(path.encode("utf-8", "surrogateescape"))
    return path
