"""A dummy's settings."""

from __future__ import annotations

from typing import Any

from .base import KindPanel


class RIGIDKIT_PT_dummy(KindPanel):
    bl_label = "Dummy"
    kind = "DUMMY"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        pass


CLASSES = (RIGIDKIT_PT_dummy,)
