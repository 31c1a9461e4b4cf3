"""Recover, for the whole of the open file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ...exporter.findings import Finding, RigidKitError
from ...exporter.legacy import translating_notes as notes
from ...exporter.legacy.translation import Translated
from ...exporter.wording import counted
from .. import live, project
from ..editing.access import is_local
from ..legacy import faces
from ..legacy.games import Games, is_recovered
from ..legacy.recovery import Recovery, recovery_of
from ..read.layout import Layout
from ..read.meshes import NO_COLLISION
from ..units import metres_per_unit
from . import remarks
from .objects import add_joint, leave_to_parents, store_object
from .storing import join_world


@dataclass
class Outcome:
    bodies: int = 0
    joints: int = 0
    properties: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def summary(self) -> str:
        bodies, joints = counted(self.bodies, "body", "bodies"), counted(self.joints, "joint")
        properties = counted(self.properties, "property", "properties")
        return f"Recovered {bodies}, {joints} and {properties}."


def recover(first: Any) -> Outcome:
    """All scenes, and the objects that are in none. Where scenes disagree, `first` decides.

    Raises RigidKitError, before anything is changed.
    """
    games = _games()
    scenes = sorted(filter(is_local, bpy.data.scenes), key=lambda scene: scene != first)
    writer = _Writer()
    with live.paused(), _shelf(scenes) as shelves:
        plans = [(scene, recovery_of(scene, games)) for scene in (*scenes, *shelves)]
        for scene, plan in plans:
            writer.store(scene, plan)
    return writer.finish(games)


def _games() -> Games:
    if is_recovered():
        message, remedy = "The file is recovered already.", "To start again, open the original."
        raise RigidKitError("recover-nothing", message, remedy)
    games = Games(legacy=True)
    if None not in games.played:
        message = "The open file has no game engine settings that can be read."
        remedy = "Open the original: saving in Blender 2.80 or later erases them."
        raise RigidKitError("recover-nothing", message, remedy)
    return games


@contextmanager
def _shelf(scenes: list[Any]) -> Iterator[list[Any]]:
    """A passing scene for the objects that no scene has, as in a library of groups; or none."""
    placed = {obj for scene in scenes for obj in Layout(scene).objects()}
    rest = [obj for obj in bpy.data.objects if is_local(obj) and obj not in placed]
    if not rest:
        yield []
        return
    with ExitStack() as undo:
        shelf: Any = bpy.data.scenes.new(".RigidKit shelf")
        undo.callback(_remove_shelf, shelf)
        for obj in rest:
            shelf.collection.objects.link(obj)
        yield [shelf]


def _remove_shelf(shelf: Any) -> None:
    world = shelf.rigidbody_world
    made = [one for one in (world.collection, world.constraints) if one] if world else []
    bpy.data.batch_remove([shelf, *made])


class _Writer:
    def __init__(self) -> None:
        self._outcome = Outcome()
        self._stored: dict[Any, Translated] = {}  # by object
        self._holders: dict[Any, list[Any]] = {}  # the empties of each object's joints
        self._linked: set[Any] = set()

    def store(self, scene: Any, plan: Recovery) -> None:
        self._outcome.findings += plan.findings
        for obj, translated in plan.objects.items():
            if not is_local(obj):
                self._linked.add(obj)
            elif obj in self._stored:
                self._share(scene, obj, translated)
            else:
                self._store_object(scene, obj, translated, plan)
        for mesh, passable in plan.passable.items():
            if is_local(mesh) and NO_COLLISION not in mesh.attributes:
                faces.mark(mesh, passable)
        for collection in filter(is_local, plan.rendered):
            collection.hide_render = False
        leave_to_parents(scene)
        self._store_world(scene, plan)
        scene.rigidkit.recovered = True

    def finish(self, games: Games) -> Outcome:
        findings = [one for one in self._outcome.findings if one.code != "read-as-game"]
        if self._linked:
            findings.append(remarks.linked(self._linked))
        self._outcome.findings = list(dict.fromkeys([*games.findings, *findings]))
        return self._outcome

    def _store_object(self, scene: Any, obj: Any, translated: Translated, plan: Recovery) -> None:
        outcome = self._outcome
        outcome.findings += store_object(scene, obj, translated, plan.named)
        self._stored[obj] = translated
        self._holders[obj] = [add_joint(scene, obj, one, plan.named) for one in translated.joints]
        outcome.bodies += bool(translated.rigid_body or translated.soft)
        outcome.joints += len(translated.joints)
        outcome.properties += len(translated.properties)

    def _share(self, scene: Any, obj: Any, translated: Translated) -> None:
        """With one more scene."""
        if obj.rigid_body:
            join_world(scene, "collection", obj)
        for holder in self._holders[obj]:
            join_world(scene, "constraints", holder)
        if translated.game.template != self._stored[obj].game.template:
            self._outcome.findings.append(remarks.scenes_differ(obj, scene))

    def _store_world(self, scene: Any, plan: Recovery) -> None:
        if plan.world is None:
            return
        if (unit := metres_per_unit(scene)) != 1:
            scene.unit_settings.scale_length = 1
            self._outcome.findings.append(notes.unit_ignored(unit))
        scene.use_gravity, (scene.gravity, tick_rate) = True, plan.world
        if world := scene.rigidbody_world:
            world.effector_weights.gravity = world.effector_weights.all = world.time_scale = 1
        if not project.is_stated(scene, "tick_rate"):
            project.state(scene, "tick_rate", tick_rate)
