"""A prop's UV channels. Its visual has only the first, and Unreal's lightmaps want another."""

from __future__ import annotations

import numpy as np

from ....engine.values import Array
from ...assembly.visuals import per_corner, sound_triangles
from ...scene import Placement, SceneBody
from ...source import SourceMesh, SourceObject
from ...visual import Visual


def uv_channels(entry: SceneBody | Placement) -> list[Array]:
    """Each (3T, 2), by the corners of the visual's triangles. The rendered map comes first."""
    visual = entry.visual
    if visual is None or visual.uvs is None:
        return []
    first = visual.uvs[visual.triangles.ravel()]
    if entry.clip and entry.clip.finish:  # a clip's triangles are not its object's
        _, *others = entry.clip.finish.uv_maps.values() or [first]
        return [first, *(uvs[visual.triangles.ravel()] for uvs in others)]
    drawn = _drawn(entry.sources, len(visual.triangles))
    count = max((len(mesh.uv_maps) for _, mesh in drawn), default=0)
    if count < 2:
        return [first]
    order = np.argsort(np.concatenate([_parts(*each, visual) for each in drawn]), kind="stable")
    further = (np.concatenate([_map(*each, index) for each in drawn]) for index in range(1, count))
    return [first, *(per_corner(channel[order]) for channel in further)]


def _drawn(
    sources: tuple[SourceObject, ...], triangles: int
) -> list[tuple[SourceObject, SourceMesh]]:
    """Those that were joined into the visual. They stand before any that only collide."""
    drawn = []
    for source in sources:
        if triangles > 0 and source.mesh is not None and source.renderable:
            drawn.append((source, source.mesh))
            triangles -= len(source.mesh.triangles[sound_triangles(source.mesh)])
    return [] if triangles else drawn


def _parts(source: SourceObject, mesh: SourceMesh, visual: Visual) -> Array:
    """(T,): the visual's part that each triangle went to."""
    numbers = {part.material: number for number, part in enumerate(visual.parts)}
    table = [numbers.get(material, 0) for material in source.materials or (None,)]
    slots = np.zeros(len(mesh.triangles), np.int32) if mesh.slots is None else mesh.slots
    return np.take(table, slots[sound_triangles(mesh)], mode="clip")


def _map(source: SourceObject, mesh: SourceMesh, index: int) -> Array:
    """(T, 3, 2), wound as the visual is; zeros where the mesh has fewer maps."""
    maps = list(mesh.uv_maps.values())
    values = maps[index] if index < len(maps) else np.zeros((len(mesh.triangles), 3, 2), np.float32)
    kept: Array = values[sound_triangles(mesh)]
    return kept[:, (0, 2, 1)] if np.linalg.det(source.matrix[:3, :3]) < 0 else kept
