"""Ropes that snap under their own load, and soft bodies that fall out of the world."""

from __future__ import annotations

from collections.abc import Iterator

from ....engine import Rope, SoftBodyHandle
from ...findings import Finding
from .causes import Cause, Causes
from .fall_watch import Losses
from .run import Run, place
from .wording import figure

# s. Blows on a soft body are not seen, so only what snaps this soon is taken to be overloaded.
SOON = 0.25

_LOOK_INTERVAL = 0.25  # s


class SoftFaults:
    def __init__(self, run: Run, losses: Losses) -> None:
        self._run, self._losses, self._all = run, losses, run.world.soft_bodies
        self._snapped: list[SoftBodyHandle] = []
        self._lost: dict[SoftBodyHandle, None] = {}

    def watch(self) -> None:
        run, losses = self._run, self._losses
        if run.now.time <= SOON < run.now.time + run.tick:
            ropes = (soft for soft in self._all if isinstance(soft.definition, Rope))
            self._snapped = [rope for rope in ropes if rope.torn.any()]
        if run.every(_LOOK_INTERVAL) and losses.down.any():
            for soft in self._all:
                loose = not soft.definition.pins and soft.definition.gravity_scale > 0
                if loose and (soft.positions @ losses.down).min() > losses.depth:
                    self._lost[soft] = None

    def are_done(self) -> bool:
        return all(soft.asleep or soft in self._lost for soft in self._all)

    def findings(self, causes: Causes) -> Iterator[Finding]:
        run = self._run
        for rope in self._snapped:
            tied = run.numbered(pin.body for pin in rope.definition.pins)
            loads = [body for body in tied if causes.free[body]]
            jerked = Cause.SHOT | Cause.THROWN | Cause.STEERED
            if any(causes.own[n] & jerked or Cause.FAULT in causes.of(n) for n in loads):
                continue
            causes.blame(loads)
            yield Finding(
                "joint-tears",
                "warning",
                rope.name,
                "It snaps under its own load as the level starts: it bears only"
                f" {figure(rope.definition.strength or 0)} N.",
                "Raise its Strength, or lighten what it carries.",
                others=run.names(loads),
            )
        if self._lost and self._losses.has_ground:
            for soft in self._lost:
                start = soft.definition.points.mean(axis=0)
                yield Finding(
                    "falls-out",
                    "note" if causes.windy else "error",
                    soft.name,
                    "It has no pins, and falls out of the world.",
                    "Pin it, or put a floor under it.",
                    place(start),
                )
