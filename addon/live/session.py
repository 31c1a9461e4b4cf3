"""Bringing one scene's model up to date: from the marks to what must be read, in slices."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...exporter.findings import Finding
from ...exporter.pipeline import settings_for
from ..read import read_setting
from ..read.layout import Layout, object_names, view_layer_of
from ..read.libraries import check_libraries
from ..read.omissions import scene_findings
from ..units import metres_per_unit
from .assembling import READING_SHARE, Assembler
from .ledger import Ledger
from .links import Mention
from .marks import Batch, Marks
from .reading import Reader
from .state import Model
from .survey import Survey, shown_objects, surroundings

PLAIN_BATCH = 32  # objects read between two looks at the clock
STAGE_SECONDS = 0.1  # what one stage should take, unless making it costs more than a third of that


class Session:
    is_staging = False  # the updates that a stage causes are no edits, for any session

    def __init__(self) -> None:
        self.marks, self._ledger = Marks(), Ledger()
        self.model = Model(self._ledger)
        self._survey, self._assembler = Survey(), Assembler(self._ledger, self.model)
        self._surroundings: object = None
        self._scene_findings: list[Finding] = []
        self._steps: Iterator[bool] | None = None
        self._frame: int | None = None

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def notice(self, scene: Any, depsgraph: Any) -> bool:
        """Take in an update, in time that goes with its size. Returns whether it is an edit."""
        new_frame = self._frame != scene.frame_current
        self._frame = scene.frame_current
        batch = Batch(scene, self.marks, self._survey, self._ledger, self.model)
        edited = batch.mark(depsgraph, new_frame)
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
        self.marks.poses.clear()
        self.marks.dragged.clear()

    def interrupt(self) -> None:
        """Drop the work in hand. What it has finished is kept, and the rest is still marked."""
        self._assembler.cancel()
        self._steps = None

    def work(self, scene: Any, seconds: float | None) -> None:
        """For about `seconds`, or with None to the end. Raises RigidKitError."""
        if self._steps is None:
            self._steps = self._catch_up(scene)
        start = time.perf_counter()
        try:
            for is_waiting in self._steps:
                if seconds is None:
                    if is_waiting and self._assembler.job is not None:
                        self._assembler.job.result.exception()  # which blocks until it is done
                elif is_waiting or time.perf_counter() - start > seconds:
                    return
        except Exception:
            self._rest()
            raise
        self._rest()

    def _rest(self) -> None:
        self.interrupt()
        self.model.progress = None

    def _catch_up(self, scene: Any) -> Iterator[bool]:
        """Yields between short steps: True while only the other thread has work."""
        self._frame = scene.frame_current
        yield from self._weigh_doubts(scene)
        if self.marks.needs_reading:
            self.model.progress = 0.0
            yield from self._read(scene)
        setting = replace(read_setting(scene), findings=tuple(self._scene_findings))
        yield from self._assembler.steps(setting, settings_for(setting))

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
            names = (survey.rows[uid].name for uid in marks.moved if uid in survey.rows)
            marks.stale |= self._ledger.links.makers({("original", name) for name in names})
            marks.stale |= survey.descendants(list(marks.moved)) - marks.moved  # not followed
        for uid, obj in list(marks.doubtful.items()):
            if marks.needs_reading:
                return
            marks.layout = not survey.confirms(obj, moved=uid in marks.placed)
            yield False
        if not marks.needs_reading:
            marks.surveyed()

    def _read(self, scene: Any) -> Iterator[bool]:
        marks, ledger = self.marks, self._ledger
        layout = Layout(scene)
        yield False
        names, survey = object_names(), Survey()
        for _ in survey.take(layout, names, self._survey):
            yield False
        changed, mentions = survey.differences(self._survey, marks.placed)
        # An instance's name yields to an object's, so any instance may be named anew.
        marks.everything |= any("/" in name for _, name in mentions)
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
        return self._ledger.links.makers(mentions | {("original", name) for name in names})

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
