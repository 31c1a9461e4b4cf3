"""Each material's physics and plain colour, read once."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from ...exporter.source import SourceSurface
from ...exporter.visual import VisualMaterial
from .looks import read_looks
from .physics import read_surface

_UNSTATED = SourceSurface()


class MaterialReader:
    """Reads each material once."""

    def __init__(self) -> None:
        self._known: dict[Any, VisualMaterial] = {}
        self._surface = cache(read_surface)

    def surfaces(self, materials: Iterable[Any]) -> tuple[SourceSurface, ...]:
        """One for each of `materials`, or none if none of them has settings."""
        found = tuple(self._surface(material and material.original) for material in materials)
        return found if any(surface != _UNSTATED for surface in found) else ()

    def of_material(self, material: Any) -> VisualMaterial | None:
        if material is None:
            return None
        if material.original not in self._known:
            self._known[material.original] = read_looks(material)
        return self._known[material.original]


def uids_of(materials: Iterable[Any]) -> tuple[int, ...]:
    return tuple(material.original.session_uid if material else 0 for material in materials)
