"""Placing objects and their instances in the world, in metres, each under a name of its own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.altering import altered
from ...exporter.findings import Finding
from ...exporter.source import SourceObject
from ..units import metres_per_unit
from .evaluate import Evaluation
from .layout import Layout, Members, Membership, collection_members, instanced_collection
from .scatter import Path, Scattered
from .text import UniqueNames, name_of

_DEEPEST = 8  # levels of collection instances, as in Blender


def place(
    layout: Layout, evaluation: Evaluation, names: Mapping[Any, str], findings: list[Finding]
) -> list[SourceObject]:
    """The scene's objects and all their instances, in the order of their names."""
    members = dict(layout.members)
    for obj in _only_in_world(layout, evaluation):
        members[obj] = Membership(visible=False, renderable=False)
        if not obj.rigid_body:
            continue
        message = "Only the rigid body world holds this object. It collides, but has no visual."
        remedy = "Link it to the scene to see it, or delete it in the Outliner's Blender File view."
        name = evaluation.objects[obj].name
        findings.append(Finding("only-in-world", "note", name, message, remedy))
    unit = metres_per_unit(layout.scene)
    placer = _Placer(layout, evaluation, members, findings)
    to_metres = np.diag([unit, unit, unit, 1.0])
    parents = [names[obj.parent] for obj in members if obj.parent in layout.whole.members]
    placer.place_members(members, _Frame(to_metres, to_metres), None, (), parents)
    return sorted(placer.placed, key=lambda item: item.name)


def _only_in_world(layout: Layout, evaluation: Evaluation) -> list[Any]:
    """Adding a rigid body links its object to the world, even one that is only to be instanced."""
    scattered = (item.source for items in evaluation.scattered.values() for item in items)
    elsewhere = {*layout.members, *scattered}.union(*layout.whole.instanced.values())
    stray = {
        obj
        for obj in layout.held - elsewhere
        if (obj.rigid_body and obj in layout.in_world)
        or (obj.rigid_body_constraint and obj in layout.constrained)
    }
    return [obj for obj in evaluation.objects if obj in stray]


@dataclass(frozen=True, eq=False)
class _Frame:
    """Takes an object's own place in Blender to the world."""

    start: Array  # (4, 4)
    moving: Array  # (F, 4, 4): at each of the scene's frames; or `start` again

    def place(self, item: SourceObject, matrix: Array, matrices: Array | None) -> SourceObject:
        animation = None
        if item.animation is not None and matrices is not None:
            animation = altered(item.animation, matrices=np.matmul(self.moving, matrices))
        return altered(item, matrix=np.matmul(self.start, matrix), animation=animation)


