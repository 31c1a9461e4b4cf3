"""Parts by material or by painted colour. They share their points, so no seam can open."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...engine.facets import area_vectors, length
from ...engine.values import Array
from ..assembly.visuals import distinct_rows
from ..findings import Finding
from ..source import SourceMesh, SourceObject
from ..visual import VisualMaterial
from . import sheet_notes

MOST_COLORS = 16  # each part costs a game a draw call
# In steps of sRGB's 255. Nearer colours are strokes of one paint.
SAME_PAINT = 12
# A face that lies between two paints is their soft border, unless its own colour covers so much.
OWN_PAINT = 0.15  # of the cloth's area
CANDIDATES = 256  # the commonest shades, among which paints are sought


@dataclass(frozen=True, eq=False)
class Parts:
    mesh: SourceMesh  # its `slots` number the parts, and each has a triangle
    materials: tuple[VisualMaterial | None, ...]
    uids: tuple[int, ...]  # beside `materials`; 0 where Blender has no such material

    @property
    def numbers(self) -> Array:
        assert self.mesh.slots is not None
        return self.mesh.slots

    def on(self, mesh: SourceMesh) -> Parts:
        """For a mesh whose `slots` index these materials, and may not use them all."""
        assert mesh.slots is not None
        used, numbers = np.unique(mesh.slots, return_inverse=True)
        return Parts(
            replace(mesh, slots=numbers.astype(np.int32)),
            tuple(self.materials[each] for each in used),
            tuple(self.uids[each] for each in used),
        )


def by_material(item: SourceObject, mesh: SourceMesh) -> Parts:
    """Slots with the same material are one part."""
    materials = item.materials or (None,)
    slots = np.zeros(len(mesh.triangles), np.int32) if mesh.slots is None else mesh.slots
    firsts = [materials.index(material) for material in materials]
    merged = replace(mesh, slots=np.take(firsts, slots, mode="clip"))  # as Blender draws it
    return Parts(merged, materials, item.material_uids or (0,) * len(materials)).on(merged)


def by_color(item: SourceObject, mesh: SourceMesh, findings: list[Finding]) -> Parts:
    """Each paint of the first colour attribute becomes a plain material, and the attribute goes."""
    plain = by_material(item, mesh)
    if mesh.colors is None:
        findings.append(sheet_notes.unpainted(item.name))
        return plain
    corners = np.nan_to_num(mesh.colors).clip(0, 1)
    areas = length(area_vectors(mesh.positions[mesh.triangles].astype(np.float64)))
    paints = _paints(corners, areas + np.finfo(np.float32).tiny)
    gaps = np.column_stack([_gaps(_shades(corners.mean(axis=1)), each) for each in _shades(paints)])

    pairs, slots = np.unique(plain.numbers * len(paints) + gaps.argmin(axis=1), return_inverse=True)
    materials = tuple(
        _painted(plain.materials[base] or VisualMaterial(item.original or item.name), paints[paint])
        for base, paint in (divmod(pair, len(paints)) for pair in pairs.tolist())
    )
    changed = int((gaps.min(axis=1) > SAME_PAINT).sum())
    findings.append(sheet_notes.split(item.name, materials, changed, len(gaps)))
    # Left on the mesh, the colours would tint these materials a second time.
    others = dict(list(mesh.color_maps.items())[1:])
    bare = replace(mesh, slots=slots.astype(np.int32), colors=None, color_maps=others)
    return Parts(bare, materials, (0,) * len(materials))


def _paints(corners: Array, areas: Array) -> Array:
    """(N, 4), linear: the colours that the artist meant, in the order of their names."""
    colors = corners.reshape(-1, 4)
    firsts, numbers = distinct_rows(_shades(colors).astype(np.uint32))
    shares = np.bincount(numbers, areas.repeat(3)) / (3 * areas.sum())
    commonest = np.argsort(-shares, kind="stable")
    colors, shares = colors[firsts[commonest]], shares[commonest]
    shades = _shades(colors)

    # The commonest shade that is left is the next paint, and takes those around it.
    leaders: list[int] = []
    covers, left = [], np.ones(len(shades), bool)
    while left.any() and len(leaders) < CANDIDATES:
        leaders.append(int(left.argmax()))
        alike = left & (_gaps(shades, shades[leaders[-1]]) <= SAME_PAINT)
        covers.append(shares[alike].sum())
        left &= ~alike

    kept: list[int] = []
    for index in np.argsort(np.negative(covers), kind="stable"):
        if covers[index] >= OWN_PAINT or not _is_mixed(colors[leaders[index]], colors[kept]):
            kept.append(leaders[index])
        if len(kept) == MOST_COLORS:
            break
    return colors[sorted(kept, key=lambda index: shades[index].tolist())]


def _is_mixed(color: Array, paints: Array) -> bool:
    """Whether two paints give it. Blender mixes float colours linearly, and bytes in sRGB."""
    shade, ends = _shades(color), _shades(paints)
    share = np.linspace(0, 1, 64)[:, None, None, None] ** 2  # finer where sRGB is steep
    linear = _shades(paints[:, None] + share * (paints - paints[:, None]))
    encoded = ends[:, None] + share * (ends - ends[:, None])
    return any((_gaps(mixes, shade) <= SAME_PAINT).any() for mixes in (linear, encoded))


def _painted(base: VisualMaterial, paint: Array) -> VisualMaterial:
    """Named by its colour, which does not change when another is added."""
    digits = bytes(_shades(paint).astype(np.uint8)).hex().upper()
    red, green, blue, alpha = (round(value, 6) for value in paint.tolist())
    name = f"{base.name} {digits[:6] if digits[6:] == 'FF' else digits}"
    return replace(base, name=name, color=(red, green, blue, alpha))


def _shades(colors: Array) -> Array:
    """Linear RGBA as sRGB from 0 to 255, in which equal steps look about equal (IEC 61966-2-1)."""
    encoded = np.where(colors <= 0.0031308, 12.92 * colors, 1.055 * colors ** (1 / 2.4) - 0.055)
    encoded[..., 3] = colors[..., 3]
    return np.rint(255 * encoded)


def _gaps(shades: Array, shade: Array) -> Array:
    gaps: Array = np.abs(shades - shade).max(axis=-1)
    return gaps
