"""The objects that a bake adds to a scene, and taking them away again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from ...exporter.source import SourceMesh
from ...exporter.visual import VisualMaterial
from ..blocks import by_uid
from ..read.baked import is_made_by_bake
from ..settings.bake import FIRST_SLOT, TAG
from . import actions, meshes

COLLECTION = "RigidKit Bake"


class Maker:
    """All that it makes is tagged, and listed in `names` with the name that it is to have."""

    def __init__(self, scene: Any, metres_per_unit: float) -> None:
        self.names: dict[Any, str] = {}
        self.metres_per_unit = metres_per_unit
        self._scene, self._known = scene, by_uid(bpy.data.materials)
        self._plain: dict[VisualMaterial, Any] = {}

    def object(self, name: str, mesh: Any) -> Any:
        obj = self._new(bpy.data.objects, name, mesh)
        self._collection().objects.link(obj)
        return obj

    def mesh(
        self,
        name: str,
        source: SourceMesh,
        materials: Sequence[VisualMaterial | None],
        uids: Sequence[int],
    ) -> Any:
        """`source` is in metres. A material that the file lacks is made from its plain colour."""
        mesh = self._new(bpy.data.meshes, name)
        meshes.fill(mesh, source, self.metres_per_unit)
        for material, uid in zip(materials, uids or [0] * len(materials), strict=True):
            mesh.materials.append(material and (self._known.get(uid) or self._painted(material)))
        return mesh

    def curves(self, name: str, owner: Any) -> Any:
        """Gives an object or its shape keys an action. Returns what `actions.add_curve` takes."""
        action = self._new(bpy.data.actions, name)
        holder, slot = actions.holder_of(action, FIRST_SLOT, owner.id_type)
        actions.play(owner.animation_data_create(), action, slot)
        return holder

    def _collection(self) -> Any:
        children = self._scene.collection.children
        if (found := next(filter(is_made_by_bake, children), None)) is None:
            children.link(found := self._new(bpy.data.collections, COLLECTION))
        return found

    def _painted(self, plain: VisualMaterial) -> Any:
        if plain not in self._plain:
            material = self._plain[plain] = self._new(bpy.data.materials, f"{plain.name} Bake")
            material.diffuse_color = plain.color
            material.metallic, material.roughness = plain.metallic, plain.roughness
            # From Blender 5 on it has nodes, which count in place of those.
            for node in material.node_tree.nodes if material.node_tree else ():
                if node.type == "BSDF_PRINCIPLED":
                    node.inputs["Base Color"].default_value = plain.color
                    node.inputs["Metallic"].default_value = plain.metallic
                    node.inputs["Roughness"].default_value = plain.roughness
        return self._plain[plain]

    def _new(self, blocks: Any, name: str, *data: Any) -> Any:
        block = blocks.new(name, *data)
        block[TAG], self.names[block] = True, name
        return block


@contextmanager
def remaking(scene: Any, metres_per_unit: float) -> Iterator[Maker]:
    """What the block makes replaces what earlier bakes made. If it fails, it is the other way."""
    earlier, maker = made_in(scene), Maker(scene, metres_per_unit)
    try:
        yield maker
    except BaseException:
        bpy.data.batch_remove(maker.names)
        raise
    remove(scene, earlier)
    for block, name in maker.names.items():
        block.name = name  # the earlier ones held these


def made_in(scene: Any) -> list[Any]:
    return [obj for obj in scene.objects if obj.is_editable and is_made_by_bake(obj)]


def remove(scene: Any, objects: list[Any]) -> None:
    """With all that was made for them, unless the artist has found another use for it."""
    data = {obj.data for obj in objects if obj.type == "MESH"}
    animated = filter(None, (*objects, *(mesh.shape_keys for mesh in data)))
    played = {each.animation_data.action for each in animated if each.animation_data}
    materials = {material for mesh in data for material in mesh.materials}
    _remove(objects)
    for blocks in data, played | materials:
        _remove([each for each in blocks if each and is_made_by_bake(each) and not each.users])
    folders = filter(is_made_by_bake, scene.collection.children)
    _remove([each for each in folders if not (each.objects or each.children)])


def _remove(blocks: list[Any]) -> None:
    if blocks:  # even for none, Blender would look through the whole file
        bpy.data.batch_remove(blocks)
