"""The Blender material behind each of a Scene's."""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.visual import VisualMaterial
from ..read.text import name_of
from .scratch import Scratch


class Materials:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._named = {name_of(each): each for each in reversed(bpy.data.materials)}

    def get(self, material: VisualMaterial | None) -> Any:
        return material and self._named.get(material.name)
