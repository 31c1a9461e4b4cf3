"""Findings on what Recover could not store as it was."""

from __future__ import annotations

from typing import Any

from ...exporter.findings import Finding
from ..read.text import listed, name_of


def linked(objects: set[Any]) -> Finding:
    libraries = listed(sorted({name_of(obj.library) for obj in objects if obj.library}))
    return Finding(
        "recover-linked",
        "note",
        None,
        f"What is linked from {libraries} cannot be changed here, and is still read from there.",
        "To edit its physics, open that file and press Recover.",
    )


def scenes_differ(obj: Any, scene: Any) -> Finding:
    return Finding(
        "recover-scenes-differ",
        "warning",
        name_of(obj),
        "It was on an active layer in one scene and not in another, but Template is one setting "
        f"for both. It is now wrong for '{name_of(scene)}'.",
        "Give that scene a copy of the object.",
    )


def renamed(obj: Any, old: str, new: str) -> Finding:
    message = f"A custom property cannot be exported as '{old}', so it is now '{new}'."
    remedy = "Use the new name in the game, or give it another in the RigidKit tab."
    return Finding("recover-property-renamed", "warning", name_of(obj), message, remedy)


def pins_lost(obj: Any) -> Finding:
    message = "Its mesh is linked, so its pins cannot be stored, and nothing holds it."
    remedy = "Undo, make the mesh local, and press Recover again."
    return Finding("recover-pins-lost", "warning", name_of(obj), message, remedy)
