"""Poses, bones and shape keys at each frame, as Blender evaluates them on a stage.

Blender's exporter gets these by assigning each action to the artist's own objects and playing the
artist's own scene, simulations and all. A stage plays stand-ins, and leaves no trace.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.values import Array
from ..read.animation import lineage
from ..read.curves import curves_of, slot_of
from ..read.meshes import bulk
from ..read.stage import played
from ..read.stand_ins import StandIns
from ..read.text import name_of
from .actions import frames_of, stored_actions
from .transforms import inverse

_CHANNELS = (
    *("rotation_mode", "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle"),
    *(
        "scale",
        "delta_location",
        "delta_rotation_euler",
        "delta_rotation_quaternion",
        "delta_scale",
    ),
)


@dataclass(frozen=True, eq=False)
class Recording:
    """The timeline. In it and in a Take, an array has F frames, or one if it does not change."""

    matrices: Mapping[Any, Array]  # by object: (F, 4, 4), to the world in Blender's units
    bones: Mapping[Any, Array]  # by armature: (F, B, 4, 4), to the armature
    values: Mapping[Any, Array]  # by a mesh's shape keys: (F, K)

    def matrix(self, obj: Any) -> Array:
        return self.matrices[obj]

    def pose(self, armature: Any) -> Array:
        return self.bones[armature]

    def weights(self, keys: Any) -> Array:
        return self.values[keys]


@dataclass(frozen=True, eq=False)
class Take:
    """One stored action, played on its owner while all else stands as at the start."""

    action: Any
    owner: Any  # an object, or a mesh's shape keys
    own: Recording  # of the owner alone
    timeline: Recording

    def matrix(self, obj: Any) -> Array:
        start = self.timeline.matrix(obj)[:1]
        line = list(lineage(obj))
        if self.owner not in line:
            return start
        before, after = self.timeline.matrix(self.owner)[:1], self.own.matrix(self.owner)
        if obj == self.owner:
            return after
        child = line[line.index(self.owner) - 1]
        if child.parent_type == "BONE" and self.owner in self.own.bones:
            bone = self.owner.data.bones.find(child.parent_bone)
            if bone >= 0:
                before = before @ self.timeline.pose(self.owner)[:1, bone]
                after = after @ self.own.pose(self.owner)[:, bone]
        carried: Array = after @ inverse(before) @ start
        return carried

    def pose(self, armature: Any) -> Array:
        return self.own.bones.get(armature, self.timeline.pose(armature)[:1])

    def weights(self, keys: Any) -> Array:
        return self.own.values.get(keys, self.timeline.weights(keys)[:1])


def record(
    scene: Any, objects: Iterable[Any], morphing: Iterable[Any], hidden: set[Any]
) -> tuple[Recording, list[Take]]:
    """Of `objects` and all above them, and of the shape keys of the `morphing` objects."""
    everyone = list(dict.fromkeys(each for obj in objects for each in lineage(obj)))
    meshes = {obj.data.shape_keys: obj.data for obj in morphing}
    if not everyone:
        return Recording({}, {}, {}), []
    with StandIns() as stand_ins:
        timeline, bases = _timeline(scene, everyone, meshes, stand_ins, hidden)
        takes = _object_takes(scene, timeline, bases, stand_ins, hidden)
    return timeline, takes + [take for keys in meshes for take in _key_takes(keys, timeline)]


def _timeline(
    scene: Any, objects: list[Any], meshes: Mapping[Any, Any], stand_ins: StandIns, hidden: set[Any]
) -> tuple[Recording, dict[Any, Array]]:
    """And each object's own transform at the start, without its parent's."""
    rigs = {obj: _Rig(obj, stand_ins, copy=obj.mode == "EDIT") for obj in filter(_is_rig, objects)}
    cast = [*map(stand_ins.follower_of, objects), *(rig.player for rig in rigs.values())]
    cast += map(stand_ins.holding, meshes.values())  # which evaluates the keys, but no modifier
    matrices: dict[Any, list[Array]] = {obj: [] for obj in objects}
    bones: dict[Any, list[Array]] = {obj: [] for obj in rigs}
    values: dict[Any, list[Array]] = {keys: [] for keys in meshes}
    bases: dict[Any, Array] = {}
    with played(scene, cast, hidden) as depsgraphs:
        for depsgraph in depsgraphs:
            for obj, rows in matrices.items():
                evaluated = obj.evaluated_get(depsgraph)
                if not rows:
                    bases[obj] = np.array(evaluated.matrix_basis)
                rows.append(np.array(evaluated.matrix_world))
            for obj, rows in bones.items():
                rows.append(rigs[obj].pose(depsgraph))
            for keys, rows in values.items():
                blocks = keys.evaluated_get(depsgraph).key_blocks
                rows.append(bulk(blocks, "value", np.float32, 1)[:, 0])
    return Recording(_stacked(matrices), _stacked(bones), _stacked(values)), bases


def _object_takes(
    scene: Any,
    timeline: Recording,
    bases: Mapping[Any, Array],
    stand_ins: StandIns,
    hidden: set[Any],
) -> list[Take]:
    """All at once: each action has a stand-in of its own."""
    players, rigs = {}, {}
    for obj in bases:
        is_only_rig = list(timeline.bones) == [obj]
        for action, slot in stored_actions(obj, with_loose=is_only_rig).items():
            if _is_rig(obj):
                rigs[obj, action] = rig = _Rig(obj, stand_ins, copy=True)
                player = rig.at_rest()
            else:
                player = stand_ins.holding(None)
                for channel in _CHANNELS:
                    setattr(player, channel, getattr(obj, channel))
            players[obj, action] = _playing(player, action, slot)
    if not players:
        return []
    spans = {key: frames_of(key[1]) for key in players}
    frames = sorted(set().union(*spans.values()))
    moved: dict[Any, list[Array]] = {key: [] for key in players}
    posed: dict[Any, list[Array]] = {key: [] for key in rigs}
    with played(scene, players.values(), hidden, frames=frames) as depsgraphs:
        for frame, depsgraph in zip(frames, depsgraphs, strict=True):
            for key in (key for key, span in spans.items() if frame in span):
                moved[key].append(np.array(players[key].evaluated_get(depsgraph).matrix_basis))
                if key in rigs:
                    posed[key].append(rigs[key].pose(depsgraph))
    takes = []
    for (obj, action), rows in moved.items():
        above = timeline.matrix(obj)[:1] @ inverse(bases[obj])
        bones = {obj: posed[obj, action]} if (obj, action) in posed else {}
        own = Recording({obj: above @ np.array(rows)}, _stacked(bones), {})
        takes.append(Take(action, obj, own, timeline))
    return takes


def _key_takes(keys: Any, timeline: Recording) -> list[Take]:
    takes = []
    numbers = {block.path_from_id("value"): index for index, block in enumerate(keys.key_blocks)}
    for action, slot in stored_actions(keys).items():
        frames = frames_of(action)
        values = np.zeros((len(frames), len(numbers)))
        for curve in curves_of(action, slot):
            if not curve.mute and (index := numbers.get(name_of(curve, "data_path"))) is not None:
                block = keys.key_blocks[index]
                row = [curve.evaluate(frame) for frame in frames]
                values[:, index] = np.clip(row, block.slider_min, block.slider_max)
        takes.append(Take(action, keys, Recording({}, {}, {keys: values}), timeline))
    return takes


class _Rig:
    """Reads an armature's pose, in the order of its data's bones."""

    def __init__(self, armature: Any, stand_ins: StandIns, *, copy: bool) -> None:
        self.player = stand_ins.armature_like(armature) if copy else armature
        self._names = [name_of(bone) for bone in armature.data.bones]
        self._order: list[int] = []

    def at_rest(self) -> Any:
        """Bones that an action leaves alone must not keep the pose that another gave them."""
        for bone in self.player.pose.bones:
            bone.matrix_basis = np.eye(4).tolist()
        return self.player

    def pose(self, depsgraph: Any) -> Array:
        bones = self.player.evaluated_get(depsgraph).pose.bones
        if not self._order:
            numbers = {name_of(bone): index for index, bone in enumerate(bones)}
            self._order = [numbers[name] for name in self._names]
        return bulk(bones, "matrix", np.float32, 16).reshape(-1, 4, 4).swapaxes(1, 2)[self._order]


def _is_rig(obj: Any) -> bool:
    return bool(obj.type == "ARMATURE")


def _playing(player: Any, action: Any, slot: int) -> Any:
    data = player.animation_data_create()
    data.use_tweak_mode = data.use_nla = False
    data.action, data.action_influence, data.action_blend_type = action, 1, "REPLACE"
    if hasattr(data, "action_slot"):
        data.action_slot = slot_of(action, slot)
    return player


def _stacked(rows: Mapping[Any, list[Array]]) -> dict[Any, Array]:
    arrays = {key: np.array(each, np.float64) for key, each in rows.items()}
    return {key: each[:1] if (each == each[0]).all() else each for key, each in arrays.items()}
