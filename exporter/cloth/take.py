"""The frames of a bake that a clip plays, and the keyframes that carry them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine import Keyframes
from ...engine.values import Array, Quaternion, Vector
from ..findings import Finding
from ..source import SourceObject
from . import clip_notes
from .bake import HELD, ClothBake, ClothSettings
from .blending import close_loop
from .course import course_of
from .cycles import Cycle, longest, period_of, repeats, stride_of
from .loops import Loop, choose_loop
from .settling import lead_in, witnesses
from .sheet import Sheet

FRAMES_AT_ONCE = 16  # keeps the copies of a large bake small


@dataclass(frozen=True, eq=False)
class Cut:
    frames: Array  # (F, P, 3) float32: metres in the object's rigid frame, in the order of play
    first_row: int  # of the bake
    pose: tuple[Vector, Quaternion]  # of that frame at time 0
    keyframes: Keyframes | None
    loop: bool = False
    seam: float = 0.0  # m
    blended: tuple[int, ...] = ()  # the frames that close the loop


class Take:
    """All that was simulated of one cloth, on its exported points, to be `cut` once."""

    def __init__(
        self,
        item: SourceObject,
        bake: ClothBake,
        settings: ClothSettings,
        sheet: Sheet,
        carrier: str | None,
        frame_rate: float,
        findings: list[Finding],
    ) -> None:
        self._name, self._bake, self._settings = item.name, bake, settings
        self._frame_rate, self._findings = frame_rate, findings
        self._course = course_of(item, bake, carrier)
        self._frames = _in_metres(bake.positions, sheet, self._course.residues)
        self._triangles = sheet.mesh.triangles
        self._pins = sheet.follow(bake.pins).clip(0, 1)
        self._pinned = self._pins >= HELD
        self._wanted = min(bake.first - bake.start, len(self._frames) - 1)  # the range's first row
        self._timeline = bake.timeline_start - bake.start  # the row at which a game starts
        self._slack = settings.tolerance + self._course.noise
        self._reach = longest(self._frames[self._wanted])  # m from the object's origin
        self._period = bake.period or self._own_period()

    def cut(self) -> Cut:
        if self._settings.loop is None:
            return self._unlooped(self._settled())
        self._walk_in_place()
        settled, pins = self._settled(), self._frames[:, self._pinned]
        cycle = Cycle(self._period, self._timeline) if self._period else None
        loop = choose_loop(self._frames, pins, settled, cycle, self._settings, self._frame_rate)
        if loop is None:
            count = len(self._frames) - settled
            self._findings.append(clip_notes.too_short_to_loop(self._name, count))
            return self._unlooped(settled)
        return self._looped(loop, settled)

    def _own_period(self) -> int | None:
        """That of the pins and the object together, or of the pins where the object travels."""
        pins = witnesses(self._frames[self._wanted :, self._pinned])
        both = np.hstack([pins, self._course.track(self._reach)[self._wanted :]])
        return period_of(both, self._slack) or period_of(pins, self._slack)

    def _walk_in_place(self) -> None:
        """Hands a root bone's steady advance to the keyframes, since no loop could hold it."""
        period, track = self._period, self._frames[self._wanted :, self._pinned]
        if period and (stride := stride_of(track, period, self._slack)) is not None:
            advance = np.outer(np.arange(len(self._frames)) - self._timeline, stride / period)
            self._frames -= advance[:, None].astype(np.float32)
            self._course = self._course.shifted(advance)

    def _settled(self) -> int:
        """The first row after the lead-in."""
        frames, count = self._frames[self._wanted :], self._settings.lead_in
        if count is None:
            count = lead_in(frames, self._period)
            frame, done = self._bake.first + count, not count or count < len(frames) // 2
            self._findings.append(clip_notes.lead_in_found(self._name, count, frame, settled=done))
        elif count >= len(frames):
            self._findings.append(clip_notes.lead_in_too_long(self._name, count, len(frames)))
        return self._wanted + min(max(count, 0), len(frames) - 1)

    def _unlooped(self, settled: int) -> Cut:
        keyframes = self._once(settled, at=0)
        return Cut(self._frames[settled:], settled, self._course.pose(settled), keyframes)

    def _looped(self, loop: Loop, settled: int) -> Cut:
        seam, rows = self._close(loop), loop.rows
        frames = self._frames[rows] if loop.turn else self._frames[loop.first : loop.end]
        first = start = int(rows[0])
        if repeats(self._course.track(self._reach)[settled:], loop.length, self._slack):
            times = np.arange(loop.length + 1) / self._frame_rate
            keyframes = self._course.keyframes(np.append(rows, first), times, loop=True)
        else:  # it must stay with what carries it, which a game plays from the timeline's start
            start = min(max(self._timeline, 0), len(self._frames) - 1)
            keyframes = self._once(start, at=max(start - self._timeline, 0))
            if keyframes is not None:
                self._findings.append(clip_notes.travels(self._name))
        blended = tuple(np.flatnonzero(rows >= loop.end - loop.blend).tolist())
        return Cut(frames, first, self._course.pose(start), keyframes, True, seam, blended)

    def _close(self, loop: Loop) -> float:
        """Returns the seam's size. Pins that come round by themselves stay on their bones."""
        name, period, played = self._name, self._period, slice(loop.first, loop.end)
        track = self._frames[loop.first : loop.end + 1, self._pinned]
        held = self._pinned & repeats(track, loop.length, self._slack)
        seam = close_loop(self._frames, loop, self._triangles, self._pins, held)
        self._findings.append(clip_notes.looped(name, loop, self._bake.start, period, seam))
        slip = longest(self._frames[played, self._pinned] - track[: loop.length])
        if slip > self._slack:
            self._findings.append(clip_notes.pins_leave(name, slip, period, loop.length))
        return seam.size

    def _once(self, row: int, at: int) -> Keyframes | None:
        """The object's motion from `row` to the bake's end, starting `at` frames into the game."""
        rows = np.arange(row, len(self._frames))
        return self._course.keyframes(rows, (rows - row + at) / self._frame_rate, loop=False)


def _in_metres(positions: Array, sheet: Sheet, residues: Array) -> Array:
    """(F, P, 3) float32, a new array: the sheet's points, with each frame's scale applied."""
    frames = np.empty((len(positions), len(sheet.mesh.positions), 3), np.float32)
    for start in range(0, len(frames), FRAMES_AT_ONCE):
        rows = slice(start, start + FRAMES_AT_ONCE)
        frames[rows] = sheet.follow(positions[rows]) @ residues[rows].transpose(0, 2, 1)
    return frames
