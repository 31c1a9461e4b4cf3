"""Which armature a cloth belongs to, and whether its pins follow that armature's bones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ....exporter.cloth.advice.setup import Slip
from ..animation import animated_paths, lineage
from ..stubs import constraints_of
from ..text import name_of
from .settings import simulation_of

# Each of these, above Cloth, is another way to have pins follow a character.
_FOLLOWING = frozenset(
    {"HOOK", "SURFACE_DEFORM", "MESH_DEFORM", "SHRINKWRAP", "LATTICE", "WARP", "NODES"}
    | {"MESH_CACHE", "MESH_SEQUENCE_CACHE"}
)


def slip_of(cloth: Any, pins: Iterable[Any]) -> Slip | None:
    """Why the vertices `pins` would stay behind if bones moved. None if they may well follow."""
    stack = [modifier for modifier in cloth.modifiers if modifier.show_viewport]
    place = list(cloth.modifiers).index(simulation_of(cloth))
    earlier = [modifier for modifier in cloth.modifiers[:place] if modifier in stack]
    is_keyed = bool(animated_paths(cloth.data.shape_keys))
    if is_keyed or _is_carried(cloth) or any(one.type in _FOLLOWING for one in earlier):
        return None
    armatures = list(filter(_deforms, earlier))
    if not armatures:
        return "armature after" if any(map(_deforms, stack)) else "no armature"
    if any(modifier.use_bone_envelopes for modifier in armatures):
        return None
    bones = {
        name_of(bone) for one in armatures for bone in one.object.data.bones if bone.use_deform
    }
    groups = {group.index for group in cloth.vertex_groups if name_of(group) in bones}
    members = (member for vertex in pins for member in vertex.groups)
    return None if any(one.group in groups and one.weight > 0 for one in members) else "no weights"


def rig_of(obj: Any) -> Any:
    """A posed armature that deforms it or one of its parents, or is one of them; else None."""
    for one in lineage(obj):
        rigs = [one] if one.type == "ARMATURE" else []
        rigs += [modifier.object for modifier in filter(_deforms, one.modifiers)]
        for rig in filter(_is_posed, rigs):
            return rig
    return None


def posed_characters(scene: Any) -> dict[Any, Any]:
    """The armature of each mesh that has a posed one."""
    if not any(obj.type == "ARMATURE" for obj in scene.objects):
        return {}
    return {obj: rig for obj in scene.objects if obj.type == "MESH" and (rig := rig_of(obj))}


def _deforms(modifier: Any) -> bool:
    return modifier.type == "ARMATURE" and modifier.object is not None


def _is_carried(obj: Any) -> bool:
    """By a bone, by vertices, by a parent that deforms it, or by a constraint."""
    return any(
        (one.parent and one.parent_type != "OBJECT")
        or (one.type != "ARMATURE" and constraints_of(one))
        for one in lineage(obj)
    )


def _is_posed(rig: Any) -> bool:
    if rig.pose is None or rig.data.pose_position == "REST":
        return False
    return any(path.startswith("pose.") for path in animated_paths(rig)) or any(
        not np.allclose(bone.matrix_basis, np.eye(4), atol=1e-5) for bone in rig.pose.bones
    )
