"""A clip's preview from its start to its end: reading, making the clips, and following settings.

It needs no window. Whoever drives it calls `work` whenever the file may be touched.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import bpy

from ...exporter.cloth.bake import ClothSettings
from ...exporter.findings import Finding, RigidKitError
from ...exporter.scene import Scene
from ...exporter.source import Source
from .. import live
from ..background import Job, Work
from ..blocks import by_uid
from ..preview import veil
from ..read import read
from ..read.cloth.motion import with_cloth
from ..read.cloth.settings import read_cloth_settings
from ..units import frame_rate, metres_per_unit
from .actors import Recorder
from .reel import at_rest, reels_of
from .show import Show

_Steps = Generator[bool, None, Any]  # yields True while only the other thread has work


@dataclass(frozen=True)
class _Wishes:
    """All that a preview follows by itself."""

    settings: dict[int, ClothSettings]  # by the cloth's uid
    timing: tuple[float, ...]  # the scene's

    @property
    def of_reading(self) -> object:
        """The other settings only say what is made of the frames."""
        cloths = [(uid, one.frames, one.later_modifiers) for uid, one in self.settings.items()]
        return cloths, self.timing


@dataclass
class _Reading:
    wished: object
    source: Source
    resting: Scene
    recorder: Recorder | None = None


class Session:
    def __init__(self, layer: Any, cloths: Sequence[Any]) -> None:
        self.uids = [obj.session_uid for obj in cloths]
        self.show: Show | None = None
        self.settings: dict[int, ClothSettings] = {}  # that the show was made with
        self.findings: tuple[Finding, ...] = ()
        self.unposed: list[str] = []  # objects that should keep step, and do not
        self.activity, self.share = "Reading", 0.0
        self.is_simulating = False  # temporary data is in the file: let nothing save or undo it
        self.is_outdated = False  # a cloth, or something that acts on it, was edited
        self.must_veil = False  # Blender may have made new copies of the objects

        self._place = layer.id_data.session_uid, layer.name
        self._wishes: _Wishes | None = None
        self._reading: _Reading | None = None
        self._steps: _Steps | None = None
        self._job: Job | None = None
        self._veiled: set[int] = set()
        self._is_working = False

    @property
    def layer(self) -> Any:
        """The view layer that it shows in, or None if that is gone."""
        uid, name = self._place
        scene = next((scene for scene in bpy.data.scenes if scene.session_uid == uid), None)
        return scene and scene.view_layers.get(name)

    @property
    def is_busy(self) -> bool:
        return self._steps is not None or self._wishes is None

    def work(self, seconds: float | None = None) -> bool:
        """For about `seconds`, or to the end. False if no cloth is left. Raises RigidKitError."""
        if (layer := self.layer) is None:
            return False
        layer.update()  # an edit must be heard of before our own updates hide it
        if not (wishes := self._wished(layer)).settings:
            return False
        if wishes != self._wishes:
            self.interrupt()
            self._wishes, self._steps = wishes, self._make(layer, wishes)
        if self._steps is not None:
            self._advance(self._steps, layer, seconds)
        return True

    def refresh(self) -> None:
        """Read the scene again."""
        self.interrupt()
        self._wishes = self._reading = None

    def interrupt(self) -> None:
        """Let go of the file. The next `work` takes up what was in hand."""
        steps, self._steps = self._steps, None
        if steps is not None:
            self._wishes = None
            steps.close()

    def notice(self, graph: Any) -> None:
        """Take in an update of Blender's."""
        self.must_veil = True
        if not (self._is_working or self.is_simulating or live.is_staging()):
            self.is_outdated |= any(map(self._is_edit, graph.updates))

    def keep_veiled(self) -> None:
        wanted = self.show.uids if self.show else set()
        if (self.must_veil or wanted != self._veiled) and (layer := self.layer):
            veil.cover(layer, wanted, self._veiled)
            self._veiled, self.must_veil = wanted, False

    def close(self) -> None:
        self.interrupt()
        self.show = None
        self.keep_veiled()

    def _is_edit(self, update: Any) -> bool:
        """Blender passes an edit of a collider or a force field on to the cloth."""
        changed = update.is_updated_geometry or update.is_updated_transform
        return bool(changed and update.id.original.session_uid in self.uids)

    def _wished(self, layer: Any) -> _Wishes:
        scene = layer.id_data
        unit, objects = metres_per_unit(scene), by_uid(layer.objects)
        found = {
            uid: read_cloth_settings(objects[uid], unit) for uid in self.uids if uid in objects
        }
        timing = scene.frame_start, scene.frame_end, frame_rate(scene), unit
        return _Wishes({uid: one for uid, one in found.items() if one}, timing)

    def _advance(self, steps: _Steps, layer: Any, seconds: float | None) -> None:
        start, self._is_working = perf_counter(), True
        try:
            for is_waiting in steps:
                if seconds is not None and (is_waiting or perf_counter() - start > seconds):
                    return
                if is_waiting and self._job is not None:
                    self._job.result.exception()  # which blocks until it is done
            self._steps = None
        finally:
            layer.update()  # reading leaves an update behind, which is no edit
            self._is_working = False

    def _make(self, layer: Any, wishes: _Wishes) -> _Steps:
        known = (
            self._reading if self._reading and self._reading.wished == wishes.of_reading else None
        )
        reading = self._reading = known or (yield from self._read(layer, wishes))
        source, settings = reading.source, wishes.settings
        reels, findings = yield from self._aside(
            "Compressing",
            lambda progress: reels_of(reading.resting, settings, source.frame_rate, progress),
        )
        names = {item.name for item in source.objects if item.uid in settings}
        self.findings = (*(one for one in source.findings if one.object in names), *findings)
        if not reels:
            raise _no_clip(sorted(names), self.findings)
        reading.recorder = reading.recorder or Recorder(layer, source, reels)
        posing = reading.recorder.record(layer.id_data, reels[0].timeline)
        show = Show(reels, (yield from self._here("Posing", posing)))
        if self.show is not None:
            show.follow(self.show)
        self.show, self.settings, self.unposed = show, settings, reading.recorder.left_out

    def _read(self, layer: Any, wishes: _Wishes) -> Generator[bool, None, _Reading]:
        scene, self.is_simulating, self.is_outdated = layer.id_data, True, False
        try:
            source = read(scene)
            only = {item.name for item in source.objects if item.uid in wishes.settings}
            source = yield from self._here("Reading cloth", with_cloth(scene, source, only))
            layer.update()
        finally:
            self.is_simulating = False
        resting = yield from self._aside("Fitting", lambda progress: at_rest(source, progress))
        # `resting` keeps the bakes that are needed.
        unbaked = tuple(replace(item, cloth_bake=None) for item in source.objects)
        return _Reading(wishes.of_reading, replace(source, objects=unbaked), resting)

    def _here(self, activity: str, shares: Generator[float, None, Any]) -> _Steps:
        """Work that needs Blender, and so the main thread."""
        self.activity, self.share = activity, 0.0
        with live.paused():
            try:
                while True:
                    self.share = next(shares)
                    yield False
            except StopIteration as done:
                return done.value
            finally:
                shares.close()

    def _aside(self, activity: str, work: Work) -> _Steps:
        self.activity, self._job = activity, (job := Job(work, activity))
        try:
            while not job.result.done():
                self.share = job.share
                yield True
            return job.result.result()
        finally:
            job.cancel()


def _no_clip(names: list[str], findings: Sequence[Finding]) -> RigidKitError:
    """With the reason that an export would give, if it gives one."""
    reason = next((one for one in reversed(findings) if one.severity != "note"), None)
    subject = names[0] if names else "The cloth"
    message = reason.message if reason else "It has no faces, or it is not rendered."
    remedy = reason.remedy if reason else "Give it faces, and enable it for renders."
    return RigidKitError("cloth-no-preview", f"{subject} gives no clip. {message}", remedy)
