"""What a cloth's simulation starts from, for the advice. Nothing is simulated."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ....engine.values import Array
from ....exporter.cloth.advice.setup import ClothSetup, Obstacle
from ....exporter.source import SourceObject
from ...units import metres_per_unit, scaled, scaled_vector
from ..borrowing import cloth_under
from ..layout import view_layer_of
from ..meshes import bulk, group_weights
from ..modifiers import is_played, is_simulation
from ..objects import matrix_array
from ..stage import played
from ..stand_ins import StandIns
from ..text import name_of
from .rigs import posed_characters, rig_of, slip_of
from .settings import simulation_of


def add_setups(
    scene: Any, objects: dict[Any, SourceObject], names: Mapping[Any, str], hidden: Container[Any]
) -> None:
    """Give each cloth in `objects` its `cloth_setup`. `hidden` are all simulated objects."""
    by_frame = defaultdict(list)
    for obj, item in objects.items():
        if item.cloth and is_played(obj) and simulation_of(obj).type == "CLOTH":
            by_frame[simulation_of(obj).point_cache.frame_start].append(obj)
    for frame, cloths in by_frame.items():
        colliders = {cloth: _colliders(scene, cloth) for cloth in cloths}
        with StandIns() as stand_ins:
            entering = {obj: _up_to(obj, "CLOTH", stand_ins) for obj in cloths}
            everyone = dict.fromkeys(obj for own in colliders.values() for obj in own)
            hit = {obj: _up_to(obj, "COLLISION", stand_ins) for obj in everyone}
            cast = [one for pair in (*entering.values(), *hit.values()) for one in pair]
            with played(scene, cast, hidden, frames=[frame]) as depsgraphs:
                reader = _Reader(scene, next(depsgraphs), names)
                obstacles = {obj: reader.obstacle(obj, *pair) for obj, pair in hit.items()}
                for obj, pair in entering.items():
                    own = filter(None, map(obstacles.get, colliders[obj]))
                    objects[obj] = replace(objects[obj], cloth_setup=reader.setup(obj, *pair, own))


def _colliders(scene: Any, cloth: Any) -> list[Any]:
    """As Blender finds them. The eye in the Outliner does not stop a collider; the screen does."""
    settings = simulation_of(cloth).collision_settings
    if not settings.use_collision:
        return []
    layer = view_layer_of(scene)
    direct = list(settings.collection.all_objects if settings.collection else layer.objects)
    direct = [obj for obj in direct if obj and not obj.hide_viewport]
    kits = (obj.instance_collection for obj in direct if obj.instance_collection)
    found = dict.fromkeys([*direct, *(obj for kit in kits for obj in kit.all_objects)])
    return sorted((obj for obj in found if obj != cloth and _collides(obj)), key=name_of)


def _collides(obj: Any) -> bool:
    has_modifier = any(modifier.type == "COLLISION" for modifier in obj.modifiers)
    return bool(has_modifier and obj.type == "MESH" and obj.collision and obj.collision.use)


def _up_to(obj: Any, kind: str, stand_ins: StandIns) -> tuple[Any, Any]:
    """An object with the mesh that enters the modifier of that kind, and one with its pose."""
    stop = [modifier.type for modifier in obj.modifiers].index(kind)
    switches = [
        place < stop and modifier.show_viewport and not is_simulation(modifier)
        for place, modifier in enumerate(obj.modifiers)
    ]
    return stand_ins.like(obj, switches), stand_ins.follower_of(obj)


class _Reader:
    def __init__(self, scene: Any, depsgraph: Any, names: Mapping[Any, str]) -> None:
        self._scene, self._depsgraph, self._names = scene, depsgraph, names
        self._unit = metres_per_unit(scene)
        self._riders = [obj for obj in scene.objects if obj.type == "MESH" and cloth_under(obj)]

    def obstacle(self, obj: Any, stand_in: Any, follower: Any) -> Obstacle | None:
        geometry = self._geometry(stand_in, follower)
        thickness = scaled(obj.collision.thickness_outer, self._unit)
        return geometry and Obstacle(self._names[obj], *geometry, thickness)

    def setup(
        self, obj: Any, stand_in: Any, follower: Any, obstacles: Iterable[Obstacle]
    ) -> ClothSetup | None:
        if (geometry := self._geometry(stand_in, follower)) is None:
            return None
        cloth, mesh = simulation_of(obj), stand_in.evaluated_get(self._depsgraph).data
        collisions, weights = cloth.collision_settings, cloth.settings.effector_weights
        pull = self._unit * self._scene.use_gravity * weights.gravity * weights.all
        pins = group_weights(obj, mesh, name_of(cloth.settings, "vertex_group_mass"))
        slip = slip_of(obj, (mesh.vertices[at] for at in np.flatnonzero(pins).tolist()))
        rig = rig_of(obj)
        characters = posed_characters(self._scene) if slip and pins.any() and not rig else {}
        return ClothSetup(
            *geometry,
            threads=_threads(mesh),
            pins=pins,
            frame=cloth.point_cache.frame_start,
            gravity=scaled_vector(self._scene.gravity, pull),
            distance=self._length(collisions.distance_min, collisions.use_collision),
            self_distance=self._length(collisions.self_distance_min, collisions.use_self_collision),
            exempt=group_weights(obj, mesh, name_of(collisions, "vertex_group_object_collisions"))
            > 0,
            obstacles=tuple(obstacles),
            riders=frozenset(self._names[one] for one in self._riders if cloth_under(one) == obj),
            smoothed_by=next(_later_subdivisions(obj), None),
            slip=slip,
            rig=self._names.get(rig),
            characters={self._names[one]: self._names[own] for one, own in characters.items()},
        )

    def _length(self, value: float, is_used: bool) -> float | None:
        return scaled(value, self._unit) if is_used else None

    def _geometry(self, stand_in: Any, follower: Any) -> tuple[Array, Array] | None:
        """None for a mesh with no faces or no finite place, which has findings of its own."""
        mesh = stand_in.evaluated_get(self._depsgraph).data
        matrix = self._unit * matrix_array(follower.evaluated_get(self._depsgraph).matrix_world)
        with np.errstate(all="ignore"):
            points = bulk(mesh.vertices, "co", np.float32, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        if not len(mesh.polygons) or not np.isfinite(points).all():
            return None
        return points, bulk(mesh.loop_triangles, "vertices", np.int32, 3).astype(np.int64)


def _threads(mesh: Any) -> Array:
    is_loose = np.ones(len(mesh.edges), bool)
    is_loose[bulk(mesh.loops, "edge_index", np.int32, 1)] = False
    threads: Array = bulk(mesh.edges, "vertices", np.int32, 2)[is_loose]
    return threads


def _later_subdivisions(obj: Any) -> Iterator[str]:
    stack = list(obj.modifiers)
    for modifier in stack[stack.index(simulation_of(obj)) :]:
        if modifier.type == "SUBSURF" and modifier.show_viewport and modifier.levels:
            yield name_of(modifier)
