"""A Scene whose chosen bodies have been simulated, and have become keyframed scenery."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...engine import Controller, Follow, Governor, Keyframes, Surrounding, Water, World
from ...engine.definitions import is_ever_dynamic
from ...engine.maths import compose, matrix_of, rotate
from ...engine.values import Array
from ..assembly import ObjectProgress
from ..assembly.digest import digest
from ..findings import Finding
from ..scene import Placement, Scene, SceneBody
from ..settings import Playback, Settings
from ..source import Source
from . import remarks
from .breaking import Breaks, Played
from .choosing import chosen_forms
from .running import reaches_from, run
from .thinning import needed_frames, pose_errors

_THINNING_SHARE = 0.98  # of the tolerance; the rest is for storing poses and times as float32
_VISIBLE_SPEED = 0.05  # m/s: a piece that stops dead from less does not catch the eye


def with_playback(
    source: Source, scene: Scene, settings: Settings, progress: ObjectProgress | None = None
) -> tuple[Scene, tuple[Finding, ...]]:
    """The whole Scene is simulated, as in the preview, so pieces move just as they do there."""
    findings: list[Finding] = []
    forms = chosen_forms(source, scene, settings.playback, findings)
    if not forms:
        return scene, digest(findings)
    if source.frames < 2:
        return scene, (remarks.no_timeline(),)

    world, bodies = scene.world(), (*scene.bodies, *scene.pieces)
    breaks = Breaks(world, scene, forms)
    witness = _Witness(world, scene, {bodies[row].name for row in breaks.rows})

    def at_frame(share: float) -> None:
        breaks.look()
        if progress is not None:
            progress(share * len(forms), len(forms))

    recorded = run(world, breaks.rows, source.frames, source.frame_rate, at_frame, witness.look)
    if not (played := breaks.played(*recorded, findings)):
        return scene, digest(findings)
    entries = [each.entry for each in played]
    names = {entry.name for entry in entries}
    poses = np.array([e.positions for e in played]), np.array([e.rotations for e in played])
    reaches = np.array(reaches_from(entries, list(poses[0][:, 0])))
    tracks = _thinned(*poses, reaches, source.frame_rate, settings.playback_tolerance)

    keys = sum(len(track.times) for track in tracks)
    findings.append(remarks.recorded(len(tracks), source.frames, keys, settings.playback_tolerance))
    if keys == len(tracks):
        findings.append(remarks.all_still())
    speeds = _last_steps(*poses, reaches) * source.frame_rate
    for index in np.flatnonzero(speeds > _VISIBLE_SPEED).tolist():
        findings.append(remarks.unfinished(entries[index].name, speeds[index]))
    findings += (remarks.met(*pair) for pair in witness.meetings.items() if pair[1] in names)
    findings += (remarks.ran_away(*pair) for pair in witness.runaways.items())
    findings += _on_joints(scene, names)
    findings += _on_skins(source, entries)
    controllers = tuple(_controllers_left(scene, names, findings))
    surroundings = tuple(_surroundings_left(scene, names, findings))
    markers = tuple(_markers(scene, played, source.frame_rate, settings.playback_tolerance))
    scene = replace(scene, controllers=controllers, surroundings=surroundings, markers=markers)
    pieces = list(map(_piece, entries, (each.form for each in played), tracks))
    return _replaced(scene, pieces), digest(findings)


class _Witness:
    """Notes the first piece that each body meets, of the bodies that will miss it in the game.

    It also notes the time at which the engine gives a piece up.
    """

    def __init__(self, world: World, scene: Scene, pieces: set[str]) -> None:
        staying = [entry.body for entry in scene.bodies if entry.name not in pieces]
        self._world, self._pieces = world, pieces
        self._watched = {body.name for body in staying if is_ever_dynamic(body) or body.trigger}
        # What floats has had all that it needs of its water.
        self._watched -= {each.body for each in scene.surroundings if isinstance(each, Water)}
        world.report_contacts = any(map(is_ever_dynamic, staying))
        self.meetings: dict[str, str] = {}
        self.runaways: dict[str, float] = {}

    def look(self) -> None:
        for event in self._world.events:
            if event.kind == "runaway" and event.body and event.body.name in self._pieces:
                self.runaways[event.body.name] = self._world.time
            elif event.kind in ("contact_begin", "trigger_enter") and event.body and event.other:
                pair = event.body.name, event.other.name
                for name, other in (pair, pair[::-1]):
                    if name in self._watched and other in self._pieces:
                        self._watched.remove(name)
                        self.meetings[name] = other


def _thinned(
    positions: Array, rotations: Array, reaches: Array, frame_rate: float, tolerance: float
) -> list[Keyframes]:
    count, length = positions.shape[:2]
    errors = pose_errors(positions, rotations, reaches)
    kept = needed_frames(count, length, errors, _THINNING_SHARE * tolerance)
    times = np.arange(length) / frame_rate
    return [
        Keyframes(times[keys], positions[row, keys], rotations[row, keys])
        for row, keys in enumerate(kept)
    ]


def _last_steps(positions: Array, rotations: Array, reaches: Array) -> Array:
    """(N,) m: how far any point of each moved into the last frame."""
    rows = np.arange(len(positions))
    last = np.full_like(rows, positions.shape[1] - 1)
    return pose_errors(positions, rotations, reaches)(rows, last, last - 1, last - 1)


def _on_joints(scene: Scene, pieces: set[str]) -> Iterator[Finding]:
    loose = {entry.name for entry in scene.bodies if is_ever_dynamic(entry.body)} - pieces
    for joint in scene.joints:
        ends = [name for name in (joint.body, joint.base) if isinstance(name, str)]
        if piece := next((name for name in ends if name in pieces), None):
            yield remarks.joint_played(joint.name)
            yield from (remarks.let_go(name, piece) for name in ends if name in loose)


def _on_skins(source: Source, entries: list[SceneBody]) -> Iterator[Finding]:
    armatures = {entry.bone.armature for entry in entries if entry.bone}
    for item in source.objects:
        if item.name in armatures and item.rig and not item.rig.settings.cuts_skin:
            yield remarks.skin_left(item.name)


def _controllers_left(
    scene: Scene, pieces: set[str], findings: list[Finding]
) -> Iterator[Controller]:
    for each in scene.controllers:
        if each.body in pieces:
            findings.append(remarks.controller_played(str(each.body)))
            continue
        route = each.route if isinstance(each, Governor) else None
        if isinstance(each, Governor) and isinstance(route, Follow) and route.leader in pieces:
            findings.append(remarks.leader_played(str(each.body), str(route.leader)))
            each = replace(each, route=None)
        yield each


def _surroundings_left(
    scene: Scene, pieces: set[str], findings: list[Finding]
) -> Iterator[Surrounding]:
    is_felt = any(is_ever_dynamic(each.body) for each in scene.bodies if each.name not in pieces)
    for each in scene.surroundings:
        if piece := next((str(name) for name in each._bodies if name in pieces), None):
            findings.append(remarks.surrounding_played(piece, is_felt=is_felt))
        else:
            yield each


def _markers(
    scene: Scene, played: list[Played], frame_rate: float, tolerance: float
) -> Iterator[Placement]:
    """Only a body can carry one, so the marker of a piece gets keys of its own."""
    named = {each.entry.name: each for each in played}
    for marker in scene.markers:
        if (carrier := named.get(marker.carrier or "")) is None:
            yield marker
            continue
        count, start = len(carrier.positions), carrier.entry
        back = np.tile(np.multiply(start.rotation, (-1, -1, -1, 1)), (count, 1)).T
        arms = np.tile(np.subtract(marker.position, start.position), (count, 1)).T
        turns = compose(carrier.rotations.T, back)
        positions = carrier.positions + rotate(matrix_of(turns), arms).T
        rotations = compose(turns, np.tile(marker.rotation, (count, 1)).T).T
        (keys,) = _thinned(positions[None], rotations[None], np.ones(1), frame_rate, tolerance)
        yield replace(marker, keyframes=keys, carrier=None)


def _piece(entry: SceneBody, form: Playback, keys: Keyframes) -> Placement:
    root, *parts = entry.sources
    sources = replace(root, game=replace(root.game, playback=form)), *parts
    pose = entry.position, entry.rotation
    return Placement(
        entry.name, *pose, entry.visual, entry.properties, keyframes=keys, sources=sources
    )


def _replaced(scene: Scene, pieces: list[Placement]) -> Scene:
    """With `pieces` in place of the bodies of their names, and without those bodies' joints."""
    names = {piece.name for piece in pieces}
    return replace(
        scene,
        bodies=tuple(entry for entry in scene.bodies if entry.name not in names),
        scenery=(*scene.scenery, *(piece for piece in pieces if piece.visual)),
        markers=(*scene.markers, *(piece for piece in pieces if not piece.visual)),
        joints=tuple(each for each in scene.joints if names.isdisjoint((each.body, each.base))),
    )
