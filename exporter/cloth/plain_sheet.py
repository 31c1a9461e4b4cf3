"""A cloth's mesh as it was simulated: one vertex for each point."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array
from ..clip import smooth_normals
from ..findings import Finding
from ..shapes.request import Progress
from ..source import SourceMesh, SourceObject
from ..visual import Visual


class Sheet:
    def __init__(self, mesh: SourceMesh) -> None:
        self.mesh = mesh
        self.points = self.smoothing = np.arange(len(mesh.positions), dtype=np.int32)

    def follow(self, values: Array) -> Array:
        return values

    def visual(self, first: Array) -> Visual:
        triangles = self.mesh.triangles
        return Visual(first, triangles, smooth_normals(first, triangles, self.smoothing))


def sheet_of(item: SourceObject, progress: Progress, findings: list[Finding]) -> Sheet:
    assert item.cloth_bake is not None
    return Sheet(item.cloth_bake.mesh)
