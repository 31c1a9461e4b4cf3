"""Callbacks for properties. This module must not import bpy.

Blender 4.2 never lets go of one. If it leads to bpy, as any function of ours does by its globals,
the bpy module crashes as Python ends.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any


def weakly(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """An `update` or a `poll` that calls `function`, a module's own, without keeping it alive."""
    reference = weakref.ref(function)

    def callback(owner: Any, argument: Any) -> Any:
        alive = reference()
        return alive(owner, argument) if alive else None

    return callback
