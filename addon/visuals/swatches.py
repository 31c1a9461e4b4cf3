"""Materials and textures as glTF. Blender's exporter makes them, from one triangle of each."""

from __future__ import annotations

import json
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...exporter.findings import Finding
from ...exporter.formats.atomic import refuse_if_full
from ...exporter.targets.glb import Glb, Json
from ...exporter.visual import VisualMaterial
from ..blocks import by_uid
from .scratch import Scratch, scratch_scene
from .shaders import at_frame, is_tiled, material_findings, nodes_of
from .stock import run_exporter

_CORNERS = np.array([(0.25, 0.25, 0), (0.75, 0.25, 0), (0.25, 0.75, 0)])  # well inside a UV tile
_SHADES = 256  # a swatch's colour attribute number N is all N / _SHADES, which tells it apart
_UNPACKED = {5126: ("f", 1), 5123: ("H", 65535), 5121: ("B", 255)}  # by component type: white


@dataclass(frozen=True)
class Swatch:
    """A material, with all of a mesh that has a say in how it is exported."""

    material: VisualMaterial | None
    uid: int
    uv_maps: tuple[str, ...]
    color_maps: tuple[str, ...]
    tile: tuple[int, int] = (0, 0)  # each tile of a UDIM texture needs a material of its own


@dataclass(frozen=True)
class Paint:
    """What became of a swatch."""

    material: int | None
    color: int | None = None  # the colour attribute that tints it
    alpha: int | None = None  # the one whose alpha it takes


class Palette:
    """Puts materials into `glb`, as they are at `frame`."""

    def __init__(self, glb: Glb, frame: int, findings: list[Finding]) -> None:
        self._glb, self._frame, self._findings = glb, frame, findings
        self._materials = by_uid(bpy.data.materials)
        self._tiled: dict[int, bool] = {}
        self._written: dict[str, int] = {}  # by their JSON

    def is_tiled(self, uid: int) -> bool:
        if uid not in self._tiled:
            material = self._materials.get(uid)
            self._tiled[uid] = material is not None and is_tiled(nodes_of(material))
        return self._tiled[uid]

    def paints(self, users: Mapping[Swatch, str]) -> dict[Swatch, Paint]:
        """`users` has an object for each swatch, which findings name."""
        first = {swatch.uid: swatch for swatch in reversed(list(users)) if swatch.material}
        for uid, swatch in reversed(first.items()):
            if material := self._materials.get(uid):
                self._findings += material_findings(material, nodes_of(material), users[swatch])
            elif uid:  # 0 is a plain colour, such as a part of a cloth
                self._give_up(swatch, users[swatch], "it was deleted during the export")
        known = [swatch for swatch in users if swatch.uid in self._materials]
        paints = self._exported(known, users) if known else {}
        return {swatch: paints.get(swatch) or self._plain(swatch) for swatch in users}

    def _exported(self, swatches: list[Swatch], users: Mapping[Swatch, str]) -> dict[Swatch, Paint]:
        """Halves the list if the exporter fails, so that one material cannot spoil the others."""
        try:
            with scratch_scene() as scratch:
                names = [self._sample(swatch, scratch).name for swatch in swatches]
                made = run_exporter(scratch.scene)
        except Exception as error:  # whatever another program's code may raise
            refuse_if_full(error)
            if half := len(swatches) // 2:
                first, second = swatches[:half], swatches[half:]
                return self._exported(first, users) | self._exported(second, users)
            cause = f"Blender's glTF exporter failed on it ({type(error).__name__}: {error})"
            self._give_up(swatches[0], users[swatches[0]], cause)
            return {}
        _adopt_textures(self._glb, made)
        meshes = {node["name"]: node["mesh"] for node in made.nodes if "mesh" in node}
        return {
            swatch: self._paint(swatch, made, made.document["meshes"][meshes[name]])
            for swatch, name in zip(swatches, names, strict=True)
            if name in meshes  # a tile with no image gives none
        }

    def _sample(self, swatch: Swatch, scratch: Scratch) -> Any:
        name = f".RigidKit {len(scratch.blocks)}"
        mesh = scratch.own(bpy.data.meshes.new(name))
        mesh.from_pydata(_CORNERS.tolist(), [], [(0, 1, 2)])
        mesh.materials.append(at_frame(self._materials[swatch.uid], self._frame, scratch))
        for uv_map in swatch.uv_maps:
            layer = mesh.uv_layers.new(name=uv_map)
            layer.uv.foreach_set("vector", (_CORNERS[:, :2] + swatch.tile).ravel().tolist())
        for number, color_map in enumerate(swatch.color_maps):
            layer = mesh.color_attributes.new(color_map, "FLOAT_COLOR", "CORNER")
            layer.data.foreach_set("color", [number / _SHADES] * 12)
        if swatch.color_maps:
            mesh.color_attributes.render_color_index = mesh.color_attributes.active_color_index = 0
        return scratch.add_object(name, mesh)

    def _paint(self, swatch: Swatch, made: Glb, mesh: Json) -> Paint:
        primitive = mesh["primitives"][0]
        if "material" not in primitive or swatch.material is None:
            return self._plain(swatch)
        material = json.loads(json.dumps(made.document["materials"][primitive["material"]]))
        tile = (
            f".{1001 + swatch.tile[0] + 10 * swatch.tile[1]}" if self.is_tiled(swatch.uid) else ""
        )
        material["name"] = swatch.material.name + tile
        color, alpha = _color_maps(made, primitive, len(swatch.color_maps))
        _fill_in(material, swatch.material, is_tinted=color is not None)
        _drop_unmapped(material, len(swatch.uv_maps))
        return Paint(self._add(material), color, alpha)

    def _plain(self, swatch: Swatch) -> Paint:
        if swatch.material is None:  # as Blender's exporter does, it shows its colour attribute
            return Paint(None, 0, 0) if swatch.color_maps else Paint(None)
        material: Json = {"name": swatch.material.name, "doubleSided": True}
        _fill_in(material, swatch.material, is_tinted=False)
        return Paint(self._add(material))

    def _add(self, material: Json) -> int:
        if (text := json.dumps(material, sort_keys=True)) not in self._written:
            self._written[text] = self._glb.add("materials", material)
        return self._written[text]

    def _give_up(self, swatch: Swatch, user: str, cause: str) -> None:
        assert swatch.material is not None
        message = f"The material '{swatch.material.name}' has only its plain colour: {cause}."
        remedy = "Export again. If that does not help, simplify its nodes."
        self._findings.append(Finding("material-failed", "warning", user, message, remedy))


