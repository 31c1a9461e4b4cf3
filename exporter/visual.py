"""Render meshes, laid out as a GPU wants them."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class VisualMaterial:
    """Enough to find the game's own material by name, or to draw a fair stand-in."""

    name: str
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)  # linear RGBA
    metallic: float = 0.0
    roughness: float = 0.5


@dataclass(frozen=True)
class VisualPart:
    """A run of a visual's triangles that share one material."""

    material: VisualMaterial | None
    first: int  # counted in triangles
    count: int


@dataclass(frozen=True, eq=False)
class Visual:
    """An indexed mesh in its owner's frame, in metres. Equal when its content is."""

    positions: NDArray[np.float32]  # (V, 3)
    triangles: NDArray[np.int32]  # (T, 3), anticlockwise from outside, in the order of `parts`
    normals: NDArray[np.float32] | None = None  # (V, 3), of unit length
    uvs: NDArray[np.float32] | None = None  # (V, 2), with V up, as in Blender
    colors: NDArray[np.float32] | None = None  # (V, 4), linear RGBA
    parts: tuple[VisualPart, ...] = ()  # none, or they cover every triangle once

    def _content(self) -> list[bytes | None]:
        arrays = self.positions, self.triangles, self.normals, self.uvs, self.colors
        return [None if array is None else array.tobytes() for array in arrays]

    @cached_property
    def _digest(self) -> int:
        return hash(tuple(zlib.crc32(data or b"") for data in self._content()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Visual) or self.parts != other.parts:
            return False
        return self is other or (
            self._digest == other._digest and self._content() == other._content()
        )

    def __hash__(self) -> int:
        return hash((self._digest, self.parts))
