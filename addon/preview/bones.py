"""Showing ragdolls' armatures at other poses, while the file keeps its own.

Within one call the bones get their channels and lose their constraints, Blender evaluates them and
their skins, and all is put back. That last step has Blender copy the armature again, which poses
nothing unless it has drivers, as Rigify's have. Such a one springs back, so the shapes that its
meshes had are written to the viewport's copies of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.ragdoll.figures import Figure
from .. import handlers
from ..blocks import by_uid
from ..posing import Poser, bones_of
from ..read.meshes import bulk
from ..read.objects import matrix_array
from ..read.ragdolls import ragdoll_of
from ..read.stubs import set_flags
from .bulk import WIDTHS, by_columns

# All that setting `matrix_basis` changes.
_CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_POSE = {"OBJECT", "DATA"}


class Skeletons:
    """Any of their armatures may be edited or deleted at any time."""

    def __init__(self, figures: Sequence[Figure], metres_per_unit: float) -> None:
        objects = by_uid(bpy.data.objects) if figures else {}
        able = (each for each in figures if _can_show(each, objects.get(each.item.uid)))
        self._posers = {each: Poser(each) for each in able}
        self._to_metres = np.diag([metres_per_unit] * 3 + [1.0])
        # By session_uid: the armatures that spring back, and what each of them moves.
        self._wardrobes = {
            uid: [key for key, obj in objects.items() if ragdoll_of(obj)[0] == objects[uid]]
            for uid in (each.item.uid for each in self._posers)
            if _drivers(objects[uid]) or _drivers(objects[uid].data)
        }
        unshown = (each for each in figures if each not in self._posers)
        self.outlined = frozenset(name for figure in unshown for name in figure.names)

    def show(self, layer: Any, positions: Array, rotations: Array) -> None:
        """Pose them for all bodies' `positions`, (N, 3), and `rotations`, (N, 4)."""
        if not self._posers:
            return
        graph, objects = layer.depsgraph, by_uid(bpy.data.objects)
        worn = [objects[uid] for each in self._wardrobes.values() for uid in each if uid in objects]
        with handlers.muted():
            with ExitStack() as undo:
                for figure in (each for each in self._posers if each.item.uid in objects):
                    wanted = figure.bone_matrices(positions[figure.rows], rotations[figure.rows])
                    self._pose(undo, graph, figure, objects[figure.item.uid], wanted)
                graph.update()
                shapes = [_shape_of(obj.evaluated_get(graph)) for obj in worn]
            graph.update()
            for obj, shape in zip(worn, shapes, strict=True):
                _reshape(obj.evaluated_get(graph), *shape)
            graph.update()  # evaluates nothing; it uses up the notice that those writes leave

    def restore(self, layer: Any) -> None:
        objects = by_uid(bpy.data.objects) if self._posers else {}
        if found := [objects[each.item.uid] for each in self._posers if each.item.uid in objects]:
            with handlers.muted():
                for obj in found:
                    obj.update_tag(refresh=_POSE)
                layer.update()

    def _pose(self, undo: ExitStack, graph: Any, figure: Figure, obj: Any, wanted: Array) -> None:
        """Until `undo` closes, its bones are at the `wanted` matrices in the world, in metres."""
        if (bones := bones_of(obj, figure)) is None:
            return
        if obj.parent:  # which may be shown elsewhere, and take the armature along
            obj.update_tag(refresh=_POSE)
            graph.update()
        place = self._to_metres @ matrix_array(obj.evaluated_get(graph).matrix_world)
        bases = self._posers[figure].bases(bones, np.linalg.pinv(place) @ wanted)
        _lend(undo, obj, dict(zip(bones, bases, strict=True)))


def _can_show(figure: Figure, obj: Any) -> bool:
    """All instances share one pose, and an armature in Rest Position takes none."""
    if obj is None or obj.library or figure.item.instancer is not None:
        return False
    return bool(obj.data.pose_position == "POSE")


def _drivers(block: Any) -> Any:
    return block.animation_data.drivers if block.animation_data else ()


def _lend(undo: ExitStack, obj: Any, bases: dict[Any, Array]) -> None:
    bones = obj.pose.bones
    for name in _CHANNELS:
        undo.callback(bones.foreach_set, name, bulk(bones, name, np.float32, WIDTHS[name]).ravel())
    bones.foreach_set("matrix_basis", by_columns(np.array([bases[b] for b in bones])).ravel())
    for items in filter(len, (_drivers(obj), *(bone.constraints for bone in bones))):
        own = [getattr(item, "mute", False) for item in items]
        undo.callback(set_flags, items, "mute", own)
        set_flags(items, "mute", [True] * len(own))
    obj.update_tag(refresh=_POSE)


def _shape_of(copy: Any) -> tuple[Any, Array | None]:
    is_bent = copy.type == "MESH" and copy.is_evaluated and len(copy.modifiers)
    points = bulk(copy.data.vertices, "co", np.float32, 3) if is_bent else None
    return copy.matrix_world.copy(), points


def _reshape(copy: Any, matrix: Any, points: Array | None) -> None:
    if not copy.is_evaluated:  # it is the file's own, as this view layer does not hold it
        return
    copy.matrix_world = matrix
    is_own = copy.data == copy.original.data  # never write to the file's mesh
    if points is not None and not is_own and len(points) == len(copy.data.vertices):
        copy.data.vertices.foreach_set("co", points.ravel())
        copy.data.transform(np.eye(4).tolist())  # which outdates its normals and its bounds
        copy.data.update_gpu_tag()
