"""The weights by which an armature's bones pull a mesh."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...engine.values import Array
from .text import name_of

INFLUENCES = 4  # bones to a vertex: what every reader of glTF takes


def skinning(obj: Any) -> list[Any]:
    return [m for m in obj.modifiers if m.type == "ARMATURE" and m.show_viewport and m.object]


def armature_of(obj: Any) -> Any:
    found = [modifier.object for modifier in skinning(obj)]
    found += [obj.parent] if obj.parent_type == "ARMATURE" else []
    return next(
        (each for each in found if each and each.type == "ARMATURE" and each.data.bones), None
    )


def strongest_bones(evaluated: Any, armature: Any) -> tuple[Array, Array, float]:
    """Each vertex's bones, strongest first, and their weights, which add up to 1: (V, 4) each.

    One past the last bone stands for none. Third comes the greatest share of a vertex's weight
    that had to go. Blender offers no way to read weights in bulk.
    """
    bones, vertices = armature.data.bones, evaluated.data.vertices
    numbers = {name_of(bone): index for index, bone in enumerate(bones) if bone.use_deform}
    joint_of = {group.index: numbers.get(name_of(group)) for group in evaluated.vertex_groups}
    joints = np.zeros((len(vertices), INFLUENCES), np.int32)
    weights, lost = np.zeros(joints.shape), 0.0
    for row, vertex in enumerate(vertices):
        pulls = ((each.weight, joint_of.get(each.group)) for each in vertex.groups)
        ranked = sorted(
            (pull for pull in pulls if pull[0] > 0 and pull[1] is not None), reverse=True
        )
        for column, pull in enumerate(ranked[:INFLUENCES] or [(1.0, len(bones))]):
            weights[row, column], joints[row, column] = pull
        if len(ranked) > INFLUENCES:
            lost = max(lost, 1 - weights[row].sum() / sum(weight for weight, _ in ranked))
    return joints, weights / weights.sum(axis=1, keepdims=True), lost
