"""What an artist should know about how a cloth's mesh was split and simplified."""

from __future__ import annotations

from collections.abc import Sequence

from ..findings import Finding
from ..shapes.wording import counted
from ..visual import VisualMaterial

# With more of its triangles recoloured, the cloth has a gradient and not just soft borders.
MOSTLY_RECOLORED = 1 / 3


def unpainted(name: str) -> Finding:
    return Finding(
        "cloth-unpainted",
        "warning",
        name,
        "It is to be split by vertex colour, but has no colour attribute. It is split by material.",
        "Paint it in Vertex Paint mode, or set Split By to Material.",
    )


def split(name: str, materials: Sequence[VisualMaterial], recolored: int, total: int) -> Finding:
    names = ", ".join(f"'{material.name}'" for material in materials)
    message = f"Its colours became {counted(len(materials), 'plain material')}: {names}."
    if recolored:
        message += f" Of its {total:,} triangles, {recolored:,} took the nearest of these colours."
    return Finding(
        "cloth-split",
        "warning" if recolored > MOSTLY_RECOLORED * total else "note",
        name,
        message,
        "To keep its textures and gradients, set Split By to Material.",
    )
