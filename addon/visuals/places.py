"""Where a Source's objects and instances are in a recording, and which objects decide that."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.source import Source, SourceObject
from ..blocks import by_uid
from ..read.animation import lineage
from ..read.layout import instanced_collection
from ..units import metres_per_unit
from .actions import stored_actions
from .recording import Recording, Take
from .transforms import affine, inverse

Played = Recording | Take


class Places:
    def __init__(self, source: Source, scene: Any) -> None:
        self._objects = by_uid(bpy.data.objects)
        self._named = {item.name: item for item in source.objects}
        self._looping = {item.uid for item in source.objects if item.game.loop}
        self._to_metres = affine(np.eye(3) * metres_per_unit(scene))

    def object_of(self, item: SourceObject) -> Any:
        """None for a bare instance, and for an object that has been deleted."""
        return self._objects.get(item.uid)

    def leaders(self, item: SourceObject, other: Any = None) -> Iterator[Any]:
        """What carries it, or `other` beside it, nearest first: itself, parents, instancers."""
        yield from lineage(other or self.object_of(item))
        if host := self._host(item):
            yield from self.leaders(host)

    def loops(self, obj: Any) -> bool:
        return obj.session_uid in self._looping

    def may_move(self, item: SourceObject) -> bool:
        return item.keyframed or any(map(stored_actions, self.leaders(item)))

    def world(self, item: SourceObject, played: Played) -> Array:
        """(F, 4, 4), each like its `matrix`."""
        obj = self.object_of(item)
        if obj is None or self._is_scattered(item):
            return self._carried(item, played)
        return self.beside(item, obj, played)

    def beside(self, item: SourceObject, other: Any, played: Played) -> Array:
        """As `world`, for the object `other` in the same instance as `item`."""
        if (host := self._host(item)) is None:
            space = self._to_metres
        elif self._is_scattered(item):
            space = self._carried(item, played) @ inverse(played.matrix(self.object_of(item)))
        else:
            offset = instanced_collection(self.object_of(host)).instance_offset
            space = self.world(host, played) @ affine(np.eye(3), -np.array(offset))
        result: Array = space @ played.matrix(other)
        return result

    def _host(self, item: SourceObject) -> SourceObject | None:
        return self._named.get(item.instancer or "")

    def _is_scattered(self, item: SourceObject) -> bool:
        if (host := self._host(item)) is None:
            return False
        instancer = self.object_of(host)
        return instancer is None or instanced_collection(instancer) is None

    def _carried(self, item: SourceObject, played: Played) -> Array:
        if (host := self._host(item)) is None:
            return item.matrix[None]
        result: Array = self.world(host, played) @ inverse(host.matrix) @ item.matrix
        return result