class _Placer:
    def __init__(
        self, layout: Layout, evaluation: Evaluation, members: Members, findings: list[Finding]
    ) -> None:
        self.placed: list[SourceObject] = []
        self._layout = layout
        self._objects = evaluation.objects
        self._scattered = evaluation.scattered
        self._findings = findings
        self._names = UniqueNames(self._objects[obj].name for obj in members)

    def place_members(
        self,
        members: Members,
        frame: _Frame,
        host: SourceObject | None,
        around: tuple[Any, ...],
        parents: Iterable[str] = (),
    ) -> None:
        """Place a scene's objects or, inside the collections `around`, those of `host`.

        `parents` count as placed, though a part of a scene may lack them.
        """
        own = sorted({*parents, *(self._objects[obj].name for obj in members)})
        names = {name: self._names.take(f"{host.name}/{name}") if host else name for name in own}
        for obj, membership in members.items():
            source = self._objects[obj]
            item = altered(_within(source, membership), parent=names.get(source.parent or ""))
            matrices = source.animation.matrices if source.animation else None
            item = frame.place(item, source.matrix, matrices)
            if host:
                item = _instance(item, names[source.name], host)
            self._place_collection(obj, item, around)
            if obj in self._scattered:
                self._place_scattered(self._scattered[obj], frame, item)
            self.placed.append(item if _renders_itself(obj) else altered(item, renderable=False))

    def _place_collection(self, obj: Any, host: SourceObject, around: tuple[Any, ...]) -> None:
        collection = instanced_collection(obj)
        if collection is None:
            return
        if collection in around or len(around) >= _DEEPEST:
            message = (
                f"The collection '{name_of(collection)}' is instanced inside itself or more than "
                f"{_DEEPEST} levels deep, and is left out here, as Blender leaves it out."
            )
            remedy = "Nest fewer collection instances."
            self._findings.append(
                Finding("instance-too-deep", "warning", host.name, message, remedy)
            )
            return
        offset = np.eye(4)
        offset[:3, 3] = -collection.instance_offset
        members = self._layout.instanced[collection]
        moving = host.animation.matrices if host.animation else host.matrix
        frame = _Frame(host.matrix @ offset, moving @ offset)
        self.place_members(members, frame, host, (*around, collection))

    def _place_scattered(self, items: list[Scattered], frame: _Frame, top: SourceObject) -> None:
        hosts: dict[Path, SourceObject] = {(): top}
        names: dict[Path, dict[str, str]] = {}  # of the objects that share a host
        taken = []
        for item in items:
            if item.source is None:  # its last number counts geometry components, not instances
                host = self._host(item.path[:-2], hosts)
                bare = SourceObject(
                    "",
                    np.matmul(frame.start, item.matrix),
                    mesh=item.mesh,
                    materials=item.materials,
                    surfaces=item.surfaces,
                    material_uids=item.material_uids,
                )
                self.placed.append(_instance(bare, self._names.take(f"{host.name}/Instance"), host))
                continue
            host, source = self._host(item.path[:-1], hosts), self._scattered_source(item.source)
            name = self._names.take(f"{host.name}/{source.name}")
            siblings = names.setdefault(item.path[:-1], {})
            siblings[source.name] = name
            source = frame.place(source, item.matrix, item.matrices)
            hosts[item.path] = _instance(altered(source, parent=None), name, host)
            taken.append((source, name, host, siblings))
        # Only now are all names known: a child may come before its parent.
        for source, name, host, siblings in taken:
            parent = siblings.get(source.parent or "")
            self.placed.append(_instance(altered(source, parent=parent), name, host))

    def _host(self, path: Path, hosts: dict[Path, SourceObject]) -> SourceObject:
        """The instance at `path`, or else an empty that holds together what is there."""
        if path not in hosts:
            outer = self._host(path[:-1], hosts)
            name = self._names.take(f"{outer.name}/{path[-1]}")
            hosts[path] = _instance(SourceObject("", outer.matrix), name, outer)
            self.placed.append(hosts[path])
        return hosts[path]

    def _scattered_source(self, obj: Any) -> SourceObject:
        """A scattered object shows though its source is hidden, unless a collection brings it."""
        source, member = self._objects[obj], self._in_used_collections.get(obj)
        if member is None:
            collections = self._layout.whole.members.get(obj, Membership()).collections
            return altered(source, collections=collections, visible=True, renderable=True)
        return _within(source, member)

    @cached_property
    def _in_used_collections(self) -> Members:
        users = bpy.data.user_map(
            subset=list(bpy.data.collections), value_types={"NODETREE", "OBJECT", "PARTICLE"}
        )
        used = [collection for collection in bpy.data.collections if users[collection]]
        return {
            obj: entry
            for one in used
            for obj, entry in collection_members(one, unhidden=True).items()
        }


def _within(source: SourceObject, membership: Membership) -> SourceObject:
    return altered(
        source,
        collections=membership.collections,
        visible=source.visible and membership.visible,
        renderable=source.renderable and membership.renderable,
    )


def _instance(source: SourceObject, name: str, host: SourceObject) -> SourceObject:
    return altered(
        source,
        name=name,
        original=source.name,
        instancer=host.name,
        parent=source.parent or host.name,
        collections=tuple(dict.fromkeys(source.collections + host.collections)),
        visible=source.visible and host.visible,
        renderable=source.renderable and host.renderable,
        keyframed=source.keyframed or host.keyframed,
    )


def _renders_itself(obj: Any) -> bool:
    """Blender renders neither the pattern of vertex or face instances nor a hidden instancer."""
    if obj.parent and obj.parent.instance_type in ("VERTS", "FACES"):
        return False
    instances = obj.instance_type in ("VERTS", "FACES") or len(obj.particle_systems)
    return bool(obj.show_instancer_for_render or not instances)
