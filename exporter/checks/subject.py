"""The level under examination."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..scene import Scene, SceneBody
from ..settings import Settings
from ..source import Source


@dataclass(frozen=True)
class Subject:
    scene: Scene
    settings: Settings
    source: Source | None = None  # None for an exported file

    @cached_property
    def bodies(self) -> Mapping[str, SceneBody]:
        return {entry.name: entry for entry in self.scene.bodies}
