"""Joints that break under their own load, and joints that are torn open."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....engine import Joint
from ....engine.observation import events
from ....engine.values import Array, Vector
from ...findings import Finding
from ...wording import counted
from .causes import Cause, Causes
from .run import Run, place
from .wording import figure, rough_length

BLOW = 0.7  # m/s: a slower meeting, as after a drop of 2 cm, is only a load being taken up

# A joint shows as torn when it gapes by this much (m) and by this share of its smaller body's
# radius, or is bent so far (rad) beyond its limits, at so many looks in a row.
TORN = 0.02
TORN_SHARE = 0.1
BENT = math.radians(15)
_LOOKS = 3
_LOOK_INTERVAL = 0.1  # s

_AT_ONCE = 0.1  # s: too soon for wind or a carrier to have built up a load
_SWING = 1.0  # s after a break for which the load is still measured: a swing's peak comes later
_MEANT = Cause.STEERED | Cause.CARRIED | Cause.SHOT | Cause.THROWN | Cause.BLOWN


class Breaks:
    """A joint that is struck or driven until it breaks does what it was made for."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._broke: list[tuple[float, Joint, Vector]] = []
        self._struck: Array = np.full(len(run), np.inf)  # (N,) s: its first blow

    def watch(self) -> None:
        run = self._run
        if run.meetings.bodies.size:
            struck = run.meetings.bodies[:, run.approaches().sum(axis=0) > BLOW * run.scale]
            self._struck[struck] = np.minimum(self._struck[struck], run.now.time)
        for event in events(run.world, ("joint_break",)):
            if event.joint:
                joint = event.joint.definition
                self._broke.append((event.time, joint, _where(run, joint)))

    def findings(self, causes: Causes) -> Iterator[Finding]:
        run = self._run
        struck = np.full(len(run), np.inf)
        np.minimum.at(struck, causes.company, self._struck)
        by_body: dict[int, list[tuple[float, Joint, Vector]]] = {}
        for entry in self._broke:
            by_body.setdefault(_moving_end(run, causes, entry[1]), []).append(entry)
        weak = []
        for group in causes.companies(by_body):
            # A blow is reported up to a tick after the one in which it lands.
            until = struck[causes.company[group[0]]] - 1.5 * run.tick
            unstruck = [entry for body in group for entry in by_body[body] if entry[0] < until]
            if unstruck and not self._is_driven(causes, group[0], unstruck[0][0]):
                weak.append((*unstruck[0], len(unstruck) - 1))
                causes.blame(group)
        if not weak:
            return
        loads = _loads(run, [joint for _, joint, *_ in weak], max(each[0] for each in weak))
        for (time, joint, position, more), load in zip(weak, loads, strict=True):
            setting, unit, limit, peak = _weakest(joint, load)
            follow = f" {counted(more, 'more joint breaks', 'more joints break')} with it."
            yield Finding(
                "joint-breaks",
                "warning",
                _culprit(joint),
                f"The joint breaks under its own load after {figure(time)} s: it has to bear"
                f" {figure(peak)} {unit}, and gives way at {figure(limit)} {unit}."
                + (follow if more else ""),
                f"Raise its breaking {setting} or its Threshold, or lighten what it carries.",
                position,
                _others(run, joint),
            )

    def _is_driven(self, causes: Causes, body: int, time: float) -> bool:
        """Whatever its company meets later, a joint that goes at once went under its weight."""
        at_once = time <= _AT_ONCE
        blasted = causes.own[body] & (Cause.SHOT | Cause.THROWN | Cause.STEERED)
        return bool(blasted if at_once else causes.of(body) & _MEANT)


@dataclass
class _Tear:
    share: float  # of what shows
    gap: float  # m
    bend: float  # rad
    time: float  # s: when it began
    position: Vector


