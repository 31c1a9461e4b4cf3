"""Bodies that are flung at the start, or that run away."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....engine.joints.layout import freedoms_of
from ....engine.maths import length
from ....engine.observation import events
from ....engine.values import Array
from ...findings import Finding
from .causes import Cause, Causes
from .run import Run, place
from .wording import along_with, figure

START = 0.5  # s: what happens by then looks like part of loading the level
FLUNG = 3.0  # m/s beyond what falling explains: enough to leap half a metre
BLOWN = 10.0  # m/s: wind, fields and water are there to move things, but not at twice gravity

# A whip's tip and a seesaw's light end are fast on their neighbours' energy. In a fling, the
# company as a whole gains at least this share of what the fast body has.
_GAIN = 0.25

# A kinematic body jumps if its first ticks are so many times as fast as all that follow.
_JUMP_TICKS = 3
_JUMP = 5.0


class Flings:
    def __init__(self, run: Run) -> None:
        self._run = run
        scales = np.array([body.gravity_scale for body in run.bodies])
        self._pull: Array = run.gravity[:, None] * scales  # (3, N) m/s²
        self._start_speeds = run.speeds
        self._gains: list[Array] = []  # for each tick, (N,) J/kg since the start
        self._speeds: list[Array] = []  # for each tick, (N,) m/s
        self._runaways: dict[int, float] = {}  # s

    def watch(self) -> None:
        run = self._run
        for event in events(run.world, ("runaway",)):
            self._runaways.update({run.numbers[event.body.name]: event.time} if event.body else {})
        if run.now.time <= START:
            fallen = (self._pull * (run.now.center - run.start.center)).sum(axis=0)
            gain = (run.speeds**2 - self._start_speeds**2) / 2 - fallen
            self._gains.append((gain * (run.now.dynamic & run.start.dynamic)).astype(np.float32))
            moved = length(run.now.center - run.before.center) / run.tick
            self._speeds.append(np.where(run.now.dynamic, run.speeds, moved).astype(np.float32))

    def findings(self, causes: Causes) -> Iterator[Finding]:
        run = self._run
        for first, *rest in causes.companies(self._runaways):
            causes.blame([first])
            yield Finding(
                "flung",
                "error",
                run.bodies[first].name,
                f"Its motion outgrows all numbers after {figure(self._runaways[first])} s.",
                "Give it a usual mass and size, and weaken the springs and forces on it.",
                others=run.names(rest),
            )
        if not self._gains:
            return
        gains, speeds = np.array(self._gains), np.array(self._speeds)
        flung = gains >= (FLUNG * run.scale) ** 2 / 2
        energies = gains * run.monitor.mass
        totals = np.array([np.bincount(causes.company, each, len(run)) for each in energies])
        # Going fast counts; being lifted slowly to a height does not.
        flung &= (speeds >= FLUNG * run.scale) & (totals[:, causes.company] >= _GAIN * energies)
        suspects = np.flatnonzero(flung.any(axis=0))
        peaks = speeds.max(axis=0)
        order = np.lexsort((-peaks[suspects], flung.argmax(axis=0)[suspects]))
        springs, jumpers = self._springs(causes), self._jumpers(causes, speeds)
        for group in causes.companies(suspects[order].tolist()):
            company = int(causes.company[group[0]])
            if Cause.FAULT in causes.of(company):  # a field that flung an earlier group
                continue
            found = self._judge(group, peaks, causes, springs.get(company), jumpers.get(company))
            if found:
                causes.blame(group)
                yield found

    def _judge(
        self, group: list[int], peaks: Array, causes: Causes, spring: str | None, jumper: int | None
    ) -> Finding | None:
        run, cause, first = self._run, causes.of(group[0]), self._run.bodies[group[0]].name
        speed = float(peaks[group[0]])
        figures = f"at {figure(speed)} m/s as the level starts"
        culprit, message = first, f"It is flung {figures}{along_with(group[1:])}."
        if jumper is not None:
            culprit = run.bodies[jumper].name
            message = f"It jumps in the first ticks, and flings {first} {figures}."
            remedy = "Key it on the first frame where it is to start, or move what it hits away."
        elif cause & (Cause.STEERED | Cause.CARRIED | Cause.SHOT | Cause.THROWN):
            return None
        elif cause & (Cause.BLOWN | Cause.AFLOAT) and spring is None:
            if speed < BLOWN * run.scale:
                return None
            force = "force field or wind" if Cause.BLOWN in cause else "water"
            remedy = f"Raise its Mass: it is too light for the {force} that it starts in."
            # One light body among many that stay is at fault itself.
            name, inside = causes.field_on(group[0]) or ("", np.zeros(len(run), bool))
            thrown = np.flatnonzero(inside & (peaks >= BLOWN * run.scale)).tolist()
            if name and 2 * len(thrown) >= np.count_nonzero(inside):
                culprit, group = name, [*group, *thrown]
                causes.blame(group)
                message = f"It flings {first} {figures}."
                remedy = "Lower its Strength, or give what is in it more Mass."
        elif spring is not None:
            culprit = spring or first
            message = f"A spring that starts far from its rest flings {first} {figures}."
            remedy = "Start the spring nearer to its rest, or lower its Stiffness."
        else:
            remedy = "Move it clear of its neighbours, and keep Bounciness at 1 or less."
        others = tuple(name for name in run.names(group) if name != culprit)
        position = place(run.start.center[:, group[0]])
        return Finding("flung", "warning", culprit, message, remedy, position, others)

    def _springs(self, causes: Causes) -> dict[int, str]:
        """The name of the stiffest spring in each company, of those with a rest of their own."""
        run = self._run
        wound = sorted(
            (each.spring.stiffness, joint.name, int(causes.company[end]))
            for joint in run.scene.joints
            for each in freedoms_of(joint)
            if each.spring and each.spring.stiffness and each.spring.rest is not None
            for end in run.ends(joint)
        )
        return {company: name for _, name, company in wound}

    def _jumpers(self, causes: Causes, speeds: Array) -> dict[int, int]:
        """The keyed body that jumped into each company, or with it."""
        run = self._run
        early, later = speeds[:_JUMP_TICKS].max(axis=0), speeds[_JUMP_TICKS:].max(axis=0, initial=0)
        jumps = ~run.start.dynamic & (early >= np.maximum(_JUMP * later, FLUNG * run.scale))
        links = np.hstack([causes.links, causes.links[::-1]])
        mover, other = links[:, jumps[links[0]]]
        return dict(zip(causes.company[other].tolist(), mover.tolist(), strict=True))
