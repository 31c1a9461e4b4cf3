"""The channels that put an armature's bones where a ragdoll's limbs are, with no constraint on."""

from __future__ import annotations

from typing import Any

import bpy  # isort: skip  (the wheel has no mathutils until bpy is imported)
import numpy as np
from mathutils import Matrix

from ..engine.values import Array
from ..exporter.ragdoll.figures import Figure
from .read.text import name_of


def bones_of(obj: bpy.types.Object, figure: Figure) -> list[Any] | None:
    """Its pose bones in the figure's order. None if they have been edited since it was read."""
    if obj.type != "ARMATURE" or obj.pose is None or obj.mode == "EDIT":
        return None
    named = {name_of(bone): bone for bone in obj.pose.bones}
    return [named[name] for name in figure.rig.names] if {*figure.rig.names} == {*named} else None


class Poser:
    """Holds nothing of Blender's, so it outlasts an undo."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._start: Array | None = None
        self._moving: list[int] = []  # any other bone goes with its parent, and keeps its basis

    def bases(self, bones: list[Any], pose: Array) -> Array:
        """(B, 4, 4): each bone's `matrix_basis`, for this `pose` in the armature's coordinates."""
        if self._start is None:
            rig, limbs = self._figure.rig, self._figure.limbs
            self._start = np.array([self._basis(bones, i, rig.pose) for i in range(len(bones))])
            is_loose = np.array([not bone.bone.use_inherit_rotation for bone in bones])
            is_joint = np.append(limbs, -2)[list(rig.parents)] != limbs
            self._moving = np.flatnonzero(is_joint | is_loose).tolist()
        result = self._start.copy()
        for index in self._moving:
            result[index] = self._basis(bones, index, pose)
        return result

    def _basis(self, bones: list[Any], index: int, pose: Array) -> Any:
        """Blender knows best what each bone inherits."""
        bone, above = bones[index].bone, {}
        if (parent := self._figure.rig.parents[index]) >= 0:
            above["parent_matrix"] = Matrix(pose[parent].tolist())
            above["parent_matrix_local"] = bones[parent].bone.matrix_local
        own = Matrix(pose[index].tolist())
        return bone.convert_local_to_pose(own, bone.matrix_local, invert=True, **above)
