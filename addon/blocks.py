"""The data-blocks that a Source was read from. The artist may have gone on working since."""

from __future__ import annotations

from typing import Any

import bpy

from ..exporter.source import Source


def by_uid(blocks: Any) -> dict[int, Any]:
    """Data-blocks, by what a Source holds as `uid` and `material_uids`."""
    return {block.session_uid: block for block in blocks}


def scene_of(source: Source) -> Any:
    return by_uid(bpy.data.scenes).get(source.scene_uid) or bpy.context.scene
