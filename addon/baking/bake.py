"""Bake to keyframes: the exported Scene's simulation, as keys on the artist's objects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress
from ...exporter.findings import Finding, RigidKitError
from ...exporter.shapes.wording import counted
from ...exporter.source import Source
from ..preview.cast import VANISHED
from ..preview.take import Take
from ..read import read
from . import actions, rotations
from .channels import Channels, Setting, solve
from .hindrances import against_keys
from .recording import Recording, reaches, record, replay
from .reduction import kept_frames
from .replacing import replacing
from .surroundings import settings_of
from .targets import Outcome, Targets, Timeline, carried, is_usable

# Objects are keyed in batches of this many poses, which bounds the memory of a long bake.
BATCH = 200_000
FITTING_SHARE = 0.2  # of the progress bar; fits are mostly in the cache by the time of a bake


@dataclass(frozen=True)
class Run:
    recordings: list[Recording]
    findings: list[Finding]


@dataclass(frozen=True)
class Bake:
    """A bake's three steps. The first and the last need Blender's main thread."""

    source: Source
    timeline: Timeline
    targets: Targets
    take: Take | None = None  # a played run to bake, in place of what happens by itself

    @staticmethod
    def of(scene: Any, take: Take | None = None) -> Bake:
        return Bake(read(scene), Timeline.of(scene), Targets(), take)

    @property
    def frames(self) -> range:
        own = self.timeline.frames
        count = self.take.frames(self.timeline.frame_rate) if self.take else len(own)
        return range(own.start, own.start + count)

    def simulate(self, progress: ObjectProgress = lambda done, total: None) -> Run:
        """The long part, which changes nothing. Raises RigidKitError."""
        findings: list[Finding] = []
        scene, _ = pipeline.prepare(
            self.source, progress=lambda done, total: progress(FITTING_SHARE * done, total)
        )

        def report(share: float) -> None:
            progress(FITTING_SHARE + (1 - FITTING_SHARE) * share, 1)

        if self.take is None:
            recordings = record(self.source, scene, len(self.frames), report, findings)
        elif self.take.suits(scene):
            recordings = replay(self.source, scene, self.take, report, findings)
        else:
            message = (
                "The scene's physics has changed since that run, which would now go otherwise."
            )
            raise RigidKitError("run-outdated", message, "Undo the change, or play again.")
        if not recordings and not findings:
            message = "No body in this scene is dynamic, so there is nothing to bake."
            raise RigidKitError("nothing-to-bake", message, "Give some objects the role Prop.")
        return Run(recordings, findings)

    def write(self, run: Run, tolerance: float = 0.0) -> Outcome:
        """Replace the scene's bake. A `tolerance`, in Blender's units, drops needless keys."""
        scene, findings = self.timeline.scene(), list(run.findings)
        recordings = {each.item.name: each for each in run.recordings if is_usable(each.item)}
        found = self.targets.find(recordings, findings)
        with replacing(_objects_of(scene)):
            chosen = {}
            for name, obj in found.items():
                if hindrance := against_keys(obj, name):
                    findings.append(hindrance)
                else:
                    chosen[obj] = recordings[name]
            for batch in _parents_first(chosen, max(1, BATCH // len(self.frames))):
                findings += self._key(scene, batch, [chosen[obj] for obj in batch], tolerance)
            actions.untangle(scene.objects)
        if (last := self.frames[-1]) > self.timeline.frames[-1]:
            message = f"The run has keys up to frame {last}, which is past the timeline's end."
            remedy = f"Set End to {last} to see all of it."
            findings.append(Finding("run-past-end", "note", None, message, remedy))
        frames = counted(len(self.frames), "frame")
        summary = f"Baked {counted(len(chosen), 'object')} over {frames}"
        return Outcome(summary, tuple(dict.fromkeys(findings)))

    def _key(
        self, scene: Any, objects: list[Any], recordings: list[Recording], tolerance: float
    ) -> list[Finding]:
        frames, unit = np.array(self.frames), self.timeline.metres_per_unit
        settings = settings_of(scene, objects, len(frames))
        matrices = [carried(r.item.matrix, r.positions, r.rotations, unit) for r in recordings]
        solved, kept = solve(matrices, settings), np.ones((len(objects), len(frames)), bool)
        if tolerance > 0:
            kept = _reduced(solved, settings, np.array(reaches(recordings)) / unit, tolerance)
        for each, channels, setting, keys in zip(recordings, solved, settings, kept, strict=True):
            if each.gone_from is not None:
                _vanish(channels, setting, keys, each.gone_from)
        models: dict[Any, Any] = {}
        for obj, channels, keys in zip(objects, solved, kept, strict=True):
            actions.write(obj, channels, frames, keys, models)
        pairs = zip(recordings, solved, strict=True)
        return [found for each, channels in pairs for found in _on_shear(each.item.name, channels)]


def clear(scene: Any) -> int:
    """Clear Bake. Returns the number of objects that had one."""
    return actions.clear(_objects_of(scene))


def _objects_of(scene: Any) -> set[Any]:
    world = scene.rigidbody_world
    held = world.collection.all_objects if world and world.collection else ()
    return {*scene.objects, *held}


def _parents_first(objects: Iterable[Any], most: int) -> Iterator[list[Any]]:
    """Batches in which no object is under another, as its keys make up for those above it."""
    members, generations = dict.fromkeys(objects), defaultdict(list)
    for obj in members:
        above, count = obj.parent, 0
        while above:
            above, count = above.parent, count + (above in members)
        generations[count].append(obj)
    for _, generation in sorted(generations.items()):
        yield from (generation[start : start + most] for start in range(0, len(generation), most))


def _reduced(
    solved: list[Channels], settings: list[Setting], radii: Array, tolerance: float
) -> Array:
    """(N, F) bool: the frames to key. An object whose parent inverse is keyed keeps them all."""
    shape = len(solved), len(solved[0].location)
    locations, turns = np.empty((*shape, 3)), np.zeros((*shape, 4))
    for row, (channels, setting) in enumerate(zip(solved, settings, strict=True)):
        spaces, sizes = setting.spaces, np.abs(setting.scales)
        stretch = 1 if spaces is None else np.linalg.norm(spaces[:, :3, :3], 2, (1, 2)).max()
        growth = (sizes / np.where(sizes[0], sizes[0], 1)).max()
        weights = rotations.leverage(setting.mode) * radii[row] * growth
        locations[row] = channels.location * stretch
        turns[row, :, : len(weights)] = channels.rotation * weights
    kept = kept_frames(locations, turns, tolerance)
    kept[[channels.parent_inverse is not None for channels in solved]] = True
    return kept


def _vanish(channels: Channels, setting: Setting, keys: Array, frame: int) -> None:
    """Shrink it to nothing within the frame before `frame`. Unlike hiding, that takes its parts."""
    if channels.scale is None:
        own = setting.scales / np.where(setting.delta_scales == 0, 1, setting.delta_scales)
        channels.scale = np.broadcast_to(own, channels.location.shape).copy()
    keys |= bool(np.ptp(channels.scale, axis=0).any())
    channels.scale[frame:] *= VANISHED
    keys[frame - 1 : frame + 1] = True


def _on_shear(name: str, channels: Channels) -> Iterator[Finding]:
    if channels.parent_inverse is not None:
        message = (
            "Its parent's scale is uneven or animated. To keep its shape, its parent inverse is "
            "keyed too, at every frame."
        )
        remedy = "Apply the parent's scale if another program is to read these keys."
        yield Finding("parent-inverse-changed", "note", name, message, remedy)
    if not channels.is_exact:
        message = "A constraint shears it, which keys cannot do, so it is baked without the shear."
        remedy = "Give the constraint's target an even scale."
        yield Finding("shear-not-baked", "warning", name, message, remedy)
