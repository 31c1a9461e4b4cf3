"""Meshes that an armature or shape keys deform: each at rest, with its weights and its keys."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.source import SourceMesh
from ..read import modifiers
from ..read.meshes import bulk, read_mesh
from ..read.stage import staged
from ..read.stand_ins import StandIns
from ..read.text import name_of
from ..read.weights import armature_of, skinning, strongest_bones

_SLIGHT = 0.05  # a lost share of a vertex's weight that nobody would see


@dataclass(frozen=True, eq=False)
class Skin:
    armature: Any
    joints: Array  # (V, 4): indices of its bones. One past the last stands for no bone.
    weights: Array  # (V, 4), which add up to 1


@dataclass(frozen=True, eq=False)
class Morph:
    name: str
    index: int  # among the mesh's shape keys
    offsets: Array  # (V, 3)
    normal_offsets: Array  # (T, 3, 3)


@dataclass(frozen=True, eq=False)
class Deformation:
    mesh: SourceMesh  # with its other modifiers applied
    skin: Skin | None
    morphs: tuple[Morph, ...]


def deforms(obj: Any) -> bool:
    return obj.type == "MESH" and bool(armature_of(obj) or _keys_of(obj))


def read_deformations(
    scene: Any, names: Mapping[Any, str], hidden: set[Any], findings: list[Finding]
) -> dict[Any, Deformation]:
    """For the objects in `names`. Each shape is that of a stand-in with one shape key pinned."""
    found = {}
    with StandIns() as stand_ins:
        casts = {obj: _cast(obj, stand_ins) for obj in names}
        everyone = [stand_in for cast in casts.values() for stand_in in cast.values()]
        with staged(scene, [], everyone, hidden) as depsgraph:
            for obj, cast in casts.items():
                shapes = {key: stand_in.evaluated_get(depsgraph) for key, stand_in in cast.items()}
                if deformation := _deformation(obj, shapes, names[obj], findings):
                    found[obj] = deformation
    return found


def _keys_of(obj: Any) -> dict[int, int]:
    """The index of each shape key that is a morph target, and that of the key it is relative to."""
    keys = obj.data.shape_keys
    if keys is None or not keys.use_relative or obj.show_only_shape_key:
        return {}
    numbers = {block: index for index, block in enumerate(keys.key_blocks)}
    return {
        index: numbers[block.relative_key]
        for block, index in numbers.items()
        if index and not block.mute and block.relative_key != block
    }


def _cast(obj: Any, stand_ins: StandIns) -> dict[int | None, Any]:
    """Stand-ins with no armature, by the key that each has pinned. None has them as they stand."""
    keys = _keys_of(obj)
    shown = modifiers.variants(obj)[0] or [modifier.show_viewport for modifier in obj.modifiers]
    switches = [on and m.type != "ARMATURE" for m, on in zip(obj.modifiers, shown, strict=True)]
    cast = {}
    for index in dict.fromkeys([None, *([0] if keys else []), *keys, *keys.values()]):
        stand_in = cast[index] = stand_ins.like(obj, switches)
        if stand_in.parent_type == "ARMATURE":
            stand_in.parent_type = "OBJECT"
        if index is not None:
            stand_in.show_only_shape_key, stand_in.active_shape_key_index = True, index
    return cast


def _deformation(
    obj: Any, shapes: Mapping[int | None, Any], name: str, findings: list[Finding]
) -> Deformation | None:
    keys, armature = _keys_of(obj), armature_of(obj)
    if keys and len({_topology(shape.data) for shape in shapes.values()}) > 1:
        message = "Its modifiers give each shape key other vertices, so it keeps its start shape."
        remedy = "Apply or remove the modifiers that merge or cut by distance or by angle."
        findings.append(Finding("shape-keys-left-out", "warning", name, message, remedy))
        keys = {}
    rest = shapes[0 if keys else None]
    if not len(rest.data.polygons) or not (keys or armature):
        return None
    skin = None
    if armature is not None:
        joints, weights, lost = strongest_bones(rest, armature)
        skin = Skin(armature, joints, weights)
        if causes := list(_approximations(obj, armature, lost)):
            message = f"It may bend differently in the game. glTF leaves out {', '.join(causes)}."
            remedy = "Check its clips in the game, or rig it with plain bones, four to a vertex."
            findings.append(Finding("skin-simplified", "note", name, message, remedy))
    corners = bulk(rest.data.loop_triangles, "loops", np.int32, 3)
    morphs = []
    for index, base in keys.items():
        (points, normals), (origins, before) = (_shape(shapes[key].data) for key in (index, base))
        label = name_of(obj.data.shape_keys.key_blocks[index])
        morphs.append(Morph(label, index, points - origins, (normals - before)[corners]))
    return Deformation(read_mesh(rest.data), skin, tuple(morphs))


def _topology(mesh: Any) -> tuple[int, bytes]:
    return len(mesh.vertices), bulk(mesh.loops, "vertex_index", np.int32, 1).tobytes()


def _shape(mesh: Any) -> tuple[Array, Array]:
    """Its vertices, (V, 3), and its corners' normals."""
    normals = bulk(mesh.corner_normals, "vector", np.float32, 3)
    return bulk(mesh.vertices, "co", np.float32, 3), normals


def _approximations(obj: Any, armature: Any, lost: float) -> Iterator[str]:
    stack = skinning(obj)
    if lost > _SLIGHT:
        yield "all but the four strongest bones of each vertex"
    if any(bone.use_deform and bone.bbone_segments > 1 for bone in armature.data.bones):
        yield "Bendy Bones"
    if any(modifier.use_deform_preserve_volume for modifier in stack):
        yield "Preserve Volume"
    if any(modifier.use_bone_envelopes for modifier in stack):
        yield "Bone Envelopes"
    if any(modifier.vertex_group for modifier in stack):
        yield "the modifier's Vertex Group"
    if len(stack) > 1:
        yield "its further armatures"
