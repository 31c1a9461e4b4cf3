"""Meshes as glTF, from the same arrays as the Scene's visuals."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...engine.values import Array
from ...exporter.assembly.pieces import Piece
from ...exporter.assembly.visuals import distinct_rows, per_corner, sound_triangles, turn_normals
from ...exporter.targets import axes
from ...exporter.targets.glb import INDICES, VERTICES, Glb, Json
from ...exporter.targets.morphs import ORIGINS
from ...exporter.visual import VisualMaterial
from .deforming import Deformation
from .swatches import Paint, Palette, Swatch, texture_infos

Attributes = dict[str, Array]  # by glTF's name; a morph target's are "0/POSITION" and so on
_CORNER = np.array((0, 1), np.float32)  # Blender's UV (0, 0)
_FLOAT, _UNSIGNED_INT = 5126, 5125


@dataclass(frozen=True)
class Shown:
    """One object's share of a mesh."""

    piece: Piece
    materials: tuple[VisualMaterial | None, ...]
    uids: tuple[int, ...]
    deformation: Deformation | None = None
    name: str = field(default="", compare=False)  # for findings
    plays: bool = False  # a target will morph it by a clip


Batch = list[tuple[Shown, Array]]  # the triangles that one primitive takes of each


class Meshes:
    """Numbers each distinct mesh, and writes them all once their materials are known."""

    def __init__(self, glb: Glb, palette: Palette) -> None:
        self._glb, self._palette = glb, palette
        self._numbers: dict[tuple[Shown, ...], int | None] = {}
        self._pending: list[tuple[Json, dict[Swatch, Batch]]] = []

    def add(self, name: str, look: tuple[Shown, ...]) -> int | None:
        """The mesh's index, or None if there is no triangle to show."""
        if look not in self._numbers:
            batches: dict[Swatch, Batch] = {}
            for shown in look:
                for swatch, triangles in self._by_swatch(shown):
                    batches.setdefault(swatch, []).append((shown, triangles))
            mesh: Json = {"name": name}
            if batches and (deformation := look[0].deformation) and deformation.morphs:
                mesh["extras"] = {"targetNames": [morph.name for morph in deformation.morphs]}
            self._numbers[look] = self._glb.add("meshes", mesh) if batches else None
            self._pending.append((mesh, batches))
        return self._numbers[look]

    def write(self) -> None:
        users: dict[Swatch, str] = {}
        for _, batches in self._pending:
            for swatch, batch in batches.items():
                users.setdefault(swatch, batch[0][0].name)
        paints = self._palette.paints(users)
        for mesh, batches in self._pending:
            mesh["primitives"] = [
                self._primitive(batch, swatch, paints[swatch]) for swatch, batch in batches.items()
            ]

    def _by_swatch(self, shown: Shown) -> Iterator[tuple[Swatch, Array]]:
        mesh = shown.piece.mesh
        kept = np.arange(len(mesh.triangles))[sound_triangles(mesh)]
        materials = list(zip(shown.materials, shown.uids, strict=True)) or [(None, 0)]
        slots = np.zeros_like(kept) if mesh.slots is None else mesh.slots[kept]
        slots = slots.clip(0, len(materials) - 1)  # as Blender draws a missing slot
        for slot in np.unique(slots).tolist():
            material, uid = materials[slot]
            swatch = Swatch(material, uid, tuple(mesh.uv_maps), tuple(mesh.color_maps))
            triangles = kept[slots == slot]
            if mesh.uvs is None or not self._palette.is_tiled(swatch.uid):
                yield swatch, triangles
                continue
            tiles = np.floor(np.nan_to_num(mesh.uvs[triangles]).mean(axis=1))
            for u, v in np.unique(tiles, axis=0).tolist():
                inside = (tiles == (u, v)).all(axis=1)
                yield replace(swatch, tile=(int(u), int(v))), triangles[inside]

    def _primitive(self, batch: Batch, swatch: Swatch, paint: Paint) -> Json:
        glb = self._glb
        parts = [_welded(shown, triangles, swatch, paint) for shown, triangles in batch]
        values = {key: np.concatenate([part[key] for part, _ in parts]) for key in parts[0][0]}
        firsts = np.cumsum([0, *(len(part["POSITION"]) for part, _ in parts)])
        indices = np.concatenate(
            [part[1] + first for part, first in zip(parts, firsts, strict=False)]
        )
        primitive: Json = {"attributes": {}}
        if plays := ORIGINS in values:
            primitive[ORIGINS] = values.pop(ORIGINS).astype(np.int64).ravel().tolist()
        material = None
        if paint.material is not None:
            primitive["material"] = paint.material
            material = glb.document["materials"][paint.material]
        # With no UV map, Blender shows a texture's corner all over. Godot wants one for morphing.
        if any(texture_infos(material)) or plays or "0/POSITION" in values:
            values.setdefault("TEXCOORD_0", np.tile(_CORNER, (firsts[-1], 1)))
        targets: dict[str, Json] = {}
        for key, array in values.items():
            target, _, name = key.rpartition("/")
            if target:
                targets.setdefault(target, {})[name] = _add_offsets(glb, array)
            else:
                accessor = glb.add_accessor(array, VERTICES, bounds=name == "POSITION")
                primitive["attributes"][name] = accessor
        # The greatest value of an index's type is reserved.
        kind = np.uint16 if firsts[-1] < 2**16 else np.uint32
        primitive["indices"] = glb.add_accessor(indices.astype(kind).ravel(), INDICES)
        return primitive | {"targets": list(targets.values())} if targets else primitive