def _fill_in(material: Json, plain: VisualMaterial, *, is_tinted: bool) -> None:
    """For what the exporter cannot follow it leaves glTF's default, which is white metal."""
    pbr = material.setdefault("pbrMetallicRoughness", {})
    if not (is_tinted or "baseColorTexture" in pbr):
        *color, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
        if color == [1, 1, 1]:
            pbr["baseColorFactor"] = [*plain.color[:3], alpha]
    if "metallicRoughnessTexture" not in pbr:
        pbr.setdefault("metallicFactor", plain.metallic)
        pbr.setdefault("roughnessFactor", plain.roughness)


def _drop_unmapped(material: Json, uv_maps: int) -> None:
    """Every mesh with a texture has a first UV map here, which serves for those that it lacks."""
    for info in texture_infos(material):
        for user in (info, *info.get("extensions", {}).values()):
            if not 0 <= user.get("texCoord", 0) < max(uv_maps, 1):
                del user["texCoord"]


def texture_infos(value: Any) -> Iterator[Json]:
    """Each use of a texture in a material."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from [inner] if key.endswith("Texture") else texture_infos(inner)


def _color_maps(made: Glb, primitive: Json, count: int) -> tuple[int | None, int | None]:
    """Which of a swatch's colour attributes the exporter chose, for the colour and the alpha."""
    if "COLOR_0" not in primitive["attributes"]:
        return None, None
    accessor = made.document["accessors"][primitive["attributes"]["COLOR_0"]]
    view = made.document["bufferViews"][accessor["bufferView"]]
    code, white = _UNPACKED[accessor["componentType"]]
    start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    values = struct.unpack_from(f"<{accessor['type'][-1]}{code}", made.binary, start)
    red, _, _, alpha, *_ = (round(value / white * _SHADES) for value in (*values, white))
    return red if red < count else None, alpha if alpha < count else None


def _adopt_textures(glb: Glb, made: Glb) -> None:
    """Copies them into `glb`, and has the materials of `made` refer to the copies."""
    theirs, ours = made.document, glb.document
    first = {table: len(ours.get(table, ())) for table in ("images", "samplers", "textures")}
    for image in theirs.get("images", ()):
        view = theirs["bufferViews"][image["bufferView"]]
        start = view.get("byteOffset", 0)
        image["bufferView"] = glb.add_view(bytes(made.binary[start : start + view["byteLength"]]))
    for texture in theirs.get("textures", ()):
        for user in (texture, *texture.get("extensions", {}).values()):
            for key, table in (("source", "images"), ("sampler", "samplers")):
                if key in user:
                    user[key] += first[table]
    for material in theirs.get("materials", ()):
        for info in texture_infos(material):
            info["index"] += first["textures"]
    for table in first:
        ours.setdefault(table, []).extend(theirs.get(table, ()))
    for table in ("extensionsUsed", "extensionsRequired"):
        ours[table] = sorted({*ours.get(table, ()), *theirs.get(table, ())})
