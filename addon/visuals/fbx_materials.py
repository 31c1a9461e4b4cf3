"""Materials as FBX holds them: a few values, each of which may be one image."""

from __future__ import annotations

from typing import Any

import bpy
from bpy_extras import node_shader_utils

from ...exporter.findings import Finding
from ...exporter.scene import Placement, SceneBody
from ...exporter.targets.names import unique_names, word
from ...exporter.targets.unreal.finishing import Texture
from ...exporter.visual import VisualMaterial
from ..blocks import by_uid
from ..read.text import is_damaged, listed, name_of
from .fbx_images import image_file
from .scratch import Scratch

BARE = VisualMaterial("Default")  # Blender's exporter would give bare faces their neighbours'
MOST_NAME_BYTES = 60

_View: Any = node_shader_utils.PrincipledBSDFWrapper  # how Blender's exporter sees a material

# The Principled BSDF's inputs that Blender's exporter takes an image from, by its words for them.
_INPUTS = {
    "base_color_texture": "Base Color",
    "alpha_texture": "Alpha",
    "emission_color_texture": "Emission Color",
    "emission_strength_texture": "Emission Strength",
    "normalmap_texture": "Normal",
    "specular_texture": "Specular IOR Level",
    "roughness_texture": "Roughness",
    "metallic_texture": "Metallic",
}


class FbxMaterials:
    """Gives each material to export, and gathers what `finish` needs to know of it."""

    def __init__(self, scratch: Scratch, findings: list[Finding]) -> None:
        self._scratch, self._findings = scratch, findings
        self._own = by_uid(bpy.data.materials)
        self._known: dict[tuple[VisualMaterial, int], Any] = {}
        self._files: list[str] = []
        self.names: dict[tuple[str, str], str] = {}  # by FBX's class and Blender's name
        self.textures: dict[str, Texture] = {}

    def get(self, material: VisualMaterial | None, user: SceneBody | Placement) -> Any:
        slots = (zip(each.materials, each.material_uids, strict=False) for each in user.sources)
        uid = next((uid for pairs in slots for one, uid in pairs if one and one == material), 0)
        key = material or BARE, uid
        if key not in self._known:
            self._known[key] = self._prepared(key[0], self._own.get(uid), user)
        return self._known[key]

    def _prepared(self, material: VisualMaterial, own: Any, entry: SceneBody | Placement) -> Any:
        user = entry.name
        first_maps = {name for s in entry.sources if s.mesh for name in list(s.mesh.uv_maps)[:1]}
        view = own and _View(own, is_readonly=True)
        shader = view and view.node_principled_bsdf
        if not shader or is_damaged(material.name):
            return self._stand_in(material, _textures(own), user)
        lost = []
        for attribute, socket in _INPUTS.items():
            texture = getattr(view, attribute)
            if texture and texture.image:
                self._take(texture.image, user)
                if not _lies_by_uvs(texture, first_maps):
                    lost.append(socket)
            elif shader.inputs[socket].is_linked:
                lost.append(socket)
        if lost:
            self._findings.append(_simplified(material, f"nodes for {listed(lost)} are", user))
        return own

    def _stand_in(self, material: VisualMaterial, textures: list[Any], user: str) -> Any:
        """A Principled BSDF with the plain values that the Scene has, and a lone colour image."""
        made = self._scratch.own(bpy.data.materials.new(f".RigidKit {len(self.names)}"))
        if bpy.app.version < (5, 0):
            made.use_nodes = True
        view = _View(made, is_readonly=False)
        view.base_color, view.alpha = material.color[:3], material.color[3]
        view.metallic, view.roughness = material.metallic, material.roughness
        if len(textures) == 1 and _is_plain_color(textures[0]):
            view.base_color_texture.image = textures[0].image
            self._take(textures[0].image, user)
        elif textures:
            self._findings.append(_simplified(material, "its textures are", user))
        self.names["Material", made.name] = material.name
        return made

    def _take(self, image: Any, user: str) -> None:
        name = name_of(image)
        if name in self.textures:
            return
        stem, suffix, content = image_file(image)
        # Unreal names a texture after its file, less the suffix, in one folder for all props.
        (stem,) = unique_names([stem], lambda s: word(s, MOST_NAME_BYTES, "Texture"), self._files)
        self._files.append(stem)
        self.textures[name] = Texture(stem + suffix, content)
        if not content:
            self._findings.append(
                Finding(
                    "unreal-texture-missing",
                    "warning",
                    user,
                    f'Its image "{name}" cannot be read, so it is not in the FBX file.',
                    "Use File > External Data > Find Missing Files, and export again.",
                )
            )


def _lies_by_uvs(texture: Any, first_maps: set[str]) -> bool:
    """Whether an image is laid on as FBX will lay it: by the first UV map, and one Mapping node."""
    links = (texture.node_mapping or texture.node_image).inputs["Vector"].links
    if not links:
        return True
    node, socket = links[0].from_node, links[0].from_socket
    if node.type == "UVMAP":
        return name_of(node, "uv_map") in ("", *first_maps)
    return bool(node.type == "TEX_COORD" and socket.name == "UV")


def _textures(material: Any) -> list[Any]:
    """The nodes in use that paint, or that may."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    painters = (node for node in nodes if node.type == "GROUP" or node.type.startswith("TEX_"))
    return [node for node in painters if any(socket.is_linked for socket in node.outputs)]


def _is_plain_color(node: Any) -> bool:
    """Whether it is an image that gives a shader its colour, by the mesh's own UVs."""
    if node.type != "TEX_IMAGE" or not node.image or node.inputs["Vector"].is_linked:
        return False
    links = (link for socket in node.outputs for link in socket.links)
    return all(
        link.to_socket.name.endswith("Color") and link.to_node.outputs[0].type == "SHADER"
        for link in links
    )


def _simplified(material: VisualMaterial, what: str, user: str) -> Finding:
    return Finding(
        "unreal-material",
        "note",
        user,
        f'FBX cannot hold all of its material "{material.name}": {what} left out.',
        "Bake them to images that feed a Principled BSDF directly, or rebuild them in Unreal.",
    )