class Tears:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._looks: dict[Joint, int] = {}  # in a row, at which it was open
        self._tears: dict[Joint, _Tear] = {}

    def watch(self) -> None:
        run = self._run
        joints, _ = run.monitor.joints()
        if not joints or not run.every(_LOOK_INTERVAL):
            return
        gaps, bends = run.monitor.joint_errors()
        before, self._looks = self._looks, {}
        for row in np.flatnonzero((gaps > TORN * run.scale) | (bends > BENT)).tolist():
            if (handle := joints[row]) is None:
                continue
            joint, gap, bend = handle.definition, float(gaps[row]), float(bends[row])
            size = min(run.monitor.radius[n] for n in run.ends(joint))
            share = max(gap / max(TORN * run.scale, TORN_SHARE * size), bend / BENT)
            if share < 1 or not run.now.dynamic[run.ends(joint)].any():
                continue
            self._looks[joint] = before.get(joint, 0) + 1
            if self._looks[joint] >= _LOOKS:
                began = run.now.time - (_LOOKS - 1) * _LOOK_INTERVAL
                tear = self._tears.setdefault(joint, _Tear(0, 0, 0, began, _where(run, joint)))
                if share > tear.share:
                    tear.share, tear.gap, tear.bend = share, gap, bend

    def findings(self, causes: Causes) -> Iterator[Finding]:
        run = self._run
        by_body: dict[int, list[Joint]] = {}
        for joint in sorted(self._tears, key=lambda joint: -self._tears[joint].share):
            by_body.setdefault(_moving_end(run, causes, joint), []).append(joint)
        for group in causes.companies(by_body):
            causes.blame(group)
            joint, *rest = (joint for body in group for joint in by_body[body])
            tear = self._tears[joint]
            how = f"pulled {rough_length(tear.gap)} apart"
            if tear.share == tear.bend / BENT:
                how = f"forced {math.degrees(tear.bend):.0f}° beyond what it allows"
            follow = f" {counted(len(rest), 'more joint gives', 'more joints give')} with it."
            yield Finding(
                "joint-tears",
                "warning",
                _culprit(joint),
                f"From {figure(tear.time)} s on, the joint is {how}." + (follow if rest else ""),
                "Take away what fights it: another joint, a collider in the way, or keys that"
                " lead beyond its reach. Or make it Breakable.",
                tear.position,
                (*_others(run, joint), *(each.name for each in rest if each.name)),
            )


def _loads(run: Run, joints: Sequence[Joint], until: float) -> Array:
    """(J, 2) N and N m: the most that each of `joints` bears if none can break."""
    whole = tuple(replace(each, break_force=None, break_torque=None) for each in run.scene.joints)
    world = replace(run.scene, joints=whole).world()
    by_identity = dict(zip(map(id, run.scene.joints), world.joints, strict=True))
    handles, peaks = [by_identity[id(joint)] for joint in joints], np.zeros((len(joints), 2))
    while world.time < until + _SWING:
        world.step(run.tick)
        for peak, handle in zip(peaks, handles, strict=True):
            if handle in world:
                np.maximum(peak, [math.hypot(*handle.force), math.hypot(*handle.torque)], out=peak)
    return peaks


def _weakest(joint: Joint, load: Array) -> tuple[str, str, float, float]:
    """The setting that the load exceeds the most, its unit, its value and that load."""
    limits = ("Force", "N", joint.break_force), ("Torque", "N m", joint.break_torque)
    stated = [
        (setting, unit, limit, max(float(peak), limit))
        for (setting, unit, limit), peak in zip(limits, load, strict=True)
        if limit is not None
    ]
    return max(stated, key=lambda each: each[3] / (each[2] or 1e-9))


def _moving_end(run: Run, causes: Causes, joint: Joint) -> int:
    return max(run.ends(joint), key=lambda body: bool(causes.free[body]))


def _where(run: Run, joint: Joint) -> Vector:
    return joint.position or place(run.start.center[:, run.ends(joint)[0]])


def _culprit(joint: Joint) -> str:
    return joint.name or str(joint.body or joint.base)


def _others(run: Run, joint: Joint) -> tuple[str, ...]:
    return tuple(name for name in run.names(run.ends(joint)) if name != _culprit(joint))