def _welded(
    shown: Shown, triangles: Array, swatch: Swatch, paint: Paint
) -> tuple[Attributes, Array]:
    """Vertices, Y up, with one for all corners that agree in everything; and triangles, (T, 3)."""
    corners = {key: per_corner(each) for key, each in _corners(shown, triangles, swatch, paint)}
    firsts, vertex = distinct_rows(np.hstack(list(corners.values())).view(np.uint32))
    rest, piece = {key: each[firsts] for key, each in corners.items()}, shown.piece
    values = dict(rest)
    for key, each in rest.items():
        if key == "POSITION":
            values[key] = axes.rows(piece.place(each))
        elif key.endswith("/POSITION"):
            values[key] = axes.rows(each @ piece.linear.T)
        elif key == "NORMAL":
            values[key] = axes.rows(turn_normals(each, piece.linear))
        elif key.endswith("/NORMAL"):
            values[key] = axes.rows(turn_normals(rest["NORMAL"] + each, piece.linear))
            values[key] -= values["NORMAL"]
        elif key == "JOINTS_0":
            values[key] = each.astype(np.uint16)
    return values, piece.wind(vertex.reshape(-1, 3))


def _corners(
    shown: Shown, triangles: Array, swatch: Swatch, paint: Paint
) -> Iterator[tuple[str, Array]]:
    """Each attribute as (T, 3, K), in the mesh's own coordinates."""
    mesh, deformation = shown.piece.mesh, shown.deformation
    vertices = mesh.triangles[triangles]
    yield "POSITION", mesh.positions[vertices]
    if mesh.normals is not None:
        yield "NORMAL", mesh.normals[triangles]
    for number, uv_map in enumerate(mesh.uv_maps.values()):
        uvs = uv_map[triangles] - (swatch.tile if number == 0 else 0)
        yield f"TEXCOORD_{number}", uvs * (1, -1) + (0, 1)  # glTF's V runs down
    maps = [each[triangles].clip(0, 1) for each in mesh.color_maps.values()]
    for number, colors in enumerate(_colors(maps, paint)):
        yield f"COLOR_{number}", colors
    if shown.plays:
        yield ORIGINS, vertices[..., None]
    if deformation is None:
        return
    if skin := deformation.skin:
        yield "JOINTS_0", skin.joints[vertices]
        yield "WEIGHTS_0", skin.weights[vertices]
    for number, morph in enumerate(deformation.morphs):
        yield f"{number}/POSITION", morph.offsets[vertices]
        yield f"{number}/NORMAL", morph.normal_offsets[triangles]


def _colors(maps: list[Array], paint: Paint) -> list[Array]:
    """A reader tints the material by the first, so that is white if the material takes none."""
    if not maps:
        return []
    tint = np.ones_like(maps[0])
    if paint.color is not None:
        tint[..., :3] = maps[paint.color][..., :3]
    if paint.alpha is not None:
        tint[..., 3] = maps[paint.alpha][..., 3]
    whole = [(tint == each).all() and number == paint.color for number, each in enumerate(maps)]
    return [tint, *(each for each, is_tint in zip(maps, whole, strict=True) if not is_tint)]


def _add_offsets(glb: Glb, offsets: Array) -> int:
    """A morph target's accessor. Most move few vertices, and list only those."""
    moved = np.flatnonzero(offsets.any(axis=1))
    if 2 * len(moved) > len(offsets):
        return glb.add_accessor(offsets, VERTICES, bounds=True)
    moved = moved if len(moved) else np.zeros(1, np.int64)  # the list may not be empty
    indices = glb.add_view(moved.astype("<u4").tobytes())
    accessor = {
        "componentType": _FLOAT,
        "count": len(offsets),
        "type": "VEC3",
        "min": offsets.min(axis=0).tolist(),
        "max": offsets.max(axis=0).tolist(),
        "sparse": {
            "count": len(moved),
            "indices": {"bufferView": indices, "componentType": _UNSIGNED_INT},
            "values": {"bufferView": glb.add_view(offsets[moved].astype("<f4").tobytes())},
        },
    }
    return glb.add("accessors", accessor)
