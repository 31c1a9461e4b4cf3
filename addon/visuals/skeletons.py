"""An armature as glTF nodes and a skin. Bones keep their own axes, as in Blender's exporter."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.targets.glb import Glb, Json
from ..read.text import name_of
from .clips import Channels, Mover, differs
from .places import Played
from .recording import Recording
from .transforms import TO_GLTF, decompose, inverse

_NO_BONE = "neutral_bone"  # holds the vertices that no bone pulls; Blender's exporter names it so
_DEFAULTS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def start_of(channels: Channels, index: int = 0) -> Json:
    """The properties of one of their nodes at the first frame, but for those at glTF's default."""
    first = {path: values[0, index].astype(np.float32) for path, values in channels.items()}
    return {
        path: values.tolist()
        for path, values in first.items()
        if path not in _DEFAULTS or differs(values, np.array(_DEFAULTS[path])).any()
    }


class Skeleton:
    """The bones of `armature`, in their start pose, under the node `root`."""

    def __init__(self, glb: Glb, armature: Any, root: int, timeline: Recording, loop: bool) -> None:
        self._glb, self._armature, self.root = glb, armature, root
        bones = armature.data.bones
        numbers = {bone: index for index, bone in enumerate(bones)}
        parents = [numbers.get(bone.parent, -1) for bone in bones]  # a parent comes first
        sample = partial(_sample, armature, np.array(parents, np.int64))
        self._joints: list[int] = []
        start = sample(timeline)
        for index, (bone, parent) in enumerate(zip(bones, parents, strict=True)):
            node = {"name": name_of(bone), **start_of(start, index)}
            self._joints.append(glb.add_node(node, root if parent < 0 else self._joints[parent]))
        self.mover = Mover(name_of(armature), list(self._joints), [armature], sample, loop)
        self._skin: Json = {"name": name_of(armature), "joints": self._joints}
        self.skin = glb.add("skins", self._skin)

    def hold_still(self) -> None:
        """Adds the joint that follows the last bone, if it is not there."""
        if len(self._joints) == len(self._armature.data.bones):
            self._joints.append(self._glb.add_node({"name": _NO_BONE}, self.root))

    def bind(self) -> None:
        """For meshes at rest in the armature's own frame, Y up."""
        rest = [TO_GLTF @ np.array(bone.matrix_local) for bone in self._armature.data.bones]
        matrices = inverse(np.array([*rest, np.eye(4)]))[: len(self._joints)]
        matrices[:, 3] = (0, 0, 0, 1)
        columns = matrices.swapaxes(1, 2).astype(np.float32)
        self._skin["inverseBindMatrices"] = self._glb.add_accessor(columns)


def _sample(armature: Any, parents: Array, played: Played) -> Channels:
    pose = TO_GLTF @ played.pose(armature)
    above = np.where((parents < 0)[:, None, None], np.eye(4), pose[:, parents])
    return decompose(inverse(above) @ pose)
