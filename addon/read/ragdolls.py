"""An armature that is a ragdoll, and the meshes that its bones move."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.ragdoll.rig import Rig, Skin
from ..settings import ragdoll
from .animation import lineage
from .meshes import bulk
from .modifiers import is_played
from .text import name_of
from .weights import armature_of, strongest_bones


def read_rig(evaluated: Any) -> Rig | None:
    if (group := ragdoll.group_of(evaluated.original)) is None:
        return None
    bones = evaluated.data.bones  # a parent comes first
    numbers = {bone: index for index, bone in enumerate(bones)}
    posed = {name_of(bone): index for index, bone in enumerate(evaluated.pose.bones)}
    names = tuple(map(name_of, bones))
    return Rig(
        names,
        parents=tuple(numbers.get(bone.parent, -1) for bone in bones),
        deforms=tuple(bone.use_deform for bone in bones),
        rest=matrices_of(bones, "matrix_local"),
        pose=matrices_of(evaluated.pose.bones, "matrix")[[posed[name] for name in names]],
        lengths=np.array([bone.length for bone in bones], np.float64),
        settings=ragdoll.read(group),
    )


def read_skin(obj: Any, shaped: Any, names: Mapping[Any, str]) -> Skin | None:
    """`shaped` is the evaluated object that has the mesh of `obj`."""
    armature, bone = ragdoll_of(obj)
    if armature is None or is_played(obj):  # cloth would swell the limbs, and has a clip of its own
        return None
    if bone is not None:
        return Skin(names[armature], (bone,))
    joints, weights, _ = strongest_bones(shaped, armature)
    return Skin(names[armature], tuple(map(name_of, armature.data.bones)), joints, weights)


def ragdoll_of(obj: Any) -> tuple[Any, str | None]:
    """The ragdoll that moves an object, or None; and its bone, if it is not skinned."""
    if obj.type == "MESH" and ragdoll.group_of(armature := armature_of(obj)):
        return armature, None
    for each in lineage(obj):
        if each.parent_type == "BONE" and ragdoll.group_of(each.parent):
            return each.parent, name_of(each, "parent_bone")
    return None, None


def links_of(obj: Any) -> object:
    """Plain data that changes with all that ties the object to a ragdoll, but for its weights."""
    group, (armature, bone) = ragdoll.group_of(obj), ragdoll_of(obj)
    return group and ragdoll.read(group), armature and armature.session_uid, bone


def matrices_of(bones: Any, field: str) -> Array:
    """(B, 4, 4). Blender holds them by columns."""
    columns = bulk(bones, field, np.float32, 16).reshape(-1, 4, 4)
    return columns.transpose(0, 2, 1).astype(np.float64)
