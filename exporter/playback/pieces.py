"""Pieces: scenery that was a body, and whose keyframes are its simulation.

A piece keeps its `sources`, and the first of them states the form that was chosen for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ..properties import Property, Reference
from ..scene import Placement, Scene, SceneBody
from ..settings import Playback


def apart_from_skin(scene: Scene) -> tuple[Scene, tuple[Placement, ...]]:
    """The Scene less the pieces that are to be one skinned mesh, and those pieces.

    A piece that has game properties, or that a property names, also stays, with nothing to draw.
    """
    pieces = tuple(entry for entry in scene.scenery if _form(entry) == "skin")
    if not pieces:
        return scene, ()
    named = {name for entry in scene.entries for name in _names_in(entry.properties.values())}
    scenery = tuple(
        replace(entry, visual=None) if _form(entry) == "skin" else entry
        for entry in scene.scenery
        if _form(entry) != "skin" or entry.properties or entry.name in named
    )
    return replace(scene, scenery=scenery), pieces


def _form(entry: SceneBody | Placement) -> Playback:
    if isinstance(entry, SceneBody) or entry.clip or not (entry.keyframes and entry.sources):
        return "physics"
    return entry.sources[0].game.playback or "physics"


def _names_in(properties: Iterable[Property]) -> Iterator[str]:
    for value in (each.value for each in properties):
        if isinstance(value, Reference) and value.kind == "object":
            yield value.name
        elif isinstance(value, Mapping):
            yield from _names_in(value.values())
        elif isinstance(value, tuple):
            yield from _names_in(value)
