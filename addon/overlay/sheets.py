"""Drawings and their poses, kept apart and in pages, in the layout that the shader reads.

A drawing is stored once in its own frame. To move or recolour it changes one row of one page, and
a frame of the viewport costs one call for each page and layer.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.values import IDENTITY, Array, Quaternion, Vector
from .palette import Color

SLOTS = 1024  # drawings in a page: few calls for a large level, and 48 kB to send for a move
ROW = 512  # strokes in a row of a texture, which may have 16,384 rows on any GPU
POSITION, ROTATION, COLOR = range(3)  # the texels of a slot


def strokes(segments: Array, color: Color | None = None) -> Array:
    """(S, 2, 4) from `segments`, (S, 2, 3). With no `color`, they take their slot's.

    The first end's fourth number is for the slot. The second's is the colour, in the 24 bits
    that a float32 holds exactly.
    """
    result = np.zeros((len(segments), 2, 4), np.float32)
    result[..., :3] = segments
    if color is not None:
        red, green, blue = (round(255 * value) for value in color)
        result[:, 1, 3] = red << 16 | green << 8 | blue
    return result


def dots(points: Array, color: Color | None = None) -> Array:
    """Strokes with no length, from `points`, (S, 3)."""
    return strokes(points[:, None], color)


class Page:
    def __init__(self, slots: int = SLOTS) -> None:
        # Position and the lines' weight; rotation; colour and opacity, which is 0 for the unseen.
        self.poses = np.zeros((slots, 3, 4), np.float32)
        self.errors = np.zeros((slots, 5))  # for the labels: the place, the bulge and the sink
        self.layers: dict[str, dict[int, Array]] = {}  # the strokes of each slot
        # The painter's copies of the poses and of each layer. A change discards what it outdates.
        self.sent: dict[str, Any] = {}

    def edit_poses(self) -> Array:
        self.sent.pop("poses", None)
        return self.poses

    def set_layers(self, slot: int, layers: Mapping[str, Array]) -> None:
        for name in {*self.layers, *layers}:
            layer = self.layers.setdefault(name, {})
            if layer.get(slot) is not layers.get(name):
                self.sent.pop(name, None)
                layer.pop(slot, None)
                if name in layers:
                    layer[slot] = layers[name]

    def packed(self, name: str) -> Array:
        """(R, 2 ROW, 4): a layer's strokes, padded with those of the slot -1."""
        layer = self.layers[name]
        slots = np.repeat(list(layer), [len(each) for each in layer.values()])
        result = np.full((max(-(-len(slots) // ROW), 1) * ROW, 2, 4), -1, np.float32)
        np.concatenate(list(layer.values()), out=result[: len(slots)])
        result[: len(slots), 0, 3] = slots
        return result.reshape(-1, 2 * ROW, 4)


class Sheet:
    """Drawings by name. Until one is removed, they lie in the order in which they came."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self._places: dict[object, tuple[Page, int]] = {}
        self._free: list[tuple[Page, int]] = []

    def put(self, key: object, layers: Mapping[str, Array]) -> None:
        if key not in self._places:
            if not self._free:
                self.pages.append(Page())
                self._free = [(self.pages[-1], slot) for slot in reversed(range(SLOTS))]
            self._places[key] = self._free.pop()
            self.move(key, (0.0, 0.0, 0.0), IDENTITY)
        page, slot = self._places[key]
        page.set_layers(slot, layers)

    def remove(self, key: object) -> None:
        page, slot = self._places.pop(key)
        page.set_layers(slot, {})
        page.edit_poses()[slot] = 0
        self._free.append((page, slot))

    def move(self, key: object, position: Vector, rotation: Quaternion) -> None:
        page, slot = self._places[key]
        pose = page.edit_poses()[slot]
        pose[POSITION, :3], pose[ROTATION] = position, rotation

    def style(self, key: object, color: Color, opacity: float, weight: float) -> None:
        page, slot = self._places[key]
        pose = page.edit_poses()[slot]
        pose[COLOR], pose[POSITION, 3] = (*color, opacity), weight

    def place_of(self, key: object) -> tuple[Page, int]:
        return self._places[key]

    def fill(self, texel: int, values: Array) -> None:
        """Set the first C numbers of one texel for the first N drawings, from (N, C) `values`."""
        for start, page in zip(range(0, len(values), SLOTS), self.pages, strict=False):
            part = values[start : start + SLOTS]
            page.edit_poses()[: len(part), texel, : part.shape[1]] = part


def loose_page(layers: Mapping[str, Array]) -> Page:
    """For strokes that lie in the world, and have colours of their own."""
    page = Page(1)
    page.poses[0] = (0, 0, 0, 1), IDENTITY, (1, 1, 1, 1)
    page.set_layers(0, layers)
    return page
