"""Bringing one scene's model up to date: reading in slices here, and assembling on a thread."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ...exporter.assembly import Reuse, assemble
from ...exporter.findings import Finding
from ...exporter.pipeline import settings_for
from ...exporter.scene import SceneBody
from ..background import Job
from ..read import read_setting
from ..read.layout import Layout, object_names, view_layer_of
from ..read.libraries import check_libraries
from ..read.omissions import scene_findings
from ..units import metres_per_unit
from .ledger import Ledger, Mention
from .marks import Batch, Marks
from .state import Model
from .reading import Reader
from .survey import Survey, shown_objects, surroundings

READING_SHARE = 0.25  # of the progress bar; fitting has the rest
PLAIN_BATCH = 32  # objects read between two looks at the clock
STAGE_SECONDS = 0.1  # what one stage should take, unless making it costs more than a third of that


class Session:
    is_staging = False  # the updates that a stage causes are no edits, for any session

    def __init__(self) -> None:
        self.marks, self._ledger = Marks(), Ledger()
        self.model = Model(self._ledger)
        self._survey, self._reuse = Survey(), Reuse()
        self._surroundings: object = None
        self._setting: object = None  # that of the last assembly begun
        self._scene_findings: list[Finding] = []
        self._given: dict[str, SceneBody] = {}  # what assemblies handed over, fast or not
        self._steps: Iterator[bool] | None = None
        self._job: Job | None = None
        self._frame: int | None = None

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def notice(self, scene: Any, depsgraph: Any) -> bool:
        """Take in an update, in time that goes with its size. Returns whether it is an edit."""
        new_frame = self._frame != scene.frame_current
        self._frame = scene.frame_current
        edited = Batch(scene, self.marks, self._ledger, self.model).mark(depsgraph, new_frame)
        if edited:
            self.interrupt()
        return edited

    def notice_frame(self, scene: Any) -> None:
        self._frame = scene.frame_current

    def lose_track(self) -> None:
        """Anything may have changed, and Blender's objects may be others now."""
        self.interrupt()
        self.marks.everything = True
        self.marks.doubtful.clear()

    def interrupt(self) -> None:
        """Drop the work in hand. What it has finished is kept, and the rest is still marked."""
        if self._job is not None:
            self._job.cancel()
        self._steps = self._job = None

    def work(self, scene: Any, seconds: float | None) -> None:
        """For about `seconds`, or with None to the end. Raises RigidKitError."""
        if self._steps is None:
            self._steps = self._catch_up(scene)
        start = time.perf_counter()
        try:
            for is_waiting in self._steps:
                if seconds is None:
                    if is_waiting and self._job is not None:
                        self._job.result.exception()  # which blocks until it is done
                elif is_waiting or time.perf_counter() - start > seconds:
                    return
        except Exception:
            self.interrupt()
            self.model.progress = None
            raise
        self._steps = self._job = self.model.progress = None

    def _catch_up(self, scene: Any) -> Iterator[bool]:
        """Yields between short steps: True while only the other thread has work."""
        self._frame = scene.frame_current
        yield from self._weigh_doubts(scene)
        if self.marks.needs_reading:
            self.model.progress = 0.0
            yield from self._read(scene)
        yield from self._assemble(scene)

    def _weigh_doubts(self, scene: Any) -> Iterator[bool]:
        """After a move or a click this is all that is asked of Blender."""
        marks, survey = self.marks, self._survey
        if (around := surroundings(scene)) != self._surroundings:
            self._surroundings, marks.everything = around, True
            self.model.metres_per_unit = metres_per_unit(scene)
        if marks.visibility and not marks.needs_reading:
            marks.layout = shown_objects(scene) != survey.shown
        marks.visibility = False
        if marks.moved:
            self._ledger.is_changed = True
            names = (survey.rows[uid].name for uid in marks.moved if uid in survey.rows)
            marks.stale |= self._ledger.mentioning({("original", name) for name in names})
            marks.stale |= survey.descendants(list(marks.moved)) - marks.moved  # disabled ones
        for uid, obj in list(marks.doubtful.items()):
            if marks.needs_reading:
                return
            marks.layout = not survey.confirms(obj, moved=uid in marks.moved)
            yield False
        if not marks.needs_reading:
            marks.surveyed()

    def _read(self, scene: Any) -> Iterator[bool]:
        marks, ledger = self.marks, self._ledger
        layout = Layout(scene)
        yield False
        names, survey = object_names(), Survey()
        for _ in survey.take(layout, names):
            yield False
        changed, mentions = survey.differences(self._survey, marks.moved)
        marks.stale |= survey.rows.keys() if marks.everything else changed
        marks.stale |= survey.users_of(marks.data)
        marks.stale |= self._dependants(survey, mentions)
        self._survey = survey
        marks.surveyed()
        marks.layout = True  # until all is read, and the findings on the whole scene are known

        present = {obj.session_uid: obj for obj in (*layout.members, *layout.held)}
        ledger.drop(ledger.entries.keys() - present.keys())
        reader = Reader(layout, names, ledger)
        marks.stale &= present.keys()
        marks.stale |= {obj.session_uid for obj in reader.strays} if marks.stale else set()
        yield from self._read_objects(scene, reader, [present[uid] for uid in sorted(marks.stale)])
        libraries = check_libraries(layout, view_layer_of(scene).depsgraph)
        self._scene_findings = [*libraries, *scene_findings(layout, ledger.objects())]
        marks.layout = False

    def _dependants(self, survey: Survey, mentions: set[Mention]) -> set[int]:
        """The objects that name one of `mentions`, or instance a stale object."""
        names = (survey.rows[uid].name for uid in self.marks.stale if uid in survey.rows)
        return self._ledger.mentioning(mentions | {("original", name) for name in names})

    def _read_objects(self, scene: Any, reader: Reader, objects: list[Any]) -> Iterator[bool]:
        stale, total = self.marks.stale, len(objects)

        def done(read: list[Any]) -> bool:
            stale.difference_update(obj.session_uid for obj in read)
            self.model.progress = READING_SHARE * (1 - len(stale) / total)
            return False

        for first in range(0, total, PLAIN_BATCH):
            plain = list(filter(reader.is_plain, objects[first : first + PLAIN_BATCH]))
            reader.read_plain(plain)
            yield done(plain)
        size, least = 8, float("inf")
        while objects := [obj for obj in objects if obj.session_uid in stale]:
            start = time.perf_counter()
            read = self._read_staged(scene, reader, objects[:size])
            took = time.perf_counter() - start
            least = min(least, took)  # near enough to what an empty stage costs
            size = size * 2 if took < max(STAGE_SECONDS, 3 * least) else max(size // 2, 1)
            yield done(read)

    def _read_staged(self, scene: Any, reader: Reader, objects: list[Any]) -> list[Any]:
        Session.is_staging = True
        try:
            return reader.read_staged(objects)
        finally:
            view_layer_of(scene).update()
            Session.is_staging = False

    def _assemble(self, scene: Any) -> Iterator[bool]:
        source = replace(read_setting(scene), findings=tuple(self._scene_findings))
        earlier, self._setting = self._setting, None  # an error must not pass for "no change"
        setting = source, settings_for(source)
        self._ledger.is_changed |= setting != earlier
        self._setting = setting
        if not self._ledger.is_changed:
            return
        findings = (*self._ledger.findings(), *source.findings)
        source = replace(source, objects=self._ledger.objects(), findings=findings)
        arrivals: deque[SceneBody] = deque()
        work = partial(assemble, source, setting[1], reuse=self._reuse, on_body=arrivals.append)
        job = self._job = Job(work)
        while not job.result.done() or arrivals:
            self.model.progress = READING_SHARE + (1 - READING_SHARE) * job.share
            if arrivals:
                self._show(arrivals.popleft())
            yield not arrivals
        self._ledger.is_changed = False
        self.model.complete(*job.result.result())
        self._given = {name: self._given[name] for name in self.model.bodies}

    def _show(self, entry: SceneBody) -> None:
        """One that was handed over before is on show already, perhaps as a fast body."""
        if self._given.get(entry.name) is not entry:
            self._given[entry.name] = entry
            self.model.put(entry)
