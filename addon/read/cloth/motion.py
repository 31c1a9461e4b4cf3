"""Cloth and soft bodies at every frame: from Blender's bake, or else simulated on a copy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Generator, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ....exporter.cloth.bake import ClothBake
from ....exporter.findings import Finding
from ....exporter.source import Source, SourceObject
from ...steps import part
from ...visuals.places import Places
from ...visuals.recording import Recording as Poses
from ..modifiers import is_played
from . import notes
from .caches import CacheState, cache_state
from .cast import Cast, Casting
from .memory import recall
from .periods import period_of
from .recording import Recording, Shoot, record
from .staleness import is_stale


def with_cloth(
    scene: Any, source: Source, only: Container[str] | None = None, *, remember: bool = True
) -> Generator[float, None, Source]:
    """`source`, with a `cloth_bake` for each cloth, or for those that are named in `only`.

    Yields the share that is done after each frame. Until it ends or is closed, the file holds
    temporary data, and must be neither edited nor saved.
    """
    places, findings = Places(source, scene), list(source.findings)
    shown: dict[Any, list[SourceObject]] = defaultdict(list)  # an object, and its instances
    for item in source.objects:
        is_wanted = item.cloth and item.renderable and (only is None or item.name in only)
        if is_wanted and (obj := places.object_of(item)) is not None and is_played(obj):
            shown[obj].append(item)
    if not shown:
        return source

    casting, named = Casting(scene), {item.name: item for item in source.objects}
    for index, (obj, items) in enumerate(shown.items()):
        posed = list(dict.fromkeys(leader for item in items for leader in places.leaders(item)))
        cast, cache = casting.cast(obj, posed), cache_state(obj, scene)
        if not cast.is_simulated and is_stale(scene, casting, obj, cache):
            cast, cache = casting.cast(obj, posed, simulate=True), replace(cache, kind="stale")
        with_later = any(item.cloth and item.cloth.later_modifiers for item in items)
        shoot = Shoot(scene, cast, range(cache.start, cache.last + 1), with_later)
        steps = recall(shoot) if remember and cast.is_simulated else record(shoot)
        recording = yield from part(steps, index / len(shown), (index + 1) / len(shown))
        findings += _on_recording(items[0].original or items[0].name, cast, cache, recording)
        if recording is None:
            continue
        frames = dict(zip(posed, recording.poses, strict=True))
        bake = ClothBake(
            recording.mesh,
            recording.positions,
            {},
            cache.start,
            cache.first,
            scene.frame_start,
            recording.pins,
            period_of(casting.needed_by([obj])),
            recording.decimated,
        )
        for item in items:
            matrices = _matrices(item, named, places, Poses(frames, {}, {}), len(shoot.frames))
            named[item.name] = replace(item, cloth_bake=replace(bake, matrices=matrices))
    return replace(source, objects=tuple(named.values()), findings=tuple(findings))


def _matrices(
    item: SourceObject, named: Mapping[str, SourceObject], places: Places, poses: Poses, count: int
) -> dict[str, Any]:
    """For it and all above it, by their names."""
    found = {}
    each: SourceObject | None = item
    while each is not None:
        found[each.name] = np.broadcast_to(places.world(each, poses), (count, 4, 4))
        each = named.get(each.parent or "")
    return found


def _on_recording(
    name: str, cast: Cast, cache: CacheState, recording: Recording | None
) -> Iterator[Finding]:
    if recording is None:
        yield notes.unsteady(name)
        return
    if cache.is_empty:
        yield notes.empty_range(name, cache)
    if recording.left_out:
        yield notes.modifiers_left_out(name, recording.left_out)
    if cast.is_simulated:
        yield notes.simulated(name, cache)
        if cast.falling:
            yield notes.bodies_held(name, cast.falling)
