"""What a Scene looks like, in Blender's own materials, through Blender's own exporters."""

from __future__ import annotations

from collections.abc import Sequence

from ...exporter.findings import Finding
from ...exporter.scene import Scene
from ...exporter.source import Source
from ...exporter.targets.target import Model
from .fbx import paint_fbx
from .glb import paint_glb


class BlenderPainter:
    """The `Painter` of a Scene that was read from the open file. Only for the main thread."""

    def __init__(self, source: Source, scene: Scene, findings: list[Finding]) -> None:
        self._source, self._scene, self._findings = source, scene, findings
        self._glb: bytes | None = None

    def glb(self) -> bytes:
        if self._glb is None:
            self._glb = paint_glb(self._source, self._scene, self._findings)
        return self._glb

    def fbx(self, models: Sequence[Model]) -> list[bytes]:
        return paint_fbx(models, self._findings)
