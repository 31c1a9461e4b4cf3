"""Meshes that we draw ourselves, as no object of Blender's can take their shapes. No bpy."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...engine.values import Array
from ...exporter.visual import Visual, VisualMaterial

PLAIN = VisualMaterial("")  # for faces with no material


@dataclass(frozen=True, eq=False)
class Figure:
    """A mesh at one moment, as the corners of its T triangles.

    It may have K parts that move rigidly. Figures that share their `positions` differ only in
    `matrix` and `poses`, and go to the GPU once.
    """

    positions: Array  # (3 T, 3)
    normals: Array  # (3 T, 3); zero where the face is to be lit flat
    colors: Array  # (3 T, 4), linear
    matrix: Array = field(default_factory=lambda: np.eye(4))  # to the world, in metres
    parts: Array | None = None  # (3 T,): each corner's row of `poses`
    poses: tuple[Array, Array] | None = None  # (K, 3) and (K, 4), which come before `matrix`
    opacity: float = 1.0


def figure_of(visual: Visual) -> Figure:
    corners = visual.triangles.ravel()
    normals = np.zeros_like(visual.positions) if visual.normals is None else visual.normals
    return Figure(visual.positions[corners], normals[corners], corner_colors(visual))


def corner_colors(visual: Visual) -> Array:
    """(3 T, 4): each part's material's, and where there is none, what is painted."""
    corners = visual.triangles.ravel()
    colors = np.full((len(corners), 4), PLAIN.color, np.float32)
    if visual.colors is not None:
        colors[:] = visual.colors[corners]
    for part in visual.parts:
        if part.material is not None:
            colors[3 * part.first : 3 * (part.first + part.count)] = part.material.color
    return colors
