"""Bake to keyframes: the exported Scene's simulation, as keys on the artist's objects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress
from ...exporter.findings import Finding, RigidKitError
from ...exporter.source import Source
from ...exporter.templates import at_start
from ...exporter.wording import counted
from ..preview.take import Take
from ..read import read
from . import actions
from .making import made_in, remaking, remove
from .recording import Run, record
from .replacing import replacing
from .targets import Outcome, Targets, Timeline
from .writing import Writer

FITTING_SHARE = 0.2  # of the progress bar; fits are mostly in the cache by the time of a bake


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
        scene, _ = pipeline.prepare(
            self.source, progress=lambda done, total: progress(FITTING_SHARE * done, total)
        )

        def report(share: float) -> None:
            progress(FITTING_SHARE + (1 - FITTING_SHARE) * share, 1)

        if self.take and not self.take.suits(scene):
            message = (
                "The scene's physics has changed since that run, which would now go otherwise."
            )
            raise RigidKitError("run-outdated", message, "Undo the change, or play again.")
        take = self.take and self.take.without_templates()
        run = record(self.source, at_start(scene), take, len(self.frames), report)
        if not (run.names or run.findings):
            message = (
                "No body in this scene is dynamic, soft or broken, so there is nothing to bake."
            )
            raise RigidKitError("nothing-to-bake", message, "Give some objects the role Prop.")
        return run

    def write(self, run: Run, tolerance: float = 0.0) -> Outcome:
        """Replace the scene's bake. A `tolerance`, in Blender's units, drops needless keys."""
        scene, findings = self.timeline.scene(), list(run.findings)
        found = self.targets.find(run.names, findings)
        with replacing(_objects_of(scene)), remaking(scene, self.timeline.metres_per_unit) as maker:
            writer = Writer(scene, found, maker, np.array(self.frames), tolerance, findings)
            count = writer.write(run)
            actions.untangle(scene.objects)
        if (last := self.frames[-1]) > self.timeline.frames[-1]:
            message = f"The run has keys up to frame {last}, which is past the timeline's end."
            remedy = f"Set End to {last} to see all of it."
            findings.append(Finding("run-past-end", "note", None, message, remedy))
        frames = counted(len(self.frames), "frame")
        summary = f"Baked {counted(count, 'object')} over {frames}"
        return Outcome(summary, tuple(dict.fromkeys(findings)))


def clear(scene: Any) -> int:
    """Clear Bake. Returns the number of objects that had one."""
    made = made_in(scene)
    remove(scene, made)
    return len(made) + actions.clear(_objects_of(scene))


def _objects_of(scene: Any) -> set[Any]:
    world = scene.rigidbody_world
    held = world.collection.all_objects if world and world.collection else ()
    return {*scene.objects, *held}
