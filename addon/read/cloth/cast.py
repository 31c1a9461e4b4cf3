"""The objects that a cloth's motion depends on, and which of them must be played by copies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy

from ..layout import view_layer_of
from ..modifiers import is_simulated
from ..stand_ins import is_being_edited
from ..text import name_of
from .caches import cache_state
from .settings import simulation_of


@dataclass(frozen=True)
class Cast:
    cloth: Any
    around: list[Any]  # the scene's colliders and force fields, in Blender's order
    posed: list[Any]  # those whose matrices are wanted
    everyone: list[Any]  # all of these, and whatever they depend on
    copied: list[Any]  # evaluating these would fill or clear one of the user's caches

    @property
    def is_simulated(self) -> bool:
        return self.cloth in self.copied

    @property
    def falling(self) -> list[Any]:
        """Those that Blender's rigid body world would move, which no stage has."""
        bodies = ((obj, obj.rigid_body) for obj in self.everyone if obj.rigid_body)
        return [obj for obj, b in bodies if b.type == "ACTIVE" and b.enabled and not b.kinematic]


class Casting:
    def __init__(self, scene: Any) -> None:
        self._scene = scene
        self._uses: dict[Any, list[Any]] = defaultdict(list)
        kinds: Any = {"OBJECT", "COLLECTION", "NODETREE", "KEY", "MESH"}
        for used, users in bpy.data.user_map(key_types=kinds, value_types=kinds).items():
            for user in users:
                self._uses[user].append(used)

    def cast(self, cloth: Any, posed: list[Any], *, simulate: bool = False) -> Cast:
        """With `simulate`, a bake of the cloth is passed over."""
        is_playable = simulation_of(cloth).show_viewport and not is_being_edited(cloth)
        simulated = simulate or not is_playable or self._needs_copy(cloth)
        around = self._surroundings() if simulated else []
        everyone = self.needed_by([cloth, *around, *posed])
        copied = [obj for obj in everyone if (simulated if obj == cloth else self._needs_copy(obj))]
        return Cast(cloth, around, posed, everyone, copied)

    def needed_by(self, objects: Iterable[Any]) -> list[Any]:
        """`objects`, and those that they refer to, however indirectly, by name."""
        found = list(dict.fromkeys(objects))
        seen = set(found)
        for block in found:  # grows as it goes
            more = [used for used in self._uses[block] if used not in seen]
            seen.update(more)
            found.extend(more)
        return sorted((one for one in found if isinstance(one, bpy.types.Object)), key=_order)

    def _needs_copy(self, obj: Any) -> bool:
        return any(map(self._is_unbaked, self.needed_by([obj])))

    def _is_unbaked(self, obj: Any) -> bool:
        modifier = simulation_of(obj)
        if modifier is None or not modifier.show_viewport:
            systems = obj.particle_systems
            return is_simulated(obj) and not all(one.point_cache.is_baked for one in systems)
        return cache_state(obj, self._scene).kind != "baked"

    def _surroundings(self) -> list[Any]:
        layer = view_layer_of(self._scene)
        return [obj for obj in dict.fromkeys(_enabled(layer.layer_collection)) if _acts(obj)]


def _order(obj: Any) -> tuple[str, int]:
    return name_of(obj), obj.session_uid


def _enabled(layer: Any) -> Iterator[Any]:
    if not layer.collection.hide_viewport:
        if not layer.exclude:
            yield from layer.collection.objects
        for child in layer.children:
            yield from _enabled(child)


def _acts(obj: Any) -> bool:
    """Blender also looks for colliders one level down in a collection instance."""
    inside = obj.instance_collection.all_objects if obj.instance_collection else ()
    collides = any(each.type == "COLLISION" for one in (obj, *inside) for each in one.modifiers)
    return collides or bool(obj.field and obj.field.type != "NONE")
