"""From the ledger to the model, on a thread: the whole scene, or only the group that was moved."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

from ...exporter.assembly import ObjectProgress, Reuse, assemble
from ...exporter.assembly.speed import Heights, heights_of
from ...exporter.findings import Finding, RigidKitError
from ...exporter.scene import Scene, SceneBody
from ...exporter.settings import Settings
from ...exporter.silencing import audible
from ...exporter.source import Source
from ..background import Job
from .ledger import Ledger
from .state import Basis, Model

READING_SHARE = 0.25  # of the progress bar; fitting has the rest


class Assembler:
    """Its generators yield between short steps: True while only the other thread has work."""

    def __init__(self, ledger: Ledger, model: Model) -> None:
        self.job: Job | None = None
        self._ledger, self._model = ledger, model
        self._reuse = Reuse()
        self._setting: object = None  # of the last assembly begun
        self._failure: Finding | None = None
        self._heights = Heights()  # no body lies beyond these
        self._given: dict[str, SceneBody] = {}  # as assemblies handed them over, fast or not

    def steps(self, setting: Source, settings: Settings) -> Iterator[bool]:
        """`setting` is the Source without its objects and their findings."""
        ledger = self._ledger
        ledger.is_changed |= (setting, settings) != self._setting
        self._setting = setting, settings
        if self._model.error is not None:  # the same input would only fail in the same way
            ledger.is_changed |= self._model.error is not self._failure or bool(ledger.moved)
        if ledger.is_changed or ledger.moved:
            self._model.basis = Basis(setting, settings)
        try:
            if ledger.moved and not ledger.is_changed:
                group = ledger.links.group(ledger.moved)
                if group is None or not (yield from self._within(group, setting, settings)):
                    ledger.is_changed = True
            if ledger.is_changed:
                yield from self._whole(setting, settings)
        except RigidKitError as error:
            self._failure = error.finding
            self._model.fail(error.finding)
        ledger.is_changed = False
        ledger.moved.clear()

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()
        self.job = None

    def _whole(self, setting: Source, settings: Settings) -> Iterator[bool]:
        ledger, model = self._ledger, self._model
        findings = (*ledger.findings(), *setting.findings)
        source = replace(setting, objects=ledger.objects(), findings=findings)
        scene, found, self._heights = yield from self._run(source, settings, self._reuse, True)
        model.complete(scene, found)
        self._given = {name: entry for name, entry in self._given.items() if name in model.bodies}

    def _within(
        self, group: set[int], setting: Source, settings: Settings
    ) -> Generator[bool, None, bool]:
        """Returns False if the move may have changed more than the bodies and joints of `group`."""
        ledger, model = self._ledger, self._model
        source = replace(
            setting, objects=ledger.objects(group), findings=tuple(ledger.findings(group))
        )
        scene, found, heights = yield from self._run(source, settings, Reuse(), False)
        self._heights |= heights
        if self._heights.allow(settings.metrics.fast, source.gravity):
            return False  # whether a body is fast then depends on all that lies below it
        return model.amend({item.name for item in source.objects}, scene, found)

    def _run(
        self, source: Source, settings: Settings, reuse: Reuse, fill_in: bool
    ) -> Generator[bool, None, tuple[Scene, tuple[Finding, ...], Heights]]:
        arrivals: deque[SceneBody] = deque()

        def arrive(entry: SceneBody) -> None:
            """One that was handed over before is on show already, perhaps as a fast body."""
            if fill_in and self._given.get(entry.name) is not entry:
                arrivals.append(entry)

        def work(progress: ObjectProgress) -> Any:
            scene, found = assemble(source, settings, progress, reuse=reuse, on_body=arrive)
            found = audible(found, settings, source, scene)
            return scene, found, heights_of([one.body for one in scene.bodies], source.gravity)

        job = self.job = Job(work)
        while not job.result.done() or arrivals:
            if fill_in or job.seconds > 1:  # a bar that showed after each move would flicker
                self._model.progress = READING_SHARE + (1 - READING_SHARE) * job.share
            if arrivals:
                entry = arrivals.popleft()
                self._given[entry.name] = entry
                self._model.put(entry)
            yield not arrivals
        result: tuple[Scene, tuple[Finding, ...], Heights] = job.result.result()
        return result
