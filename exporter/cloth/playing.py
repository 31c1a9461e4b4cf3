"""A Scene whose cloth is at rest, as one whose cloth plays."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..assembly import ObjectProgress
from ..assembly.digest import digest
from ..findings import Finding
from ..scene import Placement, Scene, SceneBody
from .making import Played, make_clip

_Play = Callable[[SceneBody | Placement, str | None], Played | None]


def with_clips(
    scene: Scene, frame_rate: float, progress: ObjectProgress | None = None
) -> tuple[Scene, tuple[Finding, ...]]:
    """Each entry whose object has a `cloth_bake` gets its clip, and that clip's visual."""
    baked = [entry.name for entry in scene.entries if entry.visual and entry.sources[0].cloth_bake]
    if not baked:
        return scene, ()
    places = {name: index for index, name in enumerate(baked)}
    findings: list[Finding] = []

    def play(entry: SceneBody | Placement, carrier: str | None) -> Played | None:
        def report(share: float) -> None:
            if progress is not None:
                progress(places[entry.name] + share, len(places))

        if entry.name not in places:
            return None
        return make_clip(entry.sources[0], carrier, frame_rate, report, findings)

    bodies = tuple(_body(entry, play) for entry in scene.bodies)
    scenery = tuple(_placement(entry, play) for entry in scene.scenery)
    return replace(scene, bodies=bodies, scenery=scenery), digest(findings)


def _body(entry: SceneBody, play: _Play) -> SceneBody:
    played = play(entry, entry.name)
    return replace(entry, visual=played.clip.visual, clip=played.clip) if played else entry


def _placement(entry: Placement, play: _Play) -> Placement:
    if (played := play(entry, entry.carrier)) is None:
        return entry
    return replace(entry, visual=played.clip.visual, **vars(played))
