"""Data-blocks that live only as long as an export."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .. import handlers


class Scratch:
    """A temporary scene, and all else that is to be removed with it."""

    def __init__(self) -> None:
        self.blocks: list[Any] = []
        self.scene = self.own(bpy.data.scenes.new(".RigidKit"))

    def own(self, block: Any) -> Any:
        self.blocks.append(block)
        return block

    def add_object(self, name: str, data: Any = None) -> Any:
        obj = self.own(bpy.data.objects.new(name, data))
        self.scene.collection.objects.link(obj)
        return obj


@contextmanager
def scratch_scene() -> Iterator[Scratch]:
    with handlers.muted():
        scratch = Scratch()
        try:
            yield scratch
        finally:
            bpy.data.batch_remove(scratch.blocks)
