"""Recording the character that wears a cloth, and the colliders that move through it.

Playing the timeline would move them too, but it would write to the user's caches, and its jump at
the end of a loop would spoil them. So they are posed on a stage, and drawn with the clip.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from time import perf_counter
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.clip import smooth_normals
from ...exporter.source import Source, SourceMesh, SourceObject
from ..blocks import by_uid
from ..preview.figures import PLAIN
from ..read.objects import matrix_array
from ..read.stage import played
from ..units import metres_per_unit
from .reel import Reel
from .show import Actor

MOST_BYTES = 256 << 20  # as for the checkpoints of the other preview
VERTEX_BYTES = 15  # a float32 position and an int8 normal
SLICE_SECONDS = 0.1  # on one stage, which is gone again before Blender handles an event
_SMOOTH = 0.99  # the cosine between a corner's normal and its vertex's, above which they are one
_SIMULATING = {"CLOTH", "SOFT_BODY", "PARTICLE_SYSTEM", "FLUID", "DYNAMIC_PAINT"}

_Pose = tuple[Array, Array]  # (V, 3) each: positions and normals


class Recorder:
    """It keeps what it has recorded, since a changed setting asks for much the same frames."""

    def __init__(self, layer: Any, source: Source, reels: Sequence[Reel]) -> None:
        items = {item.uid: item for item in source.objects if item.instancer is None}
        objects = by_uid(layer.objects)
        cloths = [objects[reel.uid] for reel in reels if reel.uid in objects]
        families, unsafe = {_head(obj) for obj in cloths}, _simulated()
        self._items = [
            item
            for uid, item in items.items()
            if item.mesh is not None and (item.keyframed or item.deforming == "skin")
            if (obj := objects.get(uid)) and obj.visible_get(view_layer=layer)
            if obj not in unsafe and (_head(obj) in families or _collides(obj))
        ]
        carriers = (item for item in items.values() if item.name == reels[0].carrier)
        self._carrier = next((one for one in carriers if objects.get(one.uid) not in unsafe), None)
        self._poses: dict[int, dict[int, _Pose | None]] = {}  # by frame, then by uid
        self.left_out: list[str] = []  # those that move, and could not be recorded

    def record(self, scene: Any, frames: range) -> Generator[float, None, list[Actor]]:
        """Yields the share that is done."""
        items = self._affordable(len(frames))
        uids = {item.uid for item in items}
        known = self._poses.items()
        self._poses = {frame: row for frame, row in known if frame in frames and uids <= set(row)}
        while items and (missing := [frame for frame in frames if frame not in self._poses]):
            self._record_some(scene, items, missing)
            yield len(self._poses) / len(frames)
        made = (_actor(one, [self._poses[frame][one.uid] for frame in frames]) for one in items)
        actors = [actor for actor in made if actor is not None]
        shown = {actor.uid for actor in actors}
        self.left_out = [item.name for item in self._items if item.uid not in shown]
        return actors

    def _affordable(self, frames: int) -> list[SourceObject]:
        chosen, room = [], MOST_BYTES
        for item in sorted(self._items, key=_vertices):
            if (room := room - frames * VERTEX_BYTES * _vertices(item)) >= 0:
                chosen.append(item)
        return chosen

    def _record_some(self, scene: Any, items: list[SourceObject], frames: list[int]) -> None:
        wanted = {item.uid for item in (*items, self._carrier) if item}
        objects = {obj.session_uid: obj for obj in scene.objects if obj.session_uid in wanted}
        unit, start = metres_per_unit(scene), perf_counter()
        with played(scene, objects.values(), (), frames=frames) as graphs:
            for frame, graph in zip(frames, graphs, strict=True):
                copies = {uid: obj.evaluated_get(graph) for uid, obj in objects.items()}
                held = self._holding(copies, unit)
                self._poses[frame] = {
                    item.uid: _pose(copies.get(item.uid), _vertices(item), held) for item in items
                }
                if perf_counter() - start > SLICE_SECONDS:
                    return

    def _holding(self, copies: dict[int, Any], unit: float) -> Array:
        """(4, 4): from Blender's world to one in metres, where the carrier stays at its start."""
        metres = np.diag([unit, unit, unit, 1.0])
        if self._carrier is None or self._carrier.uid not in copies:
            return metres
        now = metres @ matrix_array(copies[self._carrier.uid].matrix_world)
        held: Array = self._carrier.matrix @ np.linalg.pinv(now) @ metres
        return held


def _vertices(item: SourceObject) -> int:
    return len(item.mesh.positions) if item.mesh else 0


def _head(obj: Any) -> Any:
    """The topmost parent of its armature, or of itself."""
    rigs = (each.object for each in obj.modifiers if each.type == "ARMATURE" and each.object)
    obj = next(rigs, obj)
    while obj.parent is not None:
        obj = obj.parent
    return obj


def _collides(obj: Any) -> bool:
    return any(modifier.type == "COLLISION" for modifier in obj.modifiers)


def _simulated() -> set[Any]:
    """All that has a cache or depends on one. A stage would step that cache out of order."""
    users: Any = bpy.data.user_map()
    waiting = [obj for obj in bpy.data.objects if {m.type for m in obj.modifiers} & _SIMULATING]
    found: set[Any] = set()
    while waiting:
        if (block := waiting.pop()) not in found and block.id_type != "SCENE":
            found.add(block)
            waiting.extend(users.get(block, ()))
    return found


def _pose(copy: Any, count: int, held: Array) -> _Pose | None:
    """None if the object is gone, or has other vertices than at the start."""
    mesh = copy.data if copy is not None and copy.type == "MESH" else None
    if mesh is None or len(mesh.vertices) != count:
        return None
    positions, normals = np.empty((2, count, 3), np.float32)
    mesh.vertices.foreach_get("co", positions.ravel())
    mesh.vertex_normals.foreach_get("vector", normals.ravel())
    matrix = held @ matrix_array(copy.matrix_world)
    if not np.isfinite(matrix).all():
        return None
    normals = np.nan_to_num(normals @ np.linalg.pinv(matrix[:3, :3]))
    normals *= 127 / np.maximum(np.abs(normals).max(axis=1, keepdims=True, initial=0), 1e-30)
    positions = positions @ matrix[:3, :3].T + matrix[:3, 3]
    return positions.astype(np.float32), normals.astype(np.int8)


def _actor(item: SourceObject, recorded: list[_Pose | None]) -> Actor | None:
    poses, mesh = [pose for pose in recorded if pose is not None], item.mesh
    if mesh is None or len(poses) < len(recorded):
        return None
    palette = np.array([(each or PLAIN).color for each in item.materials or (None,)], np.float32)
    slots = np.zeros(len(mesh.triangles), np.int32) if mesh.slots is None else mesh.slots
    colors = palette[slots.clip(0, len(palette) - 1)].repeat(3, axis=0)
    positions, normals = zip(*poses, strict=True)
    return Actor(item.uid, mesh.triangles.ravel(), colors, _smooth(mesh), positions, normals)


def _smooth(mesh: SourceMesh) -> Array:
    corners = mesh.triangles.ravel()
    if mesh.normals is None or not len(corners):
        return np.zeros((len(corners), 1), np.float32)
    own = smooth_normals(mesh.positions, mesh.triangles, np.arange(len(mesh.positions)))
    cosines = (own[corners] * mesh.normals.reshape(-1, 3)).sum(axis=1, keepdims=True)
    smooth: Array = (cosines > _SMOOTH).astype(np.float32)
    # A face is lit one way or the other: between the two, its normal would shrink to nothing.
    return smooth.reshape(-1, 3).min(axis=1).repeat(3)[:, None]
