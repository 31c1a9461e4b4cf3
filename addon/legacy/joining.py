"""Gives a Source what Recover would store, without storing it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.assembly.tree import stated
from ...exporter.controls.character import CharacterControl
from ...exporter.findings import Finding, RigidKitError
from ...exporter.legacy import translating_notes as notes
from ...exporter.legacy.translating import world_of
from ...exporter.legacy.translation import Translated
from ...exporter.source import GameSettings, Source, SourceObject
from ..read.evaluate import evaluate
from ..read.instances import place
from ..read.layout import Layout
from ..read.meshes import attribute
from ..read.modifiers import is_simulated
from ..read.soft import add_webs
from ..units import metres_per_unit, scaled
from .faces import marked, passable_faces
from .games import Games
from .matching import has_layers, match, old_scene


def joined_objects(
    layout: Layout, names: Mapping[Any, str], games: Games, findings: list[Finding]
) -> list[SourceObject]:
    """As `place` gives them. Raises RigidKitError."""
    scene, unit = layout.scene, metres_per_unit(layout.scene)
    if unit != 1 and old_scene(scene, games):
        message = f"The game engine ignored the scene's Unit Scale of {unit:g}."
        remedy = "Press Recover, which sets it to 1."
        raise RigidKitError("game-unit-scale", message, remedy, path=bpy.data.filepath)
    with marked(passable_faces(layout.objects(), games, findings)):
        evaluation = evaluate(layout, names, findings)
    objects = evaluation.objects
    matched = match(layout, objects, names, games)
    findings += matched.findings
    for obj, translated in matched.objects.items():
        objects[obj] = _joined(objects[obj], translated, unit)
    _add_webs(scene, objects, matched.objects, findings)
    if has_layers(scene, games):  # a template is drawn once it is spawned
        layout.members = {obj: replace(own, renderable=True) for obj, own in layout.members.items()}
    placed = place(layout, evaluation, names, findings)
    by_name = {names[obj]: translated for obj, translated in matched.objects.items()}
    holders = [holder for item in placed for holder in _holders(item, by_name)]
    return sorted([*placed, *holders], key=lambda item: item.name)


def take_units_for_metres(scene: Any, legacy: bool | None) -> list[Finding]:
    """As the game engine did. It changes the open scene, so it is not for the editor's."""
    unit = metres_per_unit(scene)
    if unit == 1 or old_scene(scene, Games(legacy)) is None:
        return []
    scene.unit_settings.scale_length = 1
    return [notes.unit_ignored(unit)]


def with_world(setting: Source, scene: Any, games: Games) -> Source:
    """With the game's gravity, and with its tick rate unless RigidKit's own is set."""
    if (old := old_scene(scene, games)) is None:
        return setting
    gravity, tick_rate = world_of(old)
    world = {"tick_rate": tick_rate, **setting.settings.world}
    return replace(setting, gravity=gravity, settings=replace(setting.settings, world=world))


def _joined(item: SourceObject, translated: Translated, unit: float) -> SourceObject:
    """What the artist has since set in RigidKit's panels still counts."""
    own = {**stated(item.game), "silenced": item.game.silenced | translated.game.silenced}
    lock_location, lock_rotation = translated.locks or (item.lock_location, item.lock_rotation)
    return replace(
        item,
        game=replace(_in_metres(translated.game, unit), **own),
        rigid_body=translated.rigid_body,
        constraint=None,
        lock_location=lock_location,
        lock_rotation=lock_rotation,
        empty_display=translated.empty_display or item.empty_display,
        properties=dict(sorted({**item.properties, **translated.properties}.items())),
    )


def _in_metres(game: GameSettings, unit: float) -> GameSettings:
    """For a modern scene that links objects from a game."""
    control = game.control
    if isinstance(control, CharacterControl):
        step, jump = scaled(control.step_height, unit), scaled(control.jump_height, unit)
        control = replace(control, step_height=step, jump_height=jump)
    return replace(game, radius=scaled(game.radius, unit), control=control)


def _add_webs(
    scene: Any,
    objects: dict[Any, SourceObject],
    translated: Mapping[Any, Translated],
    findings: list[Finding],
) -> None:
    """They have no pin group yet, so their pins are found by where they are."""
    wanted = {
        obj: one.soft for obj, one in translated.items() if one.soft and not objects[obj].soft
    }
    woven = {
        obj: replace(objects[obj], soft=replace(soft, pin_group=""), cloth=None, deforming=None)
        for obj, soft in wanted.items()
    }
    add_webs(scene, woven, set(filter(is_simulated, bpy.data.objects)), findings)
    for obj, item in woven.items():
        pins = attribute(obj.data, "position", "vector", np.float32, 3)[list(translated[obj].pins)]
        web = item.web and replace(item.web, weights=_weights(item.web.positions, pins))
        objects[obj] = replace(item, soft=wanted[obj], web=web)


def _weights(positions: Array, pins: Array) -> Array:
    weights = np.zeros(len(positions), np.float32)
    for pin in pins if len(positions) else ():
        weights[np.linalg.norm(positions - pin, axis=1).argmin()] = 1
    return weights


def _holders(owner: SourceObject, translated: Mapping[str, Translated]) -> Iterator[SourceObject]:
    """The empties of an object's joints, or of one instance of it."""
    for joint in translated.get(owner.original or owner.name, Translated()).joints:
        yield SourceObject(
            f"{owner.instancer}/{joint.name}" if owner.instancer else joint.name,
            owner.matrix @ joint.matrix,
            original=joint.name if owner.instancer else "",
            instancer=owner.instancer,
            parent=owner.name,
            collections=owner.collections,
            empty_display=("ARROWS", 1.0),
            constraint=joint.constraint,
        )
