"""Playtests in the editor. settings/playtests.py has what is stored.

results    the last run
operators  adding, removing and running
panel      the section of the tab
trails     what the viewport shows of a run
"""

from typing import Any

import bpy

from ..overlay import drawing
from . import operators, panel, results, trails
from .results import remember

__all__ = ["register", "remember", "unregister"]

_CLASSES: tuple[Any, ...] = (*operators.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    drawing.EXTRAS.append(trails.trails)


def unregister() -> None:
    drawing.EXTRAS.remove(trails.trails)
    trails.forget()
    results.forget()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
