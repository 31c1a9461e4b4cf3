"""Soft bodies as clips: where the artist asks for one, and for formats that hold no soft bodies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...engine import Distance, Rope
from ...engine.definitions import is_ever_dynamic
from ..assembly import ObjectProgress
from ..assembly.digest import digest
from ..assembly.frames import split
from ..cloth.bake import ClothBake
from ..cloth.making import make_clip
from ..findings import Finding
from ..playback.choosing import stated_playback
from ..scene import Placement, Scene
from ..settings import Playback
from ..shapes.request import Progress
from ..source import Source, SourceObject
from . import notes
from .entry import SceneSoftBody
from .filming import Film, Footage, film_of, shoot
from .lines import line_length
from .settings import SoftSettings

_FILMING_SHARE = 0.7  # of the time; compression takes the rest


def with_soft_clips(
    source: Source,
    simulated: Scene,
    scene: Scene,
    default: Playback,
    targets: Sequence[str],
    progress: ObjectProgress | None = None,
) -> tuple[Scene, Scene, tuple[Finding, ...]]:
    """`scene` for the native formats, and then for `targets`, in which no soft body is left.

    It is what Playback has made of `simulated`, which is run as in the preview.
    """
    asked = set(_asked(source, scene, default))
    wanted = [entry for entry in scene.soft_bodies if targets or entry.name in asked]
    if not wanted:
        return scene, scene, ()

    def stretch(start: float, width: float) -> Progress:
        if progress is None:
            return lambda share: None
        return lambda share: progress((start + share * width) * len(wanted), len(wanted))

    carriers = {entry.name: _carrier(entry, scene) for entry in wanted if entry.surface}
    frames = max(_frames(entry, source) for entry in wanted)
    timing = frames if carriers else 1, source.frame_rate, stretch(0, _FILMING_SHARE)
    footage = shoot(simulated.world(), carriers, *timing)
    findings: list[Finding] = []
    native, width = scene, (1 - _FILMING_SHARE) / len(wanted)
    for index, entry in enumerate(wanted):
        placement = _placement(entry, carriers.get(entry.name))
        if entry.surface:
            report = stretch(_FILMING_SHARE + index * width, width)
            placement = _played(placement, entry, footage[entry.name], source, report, findings)
        if placement.clip:
            formats = () if entry.name in asked else targets
            findings.append(notes.played(entry.name, len(placement.clip.weights), formats))
        joints = _tethers(entry, scene, findings)
        scene = _replaced(scene, placement, joints)
        native = _replaced(native, placement, joints) if entry.name in asked else native
    return native, scene, digest(findings)


def _asked(source: Source, scene: Scene, default: Playback) -> Iterator[str]:
    """By their Playback, or by that of a body which they are pinned to."""
    named = {item.name: item for item in source.objects} if scene.soft_bodies else {}
    holders = {None, *(entry.name for entry in scene.bodies)}
    for entry in scene.soft_bodies:
        form = stated_playback(entry.sources[0], named) or default
        if form != "physics" or any(pin.body not in holders for pin in entry.body.pins):
            yield entry.name


def _settings(entry: SceneSoftBody) -> SoftSettings:
    soft = entry.sources[0].soft
    assert soft is not None
    return soft


def _frames(entry: SceneSoftBody, source: Source) -> int:
    soft = _settings(entry)
    return (
        max(soft.clip.frames[1] - soft.timeline_start + 1, 1) if soft.clip.frames else source.frames
    )


def _carrier(entry: SceneSoftBody, scene: Scene) -> str | None:
    """The body that holds all its pins, if the game may move that: a flag goes with its cart."""
    holders = {pin.body for pin in entry.body.pins}
    moving = (each.name for each in scene.bodies if each.body.motion != "static")
    return next((name for name in moving if holders == {name}), None)


def _placement(entry: SceneSoftBody, carrier: str | None) -> Placement:
    """With nothing to draw yet."""
    frame = split(np.nan_to_num(entry.sources[0].matrix))
    placement = Placement(entry.name, frame.position, frame.rotation, carrier=carrier)
    matrix = np.vstack([np.column_stack([frame.axes, frame.position]), (0, 0, 0, 1)])
    item = replace(entry.sources[0], name=entry.name, matrix=matrix, mesh=None, keyframed=False)
    placement = replace(placement, enabled=entry.enabled, spawns_with=entry.spawns_with)
    return replace(placement, properties=entry.properties, sources=(item,))


def _played(
    placement: Placement,
    entry: SceneSoftBody,
    footage: Footage,
    source: Source,
    progress: Progress,
    findings: list[Finding],
) -> Placement:
    count = _frames(entry, source)
    film = film_of(entry, Footage(footage.positions[:count], footage.torn[:count]))
    item = _baked(placement.sources[0], entry, film)
    played = make_clip(item, placement.carrier, source.frame_rate, progress, findings)
    if played is None:
        return placement
    return replace(placement, visual=played.clip.visual, sources=(item,), **vars(played))


def _baked(item: SourceObject, entry: SceneSoftBody, film: Film) -> SourceObject:
    """`item`, whose matrix is rigid, as if Blender had simulated it."""
    assert entry.surface is not None and entry.surface.finish is not None
    soft = _settings(entry)
    own = ((film.positions - item.matrix[:3, 3]) @ item.matrix[:3, :3]).astype(np.float32)
    mesh, start = replace(film.mesh, positions=own[0]), soft.timeline_start
    # Only a pin that stays put is sure to come round in a loop.
    pinned = list(entry.holders)
    held = np.isin(film.riders, pinned) & (np.ptp(own, axis=0).max(axis=1) <= soft.clip.tolerance)
    bake = ClothBake(
        mesh,
        own,
        {item.name: np.broadcast_to(item.matrix, (len(own), 4, 4))},
        start=start,
        first=max(soft.clip.frames[0], start) if soft.clip.frames else start,
        timeline_start=start,
        pins=held.astype(np.float32),
    )
    return replace(
        item,
        mesh=mesh,
        materials=tuple(part.material for part in entry.surface.visual.parts),
        material_uids=entry.surface.finish.material_uids,
        deforming="cloth",
        cloth=soft.clip,
        cloth_bake=bake,
    )


def _tethers(entry: SceneSoftBody, scene: Scene, findings: list[Finding]) -> list[Distance]:
    """A joint for each stretch of a rope between two holders, of which one would else fall."""
    body = entry.body
    loose = {each.name for each in scene.bodies if is_ever_dynamic(each.body)}
    there = {None, *(each.name for each in scene.bodies)}
    joints: list[Distance] = []
    for (first, one), (last, other) in pairwise(entry.holders.items()):
        if one == other or loose.isdisjoint((one, other)):
            continue
        if one not in loose:
            (first, one), (last, other) = (last, other), (first, one)
        if not isinstance(body, Rope) or other not in there:
            findings.append(notes.let_go(entry.name, str(one)))
            continue
        share = line_length(body.points[min(first, last) : max(first, last) + 1])
        share /= line_length(body.points)
        joints.append(
            Distance(
                one,
                other,
                name=f"{entry.name}/Tether {len(joints) + 1}",
                position=body.points[first].tolist(),
                base_position=body.points[last].tolist(),
                limit=(0, share * (body.length or line_length(body.points))),
                collide=True,
                break_force=body.strength,
            )
        )
    if joints:
        findings.append(notes.tethered(entry.name, len(joints)))
    return joints


def _replaced(scene: Scene, placement: Placement, joints: Sequence[Distance]) -> Scene:
    """With `placement` and `joints` in place of the soft body of that name."""
    drawn = placement.visual is not None
    return replace(
        scene,
        soft_bodies=tuple(entry for entry in scene.soft_bodies if entry.name != placement.name),
        scenery=(*scene.scenery, placement) if drawn else scene.scenery,
        markers=scene.markers if drawn else (*scene.markers, placement),
        joints=(*scene.joints, *joints),
    )
