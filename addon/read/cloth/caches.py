"""Whether a simulation's bake can be read, and which frames an export wants of it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import bpy

from ....exporter.cloth.bake import ClothSettings
from ...paths import system_path
from ..text import name_of
from .settings import read_cloth_settings, simulation_of

Kind = Literal["baked", "none", "stale", "short", "missing"]
_TEXTS = {
    "baked": "It is baked",
    "none": "It is not baked",
    "stale": "Its bake is out of date",
    "short": "Its bake lacks frames",
    "missing": "Its bake's files are missing",
}


@dataclass(frozen=True)
class CacheState:
    kind: Kind  # only "baked" can be read
    start: int  # the frame from which it is simulated
    first: int  # the frames that are wanted, before any lead-in
    last: int
    is_empty: bool = False  # none of the wanted frames is simulated, so `first` stands in

    @property
    def text(self) -> str:
        return _TEXTS[self.kind]


def cache_state(obj: Any, scene: Any = None) -> CacheState:
    """Of an object with a Cloth or Soft Body modifier. Quick enough for a panel."""
    cache, scene = simulation_of(obj).point_cache, scene or bpy.context.scene
    settings = read_cloth_settings(obj, 1) or ClothSettings()
    start, end = cache.frame_start, cache.frame_end
    first, last = settings.frames or (scene.frame_start, min(scene.frame_end, end))
    if settings.frames is None and max(first, start) > last:  # the timeline misses the cache
        first, last = start, end
    first = max(first, start)
    is_empty, last = last < first, max(first, last)
    return CacheState(_kind(obj, cache, first, last), start, first, last, is_empty)


def _kind(obj: Any, cache: Any, first: int, last: int) -> Kind:
    """Frames that were merely played are not trusted: a jump of the playhead stores a wrong one."""
    if not cache.is_baked:
        return "none"
    count = re.search(r"\d+", cache.info)  # "250 frames in memory (4 MiB).", in any language
    stored = int(count[0]) if count else 0
    if not stored or _has_lost_its_folder(obj, cache):
        return "missing"
    if cache.is_outdated:
        return "stale"
    start = cache.frame_start
    # Blender stores no frame 0, nor a first frame before it, which is the rest pose anyway.
    needed = (last - start) // max(cache.frame_step, 1) + 1 - (start <= 0) - (start < 0)
    wants_zero = start < 0 and first <= 0 <= last
    return "short" if last > cache.frame_end or stored < needed or wants_zero else "baked"


def _has_lost_its_folder(obj: Any, cache: Any) -> bool:
    """Blender counts a disk cache's frames once, and does not notice if they go after that."""
    if cache.use_external or not cache.use_disk_cache:
        return False
    in_library = obj.library is not None and cache.use_library_path
    path = bpy.path.abspath(name_of(obj.library, "filepath")) if in_library else bpy.data.filepath
    file = Path(system_path(path))
    return not any((file.parent / f"blendcache_{file.stem}").glob("*.bphys"))
