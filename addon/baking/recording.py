"""What a bake is to write: which objects a simulation moves, and how."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.playback.running import reaches_from, simulated_rows
from ...exporter.ragdoll.figures import Figure, figures_of
from ...exporter.scene import Scene, SceneBody
from ...exporter.shapes.request import Progress
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.soft.filming import Film, film_of
from ...exporter.source import Source, SourceObject
from ..preview.doubles import piece_rows
from ..preview.score import collectibles_of
from ..preview.take import Take
from .filming import Rushes, rushes_of
from .targets import is_usable, outermost


@dataclass(frozen=True, eq=False)
class Recording:
    """A body at each of F frames, and the object of the scene that is to show it."""

    item: SourceObject
    entry: SceneBody
    positions: Array  # (F, 3)
    rotations: Array  # (F, 4)
    gone_from: int | None = None  # the first of the frames after it was collected, or broke
    pieces: tuple[Recording, ...] = ()  # that it broke into; their objects are yet to be made


@dataclass(frozen=True, eq=False)
class Fall:
    """The L limbs of a ragdoll at each of F frames."""

    figure: Figure
    positions: Array  # (L, F, 3)
    rotations: Array  # (L, F, 4)


@dataclass(frozen=True)
class Run:
    recordings: list[Recording]
    falls: list[Fall]
    films: list[tuple[SceneSoftBody, Film]]
    findings: list[Finding]

    @property
    def names(self) -> list[str]:
        """Of the objects that it is about."""
        items = (
            *(each.item for each in self.recordings),
            *(fall.figure.item for fall in self.falls),
            *(entry.sources[0] for entry, _ in self.films),
        )
        return list(dict.fromkeys(item.name for item in items if is_usable(item)))


def record(source: Source, scene: Scene, take: Take | None, frames: int, progress: Progress) -> Run:
    """Of a run that was played in this `scene`, or else of what happens by itself."""
    moving, findings = simulated_rows(scene), list[Finding]()
    if frames > source.frames:
        # Past the timeline's end the Scene's keys hold or loop, where Blender's need not.
        moving += [row for row, entry in enumerate(scene.bodies) if entry.body.keyframes]
    possible = sorted(
        {*moving, *piece_rows(scene), *(collectibles_of(scene).values() if take else ())}
    )
    pieces = range(len(scene.bodies), len(scene.bodies) + len(scene.pieces))
    rows = sorted({*possible, *_shown_by(source, scene, possible, []), *pieces})
    rushes = rushes_of(scene, take, rows, frames, source.frame_rate, progress)
    shown = _shown_by(source, scene, sorted({*moving, *rushes.gone_from}), findings)

    by_name = {item.name: item for item in source.objects}

    def is_own(item: SourceObject) -> bool:
        if item.instancer is not None:
            findings.append(_instance_skipped(outermost(item, by_name).name))
        return item.instancer is None

    falls = [
        Fall(figure, *map(np.array, zip(*(rushes.poses[row] for row in figure.rows), strict=True)))
        for figure in figures_of(source, scene)
        if is_own(figure.item)
    ]
    films = [
        (entry, film_of(entry, footage))
        for entry, footage in zip(scene.soft_bodies, rushes.soft, strict=True)
        if entry.surface and is_own(entry.sources[0])
    ]
    return Run(list(_recordings(scene, shown, rushes)), falls, films, findings)


def _recordings(
    scene: Scene, shown: dict[int, SourceObject], rushes: Rushes
) -> Iterator[Recording]:
    spans = piece_rows(scene)
    for row, item in sorted(shown.items()):
        entry, gone_from = scene.bodies[row], rushes.gone_from.get(row)
        broken = entry.fracture.pieces if entry.fracture and gone_from is not None else ()
        pieces = tuple(
            Recording(piece.sources[0], piece, *rushes.poses[spans[row].start + number])
            for number, piece in enumerate(broken)
        )
        yield Recording(item, entry, *rushes.poses[row], gone_from, pieces)


def reaches(recordings: list[Recording]) -> list[float]:
    """For each, a bound in metres on how far any point of its body lies from the keyed origin."""
    origins = [each.item.matrix[:3, 3] for each in recordings]
    return reaches_from([each.entry for each in recordings], origins)


def _shown_by(
    source: Source, scene: Scene, moving: list[int], findings: list[Finding]
) -> dict[int, SourceObject]:
    """The object to key for each body that needs keys, by its place in the Scene."""
    by_name = {item.name: item for item in source.objects}
    roots = {row: by_name[e.name] for row, e in enumerate(scene.bodies) if e.bone is None}
    moving = [row for row in moving if row in roots]  # a ragdoll's limbs go to its bones
    shown = {row: roots[row] for row in moving if roots[row].instancer is None}

    keyed = {item.name for item in (*shown.values(), *(e for e in source.objects if e.rig))}
    drawn = Counter(outermost(item, by_name).name for item in source.objects if _is_drawn(item))
    for row in (row for row in moving if row not in shown):
        host, parts = outermost(roots[row], by_name), scene.bodies[row].sources
        is_all = drawn[host.name] == sum(map(_is_drawn, parts)) and host.name not in keyed
        # The instances of a baked object move with it, whatever their instancer does.
        if is_all and not any(part.original in keyed for part in parts):
            shown[row] = host
            keyed.add(host.name)
        else:
            findings.append(_instance_skipped(host.name))

    # A body does not go with its parent in the Scene, so it needs keys if only to stay behind.
    for row, item in roots.items():
        if row not in shown and item.instancer is None and _is_under(item, keyed, by_name):
            shown[row] = item
    return shown


def _is_drawn(item: SourceObject) -> bool:
    return item.mesh is not None and len(item.mesh.triangles) > 0 and item.visible


def _is_under(item: SourceObject, names: set[str], by_name: dict[str, SourceObject]) -> bool:
    while item.parent is not None and item.parent in by_name:
        if item.parent in names:
            return True
        item = by_name[item.parent]
    return False


def _instance_skipped(name: str) -> Finding:
    return Finding(
        "bake-skipped",
        "warning",
        name,
        "Its instances are simulated, but they cannot have keys of their own.",
        "Use Object > Apply > Make Instances Real, and bake again.",
    )
