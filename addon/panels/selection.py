"""What the panels know of the selection, at a cost that does not grow with it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...exporter.scene import SceneBody
from .. import live
from ..editing import bodies
from ..editing.access import SOLIDS, SURFACES
from ..settings.controls import type_of
from ..settings.soft import group_of

SAMPLE = 32  # selected objects that a redraw compares; each costs some microseconds


@dataclass(frozen=True)
class Subject:
    """An object, with what the live model has made of it."""

    obj: Any
    entry: SceneBody | None  # its own body, or the one that it is a part of
    is_part: bool

    @classmethod
    def of(cls, context: Any, obj: Any = None) -> Subject:
        obj = obj or lead(context)
        entry = live.model(context.scene).body_of(obj) if obj else None
        return cls(obj, entry, is_part=entry is not None and not bodies.is_root(obj, entry))

    @cached_property
    def role(self) -> str | None:
        return bodies.role_of(self.obj, self.entry)

    @cached_property
    def motion(self) -> str | None:
        """Its settings answer at once, where the model may still be fitting."""
        if self.obj is None or self.obj.type not in SOLIDS or group_of(self.obj) is not None:
            return None
        found = self.entry.body.motion if self.entry else None
        if self.is_part or (found and type_of(self.obj) == "WHEEL"):  # its vehicle has the say
            return found
        return bodies.motion_of(self.obj, self.role) or found

    @property
    def is_body(self) -> bool:
        return self.motion is not None and not self.is_part


class Selection:
    """The object that is shown, and a sample of the others."""

    def __init__(self, context: Any) -> None:
        sample = context.view_layer.objects.selected[: SAMPLE + 1]
        self.lead = Subject.of(context)
        self.is_sampled = len(sample) > SAMPLE
        self.size = len(sample)  # one more than SAMPLE stands for any more
        others = (obj for obj in sample[:SAMPLE] if obj != self.lead.obj and obj.type in SURFACES)
        self._others = [Subject.of(context, obj) for obj in others]

    def differs(self, value: Callable[[Subject], Hashable]) -> bool:
        shown = value(self.lead)
        return any(value(other) != shown for other in self._others)


def lead(context: Any) -> Any:
    """The active object, unless a box selection has left it out or it is a mere light."""
    objects = context.view_layer.objects
    active = objects.active
    if active and active.type in SOLIDS and active.select_get():
        return active
    sample = objects.selected[:SAMPLE]
    fallback = active if not sample or active in sample else sample[0]
    return next((obj for obj in sample if obj.type in SURFACES), fallback)
