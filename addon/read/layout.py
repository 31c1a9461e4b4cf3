"""Which objects a scene or a collection holds, in which collections, and whether they show."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any

import bpy

from ...exporter.source import SourceCollection
from .baked import is_made_by_bake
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
    """A scene's objects, and those of the collections that they instance, at any depth.

    Given a `collection`, the scene is taken to hold nothing else.
    """

    def __init__(self, scene: Any, collection: Any = None) -> None:
        self.scene = scene
        self.whole = self  # what it is a part of
        self.members = _scene_members(scene)
        world = scene.rigidbody_world
        bodies, joints = (world.collection, world.constraints) if world else (None, None)
        self.in_world = all_objects(bodies)
        self.constrained = all_objects(joints)
        self.held = self.in_world | self.constrained  # those that are read for being in the world
        self._loose = list(scene.collection.objects)
        self._collections = [*scene.collection.children, bodies, joints]
        if collection is not None and collection != scene.collection:
            self._narrow(_as_if_shown(collection, self.members))
            self._loose, self._collections = [], [collection]
        else:
            self.instanced = _instanced(self.members)

    def part(self, objects: Iterable[Any]) -> Layout:
        """Some of the scene's and its rigid body world's objects, with what they instance."""
        part, wanted = copy(self), list(objects)
        part._narrow({obj: self.members[obj] for obj in wanted if obj in self.members}, wanted)
        part._loose, part._collections = wanted, []
        return part

    def objects(self) -> list[Any]:
        """Each object once, those that only the rigid body world holds among them."""
        found = {*self.members, *self.held}.union(*self.instanced.values())
        if self.whole is not self:  # which spares a small part a look at every object of the file
            return sorted(found, key=name_of)
        return [obj for obj in bpy.data.objects if obj in found]

    def collections_of(self, obj: Any) -> tuple[SourceCollection, ...]:
        """Those around it, nearest first, in the scene or else in an instanced collection."""
        places = (own[obj] for own in (self.members, *self.instanced.values()) if obj in own)
        return next(places, Membership()).collections

    def roots(self) -> tuple[list[Any], list[Any]]:
        """The collections and the loose objects that bring all of `objects` to another scene."""
        collections = dict.fromkeys([*self._collections, *self.instanced])
        return [collection for collection in collections if collection], list(self._loose)

    def _narrow(self, members: Members, others: Iterable[Any] = ()) -> None:
        self.members, self.instanced = members, _instanced(members)
        kept = {*members, *others}.union(*self.instanced.values())
        self.held = self.held & kept


def all_objects(collection: Any) -> set[Any]:
    """Blender's own list of them takes time with the square of their number. None holds none."""
    nested = (collection, *collection.children_recursive) if collection else ()
    return {obj for one in nested for obj in one.objects}


def _instanced(members: Members) -> dict[Any, Members]:
    """By collection."""
    found: dict[Any, Members] = {}
    pending = list(members)
    while pending:
        collection = instanced_collection(pending.pop())
        if collection and collection not in found:
            found[collection] = collection_members(collection)
            pending.extend(found[collection])
    return found


def _as_if_shown(collection: Any, in_scene: Members) -> Members:
    """The collection's objects, which keep the roles of the collections around it."""
    return {
        obj: replace(
            own,
            collections=in_scene.get(obj, own).collections,
            visible=own.visible and not obj.hide_get(),
        )
        for obj, own in collection_members(collection, unhidden=True).items()
    }


def instanced_collection(obj: Any) -> Any:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def collection_members(collection: Any, *, unhidden: bool = False) -> Members:
    """With `unhidden`, only the collections inside `collection` can hide an object."""
    top = Membership().inside(collection)
    paths: dict[Any, list[Membership]] = {}
    pending = [(collection, Membership(top.collections) if unhidden else top)]
    for current, membership in pending:  # grows as it goes
        for obj in filterfalse(is_made_by_bake, current.objects):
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


def view_layer_of(scene: Any) -> Any:
    """The one that the artist works in, or else the first."""
    current = bpy.context.view_layer
    return current if current and current.id_data == scene else scene.view_layers[0]


def _scene_members(scene: Any) -> Members:
    layer = view_layer_of(scene)
    _ = layer.active_layer_collection  # asking makes Blender 5 bring the layer up to date
    paths: dict[Any, list[Membership]] = {}
    pending: list[tuple[Any, Membership]] = [(layer.layer_collection, Membership())]
    for entry, around in pending:  # grows as it goes
        # A collection may be ticked again inside an excluded one, so exclusion is not inherited.
        own = Membership(around.collections, False, False) if entry.exclude else around
        for obj in filterfalse(is_made_by_bake, entry.collection.objects):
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
