"""The level under examination."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...engine.values import settle
from ..scene import Scene, SceneBody
from ..settings import Settings
from ..source import Source
from ..templates import at_start
from .bulks import Bulks
from .contacts import Contact, Touches, named, touches_at_start
from .layout import Layout


@dataclass(frozen=True)
class Subject:
    scene: Scene
    settings: Settings
    source: Source | None = None  # None for an exported file
    whole: Scene = field(init=False)  # with its templates, which are not judged where they stand

    def __post_init__(self) -> None:
        settle(self, whole=self.scene, scene=at_start(self.scene))

    @cached_property
    def bodies(self) -> Mapping[str, SceneBody]:
        return {entry.name: entry for entry in self.scene.bodies}

    @cached_property
    def joint_names(self) -> Mapping[frozenset[object], str]:
        """By the names of the two bodies that each joins."""
        return {frozenset((each.body, each.base)): each.name for each in self.scene.joints}

    @cached_property
    def bulks(self) -> Bulks:
        return Bulks(self.scene)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.scene)

    @cached_property
    def touches(self) -> Touches:
        return touches_at_start(self.layout)

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        """The `touches` by name: one for each pair of bodies that touch or overlap at the start."""
        return named(self.layout, self.touches)
