"""Which objects a scene or a collection holds, in which collections, and whether they show."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import bpy

from ...exporter.source import SourceCollection
from .physics import read_collection
from .text import UniqueNames, name_of


@dataclass(frozen=True)
class Membership:
    """What an object gets from the collections that it is in."""

    collections: tuple[SourceCollection, ...] = ()  # nearest first
    visible: bool = True
    renderable: bool = True

    def inside(self, collection: Any) -> Membership:
        return Membership(
            (read_collection(collection), *self.collections),
            self.visible and not collection.hide_viewport,
            self.renderable and not collection.hide_render,
        )


Members = dict[Any, Membership]  # by object


class Layout:
    """A scene's objects, and those of the collections that they instance, at any depth."""

    def __init__(self, scene: Any) -> None:
        self.scene = scene
        self.members = _scene_members(scene)
        world = scene.rigidbody_world
        self._world = world.collection if world else None
        self.in_world = set(self._world.all_objects) if self._world else set()
        self._constraints = world.constraints if world else None
        self.constrained = set(self._constraints.all_objects) if self._constraints else set()
        self.instanced: dict[Any, Members] = {}  # by collection
        pending = list(self.members)
        while pending:
            collection = instanced_collection(pending.pop())
            if collection and collection not in self.instanced:
                self.instanced[collection] = collection_members(collection)
                pending.extend(self.instanced[collection])

    def objects(self) -> list[Any]:
        """Each object once, those that only the rigid body world holds among them."""
        found = {*self.members, *self.in_world, *self.constrained}.union(*self.instanced.values())
        return [obj for obj in bpy.data.objects if obj in found]

    def roots(self) -> tuple[list[Any], list[Any]]:
        """The collections and the loose objects that bring all of `objects` to another scene."""
        top = self.scene.collection
        collections = dict.fromkeys(
            [*top.children, *self.instanced, self._world, self._constraints]
        )
        return [collection for collection in collections if collection], list(top.objects)


def instanced_collection(obj: Any) -> Any:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def collection_members(collection: Any, *, unhidden: bool = False) -> Members:
    """With `unhidden`, only the collections inside `collection` can hide an object."""
    top = Membership().inside(collection)
    paths: dict[Any, list[Membership]] = {}
    pending = [(collection, Membership(top.collections) if unhidden else top)]
    for current, membership in pending:  # grows as it goes
        for obj in current.objects:
            paths.setdefault(obj, []).append(membership)
        pending.extend((child, membership.inside(child)) for child in current.children)
    return {obj: _merged(memberships) for obj, memberships in paths.items()}


def object_names() -> dict[Any, str]:
    """A unique name for each object of the file. A linked one that clashes gains its library's."""
    unique, names = UniqueNames(), {}
    for obj in sorted(bpy.data.objects, key=_precedence):
        name = name_of(obj)
        if name in unique and obj.library:
            name = f"{name} [{name_of(obj.library)}]"
        names[obj] = unique.take(name)
    return names


def _precedence(obj: Any) -> tuple[bool, str]:
    return (True, name_of(obj.library)) if obj.library else (False, "")


def _scene_members(scene: Any) -> Members:
    current = bpy.context.view_layer
    layer = current if current and current.id_data == scene else scene.view_layers[0]
    _ = layer.active_layer_collection  # asking makes Blender 5 bring the layer up to date
    paths: dict[Any, list[Membership]] = {}
    pending: list[tuple[Any, Membership]] = [(layer.layer_collection, Membership())]
    for entry, around in pending:  # grows as it goes
        # A collection may be ticked again inside an excluded one, so exclusion is not inherited.
        own = Membership(around.collections, False, False) if entry.exclude else around
        for obj in entry.collection.objects:
            shown = own.visible and not obj.hide_get(view_layer=layer)
            paths.setdefault(obj, []).append(Membership(own.collections, shown, own.renderable))
        for child in entry.children:
            inner = around.inside(child.collection)
            shown = inner.visible and not child.hide_viewport
            pending.append((child, Membership(inner.collections, shown, inner.renderable)))
    return {obj: _merged(memberships) for obj, memberships in paths.items()}


def _merged(memberships: list[Membership]) -> Membership:
    """An object in several collections shows if it shows in one."""
    if len(memberships) == 1:
        return memberships[0]
    ranked = [pair for membership in memberships for pair in enumerate(membership.collections)]
    ranked.sort(key=lambda pair: pair[0])
    return Membership(
        tuple(dict.fromkeys(collection for _, collection in ranked)),
        any(membership.visible for membership in memberships),
        any(membership.renderable for membership in memberships),
    )
