"""What an artist should know about how a cloth's mesh was split and simplified."""

from __future__ import annotations

from collections.abc import Sequence

from ..findings import Finding
from ..visual import VisualMaterial
from ..wording import counted, distance_text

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


def simplified(name: str, before: int, after: int, error: float, frame: int, how: str) -> Finding:
    return Finding(
        "cloth-simplified",
        "note",
        name,
        f"{how} took it from {before:,} to {counted(after, 'triangle')}. The simulated vertices "
        f"stay within {distance_text(error)} of those, and are farthest at frame {frame}.",
        "For a closer fit, allow more triangles. Max Triangles puts them where the cloth folds; "
        "a Decimate sees only the first frame.",
    )


def over_budget(name: str, count: int, budget: int) -> Finding:
    return Finding(
        "cloth-over-budget",
        "warning",
        name,
        f"It keeps {counted(count, 'triangle')}, though Max Triangles is {budget:,}. With fewer, "
        "it would lose a piece, a pin, a UV seam, a sharp edge or a border between parts.",
        "Raise Max Triangles, or give it fewer of those.",
    )


def decimated_away(name: str) -> Finding:
    return Finding(
        "cloth-decimated-away",
        "warning",
        name,
        "Its `physics` Decimate leaves no face, and is ignored.",
        "Raise that modifier's Ratio.",
    )


def custom_normals(name: str) -> Finding:
    return Finding(
        "cloth-normals",
        "note",
        name,
        "Its normals are not those of its faces, as with custom normals. A clip cannot bend "
        "those, so it is shaded by its smooth faces and sharp edges.",
        "To see it in Blender as it will be, clear its custom normals.",
    )


def faceless(name: str) -> Finding:
    return Finding(
        "cloth-faceless",
        "warning",
        name,
        "The mesh that is simulated has no faces to show in a clip. It is exported at rest.",
        "If a modifier after the simulation makes its faces, switch on Later Modifiers.",
    )
