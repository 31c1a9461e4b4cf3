"""Finds each loaded object's game settings, by its name and its library."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ...exporter.findings import Finding
from ...exporter.legacy import translating_notes as notes
from ...exporter.legacy.game import GameObject, GameScene, GameSurface, Link
from ...exporter.legacy.stored import COLLECTIONS
from ...exporter.legacy.translating import translate
from ...exporter.legacy.translation import Loaded, Translated
from ...exporter.source import SourceObject
from ..read.layout import Layout
from ..read.meshes import attribute
from ..read.text import name_of
from .games import Games


@dataclass(frozen=True)
class Match:
    objects: dict[Any, Translated]  # by Blender object, linked ones too
    findings: list[Finding]


def old_object(obj: Any, games: Games) -> GameObject | None:
    obj = _stated(obj, games)
    game = games.played.get(obj.library)
    return game.objects.get(name_of(obj)) if game else None


def _stated(obj: Any, games: Games) -> Any:
    """An override has its original's settings. An old proxy, which loads as one, has its own."""
    original = obj.override_library and obj.override_library.reference
    is_proxy = obj.library in games.stated or games.is_recovered
    return original if original and not is_proxy and not obj.rigid_body else obj


def old_scene(scene: Any, games: Games) -> GameScene | None:
    game = games.played.get(scene.library)
    return game.scenes.get(name_of(scene)) if game else None


def old_surface(material: Any, games: Games) -> GameSurface:
    game = games.stated.get(material.library) if material else None
    return game.materials.get(name_of(material), GameSurface()) if game else GameSurface()


def has_layers(scene: Any, games: Games) -> bool:
    """Blender has then made a collection of each, and hidden those that were off."""
    game = games.played.get(scene.library)
    return game is not None and game.version[0] < COLLECTIONS


def match(
    layout: Layout, objects: Mapping[Any, SourceObject], names: Mapping[Any, str], games: Games
) -> Match:
    """`objects` are as Blender evaluates them, before they are placed."""
    matcher = _Matcher(layout, names, games)
    olds = {obj: old for obj in objects if (old := old_object(obj, games))}
    loaded = [matcher.loaded(obj, objects[obj], old) for obj, old in olds.items()]
    translation = translate(loaded, names.values(), old_scene(layout.scene, games) or GameScene())
    used = {_stated(obj, games).library for obj in olds}
    findings = [*_on_files(games, used, loaded), *translation.findings]
    return Match({obj: translation.objects[names[obj]] for obj in olds}, findings)


def _on_files(games: Games, used: set[Any], loaded: list[Loaded]) -> Iterator[Finding]:
    played = {library: game for library, game in games.played.items() if library in used}
    for library, game in played.items():
        if library is None or None not in played:
            yield notes.read_as_game(game, library and name_of(library))
        yield from game.findings
    yield from notes.left_behind(loaded, sum(game.scripts for game in played.values()))
    if own := games.played.get(None):
        present = {name_of(obj) for obj in bpy.data.objects if obj.library is None}
        if lost := sorted(own.objects.keys() - present):
            yield notes.unmatched(lost)


class _Matcher:
    def __init__(self, layout: Layout, names: Mapping[Any, str], games: Games) -> None:
        self._layout, self._games = layout.whole, games
        self._scene = old_scene(layout.scene, games)
        self._by_link = {}
        for obj in (*names, *self._layout.members):  # an override in the scene beats its original
            stated = _stated(obj, games)
            self._by_link[name_of(stated), _file_of(stated.library)] = names[obj]
        placed = self._scene.placed if self._scene else {}
        self._placed = {(link.name, _file_name(link.library)): placed[link] for link in placed}

    def loaded(self, obj: Any, item: SourceObject, old: GameObject) -> Loaded:
        if self._is_left_out(obj):
            old = replace(old, physics="none")
        slots, is_soft = obj.material_slots, old.physics == "soft" and obj.type == "MESH"
        return Loaded(
            item.name,
            old,
            item.matrix,
            kind=obj.type,
            parent=item.parent,
            surface=old_surface(slots[0].material if slots else None, self._games),
            is_active=self._is_active(obj, item, old),
            targets=tuple(self._target(obj, one.target) for one in old.joints),
            vertices=attribute(obj.data, "position", "vector", np.float32, 3) if is_soft else None,
        )

    def _is_left_out(self, obj: Any) -> bool:
        """A group never placed its objects that were off its layers, which Blender hides."""
        if obj in self._layout.members:
            return False
        places = [own[obj] for own in self._layout.instanced.values() if obj in own]
        return bool(places) and not any(place.visible or place.renderable for place in places)

    def _is_active(self, obj: Any, item: SourceObject, old: GameObject) -> bool:
        member = self._layout.members.get(obj)
        if member is None or self._scene is None:
            return True
        if not has_layers(self._layout.scene, self._games):
            return member.visible and item.visible
        layers = self._placed.get((name_of(obj), _file_of(obj.library)), old.layers)
        return bool(layers & self._scene.layers)

    def _target(self, owner: Any, link: Link | None) -> str | None:
        """One that is not there keeps its name, by which its joint is reported as left out."""
        if link is None:
            return None
        file = _file_name(link.library) or _file_of(_stated(owner, self._games).library)
        return self._by_link.get((link.name, file), link.name)


def _file_of(library: Any) -> str | None:
    return library and _file_name(name_of(library, "filepath"))


def _file_name(path: str | None) -> str | None:
    """Blender respells a library's path, but not the last part of it."""
    return path and path.replace("\\", "/").rpartition("/")[2]
