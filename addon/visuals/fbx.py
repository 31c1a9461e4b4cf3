"""Models as FBX files."""

from __future__ import annotations

from collections.abc import Sequence

from ...exporter.findings import Finding
from ...exporter.targets.target import Model


def paint_fbx(models: Sequence[Model], findings: list[Finding]) -> list[bytes]:
    raise NotImplementedError
