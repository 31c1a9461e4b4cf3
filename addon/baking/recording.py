"""Running a Scene for a bake: which objects it moves, and their poses at each frame."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.playback.running import reaches_from, run, simulated_rows
from ...exporter.scene import Scene, SceneBody
from ...exporter.shapes.request import Progress
from ...exporter.source import Source, SourceObject
from ..preview.score import collectibles_of
from ..preview.take import Take
from .targets import outermost


@dataclass(frozen=True, eq=False)
class Recording:
    """A body at each of F frames, and the object of the scene that is to show it."""

    item: SourceObject
    entry: SceneBody
    positions: Array  # (F, 3)
    rotations: Array  # (F, 4)
    gone_from: int | None = None  # the first of the frames after it was collected


def record(
    source: Source, scene: Scene, frames: int, progress: Progress, findings: list[Finding]
) -> list[Recording]:
    """Frame k holds the state at k / frame rate, which may lie between two ticks."""
    shown = _shown_by(source, scene, simulated_rows(scene), findings)
    if not shown:
        return []
    rows = list(shown)
    positions, rotations = run(scene.world(), rows, frames, source.frame_rate, progress)
    return [
        Recording(shown[row], scene.bodies[row], positions[index], rotations[index])
        for index, row in enumerate(rows)
    ]


def replay(
    source: Source, scene: Scene, take: Take, progress: Progress, findings: list[Finding]
) -> list[Recording]:
    """As `record`, for a run that was played in this `scene`, with what was collected in it."""
    moving = simulated_rows(scene)
    if take.frames(source.frame_rate) > source.frames:
        # Past the timeline's end the Scene's keys hold or loop, where Blender's need not.
        moving += [row for row, entry in enumerate(scene.bodies) if entry.body.keyframes]
    possible = sorted({*moving, *collectibles_of(scene).values()})
    rows = sorted({*possible, *_shown_by(source, scene, possible, [])})
    positions, rotations, gone = take.replay(rows, source.frame_rate, progress)
    shown = _shown_by(source, scene, sorted({*moving, *gone}), findings)
    return [
        Recording(shown[row], scene.bodies[row], positions[index], rotations[index], gone.get(row))
        for index, row in enumerate(rows)
        if row in shown
    ]


def reaches(recordings: list[Recording]) -> list[float]:
    """For each, a bound in metres on how far any point of its body lies from the keyed origin."""
    origins = [each.item.matrix[:3, 3] for each in recordings]
    return reaches_from([each.entry for each in recordings], origins)


def _shown_by(
    source: Source, scene: Scene, moving: list[int], findings: list[Finding]
) -> dict[int, SourceObject]:
    """The object to key for each body that needs keys, by its place in the Scene."""
    by_name = {item.name: item for item in source.objects}
    roots = [by_name[entry.name] for entry in scene.bodies]
    shown = {row: roots[row] for row in moving if roots[row].instancer is None}

    keyed = {item.name for item in shown.values()}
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
    for row, item in enumerate(roots):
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
