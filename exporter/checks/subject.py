"""The level under examination."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...engine.values import settle
from ..findings import Finding
from ..scene import Scene, SceneBody
from ..settings import Settings
from ..source import Source
from ..templates import at_start
from .bulks import Bulks
from .contacts import Contact, Touches, named, touches_at_start
from .layout import Layout

Check = Callable[["Subject"], Iterable[Finding]]


@dataclass(frozen=True)
class Subject:
    scene: Scene
    settings: Settings
    source: Source | None = None  # None for an exported file
    whole: Scene = field(init=False)  # with its templates, which are not judged where they stand
    _found: dict[Check, tuple[Finding, ...]] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        settle(self, whole=self.scene, scene=at_start(self.scene))

    def found_by(self, check: Check) -> tuple[Finding, ...]:
        """Each check runs once, though others ask what it has found so as not to repeat it."""
        if check not in self._found:
            self._found[check] = tuple(check(self))
        return self._found[check]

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
