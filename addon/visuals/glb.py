"""A Scene's visuals as a .glb."""

from __future__ import annotations

from ...exporter.findings import Finding
from ...exporter.scene import Scene
from ...exporter.source import Source


def paint_glb(source: Source, scene: Scene, findings: list[Finding]) -> bytes:
    raise NotImplementedError
